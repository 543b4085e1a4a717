"""Starting, overload, reloading, health and shutdown."""

import asyncio
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import oat

from oat_asp import Agent
from oat_asp.cycle.agent import loop_of
from oat_asp.errors import Fault
from oat_asp.service.delivery.routes import read_routes
from oat_asp.service.errors import HTTPError
from oat_asp.service.executor import SerialExecutor
from oat_asp.tools.reloading import reload_rules

RULES = """
proposition(knock). proposition(bell).
attachment("Self", now, 10).
candidate(wave). effect(wave, "Self", now, 1, joy).
"""
HANGS = """
import pathlib, time

def setup(agent):
    def wave(action):
        while pathlib.Path(__file__).with_name("hold").exists():
            time.sleep(0.05)

    agent.add_effector("wave", wave)
"""
HELD = """
import pathlib, time

def setup(agent):
    here = pathlib.Path(__file__).parent

    def sensor(situation):
        while (here / "hold").exists():
            time.sleep(0.02)
        if (here / "fail").exists():
            raise ValueError("unplugged")

    agent.add_sensor(sensor)
"""


def test_a_full_queue_is_refused_and_what_was_accepted_is_finished_at_shutdown(serve, write, tmp_path):
    write("agent/agent.lp", RULES)
    hold = write("agent/hold", "")
    served = serve(write("agent/agent.py", HELD).parent, "--queue", 2, "--store", tmp_path / "s.db")
    with ThreadPoolExecutor(2) as pool:
        accepted = [pool.submit(served.ok, "/situations", []) for _ in range(2)]
        served.until(lambda: "oat_queue_length 2.0" in served.get("/metrics").text)
        refused = served.post("/situations", json=[{"@type": "knock"}])
        assert served.ok("/health") == {"status": "ok"}
        served.process.terminate()
        hold.unlink()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert sorted(each.result()["cycle"] for each in accepted) == [1, 2]
    assert served.process.wait(60) == 0
    assert "knock" not in oat("stream", tmp_path / "s.db").stdout


def test_health_fails_while_ticks_do(serve, write):
    write("agent/agent.lp", RULES)
    write("agent/settings.toml", "tick = 0.1")
    fail = write("agent/fail", "")
    served = serve(write("agent/agent.py", HELD).parent)
    served.until(lambda: served.get("/health").status_code == 503)
    assert "unplugged" in served.ok("/status")["fault"]
    assert served.post("/situations", json=[]).status_code == 500
    fail.unlink()
    served.until(lambda: served.get("/health").status_code == 200)
    assert served.cycles() > 0


def test_health_fails_while_an_agent_faults_on_any_input_and_recovers_unasked(serve, write):
    write(
        "agent/agent.lp",
        RULES + "proposition(n(number(x))). big(X * X) :- n(_, X). candidate(big(X)) :- big(X).",
    )
    served = serve(write("agent/agent.py", HELD).parent)
    assert served.post("/situations", json=[{"@type": "n", "x": 10**6}]).json()["set_aside"] == 1
    assert served.get("/health").status_code == 200
    fail = write("agent/fail", "")
    assert served.post("/situations", json=[]).status_code == 500
    assert served.get("/health").json() == {"status": "failing"}
    fail.unlink()
    served.until(lambda: served.get("/health").status_code == 200)


def test_health_fails_while_an_effector_hangs(serve, write):
    write("agent/agent.lp", RULES)
    write("agent/settings.toml", "plugin_timeout = 0.2")
    hold = write("agent/hold", "")
    served = serve(write("agent/agent.py", HANGS).parent)
    served.ok("/situations", [])
    assert served.get("/health").status_code == 503
    assert "the effector of wave" in served.ok("/status")["fault"]
    hold.unlink()
    served.until(lambda: served.get("/health").status_code == 200)


def test_sigterm_ends_a_service_whose_effector_hangs(serve, write, tmp_path):
    write("agent/agent.lp", RULES)
    write("agent/hold", "")
    served = serve(write("agent/agent.py", HANGS).parent, "--store", tmp_path / "s.db")
    with ThreadPoolExecutor() as pool:
        hanging = pool.submit(served.post, "/situations", json=[])
        served.until(lambda: served.cycles() == 1)
        assert served.stop() == 0
    assert (hanging.result().status_code, "hung" in served.log) == (503, True)
    assert "wave" in oat("stream", tmp_path / "s.db").stdout


def test_answers_wait_for_one_flush_and_fail_with_it():
    async def scenario():
        executor, events = SerialExecutor(10), []

        def flush():
            events.append("flush")

        async def request():
            await executor.ask(lambda: None, flush)
            events.append("answer")

        await asyncio.gather(request(), request())
        with pytest.raises(ZeroDivisionError):
            await executor.ask(lambda: None, lambda: 1 / 0)
        with pytest.raises(HTTPError, match="SystemExit"):
            await executor.ask(sys.exit)
        assert await executor.close()
        return events

    events = asyncio.run(scenario())
    assert (events[0], events[-1]) == ("flush", "answer")


