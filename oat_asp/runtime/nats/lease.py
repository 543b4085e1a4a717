"""The right to act as a member, kept in a JetStream key-value bucket.

A lease names its holder and the mark of the member's latest cycle. Every write is a compare-and-set, and
speech is sent only after its cycle's mark is written. So of two copies of a member, one at most is heard.
"""

from __future__ import annotations

import asyncio
import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import nats.errors
from nats.js import errors
from nats.js.kv import KeyValue

from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.runtime.nats.broker import Broker
from oat_asp.runtime.nats.subjects import token

LEASE = 6.0


class Lease:
    """One process's hold on one member. `place` names its store, which one process at most has open."""

    def __init__(self, broker: Broker, bucket: KeyValue, member: str, place: str) -> None:
        self._broker = broker
        self._bucket = bucket
        self._member = member
        self._place = place
        self._run = secrets.token_hex(8)
        self._revision = 0
        self._mark = ""
        self._renewed = 0.0
        self._writing = asyncio.Lock()

    async def claim(self, mark: str, has_passed: Callable[[str], bool]) -> None:
        """Take the lease for a store that is at `mark`, if it has passed through the mark on the lease."""
        self._revision, record = await self._read()
        if record.get("place") not in (None, self._place):
            lapses = time.monotonic() + LEASE
            while time.monotonic() < lapses:
                await asyncio.sleep(LEASE / 20)
                revision, latest = await self._read()
                if revision != self._revision and latest.get("place"):
                    raise Fault(f"{self._member} is already running, at {printable(latest['place'])}")
                self._revision, record = revision, latest
        if record and not has_passed(record["mark"]):
            raise Fault(
                f"this is not the store that {self._member} last acted from; "
                f"bring the one at {printable(record['last_place'])}, or give the society a new name"
            )
        await self.advance(mark)

    async def advance(self, mark: str) -> None:
        """Record a stored cycle as the member's latest. It is a fault if the lease was lost."""
        self._mark = mark
        await self._write(self._place)

    async def renew(self) -> None:
        """Show that the holder is alive, if that is due. It is a fault if the lease was lost."""
        if time.monotonic() - self._renewed > LEASE / 6:
            await self._write(self._place)

    async def leave(self) -> None:
        """Free the lease, so that another machine need not wait for it to lapse."""
        with suppress(Fault, TimeoutError, nats.errors.Error):
            await asyncio.wait_for(self._write(None), 1)

    async def _write(self, place: str | None) -> None:
        record = {"version": 1, "run": self._run, "place": place, "last_place": self._place}
        async with self._writing:
            data = json.dumps(record | {"mark": self._mark}).encode()
            while True:
                try:
                    self._revision = await self._broker.insist(
                        lambda: self._bucket.update(token(self._member), data, self._revision)
                    )
                    break
                except errors.KeyWrongLastSequenceError:
                    # A write whose answer was lost may have been applied all the same.
                    revision, found = await self._read()
                    if found and found["run"] != self._run:
                        where = printable(found["last_place"])
                        raise Fault(f"another copy of {self._member} has taken over, at {where}") from None
                    self._revision = revision
            self._renewed = time.monotonic()

    async def _read(self) -> tuple[int, dict[str, Any]]:
        try:
            entry = await self._broker.insist(lambda: self._bucket.get(token(self._member)))
        except errors.KeyNotFoundError as missing:
            return (missing.entry.revision if missing.entry else 0), {}
        return entry.revision or 0, json.loads(entry.value or b"{}")
