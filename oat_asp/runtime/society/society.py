"""A society in one process, on a clock of its own, so that a run can be repeated and resumed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from attrs import field, frozen

from oat_asp.conversations.moves import Move, open_moves
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.errors import Fault, StoreFault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.clock import SKEW
from oat_asp.runtime.society.manifest import REFEREE, Manifest, read_manifest
from oat_asp.runtime.society.message_log import POST_FILE, MessageLog, open_folder
from oat_asp.runtime.society.messages import Message, Speech, plain_time, spoken_by
from oat_asp.runtime.society.referee import is_move, placed
from oat_asp.runtime.society.resident import Resident

Carrier = Callable[[Message], Sequence[int]]
# Whose cycle it is, what it is given, and the receipt for that.
Turn = tuple[str, Situation | None, str | None]


@frozen
class Tick:
    """The cycles that ran at one time, by member, and the speech that they sent.

    In a live society, `faults` are those of the members that could not cycle, whose mail still waits.
    """

    time: float
    decisions: dict[str, Decision] = field(factory=dict)
    messages: list[Message] = field(factory=list)
    faults: list[Fault] = field(factory=list)


class Society:
    """The members of a manifest. An existing `store`, which is a folder, is continued.

    `carry` is for trying rules against a poor channel: it gives a delay in ticks for each copy of a message
    that is to arrive. `settings` override those of every agent.
    """

    def __init__(
        self,
        manifest: Manifest | str | PathLike[str],
        store: str | PathLike[str] | None = None,
        *,
        carry: Carrier = lambda _: (0,),
        **settings: Any,
    ) -> None:
        self.manifest = manifest if isinstance(manifest, Manifest) else read_manifest(manifest)
        self.carry = carry
        # Whether it runs in real time, so that no fault of one member's may stop the others.
        self.live = False
        folder = None if store is None else open_folder(Path(store))
        with ExitStack() as opened:
            post = MessageLog(folder / POST_FILE if folder else None, self.manifest.sync)
            self.post = opened.enter_context(closing(post))
            self.residents: dict[str, Resident] = {}
            for name, member in self.manifest.members.items():
                if not member.person:
                    self.residents[name] = Resident(self.manifest, member, folder, **settings)
                    opened.enter_context(self.residents[name].agent)

            self._tick, self.time = self.post.clock()
            self._check_stores()
            self._opened = opened.pop_all()
        self._queued: dict[str, list[tuple[Situation, str]]] = {name: [] for name in self.residents}
        self._calm = dict.fromkeys(self.residents, 0)
        self._unprompted = 0
        # Whether a tick has begun and not ended, so that what is held here may be behind the stores.
        self._mid_tick = False
        self._closed = False

    def _check_stores(self) -> None:
        """Each store is as the post last saw it, or one cycle of an unfinished tick ahead."""
        for name, resident in self.residents.items():
            tick, posted = resident.state.get("tick", 0), self.post.progress(f"tick:{name}")
            if "mark" in resident.state:
                cause = "this member has run on a broker, which holds its mail; continue it with --nats"
            elif tick < posted:
                cause = f"this store is missing cycles that {POST_FILE} has seen; restore the whole folder"
            elif tick not in (posted, self._tick + 1):
                cause = f"{POST_FILE} is missing, or is older than this store; restore the whole folder"
            else:
                continue
            raise Fault(cause, str(resident.stream.path))

    def step(self, time: float | None = None) -> Tick:
        """One tick, in which each agent that is due cycles once. By default it comes as soon as one is."""
        if self.interrupted:
            return self._finish_tick()
        time = self.next_time() if time is None else max(time, self.time)
        return self._run_tick(time, self._turns(time))

    def step_one(self, name: str, situation: Situation | None = None, key: str | None = None) -> Tick:
        """A tick now, in which only this agent cycles, with its mail. The key is stored with the cycle."""
        resident = self.resident(name)
        if self.interrupted:
            self._finish_tick()
        given = situation.time if situation else None
        time = max(self._due(resident) if given is None else given, self.time)
        return self._run_tick(time, [(resident.name, situation, key and f"key:{key}")], alone=True)

    def run(self, seconds: float | None = None) -> Iterator[Tick]:
        """Ticks until the society is quiet or reaches its limit, or else for that much of its time."""
        if self.interrupted:
            yield self.step()
        if seconds is not None:
            end = self.now + seconds
            while self.residents and self.next_time() <= end:
                yield self.step()
            self._run_tick(end, ())
            return
        self._unprompted = 0
        while not self.quiet and self._unprompted < self.manifest.limit:
            yield self.step()

    def speak(self, name: str, speech: Speech, key: str | None = None) -> Message:
        """Says something as a person. A key that was used before gives that message again.

        A move that the referee judges raises IllegalMove, and is not said, unless it is open.
        """
        if self.interrupted:
            self._finish_tick()
        self.update_referee()
        message = spoken_by(self.manifest, name, speech, self.time, key, self.post.count())
        if earlier := self.post.find(message.id):
            return earlier
        hearer = self.residents.get(message.to)
        if not hearer and self.manifest.protocols and is_move(message, self.residents[REFEREE].stream):
            hearer = self.residents[REFEREE]
            message = placed(message, hearer.stream, self.post.find)
        if hearer:
            hearer.check(message)
        with self.post.transaction():
            if hearer and hearer.member.referee:
                self.post.add(message, [self._tick + 1], REFEREE)
            else:
                self._send(message, self._tick)
            self.post.set_progress(f"unscripted:{message.sender}", 1)
        return message

    def update_referee(self, time: float | None = None) -> Tick | None:
        """Has the referee, if there is one, take the last move, so that the next is judged from there."""
        referee = self.residents[REFEREE] if self.manifest.protocols else None
        if referee is None or (referee.time is not None and REFEREE not in self.post.awaited()):
            return None
        return self.step_one(REFEREE, Situation(time=self.now if time is None else time))

    def perceive(self, name: str, situation: Situation) -> None:
        """Gives an agent a situation for a coming cycle. It is not stored until then."""
        self._queued[self.resident(name).name].append((situation, f"key:{uuid4().hex}"))

    def transcript(self, after: int = 0, member: str | None = None) -> list[tuple[int, Message]]:
        """All that was said past a position, or only what was said to and by one member."""
        return self.post.transcript(after, member)

    def moves(self, name: str) -> list[Move]:
        """The protocol moves that are open to a member, as far as the agents know."""
        self.update_referee()
        streams = {each.name: each.stream for each in self.residents.values()}
        return open_moves(streams, self.manifest.member(name).name)

    def resident(self, name: str) -> Resident:
        member = self.manifest.member(name)
        if member.person:
            raise Fault(f"{member.name} is a person, and has no cycles")
        return self.residents[member.name]

    @property
    def now(self) -> float:
        """The time of the last tick, or of the first if there has been none."""
        return self.time if self._tick else self.next_time()

    @property
    def quiet(self) -> bool:
        """Whether no mail or input is left, and every agent has been calm for long enough."""
        if any(calm < self.manifest.quiet for calm in self._calm.values()) or any(self._queued.values()):
            return False
        awaited = set(self.post.awaited())
        return not any(name in awaited or resident.feed for name, resident in self.residents.items())

    @property
    def interrupted(self) -> bool:
        """Whether a crash, Ctrl-C or a fault left a tick half done. Raises a Fault once it is closed."""
        if self._closed:
            raise Fault("this society is closed; open it again to go on", self.manifest.file)
        if self._mid_tick:
            self._tick, self.time = self.post.clock()
            for name, resident in self.residents.items():
                resident.resume()
                self._drop_perceived(name)
            self._mid_tick = False
        return any(resident.state.get("tick", 0) > self._tick for resident in self.residents.values())

    def next_time(self) -> float:
        """When the next agent is due. A new society starts at 0, or at the first date in its input."""
        residents = self.residents.values()
        if not self._tick:
            firsts = [feed.peek() for resident in residents if (feed := resident.feed)]
            return min((each.time for each in firsts if each and each.stamp and each.time), default=0)
        return max(self.time, min(map(self._due, residents), default=self.time))

    def _due(self, resident: Resident) -> float:
        """When an agent's next cycle is due. One that last ran before the clock was put back is due now."""
        last = resident.time
        return self.time if last is None or last > self.time + SKEW else last + resident.member.every

    def _turns(self, time: float) -> Iterator[Turn]:
        for name, resident in self.residents.items():
            if resident.state.get("tick") != self._tick + 1 and self._due(resident) <= time:
                situation, receipt = self._queued[name][0] if self._queued[name] else (None, None)
                yield name, situation, receipt

    def _drop_perceived(self, name: str) -> None:
        """A queued situation leaves its queue once a cycle has stored its receipt."""
        queue = self._queued[name]
        if queue and self.residents[name].stream.note(queue[0][1]):
            del queue[0]

    def _finish_tick(self) -> Tick:
        ahead = next(each for each in self.residents.values() if each.state.get("tick", 0) > self._tick)
        self.time = time = ahead.time or 0
        return self._run_tick(time, self._turns(time))

    def _run_tick(self, time: float, turns: Iterable[Turn], alone: bool = False) -> Tick:
        """The cycles are stored one by one, and then their speech is posted all at once."""
        number, tick = self._tick + 1, Tick(plain_time(time))
        self._unprompted += 1
        self._mid_tick = True
        for name, situation, receipt in turns:
            try:
                tick.decisions[name] = self._cycle(
                    self.residents[name], tick.time, number, situation, receipt
                )
                self._drop_perceived(name)
            except StoreFault:
                raise
            except Fault as fault:
                if situation and not alone:
                    del self._queued[name][0]
                if alone or not self.live:
                    self._mid_tick = False
                    raise
                tick.faults.append(fault)
        with self.post.transaction():
            for name, resident in self.residents.items():
                if resident.state.get("tick") == number:
                    self.post.delivered(name, number)
                    self.post.set_progress(f"tick:{name}", number)
                    tick.messages.extend(each for each in resident.outbox if self._send(each, number))
            self.post.set_clock(number, tick.time)
        self._tick, self.time, self._mid_tick = number, tick.time, False
        return tick

    def _cycle(
        self, resident: Resident, time: float, number: int, given: Situation | None, receipt: str | None
    ) -> Decision:
        mail = self.post.due(resident.name, number)
        before = resident.loop.previous
        decision = resident.cycle(time, mail, {"tick": number}, given, receipt, self.live)
        cycle = record_of(decision)
        if given or cycle.raw.file:
            self._unprompted = 0
        deeds, earlier = (
            [e.term for e in c.entries if e.kind == "action"] if c else [] for c in (cycle, before)
        )
        busy = cycle.raw.propositions or decision.speech or deeds != earlier
        self._calm[resident.name] = 0 if busy else self._calm[resident.name] + 1
        return decision

    def _send(self, message: Message, tick: int) -> bool:
        delays = self.carry(message) if message.to in self.residents else ()
        return self.post.add(message, [tick + 1 + delay for delay in delays])

    def close(self) -> None:
        self._closed = True
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
