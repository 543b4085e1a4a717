"""Mailboxes on NATS JetStream: one work queue for the society, and one durable consumer for each member."""

from __future__ import annotations

import asyncio
import hashlib
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import TypeVar
from urllib.parse import urlsplit

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api, errors
from nats.js.client import JetStreamContext
from nats.js.kv import KeyValue

from oat_asp.errors import Fault
from oat_asp.runtime.nats.subjects import Subjects, inbox, password_variable, token
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.runtime.society.messages import Message, decode, encode

ACK_WAIT = 2.0
TIMEOUT = 2.0
RETRY_WAIT = 0.1
# Seconds without mail, after which a message that still counts as delivered should have come again.
JAMMED = 2.5 * ACK_WAIT
_NO_CONSUMER = 10014
# JetStream's codes for a server, an account, a disk and a stream that can store no more.
_FULL = (10023, 10002, 10047, 10077)

_LOST = (
    "the broker came back without its mailboxes, so mail that waited there is lost; restore its data folder"
)

log = logging.getLogger("oat")

_T = TypeVar("_T")
_PASSING = (
    nats.errors.TimeoutError,
    nats.errors.NoRespondersError,
    nats.errors.OutboundBufferLimitError,
    nats.errors.ConnectionReconnectingError,
    errors.NoStreamResponseError,
    errors.ServiceUnavailableError,
    TimeoutError,
)


class TooLarge(Fault):
    """A message that the broker will never take."""


class Broker:
    """One member's connection. It reconnects for as long as it takes."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.subjects = Subjects(manifest.name)
        self._client = Client()
        self._context = self._client.jetstream(timeout=TIMEOUT)
        self._problem: Exception | None = None
        self._has_returned = False
        self._member: str | None = None

    @asynccontextmanager
    async def connected(self, url: str, member: str) -> AsyncIterator[Broker]:
        """Connect as that member. A broker that cannot be reached at the start is a fault."""
        servers = url.split(",")
        try:
            place = ",".join(urlsplit(server).netloc.rpartition("@")[2] for server in servers)
        except ValueError:
            place = ""
        if not place:
            raise Fault("the broker's address should look like nats://127.0.0.1:4222")
        password = os.environ.get(password_variable(member))

        async def lost() -> None:
            if self._client.is_reconnecting:
                log.warning("%s has lost the broker at %s, and waits for it", member, place)

        async def returned() -> None:
            self._has_returned = True
            log.warning("%s has the broker again", member)

        try:
            await self._client.connect(
                servers,
                user=token(member) if password else None,
                password=password,
                error_cb=self._note,
                disconnected_cb=lost,
                reconnected_cb=returned,
                name=f"oat {self.manifest.name} {member}",
                inbox_prefix=inbox(member),
                max_reconnect_attempts=20,
                reconnect_time_wait=RETRY_WAIT,  # type: ignore[arg-type]
                ping_interval=10,
            )
        except (nats.errors.Error, OSError, ValueError) as error:
            cause = f"cannot reach the broker at {place}: {self._problem or error}"
            hint = f"; set {password_variable(member)} to the password" * ("Authorization" in cause)
            raise Fault(cause + hint) from None
        self._client.options["max_reconnect_attempts"] = -1
        try:
            yield self
        except (nats.errors.Error, TimeoutError) as error:
            cause = f"the broker at {place} failed {member}: {self._problem or error}"
            hint = "; has the administrator run oat mailboxes?" * ("$js.api.info" in cause.lower())
            raise Fault(cause + hint) from None
        finally:
            with suppress(nats.errors.Error, OSError):
                await self._client.close()

    async def insist(self, request: Callable[[], Awaitable[_T]]) -> _T:
        """Repeats a request until the broker is there to answer it, and has room for it.

        It warns of a broker that is full, and raises a Fault if it is stopped while that lasts.
        """
        full = None
        try:
            while True:
                try:
                    return await request()
                except (errors.APIError, *_PASSING) as error:
                    if getattr(error, "err_code", None) in _FULL:
                        if not full:
                            full = f"the broker can store no more ({getattr(error, 'description', '')})"
                            log.warning("%s, so %s waits; give it more room", full, self._member)
                    elif not isinstance(error, _PASSING):
                        raise
                await self.check_outage()
                await asyncio.sleep(RETRY_WAIT)
        except asyncio.CancelledError:
            if full:
                raise Fault(f"{full}; what {self._member} has not sent is kept for its next start") from None
            raise

    async def check_outage(self) -> None:
        """A request that is not permitted gets no answer, nor does one to a broker that has lost its data."""
        if "permissions violation" in str(self._problem).lower():
            raise Fault(f"the broker refused: {self._problem}")
        if self._has_returned and self._member:
            with suppress(*_PASSING):
                if not await self._consumer(self._member):
                    raise Fault(_LOST)
                self._has_returned = False

    async def provide(self, names: list[str], replicas: int | None = None) -> None:
        """Makes the stream, the leases and those members' mailboxes, where they are missing.

        With `replicas`, the stream and the leases then have that many copies, or it raises a Fault.
        """
        try:
            await self._context.account_info()
        except errors.ServiceUnavailableError:
            raise Fault("this broker has no JetStream; start it with nats-server -js") from None
        try:
            await self._context.stream_info(self.subjects.stream)
        except errors.NotFoundError:
            await self._context.add_stream(
                name=self.subjects.stream,
                subjects=[self.subjects.mail()],
                retention=api.RetentionPolicy.WORK_QUEUE,
                storage=api.StorageType.FILE,
                discard=api.DiscardPolicy.NEW,
                num_replicas=replicas or 1,
            )
        try:
            await self._context.key_value(self.subjects.bucket)
        except errors.NotFoundError:
            await self._context.create_key_value(
                bucket=self.subjects.bucket, direct=True, replicas=replicas or 1
            )
        for name in names:
            await self._add_consumer(name)
        for stream in (self.subjects.stream, f"KV_{self.subjects.bucket}") if replicas else ():
            await self._replicate(stream, replicas or 1)

    async def _replicate(self, stream: str, replicas: int) -> None:
        info = await self._context.stream_info(stream)
        if replicas > 1 and not (info.cluster and info.cluster.name):
            raise Fault(f"this broker is not part of a cluster, so it cannot keep {replicas} replicas")
        if info.config.num_replicas != replicas:
            await self._context.update_stream(info.config, num_replicas=replicas)

    async def _add_consumer(self, name: str) -> api.ConsumerInfo:
        # With one message unacknowledged at a time, a redelivery can never be overtaken.
        made: api.ConsumerInfo = await self._context.add_consumer(
            self.subjects.stream,
            name=token(name),
            durable_name=token(name),
            filter_subject=self.subjects.mail(hearer=name),
            ack_policy=api.AckPolicy.EXPLICIT,
            ack_wait=ACK_WAIT,
            max_ack_pending=1,
        )
        return made

    async def _consumer(self, name: str) -> api.ConsumerInfo | None:
        """A member's consumer, made if it is missing. None if the society has no stream."""
        try:
            found: api.ConsumerInfo = await self._context.consumer_info(self.subjects.stream, token(name))
        except errors.NotFoundError as error:
            return await self._add_consumer(name) if error.err_code == _NO_CONSUMER else None
        return found

    async def mailbox(self, name: str) -> Mailbox:
        """A member's mailbox. It is made on first use, unless an administrator has made it already."""
        with suppress(nats.errors.NoRespondersError, errors.ServiceUnavailableError):
            self._member = name if await self._consumer(name) else None
        if not self._member:
            await self.provide([name])
        self._member = name
        pull = await self._context.pull_subscribe_bind(token(name), self.subjects.stream)
        return Mailbox(self, name, pull)

    async def unblock(self, name: str) -> None:
        """Replaces a consumer that waits for an acknowledgment of a message that it never delivers.

        A broker that is killed can have removed an acknowledged message, and not yet have noted that in the
        consumer. A new consumer takes up all that is left in the queue, in order, so nothing is lost.
        """
        with suppress(*_PASSING):
            consumer = await self._consumer(name)
            if consumer and consumer.num_ack_pending:
                log.warning("the broker had jammed the mailbox of %s, which is now reopened", name)
                await self._context.delete_consumer(self.subjects.stream, token(name))
                await self._add_consumer(name)

    async def waiting(self, name: str) -> int:
        """How many messages a member has yet to acknowledge."""
        info = await self.insist(lambda: self._context.consumer_info(self.subjects.stream, token(name)))
        return (info.num_pending or 0) + (info.num_ack_pending or 0)

    async def leases(self) -> KeyValue:
        return await self.insist(lambda: self._context.key_value(self.subjects.bucket))

    async def send(self, message: Message) -> None:
        """Returns once the broker has stored the message, or dropped it as a repeat. May raise TooLarge."""
        subject, data = self.subjects.mail(message.sender, message.to), encode(message)
        headers = {api.Header.MSG_ID.value: hashlib.sha256(data).hexdigest()}
        try:
            await self.insist(lambda: self._context.publish(subject, data, headers=dict(headers)))
        except nats.errors.MaxPayloadError:
            cause = f"a message of {len(data):,} bytes to {message.to} is over the broker's max_payload"
            raise TooLarge(f"{cause}, and was not sent") from None

    async def _note(self, error: Exception) -> None:
        self._problem = error


