"""The example `review`, played through /mcp and `oat guard` by the SDK's own client."""

import asyncio
import signal
import stat
import sys
import tomllib

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from oat_asp.shipped import EXAMPLES

TASK = "Greet each user by name"


class Team:
    """A served society, with the tokens that were made for it."""

    def __init__(self, serve, store, society="review"):
        self._serve, self._store = serve, store
        self.served = serve(society, "--store", store)
        self.url = str(self.served.base_url).rstrip("/")
        self.tokens = {name: each["token"] for name, each in tomllib.loads(self.file.read_text()).items()}

    @property
    def file(self):
        return self._store / "tokens.toml"

    def kill(self):
        self.served.stop(signal.SIGKILL)

    def start(self):
        self.served = self._serve("review", "--store", self._store, "--port", self.served.base_url.port)

    def bearer(self, name):
        return {"Authorization": f"Bearer {self.tokens[name]}"}

    def client(self, name, mode="auto"):
        http = httpx2.AsyncClient(headers=self.bearer(name), trust_env=False, timeout=60)
        return Client(streamable_http_client(f"{self.url}/mcp", http_client=http), mode=mode)

    def operator(self, name, **rest):
        return self.served.ok("/moves", {"name": name, "task": TASK, **rest}, headers=self.bearer("Operator"))


