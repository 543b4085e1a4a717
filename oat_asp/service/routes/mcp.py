"""The route that speaks MCP's streamable HTTP. It keeps no sessions, so a client outlives a restart."""

from importlib.util import find_spec

from fastapi import Response
from starlette.types import Message, Receive, Scope, Send

from oat_asp.service.errors import HTTPError
from oat_asp.service.routes.speech import ROOM_FOR_WORK
from oat_asp.service.routing import Call, api_router, needs, read_body

router = api_router()


class _Exchange(Response):
    """Leaves the answer to the SDK, which is slow to import and so is loaded on first use."""

    def __init__(self, call: Call, body: bytes) -> None:
        super().__init__()
        self._call, self._unread = call, [body]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from oat_asp.service.member_tools import member_server

        async def receive_again() -> Message:
            return {"type": "http.request", "body": self._unread.pop()} if self._unread else await receive()

        manager = StreamableHTTPSessionManager(
            member_server(self._call),
            stateless=True,
            json_response=True,
            json_cancel_on_disconnect=True,
            max_request_body_size=len(self._unread[0]) + 1,
        )
        async with manager.run():
            await manager.handle_request(scope, receive_again, send)


@router.post("/mcp", openapi_extra=needs())
async def post_mcp(call: Call) -> Response:
    """Takes a JSON-RPC message of the Model Context Protocol, from the member whose token is sent."""
    if not find_spec("mcp"):
        raise HTTPError(501, "/mcp needs the mcp extra; in the project's folder, run: pip install '.[mcp]'")
    if call.caller.name is None:
        raise HTTPError(
            403, "/mcp knows a member by its token; mark it `program = true`, or serve with --tokens"
        )
    call.service.runtime.person(call.caller.name)
    limit = call.app.state.max_body or ROOM_FOR_WORK["x-max-body"]
    return _Exchange(call, await read_body(call, limit))
