"""An MCP server in front of another, which passes on a tool call only if the guard allows it.

It relays JSON-RPC messages between the SDK's transports, so the two ends agree on a protocol version and
on capabilities with each other. The server gets a call as it was parsed here, which is as it was judged.
"""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

import anyio
from anyio.abc import TaskGroup
from mcp import StdioServerParameters, stdio_client, stdio_server, types
from mcp.shared.message import SessionMessage

from oat_asp.errors import Fault
from oat_asp.guard.elicitation import Elicitation, Resumable, is_stateless
from oat_asp.guard.guard import Guard
from oat_asp.guard.percepts import Consent
from oat_asp.guard.verdicts import Verdict

TOKEN_VARIABLE = "OAT_TOKEN"
# How long requests may take to finish once the client has closed its end, and the last reply to be written.
_LAST_SECONDS = 5
_WRITE_SECONDS = 0.1

_Send = Callable[[SessionMessage], Awaitable[None]]
_Reply = types.JSONRPCResponse | types.JSONRPCError
_T = TypeVar("_T")


class Proxy:
    """Each call is judged in a task of its own, so one that waits for a person holds up no other."""

    def __init__(
        self, guard: Guard, client: _Send, server: _Send, ask_seconds: float, log: Callable[[str], None]
    ) -> None:
        self.guard, self._client, self._server, self._log = guard, client, server, log
        self._ask_seconds = ask_seconds
        self._elicitation = Elicitation(self._to_client, ask_seconds)
        # Allowed calls for which the server has asked the client for more input.
        self._unfinished = Resumable(ask_seconds)
        self._judging: dict[types.RequestId, anyio.CancelScope] = {}
        # The requests that the server has yet to answer, each with its verdict if it is a tool call.
        self._running: dict[types.RequestId, Verdict | None] = {}
        self._judge_thread = ThreadPoolExecutor(1)

    async def from_client(self, message: types.JSONRPCMessage, tasks: TaskGroup) -> None:
        if isinstance(message, types.JSONRPCRequest):
            await self._request(message, tasks)
        elif isinstance(message, types.JSONRPCNotification):
            id = (
                (message.params or {}).get("requestId")
                if message.method == "notifications/cancelled"
                else None
            )
            if isinstance(id, int | str) and id in self._judging:
                self._judging[id].cancel()
            elif message.method.startswith("notifications/"):
                # A cancelled request may never be answered. A tool's result is still recorded if it comes.
                if isinstance(id, int | str) and self._running.get(id, True) is None:
                    del self._running[id]
                await self._to_server(message)
        elif not self._elicitation.takes(message):
            await self._to_server(message)

    async def from_server(self, message: types.JSONRPCMessage) -> None:
        if isinstance(message, _Reply) and message.id is not None:
            verdict = self._running.get(message.id)
            await self._to_client(message if verdict is None else await self._recorded(verdict, message))
            self._running.pop(message.id, None)
        else:
            await self._to_client(message)

    async def server_ended(self) -> None:
        for id in [*self._running, *self._judging]:
            await self._refuse(id, types.CONNECTION_CLOSED, "the guarded server has ended")

    @property
    def busy(self) -> bool:
        return bool(self._running or self._judging)

    async def _request(self, request: types.JSONRPCRequest, tasks: TaskGroup) -> None:
        if request.id in self._running or request.id in self._judging:
            # One request's answer would be recorded as the other's result.
            await self._refuse(request.id, types.INVALID_REQUEST, "a request with this id is under way")
        elif request.method == "tools/call":
            self._judging[request.id] = anyio.CancelScope()
            tasks.start_soon(self._call, request)
        else:
            self._elicitation.note(request)
            self._running[request.id] = None
            await self._to_server(request)

    async def _call(self, request: types.JSONRPCRequest) -> None:
        params = dict(request.params or {})
        with self._judging[request.id]:
            found = await self._verdict(params)
            await anyio.lowlevel.checkpoint()
            if isinstance(found, Verdict) and found.allowed:
                del self._judging[request.id]
                self._running[request.id] = found
                await self._to_server(request.model_copy(update={"params": params}))
                return
            if isinstance(found, Verdict):
                self._log(f"denied {found.tool}: {found.reason}")
                found = _failure(f"Denied, and not run. {found.reason}", is_stateless(params))
            await self._to_client(types.JSONRPCResponse(jsonrpc="2.0", id=request.id, result=found))
        del self._judging[request.id]

    async def _verdict(self, params: dict[str, Any]) -> Verdict | dict[str, Any]:
        """The last word on a call, or a result that asks the client to bring a person's answer."""
        if (earlier := self._unfinished.take(params)) is not None:
            return earlier
        tool: Any = params.get("name")
        arguments = {} if params.get("arguments") is None else params["arguments"]
        consent = self._elicitation.answer_in(params)
        if consent is None:
            verdict = await self._in_turn(lambda: self.guard.judge(tool, arguments))
            if verdict.action != "ask":
                return verdict
            asked = await self._ask(verdict, params)
            if not isinstance(asked, Consent):
                return asked
            consent = asked
        return await self._in_turn(lambda: self.guard.judge(tool, arguments, consent))

    async def _ask(self, question: Verdict, params: dict[str, Any]) -> Consent | dict[str, Any]:
        if not self.guard.society:
            return await self._elicitation.ask(question, params)
        try:
            return await self.guard.society.ask_async(question, self._ask_seconds)
        except Fault as fault:
            return Consent(False, reason=f"Nobody could be asked: {fault}.")

    async def _recorded(self, verdict: Verdict, reply: _Reply) -> _Reply:
        """The reply, once the rules have seen it. What they could not see, the model does not either."""
        if isinstance(reply, types.JSONRPCError):
            result: dict[str, Any] = _failure(reply.error.message, stateless=False)
        elif (result := reply.result).get("resultType") == "input_required":
            self._unfinished.keep(result.get("requestState"), verdict)
            return reply
        text, data = _text_of(result), result.get("structuredContent")
        failed = result.get("isError") is True
        try:
            await self._in_turn(lambda: self.guard.record(verdict, data or text, failed, text=text))
        except Fault as fault:
            self._log(
                cause := f"{verdict.tool} ran, but its result is withheld, as the guard failed on it: {fault}"
            )
            assert reply.id is not None
            return types.JSONRPCResponse(
                jsonrpc="2.0", id=reply.id, result=_failure(cause, "resultType" in result)
            )
        return reply

    async def _in_turn(self, work: Callable[[], _T]) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._judge_thread, work)

    async def _refuse(self, id: types.RequestId, code: int, cause: str) -> None:
        error = types.ErrorData(code=code, message=cause)
        await self._to_client(types.JSONRPCError(jsonrpc="2.0", id=id, error=error))

    async def _to_client(self, message: types.JSONRPCMessage) -> None:
        await self._client(SessionMessage(message))

    async def _to_server(self, message: types.JSONRPCMessage) -> None:
        with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
            await self._server(SessionMessage(message))


