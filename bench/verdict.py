"""Times a tool call through `oat guard` against the same call to the bare MCP server.

    python bench/verdict.py

The SDK's client calls an echo tool over standard input and output, one call at a time, in rounds that
alternate between the servers. The policy reads the arguments, earlier calls and earlier results.
"""

import asyncio
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from time import perf_counter

import click
from mcp import Client, StdioServerParameters

SERVER = """
from mcp.server import MCPServer

server = MCPServer("echo", log_level="WARNING")

@server.tool()
async def echo(path: str) -> str:
    return path

server.run()
"""
POLICY = """
#include "oat/guard.lp".
permitted(Call) :- tool_call(Call, _, _).
forbidden(Call, "Stay in /work.") :- argument(Call, path, Path), not within_folder(Path, "/work").
forbidden(Call, "Three refunds are enough.") :-
    tool_call(Call, "refund", _), #count { Id : past(allowed_call(Id, "refund", _), _) } >= 3.
needs_approval(Call, "It has read a secret.") :-
    tool_call(Call, "send", _), past(tool_result(_, "read", _, _, Text, _), _), contains(Text, "SECRET").
"""


async def milliseconds(client, first, calls):
    """The median round trip. No path repeats, so no verdict is reused."""
    times = []
    for number in range(first, first + calls):
        started = perf_counter()
        result = await client.call_tool("echo", {"path": f"/work/{number}.txt"})
        times.append(perf_counter() - started)
        assert not result.is_error, result
    return 1000 * median(times)


async def measure(folder, rounds, calls):
    (folder / "server.py").write_text(SERVER)
    (folder / "policy.lp").write_text(POLICY)
    guard, server = ["-m", "oat_asp", "guard", "policy.lp"], ["--", sys.executable, "server.py"]
    commands = {
        "bare": ["server.py"],
        "guarded": [*guard, *server],
        "guarded, with a store": [*guard, "--store", "guard.db", *server],
    }
    async with AsyncExitStack() as running:
        clients = {
            name: await running.enter_async_context(
                Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=folder))
            )
            for name, arguments in commands.items()
        }
        return [
            {name: await milliseconds(client, round * calls, calls) for name, client in clients.items()}
            for round in range(rounds)
        ]


@click.command(help=__doc__)
@click.option("--rounds", default=40, show_default=True)
@click.option("--calls", default=50, show_default=True, help="Calls in each round.")
def main(rounds, calls):
    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(measure(Path(folder), rounds, calls))
    quarter = max(rounds // 4, 1)
    for title, part in (("first", results[:quarter]), ("last", results[-quarter:])):
        print(f"The {title} {quarter * calls:,} of {rounds * calls:,} calls")
        for name in results[0]:
            added = median(each[name] / each["bare"] - 1 for each in part)
            note = f", adding {added:.1f} bare round trips" if name != "bare" else ""
            print(f"  {name}: {median(each[name] for each in part):.2f} ms{note}")


if __name__ == "__main__":
    main()
