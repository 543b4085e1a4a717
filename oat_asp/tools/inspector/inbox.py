"""What waits for a person: gates and other moves, and unanswered questions and warnings."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice

from oat_asp.conversations.moves import Move
from oat_asp.conversations.payloads import PAYLOAD, as_json, restored
from oat_asp.conversations.records import brief, name, part
from oat_asp.extensions.hearing import Hearing
from oat_asp.notation.values import Proposition
from oat_asp.runtime.base import Position
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.messages import Message, public_id
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.formatting import clipped
from oat_asp.tools.inspector.page_data import SPEECH_TYPES, PageObject, text
from oat_asp.tools.inspector.proposals import changes, sections, shown_lines
from oat_asp.tools.inspector.unanswered import Unanswered

_MOST_TURNS = 2000
_SHORT = 200
_RECENT = 8
_MOST_SAID = 200
_LONGEST = 2000
_THREAD = ("protocol", "opener", "number")


class Inbox:
    """Makes a card for each thing that waits. Its `key` holds its moves' ids, and so stands for one turn."""

    def __init__(self, runtime: LocalRuntime) -> None:
        self.runtime = runtime
        self._unanswered = {agent: Unanswered(stream) for agent, stream in runtime.streams.items()}
        self._position: Position | None = None
        self._said: deque[Message] = deque(maxlen=_MOST_SAID)
        self._cards: dict[str, dict[str, PageObject]] = {}

    def of(self, caller: str | None) -> PageObject:
        """The cards of one person, or with no name those of all, with who may speak and to whom."""
        runtime = self.runtime
        for each in self._unanswered.values():
            each.catch_up()
        members = runtime.manifest.members.values() if runtime.manifest else ()
        if runtime.manifest:
            people = [m.name for m in members if m.person and (m.name == caller or not (caller or m.program))]
        else:
            people = (
                [caller]
                if caller
                else [who for each in self._unanswered.values() for who in each.people] or ["User"]
            )
        cards = [
            card for person in people for card in (*self._move_cards(person), *self._message_cards(person))
        ]
        return {
            "people": people,
            "hearers": [each.name for each in members if not each.referee] or list(runtime.loops),
            "recent": self._recent(people),
            "cards": sorted(cards, key=lambda card: (not card["waiting"], card["kind"] == "opening")),
        }

    def _recent(self, people: Sequence[str]) -> list[PageObject]:
        """The last things said to these people or by them, latest first."""
        self._position = self._position or self._start()
        while page := self.runtime.transcript(self._position):
            self._position = page[-1][0]
            self._said.extend(message for _, message in page)
        own = (each for each in reversed(self._said) if each.to in people or each.sender in people)
        return [
            {
                "sender": each.sender,
                "to": each.to,
                "words": _shown(clipped(each.utterance or each.type, _LONGEST)),
            }
            for each in islice(own, _RECENT)
        ]

    def _start(self) -> Position:
        """A position from which the transcript has its last messages."""
        if self.runtime.manifest:
            return max(self.runtime.end()[0] - _MOST_SAID, 0), 0
        [stream] = self.runtime.streams.values()
        speech = islice(stream.of_type(*SPEECH_TYPES, latest_first=True), _MOST_SAID)
        return min((cycle.number for cycle, _ in speech), default=0), 0

    def _move_cards(self, person: str) -> list[PageObject]:
        groups: dict[object, list[Move]] = defaultdict(list)
        for move in self.runtime.moves(person):
            groups[move.to, None if move.task is None else move.content].append(move)
        known = self._cards.get(person, {})
        keyed = {f"{moves[0].id}-{len(moves)}": moves for moves in groups.values()}
        self._cards[person] = {key: known.get(key) or self._card(key, moves) for key, moves in keyed.items()}
        return list(self._cards[person].values())

    def _card(self, key: str, moves: Sequence[Move]) -> PageObject:
        first = moves[0]
        card: PageObject = {
            "key": key,
            "kind": "opening" if first.task is None else "conversation",
            "member": first.member,
            "other": first.to,
            "waiting": any(move.waiting for move in moves),
            "moves": [
                {key: getattr(move, key) for key in ("id", "name", "protocol", "needs_detail", "leads_to")}
                | {"approves": move.gate is not None or move.approves is not None}
                for move in moves
            ],
        }
        if first.task is None:
            return card | {"tasks": self._tasks(first.to), "hears": first.to in self.runtime.loops}
        proposal = next((as_json(move.approves) for move in moves if move.approves is not None), None)
        card |= {
            "topic": text(
                " ".join([first.member, first.to, *(brief(first.content.get(role)) for role in _THREAD)])
            ),
            "task": text(name(first.task)),
            "state": first.state,
            "gate": next((move.gate for move in moves if move.gate), None),
            "deadline": first.deadline,
            "proposal": sections(proposal),
        }
        return card | self._history(first, proposal)

    def _history(self, move: Move, proposal: object) -> PageObject:
        """The words that a move would answer, what was approved before, and what changed at this gate."""
        stream = self.runtime.streams[move.keeper]
        place = move.content
        held = [
            each
            for each in self.runtime.conversations(move.member)
            if move.to in (each.agent, each.party)
            and all(brief(each.thread.get(role)) == brief(place.get(role)) for role in _THREAD)
        ]
        found = next(
            filter(None, (stream.locate(each.id) for each in held if each.state == move.state)), None
        )
        if not found:
            return {}
        cycle, turn = found[0], found[0].entries[found[1]].proposition
        told: PageObject = {
            "approved": [
                {"gate": gate, "sections": sections(as_json(terms))}
                for gate, terms in held[0].approvals.items()
            ]
        }
        if name(part(turn, "made").get("mover")) != move.member and (speech := _speech_of(cycle, turn)):
            words, made = (
                name(speech.get("utterance") or ""),
                f"{name(speech.get('type'))} {name(move.task)}: ",
            )
            # A maker who gave no words is quoted by the start of their detail, which the card has whole.
            if not (
                speech.type == "overheard"
                and words.startswith(made)
                and (proposal or _long_detail(turn, stream))
            ):
                told["words"] = _shown(words)
            if speech.type == "speak":
                told["why"] = f"{move.keeper}/{speech.id}"
            if proposal is None:
                told["proposal"] = sections(_long_detail(turn, stream))
        earlier = (
            each
            for each in _earlier_turns(stream, cycle, turn)
            if name(part(each, "stage").get("state")) == move.state
        )
        if proposal is not None and (last := next(earlier, None)):
            before = part(last, "made").get("detail") or part(last, "stage").get("terms")
            told["changes"] = changes(as_json(before and restored(before, stream)), proposal)
        return told

    def _tasks(self, agent: str) -> list[str]:
        """The tasks that the agent's `.words` files name."""
        hearing = self.runtime.loops[agent].extension("hearing") if agent in self.runtime.loops else None
        if not isinstance(hearing, Hearing):
            return []
        bare = (
            each for each in hearing.words.patterns if not (each.force or each.is_phrase or each.settings)
        )
        return list(
            dict.fromkeys(
                each.type
                for each in bare
                if each.type and each.type not in self.runtime.loops[agent].schema.types
            )
        )

    def _message_cards(self, person: str) -> Iterator[PageObject]:
        for agent, unanswered in self._unanswered.items():
            for cycle, speech in unanswered.waiting(person):
                id = public_id(agent, str(speech.id)) if self.runtime.manifest else speech.id
                yield {
                    "key": public_id(agent, str(speech.id)).partition("#")[2],
                    "kind": "message",
                    "member": person,
                    "other": agent,
                    "waiting": True,
                    "id": id,
                    "type": name(speech.get("type")),
                    "words": _shown(name(speech.get("utterance"))),
                    "time": cycle.time,
                    "why": f"{agent}/{speech.id}",
                }