class Mailbox:
    """The messages that wait for one member. Each comes again until it is acknowledged."""

    def __init__(self, broker: Broker, name: str, pull: JetStreamContext.PullSubscription) -> None:
        self._broker = broker
        self._name = name
        self._pull = pull
        self._held: Msg | None = None
        self._quiet_since = monotonic()

    async def take(
        self, seconds: float, keep: Callable[[Fault, str], object] | None = None
    ) -> Message | None:
        """The next message, or None if none comes in that time. `keep` is given one that is refused."""
        try:
            (self._held,) = await self._pull.fetch(1, timeout=max(seconds, 0.01))
        except _PASSING:
            await self._broker.check_outage()
            if monotonic() > self._quiet_since + JAMMED:
                await self._broker.unblock(self._name)
                self._quiet_since = monotonic()
            return None
        self._quiet_since = monotonic()
        try:
            return self._checked(self._held)
        except Fault as fault:
            if keep:
                keep(fault, self._held.data.decode(errors="backslashreplace"))
            await self.refuse(fault)
            return None

    async def acknowledge(self) -> None:
        """Let go of the message last taken. If this is lost, it comes again and is recognised."""
        if self._held is not None:
            with suppress(*_PASSING):
                await self._held.ack()
        self._held = None

    async def refuse(self, fault: Fault) -> None:
        """Give up on the message last taken, so that it does not block those behind it."""
        if self._held is not None:
            log.warning("%s refused a message on %s: %s", self._name, self._held.subject, fault)
            with suppress(*_PASSING):
                await self._held.term()
        self._held = None

    def _checked(self, received: Msg) -> Message:
        """The subject says who spoke, since only the subject is subject to the broker's permissions."""
        message = decode(received.data)
        if message.sender not in self._broker.manifest.members:
            raise Fault("its sender is not a member")
        if received.subject != self._broker.subjects.mail(message.sender, message.to):
            raise Fault("it names another sender or hearer than its subject does")
        if not message.id.startswith(f"{message.sender}#"):
            raise Fault("its id is not its sender's")
        return message
