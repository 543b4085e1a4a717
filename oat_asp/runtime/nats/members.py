"""Members whose mail goes through the broker. Each may be killed at any point, and started again."""

from __future__ import annotations

import secrets
import socket
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.runtime.clock import SKEW
from oat_asp.runtime.nats.broker import Broker, Mailbox, TooLarge, log
from oat_asp.runtime.nats.lease import Lease
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.runtime.society.message_log import Delivery, MessageLog
from oat_asp.runtime.society.messages import Message, Speech, encode, spoken_by
from oat_asp.runtime.society.resident import Resident

_POLL = 1.0


@asynccontextmanager
async def _leased(
    manifest: Manifest, url: str, name: str, store: Path, mark: str, has_passed: Callable[[str], bool]
) -> AsyncIterator[tuple[Broker, Mailbox, Lease]]:
    async with Broker(manifest).connected(url, name) as broker:
        mailbox = await broker.mailbox(name)
        lease = Lease(broker, await broker.leases(), name, f"{socket.gethostname()}:{store.resolve()}")
        await lease.claim(mark, has_passed)
        try:
            yield broker, mailbox, lease
        finally:
            await lease.leave()


def _now() -> float:
    return round(time.time(), 3)


async def run_agent(
    manifest: Manifest,
    url: str,
    resident: Resident,
    heard: Callable[[Message], None],
    cycled: Callable[[Resident, Decision], None],
) -> None:
    """Cycles on each message as it comes, and at the member's own rate when none does, until cancelled."""
    store, state = resident.stream.path, resident.state
    assert store is not None
    if "tick" in state:
        raise Fault("this member has run in one process, which holds its mail; use another store", str(store))
    run = secrets.token_hex(8)

    def has_passed(mark: str) -> bool:
        """A mark names a run and a cycle. The store notes the last cycle that it has of each run."""
        name, _, number = mark.partition(":")
        last = resident.stream.note(f"run:{name}")
        return not mark or last is not None and int(number) <= last[0]

    async with _leased(manifest, url, resident.name, store, state.get("mark", ""), has_passed) as (
        broker,
        mailbox,
        lease,
    ):

        async def send_outbox() -> None:
            for message in resident.outbox:
                if message.to in manifest.members:
                    try:
                        await broker.send(message)
                    except TooLarge as fault:
                        report = resident.quarantine.keep_text(fault, encode(message).decode(), message.id)
                        log.warning("%s: %s", resident.name, report)

        await send_outbox()
        due = time.monotonic()
        while True:
            message = await mailbox.take(min(due - time.monotonic(), _POLL), resident.quarantine.keep_text)
            await lease.renew()
            fresh = message if message and not resident.has_heard(Delivery(message)) else None
            if fresh or resident.quarantine.retries or time.monotonic() >= due:
                due = time.monotonic() + resident.member.every
                mark, now = f"{run}:{resident.stream.length + 1}", _now()
                # Small steps back of the machine's clock are waited out, but not a wrong year.
                now = resident.time if resident.time and now < resident.time < now + SKEW else now
                mail = [Delivery(fresh)] if fresh else []
                decision = resident.cycle(now, mail, {"mark": mark}, live=True, receipts=[f"run:{run}"])
                await lease.advance(mark)
                if fresh:
                    heard(fresh)
                cycled(resident, decision)
                await send_outbox()
            await mailbox.acknowledge()


class RemotePerson:
    """A person on a broker. `post` keeps what they hear, and what they say until it is sent."""

    def __init__(self, manifest: Manifest, name: str, folder: Path) -> None:
        self.name = name
        self._manifest = manifest
        self._store = folder / f"{name}.post"
        self.post = MessageLog(self._store, manifest.sync)
        if not self.post.progress("mark"):
            with self.post.transaction():
                self.post.set_progress("mark", secrets.randbits(62) + 1)

    def speak(self, speech: Speech) -> Message:
        message = spoken_by(self._manifest, self.name, speech, _now(), secrets.token_hex(8), 0)
        with self.post.transaction():
            self.post.add(message, [0])
        return message

    @property
    def unsent(self) -> bool:
        return bool(self.post.awaited())

    async def run(self, url: str, heard: Callable[[Message], None]) -> None:
        """Passes mail both ways until cancelled."""
        mark = str(self.post.progress("mark"))
        async with _leased(self._manifest, url, self.name, self._store, mark, mark.__eq__) as (
            broker,
            mailbox,
            lease,
        ):
            while True:
                for hearer in self.post.awaited():
                    await lease.advance(mark)
                    while waiting := self.post.due(hearer, 0):
                        try:
                            await broker.send(waiting[0].message)
                        except TooLarge as fault:
                            log.warning("%s: %s", self.name, fault)
                        with self.post.transaction():
                            self.post.sent(waiting[0].message)
                message = await mailbox.take(_POLL / 5)
                await lease.renew()
                with self.post.transaction():
                    fresh = message is not None and self.post.add(message)
                if message and fresh:
                    heard(message)
                await mailbox.acknowledge()
