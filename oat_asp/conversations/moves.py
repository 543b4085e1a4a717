"""Where each conversation stands, and the moves that are open in it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import Factory, field, frozen

from oat_asp.conversations.payloads import as_json
from oat_asp.conversations.records import brief, name, number, part, public, records
from oat_asp.errors import Fault
from oat_asp.notation.printer import to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.values import SELF, Proposition, Symbol, Value, made, members, word
from oat_asp.stream.store import Stream

Roles = tuple[tuple[str, Value], ...]

_UTTERED = 300


@frozen
class Conversation:
    """A conversation as one agent has it. `id` is its latest turn, and `thread` its name for both parties.

    In one that a referee keeps, `agent` is the member who opened it.
    """

    agent: str
    party: str
    protocol: str
    task: Value | None
    state: str
    terms: Value | None
    deadline: int | None
    approvals: Mapping[str, Value | None]
    thread: Proposition
    id: str
    approvers: Mapping[str, str]

    def to_json(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "party": self.party,
            "opener": name(self.thread.get("opener")),
            "protocol": self.protocol,
            "task": as_json(self.task),
            "state": self.state,
            "terms": as_json(self.terms),
            "deadline": self.deadline,
            "approvals": {gate: as_json(terms) for gate, terms in self.approvals.items()},
            "approvers": dict(self.approvers),
            "id": self.id,
        }

    def __str__(self) -> str:
        approved = f"; approved: {', '.join(self.approvals)}" if self.approvals else ""
        return printable(
            f"{self.agent} with {self.party} on {brief(self.task)} ({self.protocol}): {self.state}{approved}"
        )


@frozen
class Move:
    """A move that `member` may make to `to`. One that opens a conversation has no task yet.

    It is `waiting` if the conversation cannot go forward without the member. `approves` is what it would
    agree to, and `deadline` the seconds on the table. The agent `keeper`, which is `to` or the referee, has
    the conversation in its stream, and values are as it perceives them. An opening move that is
    `only_by_name` is not made by a request in everyday words.
    """

    name: str
    member: str
    to: str
    protocol: str
    state: str
    leads_to: str
    needs_detail: bool
    task: Value | None = None
    gate: str | None = None
    waiting: bool = False
    place: Roles = field(default=(), repr=False)
    approves: Value | None = field(default=None, repr=False)
    deadline: int | None = None
    only_by_name: bool = False
    keeper: str = field(default=Factory(lambda move: move.to, takes_self=True))

    @property
    def id(self) -> str:
        """It holds the conversation's place, so a move shown for one turn cannot be made in another."""
        named = f"{self.member} {self.to} {self.name} {to_text(self.content)}"
        return hashlib.sha256(named.encode()).hexdigest()[:16]

    @property
    def type(self) -> str:
        return self.name

    @property
    def in_response_to(self) -> None:
        """A move names its own place, so it needs to answer no action."""

    @property
    def content(self) -> Proposition:
        """The content of the move when nothing is added to it."""
        return made("move", task=self.task, **dict(self.place))

    @property
    def label(self) -> str:
        task = "TASK" if self.task is None else brief(self.task)
        gate = f", passes the {self.gate} gate" if self.gate else ""
        return printable(f"{self.name} {task}{' DETAIL' * self.needs_detail} (-> {self.leads_to}{gate})")

    def words(self, detail: Value | None = None, task: Value | None = None) -> str:
        """A short utterance for the move, for a maker who gives none."""
        subject = name(task if self.task is None else self.task)
        said = f"{self.name} {subject}" + ("" if detail is None else f": {name(detail)}")
        return said if len(said) <= _UTTERED else f"{said[:_UTTERED]}..."

    def content_with(
        self, detail: Value | None = None, deadline: int | None = None, task: Value | None = None
    ) -> Proposition:
        """The content with a detail, a deadline in seconds and, for an opening move, the task."""
        task = task if self.task is None else self.task
        if task is None:
            raise Fault(f"{self.name} needs a task: say what it is for")
        if self.needs_detail and detail is None and deadline is None:
            raise Fault(f"{self.name} needs a detail: say what you {self.name}")
        return made("move", task=task, detail=detail, deadline=deadline, **dict(self.place))

    def to_json(self) -> dict[str, Any]:
        plain = "id member name to protocol state leads_to needs_detail gate waiting deadline label"
        return {key: getattr(self, key) for key in plain.split()} | {
            "approves": as_json(self.approves),
            "task": as_json(self.task),
            "content": as_json(self.content),
        }

    def __str__(self) -> str:
        return printable(f"to {self.to}: {self.label}")


def conversations(streams: Mapping[str, Stream], *, closed: bool = False) -> list[Conversation]:
    """Each agent's open conversations, and with `closed` all that it ever held."""
    return [
        _conversation(agent, turn)
        for agent, stream in streams.items()
        for turn in _latest(record for _, record in records(stream, "turn", ended=closed))
        if closed or turn.get("open") is not None
    ]


