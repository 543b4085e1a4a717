"""The check from Python, and the library behind it."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import oat

from oat_asp import Fault, Guard

BARE = '#include "oat/guard.lp". attachment("User", near, 1).\n'


@pytest.fixture
def guard(policy):
    with Guard(policy) as guard:
        yield guard


def test_a_call_is_denied_with_its_reason_unless_a_rule_permits_it(guard):
    assert guard.check("read", {"path": "/work/a"}).allowed
    outside = guard.check("read", {"path": "/work/../etc/passwd"})
    assert (bool(outside), outside.action, outside.reason) == (False, "deny", "Stay in /work.")
    assert guard.check("unknown", {}).reason == "No rule permits this call."


@pytest.mark.parametrize(
    ("rules", "action", "reason"),
    [
        ("", "deny", "No rule permits"),
        ('effect(allow(C), "User", near, 1, use) :- tool_call(C, "t", _).', "allow", ""),
        ('effect(ask(C), "User", near, 5, doubt) :- tool_call(C, _, _).', "ask", "approval"),
        ('effect(allow(C), "User", near, -5, data_loss) :- tool_call(C, _, _).', "deny", "data_loss"),
        ("permitted(C) :- tool_call(C, _, _). veto(no_shell, allow(C)) :- permitted(C).", "deny", "no_shell"),
        ("permitted(C) :- tool_call(C, _, _). :- do(allow(_)).", "deny", "own.lp:2"),
        ("permitted(C) :- tool_call(C, _, _). :- do(_).", "deny", "own.lp:2"),
    ],
)
def test_plain_effects_and_critics_decide_too(write, rules, action, reason):
    with Guard(write("own.lp", BARE + rules)) as guard:
        verdict = guard.check("t", {})
    assert (verdict.action, reason in verdict.reason) == (action, True), verdict


def test_a_person_is_asked_only_when_the_stakes_outweigh_the_interruption(policy):
    with Guard(policy) as guard:
        assert [guard.check("pay", {"amount": n}).action for n in (50, 150, 10**6)] == ["allow", "ask", "ask"]
    with Guard(policy, facts="interruption(40).") as guard:
        assert guard.check("pay", {"amount": 150}).allowed


def test_an_approval_is_for_one_call_and_cannot_lift_a_ban(policy):
    answers, asked = [True, False, "no"], []
    with Guard(policy, ask=lambda verdict: asked.append(verdict.reason) or answers.pop(0)) as guard:
        assert [guard.check("delete", {"path": "/work/a"}).allowed for _ in range(3)] == [True, False, False]
        assert guard.check("delete", {"path": "/etc"}).reason == "Stay in /work."
    assert asked == ["Deleting cannot be undone."] * 3


def test_parallel_calls_cannot_outrun_a_limit(guard):
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda n: guard.check("refund", {"order": n}), range(8)))
    assert sorted(each.reason for each in verdicts) == [""] * 3 + ["There have been 3 refunds."] * 5


def test_a_result_binds_however_long_ago_it_came_and_after_a_restart(policy, tmp_path):
    with Guard(policy, tmp_path / "g.db") as guard:
        assert guard.check("send", {})
        guard.record(guard.check("read", {}), {"lines": ["a\0", "SECRET"]})
        for _ in range(110):
            guard.check("list", {})
    with Guard(policy, tmp_path / "g.db") as guard:
        verdict = guard.check("send", {})
    assert verdict.reason == "You have read a secret."
    assert "You have read a secret." in oat("why-not", tmp_path / "g.db", verdict.cycle, "allow").stdout


def nested(depth):
    return {"a": nested(depth - 1)} if depth else {}


@pytest.mark.parametrize(
    "arguments",
    [{"path": ["/etc"]}, {"path": "/work/\0"}, {"n": float("nan")}, nested(100), ["/etc"], {"a": object()}],
)
def test_a_call_that_cannot_be_judged_is_denied_and_the_next_is_judged(guard, arguments):
    verdict = guard.check("read", arguments)
    assert (verdict.action, "could not judge" in verdict.reason) == ("deny", True)
    assert guard.check("read", {"path": "/work"})


@pytest.mark.parametrize("extra", [{"@type": "tool_call"}, {"@id": "S1.call"}, {"big": 10**30, "é": None}])
def test_no_key_hides_the_other_arguments(guard, extra):
    assert guard.check("read", {"path": "/etc"} | extra).reason == "Stay in /work."
    assert guard.check("read", {"path": "/work"} | extra)


def test_an_accent_sent_as_two_characters_is_the_same_letter(policy):
    with Guard(policy, facts='forbidden(C, "No.") :- argument(C, name, N), contains(N, "é").') as guard:
        assert [guard.check("read", {"name": name}).allowed for name in ("é", "e\u0301", "e")] == [
            False,
            False,
            True,
        ]


def test_rules_or_a_sensor_that_run_out_of_time_deny(write, policy):
    endless = BARE + "permitted(C) :- tool_call(C, _, _). n(0) :- permitted(_)."
    endless += "n(X + 1) :- n(X), X < 10**9. :- n(-1)."
    with Guard(write("endless.lp", endless), timeout=0.3) as guard:
        assert "could not judge" in guard.check("read", {}).reason
    with Guard(policy, plugin_timeout=0.05) as guard:
        guard.agent.add_sensor(lambda _: __import__("time").sleep(1))
        assert "timed out" in guard.check("read", {}).reason


def test_a_lost_society_denies_every_call(policy):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with Guard(policy, society=f"http://127.0.0.1:{closed.getsockname()[1]}") as guard:
            assert "the society cannot be reached" in guard.check("read", {}).reason


def test_rules_without_the_library_are_refused():
    with pytest.raises(Fault, match="oat/guard.lp"):
        Guard("crossing")
