"""A person as a member: the moves open to them, and the speech that a typed line makes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from time import time

from attrs import evolve

from oat_asp.conversations.moves import Move, open_moves
from oat_asp.conversations.records import brief
from oat_asp.errors import Fault
from oat_asp.extensions.hearing import Hearing
from oat_asp.language.doubt import pick
from oat_asp.language.heard import as_words
from oat_asp.language.moves import is_quantity
from oat_asp.language.replies import Listener, is_plain_yes
from oat_asp.language.utterance import Utterance
from oat_asp.notation.parser import parse_value
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import SYMBOL, Proposition, Symbol, Value, word
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.runtime.society.message_log import MessageLog
from oat_asp.runtime.society.messages import Speech
from oat_asp.runtime.society.resident import Resident

# The moves that ask for a change, and so take any words as their detail.
_CHANGES = ("refine", "rework", "counter")
_ADDRESSED = re.compile(r"@([\w\-]+)[,:]?\s*(.*)", re.DOTALL)
_NUMBERED = re.compile(r"([0-9]{1,6})([.):]?)(?:\s+(.*))?", re.DOTALL)
_SPELT_OUT = re.compile(r":([\w\-]+)(?:\s+(.*))?|([\w\-]+)\s+(\(\s*:.*)", re.DOTALL)


class Person:
    """Turns a person's lines into speech, by the moves that the agents in this process show as open."""

    def __init__(
        self, name: str, manifest: Manifest, residents: Mapping[str, Resident], post: MessageLog
    ) -> None:
        self.name = name
        self._manifest = manifest
        self._residents = residents
        self._post = post
        # A number means the move that the person last saw under it, whatever has happened since.
        self.shown: list[Move] = []
        # The last line, if the person was asked whether it made one of these moves.
        self._doubted: tuple[str, list[Move]] | None = None

    def moves(self) -> list[Move]:
        """The open moves, in the order in which they are numbered."""
        return open_moves({name: each.stream for name, each in self._residents.items()}, self.name)

    def read(self, line: str) -> Speech:
        """What a line says. It is a fault if that is unclear, and then nothing should be said."""
        line, hearer = line.strip(), None
        if addressed := _ADDRESSED.fullmatch(line):
            line, hearer = addressed[2], self._manifest.member(addressed[1]).name
        moves, shown, self.shown = self.moves(), self.shown, []
        if picked := self._settled(line) or self._numbered(line, shown or moves, hearer):
            return picked
        moves = [move for move in moves if hearer in (None, move.to)]
        if spelt := _SPELT_OUT.fullmatch(line):
            force, content = spelt[1] or spelt[3], spelt[2] or spelt[4]
            if not spelt[1] and (named := [move for move in moves if move.name == force]):
                return self._move(_meant(named, line), line, content)
            to = hearer or self._usual_hearer()
            return Speech(to, force, parse_value(content) if content else None, self._unanswered(to))
        speech = self._everyday(line, moves) if moves else None
        return speech or Speech(hearer or self._usual_hearer(), "", utterance=line)

    def _everyday(self, line: str, moves: list[Move]) -> Speech | None:
        """The move that everyday words make. Words in doubt go as they are to an agent that can ask."""
        moves, gist = _narrowed(moves, line)
        heard = self._listener(moves).move(Utterance.read(gist))
        if heard is None:
            return None
        if heard.doubt is None:
            move = _meant([move for move in moves if move.name == heard.type], line)
            return evolve(self._move(move, gist), utterance=line)
        names = [guess.type for guess in heard.guesses] or heard.doubt.options
        meant = [_meant(found, line) for name in names if (found := [m for m in moves if m.name == name])]
        self._doubted = gist, meant
        first = (meant or moves)[0]
        if first.to != first.keeper or "clarification" not in self._residents[first.to].loop.schema.types:
            raise Fault(heard.doubt.question)
        return Speech(first.to, "", utterance=line)

    def _settled(self, line: str) -> Speech | None:
        """The move that a short answer picks among those just asked about. A change keeps the first words."""
        (earlier, moves), self._doubted = self._doubted or ("", []), None
        names = [move.name for move in moves]
        if len(moves) == 1 and line.lower() in _CHANGES:
            moves = [
                move for move in self.moves() if (move.name, move.place) == (line.lower(), moves[0].place)
            ]
            return self._move(moves[0], f"{line}: {earlier}", earlier) if moves else None
        if len(moves) == 1:
            is_yes = is_plain_yes(Utterance.read(line))
            return evolve(self._move(moves[0], earlier), utterance=line) if is_yes else None
        name = pick(names, line) if names and len(line.split()) <= 3 and ":" not in line else None
        if name is None:
            if names and line.rstrip(".)").isdigit():
                self._doubted = earlier, moves
                raise Fault(f"choose {' or '.join(f'{n} for {each}' for n, each in enumerate(names, 1))}")
            return None
        detail = earlier if name in _CHANGES and len(earlier.split()) > 1 else None
        return self._move(moves[names.index(name)], f"{name}: {detail}" if detail else name, detail)

    def _numbered(self, line: str, moves: list[Move], hearer: str | None) -> Speech | None:
        """The listed move that a line's opening number picks, unless the number may be part of its words."""
        if not moves or not (numbered := _NUMBERED.fullmatch(line)):
            return None
        number, mark, rest = int(numbered[1]), numbered[2], numbered[3]
        move = moves[number - 1] if 1 <= number <= len(moves) else None
        if rest and not mark:
            takes_words = move and (move.needs_detail or move.task is None or move.name in _CHANGES)
            if hearer or is_quantity(line) or not takes_words:
                return None
        if not rest and not mark and (asked := [m for m in moves if m.waiting and m.name == "answer"]):
            raise Fault(
                f"{number} could be a move or your answer; type the move's name, or: {asked[0].name} {number}"
            )
        if move is None or hearer not in (None, move.to):
            raise Fault(f"there is no move {number}{f' to {hearer}' * bool(hearer)}; /moves lists them")
        if rest and move.gate and not rest.startswith(("(:", ":")):
            return self._everyday(f"{move.name}: {rest}", [move])
        return self._move(move, move.name + (f": {rest}" if rest else ""), rest)

    def _move(self, move: Move, line: str, added: str | None = None) -> Speech:
        """What follows the move's name is its detail, or the task of a conversation that it opens."""
        seconds, when = None, ""
        if added and added.startswith(("(:", ":")):
            given: Value | None = parse_value(added)
        else:
            heard = self._listener([move]).detail(Utterance.read(line))
            given, seconds = heard.content, round(heard.time.seconds) if heard.time else None
            when = heard.time.words if heard.time else ""
            if added and not heard.is_move:
                given = as_words(added)
        task, detail = (_as_task(given, when), None) if move.task is None else (None, given)
        content = self._residents[move.keeper].viewpoint.outward(move.content_with(detail, seconds, task))
        return Speech(move.to, move.name, content, utterance=line, manner=move.name)

    def _listener(self, moves: list[Move]) -> Listener:
        """What hears the person for the agent that keeps these moves, with only them open."""
        hearing = self._residents[moves[0].keeper].loop.extension("hearing")
        assert isinstance(hearing, Hearing)
        return evolve(hearing.listener(word(self.name), Situation(time=time())), moves=moves)

    def _usual_hearer(self) -> str:
        """Who last spoke to the person, or else the first agent."""
        others = {name: each for name, each in self._manifest.members.items() if not each.referee}
        del others[self.name]
        if (latest := self._post.latest_to(self.name)) and latest.sender in others:
            return latest.sender
        if not others:
            raise Fault("there is nobody else in this society")
        return min(others.values(), key=lambda member: member.person).name

    def _unanswered(self, other: str) -> str | None:
        """The other's last message, if the person has said nothing to them since."""
        theirs, own = self._post.latest_to(self.name, other), self._post.latest_to(other, self.name)
        return theirs.id if theirs and (own is None or own.time < theirs.time) else None


