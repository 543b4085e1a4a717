"""A person as a member: the moves open to them, and the speech that a typed line makes."""

from __future__ import annotations

import re
from collections.abc import Mapping

from oat_asp.conversations import Move, open_moves
from oat_asp.conversations.records import brief
from oat_asp.errors import Fault
from oat_asp.language import Words, choose_move
from oat_asp.language.understanding import as_words
from oat_asp.notation.parser import parse_value
from oat_asp.notation.values import SYMBOL, Proposition, Symbol, Value
from oat_asp.society.manifest import Manifest
from oat_asp.society.messages import Speech
from oat_asp.society.post import Post
from oat_asp.society.resident import Resident

_ADDRESSED = re.compile(r"@([\w\-]+)[,:]?\s*(.*)", re.DOTALL)
_NUMBERED = re.compile(r"([0-9]{1,6})[.):]?(?:\s+(.*))?", re.DOTALL)
_SPELT_OUT = re.compile(r":([\w\-]+)(?:\s+(.*))?|([\w\-]+)\s+(\(\s*:.*)", re.DOTALL)


class Person:
    """A person has no stream. What is open to them is read from the agents that run in this process."""

    def __init__(self, name: str, manifest: Manifest, residents: Mapping[str, Resident], post: Post) -> None:
        self.name = name
        self._manifest = manifest
        self._residents = residents
        self._post = post

    def moves(self) -> list[Move]:
        """The open moves, in the order in which they are numbered."""
        return open_moves({name: resident.stream for name, resident in self._residents.items()}, self.name)

    def read(self, line: str) -> Speech:
        """What a line says. It is a fault if that is unclear, and then nothing should be said."""
        line, hearer = line.strip(), None
        if addressed := _ADDRESSED.fullmatch(line):
            line, hearer = addressed[2], self._manifest.member(addressed[1]).name
        moves = self.moves()
        if moves and (numbered := _NUMBERED.fullmatch(line)):
            if not 1 <= int(numbered[1]) <= len(moves):
                raise Fault(f"there is no move {numbered[1]}; choose from 1 to {len(moves)}")
            moves = [moves[int(numbered[1]) - 1]]
            line = moves[0].name + (f": {numbered[2]}" if numbered[2] else "")
            return self._move(moves[0], line, numbered[2])
        moves = [move for move in moves if hearer in (None, move.to)]
        if spelt := _SPELT_OUT.fullmatch(line):
            force, content = spelt[1] or spelt[3], spelt[2] or spelt[4]
            if not spelt[1] and (named := [move for move in moves if move.name == force]):
                return self._move(_meant(named, line), line, content)
            to = hearer or self._usual_hearer()
            return Speech(to, force, parse_value(content) if content else None, self._unanswered(to))
        if moves:
            heard = choose_move(line, {move.name for move in moves}, self._words(moves[0].to))
            if heard.is_move:
                return self._move(_meant([move for move in moves if move.name == heard.type], line), line)
            if heard.doubt and heard.doubt.problem != "unknown":
                raise Fault(heard.doubt.question)
        return Speech(hearer or self._usual_hearer(), "", utterance=line)

    def _move(self, move: Move, line: str, added: str | None = None) -> Speech:
        """What follows the move's name is its detail, or the task of a conversation that it opens."""
        seconds = None
        if added and added.startswith(("(:", ":")):
            given: Value | None = parse_value(added)
        else:
            heard = choose_move(line, [move.name], self._words(move.to))
            given, seconds = heard.content, round(heard.time.seconds) if heard.time else None
            if added and not heard.is_move:
                given = as_words(added)
        task, detail = (_as_name(given), None) if move.task is None else (None, given)
        content = self._residents[move.to].viewpoint.outward(move.content_with(detail, seconds, task))
        return Speech(move.to, move.name, content, utterance=line, manner=move.name)

    def _words(self, agent: str) -> Words:
        loop = self._residents[agent].loop
        beside = loop.path.with_suffix(".words") if loop.path.is_file() else loop.path
        return Words.read(beside) if beside.exists() else Words()

    def _usual_hearer(self) -> str:
        """Who last spoke to the person, or else the first agent."""
        if latest := self._post.latest_to(self.name):
            return latest.sender
        others = [member for member in self._manifest.members.values() if member.name != self.name]
        if not others:
            raise Fault("there is nobody else in this society")
        return min(others, key=lambda member: member.person).name

    def _unanswered(self, other: str) -> str | None:
        """The other's last message, if the person has said nothing to them since."""
        theirs, own = self._post.latest_to(self.name, other), self._post.latest_to(other, self.name)
        return theirs.id if theirs and (own is None or own.time < theirs.time) else None


def _meant(moves: list[Move], line: str) -> Move:
    """The one among moves of the same name whose task the line names, or else that is waiting."""
    words = set(re.findall(r"\w+", line.casefold()))
    named = [m for m in moves if m.task and set(re.findall(r"\w+", brief(m.task).casefold())) <= words]
    for found in (moves, named, [move for move in named or moves if move.waiting]):
        if len(found) == 1:
            return found[0]
    choices = "; ".join(map(str, moves[:5]))
    raise Fault(f"that could be more than one move ({choices}); give its number, or @Name")


def _as_name(task: Value | None) -> Value | None:
    """A task given as one word is that symbol, so that rules can name it."""
    if isinstance(task, Proposition) and task.type == "words" and len(task.roles) == 1:
        text = task.roles[0][1]
        if isinstance(text, str) and SYMBOL.fullmatch(text.rstrip(".!")):
            return Symbol(text.rstrip(".!"))
    return task
