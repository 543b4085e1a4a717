"""Delivers speech to webhooks, in order and at least once.

Speech is stored with its cycle, so the transcript is the outbox. All that is kept here is how far each
webhook has come.
"""

from __future__ import annotations

import asyncio
import json
import random
import sqlite3
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from time import monotonic
from uuid import uuid4

import httpx

from oat_asp.runtime.base import Position, message_json
from oat_asp.runtime.idempotency import digest
from oat_asp.runtime.society.messages import Message
from oat_asp.service.access import is_loopback
from oat_asp.service.errors import log
from oat_asp.service.service import Service
from oat_asp.service.webhooks import Webhook
from oat_asp.stream.database import Format, open_database, reporting

FIRST_WAIT, LONGEST_WAIT, TIMEOUT = 0.25, 60, 10
# These statuses condemn the message itself, which is passed over after this many of them.
REJECTIONS, MOST_REJECTIONS = (400, 413, 422), 5

_TABLES = """
CREATE TABLE origin (id TEXT NOT NULL);
INSERT INTO origin VALUES (lower(hex(randomblob(16))));
CREATE TABLE progress (webhook TEXT PRIMARY KEY, major INTEGER NOT NULL, minor INTEGER NOT NULL);
"""
OUTBOX = Format("an outbox", b"oato", 1, _TABLES)


class Progress:
    """`origin` keeps the ids of this store's deliveries apart from those of any other."""

    def __init__(self, path: Path | None, hooks: Iterable[Webhook], end: Position) -> None:
        self.path = path
        with reporting(path):
            self._db = open_database(path, OUTBOX, sync=True)
            run = self._db.execute
            # An outbox that is further on than its store belongs to one that was replaced.
            if run(
                "UPDATE progress SET major = ?1, minor = ?2 WHERE (major, minor) > (?1, ?2)", end
            ).rowcount:
                run("UPDATE origin SET id = ?", (uuid4().hex,))
            for hook in hooks:
                run("INSERT OR IGNORE INTO progress VALUES (?, ?, ?)", (hook.name, *end))
            self.origin: str = run("SELECT id FROM origin").fetchone()[0]
            self.reached: dict[str, Position] = {row[0]: row[1:] for row in run("SELECT * FROM progress")}
            run("PRAGMA synchronous = NORMAL")

    def advance(self, hook: Webhook, position: Position) -> None:
        """If this cannot be stored, delivery goes on, and a restart repeats some messages."""
        self.reached[hook.name] = position
        try:
            self._db.execute("REPLACE INTO progress VALUES (?, ?, ?)", (hook.name, *position))
        except sqlite3.Error as error:
            log(f"{self.path}: cannot note a delivery: {error}")

    def close(self) -> None:
        self._db.close()


class WebhookSender:
    """Serves one webhook, so that one that is down holds up no other."""

    def __init__(self, service: Service, progress: Progress, hook: Webhook) -> None:
        self.service, self.progress, self.hook = service, progress, hook
        self._failing_since: float | None = None
        service.metrics.behind.labels(hook.name).set_function(
            lambda: monotonic() - self._failing_since if self._failing_since else 0
        )

    async def run(self) -> None:
        hook, service = self.hook, self.service
        proxied = not is_loopback(httpx.URL(hook.url).host)
        async with httpx.AsyncClient(trust_env=proxied, timeout=None) as client:
            async for page in service.follow(self.progress.reached[hook.name]):
                for position, message in page:
                    if message.sender in service.runtime.loops and hook.takes(message):
                        if not await self._deliver(client, position, message):
                            return
                        self.progress.advance(hook, position)
                if page:
                    self.progress.advance(hook, page[-1][0])

    async def _deliver(self, client: httpx.AsyncClient, position: Position, message: Message) -> bool:
        """False if the service stopped first."""
        name, id = self.hook.name, digest(f"{self.progress.origin} {message.id}")
        body = json.dumps(
            {"delivery": id, "service": self.service.runtime.name} | message_json(position, message)
        )
        headers = {"Content-Type": "application/json", "Idempotency-Key": id}
        headers |= {"Authorization": f"Bearer {self.hook.token}"} if self.hook.token else {}
        rejections = 0
        for attempt in count():
            if self.service.stopping.is_set():
                return False
            status, pause = await self._post(client, body, headers)
            rejections += status in REJECTIONS
            delivered = isinstance(status, int) and 200 <= status < 300
            outcome = "delivered" if delivered else "abandoned" if rejections >= MOST_REJECTIONS else "failed"
            self.service.metrics.deliveries.labels(name, outcome).inc()
            if outcome != "failed":
                break
            if not attempt:
                self._failing_since = monotonic()
                log(f"the webhook of {name} did not take {message.id} ({status}); it will be tried again")
            backoff = FIRST_WAIT * 2 ** min(attempt, 10) * random.uniform(0.8, 1.2)
            await self.service.pause(min(max(backoff, pause), LONGEST_WAIT))
        if self._failing_since:
            log(f"the webhook of {name}: {message.id} was {outcome} after {attempt + 1} tries ({status})")
        self._failing_since = None
        return True

    async def _post(
        self, client: httpx.AsyncClient, body: str, headers: dict[str, str]
    ) -> tuple[int | str, int]:
        """The status or the kind of failure, and the seconds to wait if the receiver says."""
        try:
            async with (
                asyncio.timeout(TIMEOUT),
                client.stream("POST", self.hook.url, content=body, headers=headers) as response,
            ):
                asked = response.headers.get("retry-after", "")[:6]
                return response.status_code, int(asked) if asked.isdecimal() else 0
        except (httpx.HTTPError, OSError) as error:
            return type(error).__name__, 0