def test_a_broken_edit_leaves_the_old_rules_running(serve, write):
    served = serve(write("agent.lp", RULES))
    assert served.ok("/situations", [{"@type": "knock"}])["score"] == 10
    for edit in ("oops(", 'effect(wave, "Nobody", now, 1, joy) :- knock(_).', "{ belief }."):
        write("agent.lp", RULES.replace("1, joy", "2, joy") + edit)
        refused = served.post("/reload")
        assert (refused.status_code, "agent.lp:5" in refused.text) == (422, True), refused.text
        assert served.ok("/situations", [])["score"] == 10
    assert "agent.lp:5" in served.ok("/status")["refused_edit"]
    assert [served.ok("/situations", [])["score"] for _ in range(3)] == [10] * 3
    write("agent.lp", RULES.replace("1, joy", "3, joy"))
    served.process.send_signal(signal.SIGHUP)
    served.until(lambda: "reloaded" in served.log)
    assert served.ok("/situations", [])["score"] == 30
    assert "10" in served.ok("/why?id=1")["text"]


def test_watching_takes_up_a_new_file_and_keeps_memory(serve, write):
    served = serve(write("agent/agent.lp", RULES).parent, "--watch")
    served.ok("/situations", [{"@type": "knock"}])
    write("agent/more.lp", 'effect(wave, "Self", now, 5, guest) :- past(knock(_), _).')
    served.until(lambda: "reloaded" in served.log)
    assert served.ok("/situations", [])["score"] == 60


def test_one_members_broken_edit_holds_back_all(write):
    with Agent(write("a.lp", RULES)) as first, Agent(write("b.lp", RULES)) as second:
        write("a.lp", RULES.replace("1, joy", "2, joy"))
        write("b.lp", "oops(")
        with pytest.raises(Fault, match="b.lp"):
            reload_rules({"A": loop_of(first), "B": loop_of(second)})
        assert (first.step().score, second.step().score) == (10, 10)


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        ("", "no token here"),
        ('A = "short"', "16 or more"),
        ('A = "0123456789abcdef"\nB = "0123456789abcdef"', "the same token"),
        ('Self = "0123456789abcdef"', "other than Self"),
        ('A = { token = "0123456789abcdef", may = ["rule"] }', 'one of "speak"'),
        ('A = { secret = "0123456789abcdef" }', "A has no setting"),
        ("A = ", "TOML"),
    ],
)
def test_a_bad_token_file_is_a_fault_that_quotes_no_token(write, tokens, cause):
    result = oat("serve", "crossing", "--port", 0, "--tokens", write("tokens.toml", tokens))
    assert (result.exit_code, cause in result.stderr, "0123" in result.stderr) == (1, True, False)


def test_it_does_not_start_beyond_loopback_without_tokens(monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    for address in ("0.0.0.0", "::", ""):
        result = oat("serve", "crossing", "--host", address)
        assert (result.exit_code, "needs --tokens" in result.stderr) == (1, True)


def test_a_port_in_use_is_a_fault():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = oat("serve", "crossing", "--port", taken.getsockname()[1])
    assert (result.exit_code, "already in use" in result.stderr) == (1, True)


def test_without_the_extra_it_says_how_to_install_it_and_help_works():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['fastapi', 'uvicorn', 'prometheus_client']))\n"
        "from oat_asp.cli import main\n"
        "main(['--help'], standalone_mode=False); main(['serve', 'crossing'])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert "Serve an agent" in result.stdout
    assert (result.returncode, result.stderr.endswith("pip install '.[serve]'\n")) == (1, True)


@pytest.mark.parametrize(
    ("edit", "words"), [(RULES + "veto(shy, wave) :- knok(_).", "did you mean knock?"), ("\n", "now empty")]
)
def test_an_edit_that_draws_a_new_warning_or_empties_a_file_is_refused(write, edit, words):
    with Agent(write("agent.lp", RULES + "veto(old, wave) :- absent.\n")) as agent:
        loops = {"Self": loop_of(agent)}
        write("agent.lp", "% A comment.\n" + RULES + "veto(old, wave) :- absent.\n")
        revisions = reload_rules(loops)
        write("agent.lp", edit)
        with pytest.raises(Fault, match=words):
            reload_rules(loops)
        assert loops["Self"].solver.revision == revisions["Self"]


def test_a_webhook_that_just_misses_a_hearer_is_refused():
    with Agent("oncall") as agent, pytest.raises(Fault, match="did you mean Operator"):
        read_routes({"Self": loop_of(agent)}, webhook=["operator=http://127.0.0.1/page"])