def open_moves(streams: Mapping[str, Stream], member: str) -> list[Move]:
    """The moves that a member may make: first where it is awaited, and last the opening moves."""
    moves: list[Move] = []
    for agent, stream in streams.items():
        if agent != member:
            standing = [record for _, record in records(stream, "turn", "takes_part", "refereed")]
            for turn in _latest(record for record in standing if record.type == "turn"):
                moves += _replies(agent, member, turn)
            moves += opening_moves(agent, member, standing)
    return sorted(moves, key=lambda move: (not move.waiting, move.task is None))


def opening_moves(agent: str, member: str, standing: Iterable[Proposition]) -> Iterator[Move]:
    """The ways to open a conversation with an agent or, if it is the referee, with another member."""
    standing = list(standing)
    listed = _listed(standing, "member")
    hearers = [each for each in listed if each != member and member in listed] if listed else [agent]
    for record in standing:
        if record.type == "takes_part" and record.get("by") in (None, word(member)):
            yield from (_opening(agent, member, hearer, record) for hearer in hearers)


def refereed(ledger: Stream, kind: str) -> list[str]:
    """The name of each `member` or `move` that a referee judges."""
    return _listed((record for _, record in records(ledger, "refereed")), kind)


def _listed(standing: Iterable[Proposition], kind: str) -> list[str]:
    listed = (each for each in standing if each.type == "refereed" and each.get("kind") == Symbol(kind))
    return [name(each.get("name")) for each in listed]


def _latest(turns: Iterable[Proposition]) -> Iterable[Proposition]:
    """The furthest turn of each conversation."""
    found: dict[Value | None, Proposition] = {}
    for turn in turns:
        thread = turn.get("thread")
        found[thread] = max(found.get(thread, turn), turn, key=_position)
    return found.values()


def _position(turn: Proposition) -> tuple[int, int]:
    position = part(turn, "position")
    return number(position, "led") or 0, number(position, "followed") or 0


def _parties(agent: str, turn: Proposition) -> tuple[str, str]:
    """The agent first if it is a party, and otherwise the opener."""
    opener, other = (part(turn, "thread").get(role) for role in ("opener", "other"))
    return (
        (agent, name(opener)) if other == SELF else (agent if opener == SELF else name(opener), name(other))
    )


def _conversation(agent: str, turn: Proposition) -> Conversation:
    shown = public(turn, agent)
    thread, stage = part(shown, "thread"), part(shown, "stage")
    approvals: dict[str, Value | None] = {}
    approvers: dict[str, str] = {}
    approval = part(stage, "approvals")
    while approval.type == "approval":
        if by := thread.get(name(approval.get("by"))):
            approvers[name(approval.get("gate"))] = name(by)
        approvals = {name(approval.get("gate")): approval.get("terms"), **approvals}
        approval = part(approval, "earlier")
    return Conversation(
        *_parties(agent, turn),
        name(thread.get("protocol")),
        thread.get("task"),
        name(stage.get("state")),
        stage.get("terms"),
        number(stage, "deadline"),
        approvals,
        thread,
        str(turn.id),
        approvers,
    )


def _replies(agent: str, member: str, turn: Proposition) -> Iterator[Move]:
    parties, thread, stage = _parties(agent, turn), part(turn, "thread"), part(turn, "stage")
    if member not in parties:
        return
    # What the other party has just brought, such as finished work, comes before the terms on the table.
    last = part(turn, "made")
    brought = last.get("detail") if name(last.get("mover")) != member else None
    before = stage.get("terms") if brought is None else brought
    place = (*_roles(thread, "protocol", "opener", "number"), *part(turn, "position").roles)
    for may in members(turn.get("open")):
        if isinstance(may, Proposition) and may.get("by") in (None, word(member)):
            gate = may.get("gate")
            yield Move(
                name(may.get("move")),
                member,
                parties[parties[0] == member],
                name(thread.get("protocol")),
                name(stage.get("state")),
                name(may.get("leads_to")),
                may.get("needs") is not None,
                thread.get("task"),
                None if gate is None else name(gate),
                may.get("awaited") == Symbol("true"),
                place,
                before if "gate" in may or "agrees" in may else None,
                number(stage, "deadline"),
                keeper=agent,
            )


def _opening(agent: str, member: str, hearer: str, record: Proposition) -> Move:
    return Move(
        name(record.get("move")),
        member,
        hearer,
        name(record.get("protocol")),
        "start",
        name(record.get("leads_to")),
        "needs" in record,
        place=_roles(record, "protocol"),
        only_by_name="only_by_name" in record,
        keeper=agent,
    )


def _roles(record: Proposition, *names: str) -> Roles:
    return made("", **{role: record.get(role) for role in names}).roles
