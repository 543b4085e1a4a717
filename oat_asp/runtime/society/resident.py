"""An agent in its place as a member. Its store is both its outbox and its record of what it has heard."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve
from msgspec.structs import replace

from oat_asp.asp.terms import show, word_term
from oat_asp.cycle.agent import UncheckedAgent, loop_of
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.cycle.settings import find_agent
from oat_asp.cycle.to_terms import ToTerms
from oat_asp.errors import Fault, StoreFault
from oat_asp.language.utterance import Utterance
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, SetOf, Symbol
from oat_asp.runtime.quarantine import Quarantine, SetAside
from oat_asp.runtime.society.feeds import Feed
from oat_asp.runtime.society.manifest import Manifest, Member
from oat_asp.runtime.society.message_log import Delivery
from oat_asp.runtime.society.messages import Message, decode, encode
from oat_asp.runtime.society.viewpoint import Viewpoint
from oat_asp.solver.source import read_sources
from oat_asp.stream.record import Cycle, Handle

_STATE = "society:state"
_ANY_ID = Handle("id", 0, 0, "")


class Resident:
    """A member that has rules. `state` is stored with each cycle, and `outbox` is the speech of the latest.

    A caller passes on the outbox before it asks for another cycle. So after a crash, only the latest cycle's
    speech can be missing elsewhere, and it is found here again.
    """

    def __init__(self, manifest: Manifest, member: Member, folder: Path | None, **settings: Any) -> None:
        assert member.agent is not None
        self.member = member
        self.name = member.name
        store = folder / f"{member.name}.db" if folder else None
        given = {key: value for key, value in settings.items() if value is not None}
        try:
            facts = member_facts(manifest, member)
            self.agent = UncheckedAgent(member.agent, store, facts=facts, **{"sync": manifest.sync} | given)
        except Fault as fault:
            if fault.file != "facts":
                raise
            raise Fault(f"{fault.cause} (in the facts of {member.name})", manifest.file) from None
        self.loop = loop_of(self.agent)
        self.stream = self.loop.stream
        try:
            self.quarantine = Quarantine(self.loop)
            self.viewpoint = Viewpoint(member.name, self.stream)
            self._own_feed: Feed | None = None
            self.feeds: list[Feed] = []
            self.resume()
        except BaseException:
            self.agent.close()
            raise

    def resume(self) -> None:
        """Takes up its state, its outbox and its own input as the store has them."""
        number, state = self.stream.note(_STATE) or (0, "{}")
        self.state: dict[str, Any] = json.loads(state)
        latest = self.stream.cycle(number)
        self.outbox: list[Message] = self._said_in(latest) if latest else []
        if self.member.input and not (self._own_feed and self._own_feed.is_pipe):
            self._own_feed = Feed(str(self.member.input), self.quarantine, self.state.get("input", 0))
            self.feeds[:1] = [self._own_feed]

    @property
    def time(self) -> float | None:
        """When its last cycle ran."""
        return self.loop.previous.time if self.loop.previous else None

    @property
    def feed(self) -> Feed | None:
        """The first of its inputs that has situations left."""
        return next((feed for feed in self.feeds if feed.peek()), None)

    def has_heard(self, delivery: Delivery) -> bool:
        return self.stream.note(delivery.key) is not None

    def check(self, message: Message) -> None:
        """Raises a fault if the message does not fit the types that the agent declares."""
        self._check(self.viewpoint.percept(message))

    def cycle(
        self,
        time: float,
        mail: Sequence[Delivery],
        state: Mapping[str, Any],
        given: Situation | None = None,
        key: str | None = None,
        live: bool = False,
        receipts: Sequence[str] = (),
    ) -> Decision:
        """One cycle on the mail that is new to it, and on the given situation or else its next input.

        Mail that faults is set aside. So is a situation if the society is `live`: a given one then raises
        SetAside, and the cycle goes on without one from a file. `key` is the given situation's receipt.
        """
        fresh = [delivery for delivery in mail if not self.has_heard(delivery)]
        feed = None if given or self.quarantine.retries else self.feed
        fed = feed.due(time) if feed else None
        situation = given or fed or Situation()
        situation = evolve(situation, time=time, stamp=situation.stamp if situation.time == time else None)
        state = self.state | dict(state)
        if fed and feed:
            key, live = feed.receipt, live or feed.is_pipe
            state |= {"input": feed.position + 1} if feed is self._own_feed else {}
        stored = dict.fromkeys([*(delivery.key for delivery in fresh), *receipts], "")
        notes = self.viewpoint.unsaved | stored | {_STATE: json.dumps(state)}
        acts = [self._perceived(delivery.message) for delivery in fresh]
        try:
            try:
                strict = bool(situation.propositions) and not live
                decision = self.quarantine.cycle(situation, notes, key, acts, strict)
            except SetAside as fault:
                if not fed:
                    raise
                self.loop.warnings.append(str(fault.at(fed.file, fed.line)))
                decision = self.quarantine.cycle(Situation(time=time), notes, None, acts)
        except (SetAside, StoreFault):
            raise
        except Fault as fault:
            placed = fault.at(situation.file, situation.line)
            raise Fault(f"{placed.cause} (in a cycle of {self.name})", placed.file, placed.line) from None
        if fed and feed:
            feed.advance()
        self.state = state
        self.viewpoint.unsaved = {}
        self.outbox = self._said_in(record_of(decision))
        return decision

    def _said_in(self, cycle: Cycle) -> list[Message]:
        return [self._readable(message) for message in self.viewpoint.said_in(cycle)]

    def _readable(self, message: Message) -> Message:
        """Content past the notation's limits could never be read from the post, so only the words go."""
        try:
            if isinstance(message.content, Proposition | SetOf):
                decode(encode(message))
        except Fault as fault:
            cause = Fault(f"what {self.name} said to {message.to} goes without its content, as {fault.cause}")
            self.loop.warnings.append(self.quarantine.keep_text(cause, encode(message).decode(), message.id))
            return evolve(message, content=None)
        return message

    def _perceived(self, message: Message) -> Proposition:
        """Content that the rules cannot read is kept from them, so that one member cannot stop another."""
        percept = self.viewpoint.percept(message)
        try:
            self._check(percept)
        except Fault as fault:
            self.loop.warnings.append(f"warning: cannot read what {message.sender} said: {fault}")
            roles = [("unreadable" if role == "content" else role, value) for role, value in percept.roles]
            return replace(percept, roles=(*roles, *([] if message.type else [("type", Symbol("unclear"))])))
        return percept

    def _check(self, percept: Proposition) -> None:
        ToTerms(self.loop.schema, lambda _: _ANY_ID).roles(percept)
        if percept.get("type") is None:
            Utterance.read(str(percept.get("utterance") or ""))


def member_facts(manifest: Manifest, member: Member) -> str:
    """The clingo text that a member has besides its rule files: its own, its name, and who else is there.

    The last two are left out unless its rules speak of them, so that like members share one compiled program.
    """

    def term(each: Member) -> str:
        return show(word_term(each.name))

    assert member.agent is not None
    rules = "".join(source.text for source in read_sources(find_agent(member.agent), member.facts))
    facts = [f"own_name({term(member)})."] if "own_name" in rules else []
    if "society_member" in rules:
        others = (each for each in manifest.members.values() if each is not member and not each.referee)
        facts += [f"society_member({term(each)}, {each.kind})." for each in others]
    return f"{member.facts}\n{' '.join(facts)}"