def _failure(text: str, stateless: bool) -> dict[str, Any]:
    """A tool's error, which a client shows to its model, as it might not a protocol error."""
    result = {"content": [{"type": "text", "text": text}], "isError": True}
    return result | {"resultType": "complete"} if stateless else result


def _text_of(result: dict[str, Any]) -> str:
    """All the text of a result's content, embedded resources included."""
    content = result.get("content")
    blocks = [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []
    blocks = [each["resource"] if isinstance(each.get("resource"), dict) else each for each in blocks]
    return "\n".join(each["text"] for each in blocks if isinstance(each.get("text"), str))


async def run_proxy(
    guard: Guard, command: Sequence[str], ask_seconds: float, log: Callable[[str], None]
) -> NoReturn:
    """Relays between standard input and output and the command's, and ends the process when either does."""
    # The guarded server needs the user's environment, but must not be able to speak as the member.
    environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    parameters = StdioServerParameters(command=command[0], args=list(command[1:]), env=environment)
    status = 0
    async with stdio_server() as (requests, replies):
        async with stdio_client(parameters) as (results, calls), anyio.create_task_group() as tasks:
            proxy = Proxy(guard, replies.send, calls.send, ask_seconds, log)

            async def read_client() -> None:
                async for each in requests:
                    if isinstance(each, SessionMessage):
                        await proxy.from_client(each.message, tasks)
                with anyio.move_on_after(_LAST_SECONDS):
                    while proxy.busy:
                        await anyio.sleep(0.01)
                tasks.cancel_scope.cancel()

            async def await_signal() -> None:
                with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
                    await anext(signals)
                tasks.cancel_scope.cancel()

            tasks.start_soon(read_client)
            tasks.start_soon(await_signal)
            async for each in results:
                if isinstance(each, SessionMessage):
                    await proxy.from_server(each.message)
            log(f"the guarded server, {command[0]}, has ended")
            status = 1
            await proxy.server_ended()
            tasks.cancel_scope.cancel()
        guard.close()
        await replies.aclose()
        await anyio.sleep(_WRITE_SECONDS)
        # The SDK reads standard input in a thread that cannot be cancelled.
        os._exit(status)