def _shown(words: str) -> str:
    return "\n".join(shown_lines(words))


def tool_call_card(call: PageObject) -> PageObject:
    """The card of a tool call that waits for a person's consent."""
    return {
        "key": call["id"],
        "kind": "call",
        "waiting": True,
        "other": call["caller"],
        "tool": text(call["tool"]),
        "words": _shown(call["reason"]),
        "proposal": sections(call["arguments"]),
        "seconds": call["seconds_left"],
    }


def _speech_of(cycle: Cycle, turn: Proposition) -> Proposition | None:
    """The speech that made a turn's move."""
    thread = part(turn, "thread")
    return next(
        (
            each
            for each in cycle.propositions
            if each.type in SPEECH_TYPES
            and name(each.get("type")) == name(part(turn, "made").get("move"))
            and brief(part(each, "content").get("task")) == brief(thread.get("task"))
            and part(each, "content").get("number") in (None, thread.get("number"))
        ),
        None,
    )


def _long_detail(turn: Proposition, stream: Stream) -> object:
    """A move's detail, if its words give only the start of it."""
    detail = part(turn, "made").get("detail")
    whole = as_json(detail and restored(detail, stream))
    return whole if part(part(turn, "made"), "detail").type == PAYLOAD or len(str(whole)) > _SHORT else None


def _earlier_turns(stream: Stream, cycle: Cycle, turn: Proposition) -> Iterator[Proposition]:
    """The earlier turns of the same conversation, latest first."""
    for _, entry in islice(stream.of_type("turn", latest_first=True, last=cycle.number), _MOST_TURNS):
        each = entry.proposition
        if each.id != turn.id and each.get("thread") == turn.get("thread"):
            yield each