async def used(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content[0].text
    return result.content[0].text


def test_no_write_runs_outside_an_approval_through_a_kill_at_each_gate(serve, tmp_path):
    team, scratch = Team(serve, tmp_path / "store"), tmp_path / "scratch"
    server = [sys.executable, str(EXAMPLES / "review" / "files.py"), str(scratch)]
    arguments = ["-m", "oat_asp", "guard", "review", "--society", team.url, "--", *server]
    guard = StdioServerParameters(
        command=sys.executable, args=arguments, env={"OAT_TOKEN": team.tokens["Coder"]}
    )

    async def play(coder, files):
        async def blocked(why="No approved plan", path="stray.py"):
            assert why in await refusal(files, "write_file", path=path, content="stray")

        async def through_gate(move, detail):
            await used(coder, "move", name=move, detail=detail)
            await blocked()
            team.kill()
            await blocked("cannot be reached")
            team.start()
            await blocked()
            assert "call `wait`" in await refusal(coder, "move", name="approve")
            waiting = asyncio.create_task(used(coder, "wait"))
            [gate] = [m for m in team.served.ok("/moves", headers=team.bearer("Operator")) if m["gate"]]
            assert gate["approves"] == detail
            await asyncio.sleep(0.2)
            assert not waiting.done()
            team.operator("approve", id=gate["id"])
            assert [each["type"] for each in (await waiting)["messages"]] == ["approve"]

        await blocked()
        team.operator("commission", to="Coder")
        assert "propose" in (await used(coder, "wait"))["advice"]
        await through_gate("propose", "Each greeting names its user.")
        await blocked()
        await through_gate("propose", {"files": ["greet.py"], "steps": ["test", "edit", "test"]})
        await used(files, "write_file", path="greet.py", content="first")
        await blocked("does not list", "greet.py/../test_greet.py")
        assert (await used(coder, "commitments"))["commitments"][0]["debtor"] == "Coder"

        await used(coder, "move", name="replan", detail="The test must change too.")
        await blocked(path="greet.py")
        await through_gate("propose", {"files": ["greet.py", "test_greet.py", "old.py"]})
        await asyncio.gather(
            *(used(files, "write_file", path=p, content="x") for p in ("test_greet.py", "old.py"))
        )

        async def delete(meanwhile):
            call = asyncio.create_task(files.call_tool("delete_file", {"path": "old.py"}))
            while not (asked := team.served.ok("/approvals", headers=team.bearer("Operator"))):
                await asyncio.sleep(0.05)
            meanwhile({"id": asked[0]["id"], "allow": True})
            return not (await call).is_error

        def approve(answer):
            own = team.served.post("/approvals/answer", json=answer, headers=team.bearer("Coder"))
            assert own.status_code == 403
            team.served.ok("/approvals/answer", answer, headers=team.bearer("Operator"))

        assert await delete(approve)
        await through_gate("submit", "--- a/greet.py\n+++ b/greet.py\n+first\n")
        await blocked(path="greet.py")
        settled = (await used(coder, "commitments", settled=True))["commitments"]
        assert sorted(each["status"] for each in settled) == ["kept", "released"]

    async def scenario():
        async with team.client("Coder") as coder, Client(guard) as files:
            await play(coder, files)

    asyncio.run(scenario())
    assert {file.name: file.read_text() for file in scratch.iterdir()} == {
        "greet.py": "first",
        "test_greet.py": "x",
    }


@pytest.fixture(scope="module")
def team(serve_for_all, tmp_path_factory):
    return Team(serve_for_all, tmp_path_factory.mktemp("review") / "store")


def test_a_program_cannot_act_as_a_person(team):
    served, coder = team.served, team.bearer("Coder")
    assert stat.S_IMODE(team.file.stat().st_mode) == 0o600
    assert not any(token in served.log for token in team.tokens.values())
    assert [served.post(path, json={}).status_code for path in ("/moves", "/mcp")] == [401, 401]
    assert (
        served.post("/moves", json={"name": "approve", "sender": "Operator"}, headers=coder).status_code
        == 403
    )
    for headers in (coder, team.bearer("Operator")):
        assert served.post("/situations?member=Referee", json=[], headers=headers).status_code == 403


def test_why_tells_a_program_nothing_of_another_members_conversation(serve, write, tmp_path):
    members = (
        "[members.Operator]\nperson = true\n[members.Coder]\nprogram = true\n[members.Rival]\nprogram = true"
    )
    team = Team(serve, tmp_path / "store", write("society.toml", f'protocols = ["three_phase"]\n{members}'))
    hidden, own = (
        team.operator("commission", to=to, task=task) for to, task in (("Rival", "hush"), ("Coder", "mine"))
    )

    async def scenario():
        async with team.client("Coder") as coder, team.client("Operator") as operator:
            told = (await used(coder, "why", id=own["id"]))["text"]
            assert ("mine" in told, "hush" in told) == (True, False)
            assert "only for moves" in await refusal(coder, "why", id=hidden["id"])
            assert "record.lp" in (await used(operator, "why", id=own["id"]))["text"]

    asyncio.run(scenario())


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_tools_teach_the_protocol(team, mode):
    async def scenario():
        async with team.client("Operator", mode) as operator, team.client("Coder", mode) as coder:
            assert "You are Coder" in coder.instructions
            assert {"moves", "move", "wait"} <= {tool.name for tool in (await coder.list_tools()).tools}
            await used(operator, "move", name="commission", task=mode)
            assert (await used(coder, "wait"))["messages"][-1]["type"] == "commission"
            [propose] = [
                m
                for m in (await used(coder, "moves"))["moves"]
                if (m["name"], m["task"]) == ("propose", mode)
            ]
            assert "needs a detail" in await refusal(coder, "move", id=propose["id"])
            assert "the fields are" in await refusal(coder, "move", move="propose")
            assert "whole number of seconds" in await refusal(
                coder, "move", id=propose["id"], deadline="soon"
            )
            assert "propose" in await refusal(coder, "move", name="submit", task=mode)
            detail = {"ratio": 0.1, "steps": [2, 1, 2, None], "diff": "+é\n" * 3000}
            made = [
                await used(coder, "move", id=propose["id"], detail=detail, key=f"é{mode}") for _ in range(2)
            ]
            assert made[0]["made"] == made[1]["made"]
            said = (await used(operator, "messages"))["messages"][-1]
            assert (said["id"], said["content"]["detail"]) == (made[0]["made"]["id"], detail)
            assert "propose" in (await used(coder, "why", id=said["id"]))["text"]
            assert "only for moves" in await refusal(coder, "why", id="last")
            assert (await used(coder, "wait", seconds=0.1))["messages"] == []
            await used(operator, "say", to="Coder", utterance="Thank you")
            assert [each["utterance"] for each in (await used(coder, "wait"))["messages"]] == ["Thank you"]

    asyncio.run(scenario())
