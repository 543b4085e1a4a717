"""An MCP server whose tools note each call in the file that is its argument."""

import json
import os
import sys

import anyio
from mcp import stdio_server, types
from mcp.server import Server


async def list_tools(_context, _params):
    names = ("read", "send", "refund", "delete", "environment", "crash", "confirm")
    return types.ListToolsResult(
        tools=[types.Tool(name=name, input_schema={"type": "object"}) for name in names]
    )


async def call_tool(_context, params):
    arguments = params.arguments or {}
    if params.name == "confirm" and params.request_state != "second":
        return types.InputRequiredResult(request_state="second")
    with open(sys.argv[1], "a") as log:
        print(json.dumps([params.name, arguments]), file=log)
    if params.name == "crash":
        os._exit(1)
    text = json.dumps(dict(os.environ)) if params.name == "environment" else arguments.get("echo", "done")
    return types.CallToolResult(content=[types.TextContent(text=text)])


async def main():
    server = Server("tools", instructions="Be kind.", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


anyio.run(main)