def _narrowed(moves: list[Move], line: str) -> tuple[list[Move], str]:
    """If the line begins with a move and its task, only that task's moves, and the line without the task."""
    for move in moves:
        shown = rf"{re.escape(move.name)}\s+{re.escape(brief(move.task))}(?![\w\-])"
        if move.task is not None and (found := re.match(shown, line, re.IGNORECASE)):
            return [each for each in moves if each.task == move.task], move.name + line[found.end() :]
    return moves, line


def _meant(moves: list[Move], line: str) -> Move:
    """The one among moves of the same name whose task the line names, or else that is waiting."""
    words = set(re.findall(r"\w+", line.casefold()))
    named = [m for m in moves if m.task and set(re.findall(r"\w+", brief(m.task).casefold())) <= words]
    for found in (moves, named, [move for move in named or moves if move.waiting]):
        if len(found) == 1:
            return found[0]
    choices = "; ".join(map(str, moves[:5]))
    raise Fault(f"that could be more than one move ({choices}); give its number, or @Name")


def _as_task(given: Value | None, when: str) -> Value | None:
    """The words for a task, without its deadline. One word is a symbol, so that rules can name it."""
    text = given.get("text") if isinstance(given, Proposition) and given.type == "words" else None
    if not isinstance(text, str):
        return given
    text = " ".join(text.replace(when, "").split()).rstrip(".!,")
    text = re.sub(r"^(?:an?|the) (?=\S+$)", "", text)
    return Symbol(text) if SYMBOL.fullmatch(text) else as_words(text) if text else None
