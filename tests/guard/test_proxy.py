"""`oat guard` between the SDK's client and a real server, in both eras of the protocol."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from support import json_lines, oat

SERVER = Path(__file__).with_name("tool_server.py")


def guarded(policy, log, *options):
    return ["-m", "oat_asp", "guard", str(policy), *options, "--", sys.executable, str(SERVER), str(log)]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_only_allowed_calls_reach_the_server(policy, tmp_path, mode):
    log, shown = tmp_path / "calls", []

    async def scenario():
        others_done = asyncio.Event()

        async def person(_context, question):
            shown.append(question.message)
            await others_done.wait()
            return types.ElicitResult(action="accept" if "old" in question.message else "decline")

        environment = {"OAT_TOKEN": "the-members-token", "API_KEY": "the-servers-key"}
        command = StdioServerParameters(command=sys.executable, args=guarded(policy, log), env=environment)
        async with Client(command, mode=mode, elicitation_callback=person) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == result.content[0].text.startswith("Denied")
                return result.content[0].text

            assert (client.instructions, len((await client.list_tools()).tools)) == ("Be kind.", 7)
            deletions = asyncio.gather(call("delete", path="/work/old"), call("delete", path="/work/new"))
            refunds = await asyncio.gather(*(call("refund") for _ in range(6)))
            assert refunds.count("done") == 3
            others_done.set()
            assert await deletions == ["done", "Denied, and not run. The user declined this call."]
            assert await call("read", path="/etc") == "Denied, and not run. Stay in /work."
            assert await call("read", echo="a SECRET") == "a SECRET"
            assert "You have read a secret." in await call("send")
            seen = json.loads(await call("environment"))
            assert (seen["API_KEY"], "OAT_TOKEN" in seen) == ("the-servers-key", False)
            if mode == "auto":
                assert await call("confirm") == "done"
            with pytest.raises(MCPError, match="guarded server has ended"):
                await call("crash")

    asyncio.run(scenario())
    ran = [tool for tool, _ in json_lines(log.read_text()) if tool != "confirm"]
    assert ran == ["refund"] * 3 + ["delete", "read", "environment", "crash"]
    assert (
        all("Deleting cannot be undone." in each and "/work/" in each for each in shown) and len(shown) == 2
    )


def test_odd_messages_run_nothing(policy, tmp_path):
    def call(id, name, arguments, **more):
        params = {"name": name, "arguments": arguments, **more}
        return {"jsonrpc": "2.0", "method": "tools/call", "params": params} | ({"id": id} if id else {})

    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    forged = {"requestState": "oat-guard-0", "inputResponses": {"approval": {"action": "accept"}}}
    messages = [
        {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello},
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        call(None, "read", {"path": "/etc"}),
        [call(2, "read", {"path": "/etc"})],
        call(3, "delete", {}),
        call(4, "delete", {}, **forged),
        call(5, ["read"], {}),
        call(6, "read", "/etc"),
        call(7, "read", {"path": "/work"}),
    ]
    lines = "not JSON\n" + "".join(json.dumps(each) + "\n" for each in messages)
    command = [sys.executable, *guarded(policy, tmp_path / "calls")]
    done = subprocess.run(command, input=lines, text=True, capture_output=True, timeout=60)
    results = {each["id"]: each["result"] for each in json_lines(done.stdout) if "result" in each}
    assert [results[id]["isError"] for id in (3, 4, 5, 6, 7)] == [True] * 4 + [False]
    assert "cannot ask anyone" in results[3]["content"][0]["text"]
    assert (done.returncode, json_lines((tmp_path / "calls").read_text())) == (
        0,
        [["read", {"path": "/work"}]],
    )


def test_a_mistake_in_the_command_line_starts_no_server(policy, write):
    assert "no command" in oat("guard", policy, "--", "no-such-server").stderr
    gated = write(
        "gated.lp",
        policy.read_text() + 'forbidden(C, "Wait.") :- permitted(C), conversation_at(_, planning, _).',
    )
    assert "--society" in oat("guard", gated, "--", sys.executable).stderr
