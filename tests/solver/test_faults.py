"""Mistakes in rules, and clingo's traps: each gives file, line and cause."""

import os
import signal

import pytest

from oat_asp import Agent, Fault
from oat_asp.solver.client import worker_pid

HEAD = 'attachment("Self", now, 100). candidate(go). proposition(p(number(v))).\n'
PERCEPT = [{"@type": "p", "v": 2_000_000_000}]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('effect(go, "Other", now, 1, r) :- p(_, _).', 'no attachment\\("Other", now'),
        ('attachment("Self", now, 5) :- p(_, _).', "two weights"),
        ('effect(go, "Self", now, 1..2, r).', "two Deltas"),
        ('guardrail("Self", now, 0, 5).', "no wellbeing"),
        ("guardrail(V, now, 0, 5) :- p(_, V). wellbeing(1, now, 0).", "needs wellbeing"),
        ("future(a, 60). future(b, 30).", "sum to 90"),
        ('effect(go, "Self", now, 1, r, wet).', "no future"),
        ('attachment("Other", now, 101).', "out of range"),
        ('effect(go, "Self", now, V, r) :- p(_, V).', "out of range"),
        ('effect(go, "Self", now, much, r).', "out of range"),
        ("subordinate_limit(-1).", "out of range"),
        ("memory(-1).", "out of range"),
        ('effect(go, "Self", now, 1000, 1..300).', "overflow"),
        ("big(V * 2) :- p(_, V).", "overflow"),
        ("big :- p(_, V), V + V < 0.", "overflow"),
        ("big :- p(_, V), W = -V, W - V > 0.", "overflow"),
        ("big(2 ** 40).", "overflow"),
        ("big(S) :- S = #sum { V, N : p(_, V), N = 1..2 }.", "overflow"),
        ("big(2147483648).", "overflow"),
        ("candidate(more) :- do(go).", "depends on the choice"),
        ('moved :- primary(go). effect(go, "Self", now, 1, r) :- not moved.', "depends on the choice"),
        ("#program act. about(go, P) :- p(P, _).", "depends on the choice"),
        ("do(go).", "only Decide"),
        ("{ belief }.", "several answer sets"),
        ("wet :- not dry. dry :- not wet.", "several answer sets"),
        ("odd :- not odd.", "no answer set"),
        ("#maximize { 1 : do(go) }.", "optimisation"),
        (":~ do(go). [1]", "optimisation"),
        ("_oat_veto(a, b).", "belong to the library"),
        ("proposition(veto(critic, action)).", "collides"),
        ("proposition(speech_act(x)).", "collides"),
        ("proposition(p(other)).", "declared twice"),
        ("proposition(q(decimal(v))).", "not a role"),
        ("standing(unknown).", "no declared type"),
        ("standing(p, w).", "no role w"),
        ("p(plain, 1).", "compound term"),
        ("p(P, 1) :- p(P, _).", "compound term"),
        ("p(n(1), 1..2).", "one name"),
        ("p(n(1), V - (1..2)) :- p(_, V), V > 1999999999.", "same name"),
        ("p(n(1), many).", "must be a number"),
        ("candidate(speak(a, b, c)).", "speak\\(To, Type, Content, Manner\\)"),
        ("#script (python)\nimport os\n#end.", "cannot run scripts"),
        ("#program later.", "unknown #program"),
        ("near(12.5).", "float"),
        ("café(1).", "only ASCII"),
        ("say(“hi”).", "plain quote"),
        ('say("a\\tb").', "escape"),
        ("x(@f(1)).", "unknown function"),
        ("x(V / 0) :- p(_, V).", "undefined operation"),
        ("x(X) :- not p(X, 1).", "unsafe variable X"),
        ("x :- y z.", "syntax error"),
        ("x :- y", "ends too soon"),
        ("%* never closed", "never closed"),
        ('#include "missing.lp".', "no such file"),
        ("x(" + "f(" * 100_000 + "1" + ")" * 100_001 + ".", "nested"),
        ("#const a = f(a).", "itself"),
        ("&diff { a } <= 1.", "theory"),
    ],
    ids=lambda value: value[:40],
)
def test_a_fault_has_file_line_and_cause(agent_of, rule, cause):
    with pytest.raises(Fault, match=cause) as caught:
        agent_of(HEAD + rule).step(PERCEPT)
    assert (os.path.basename(caught.value.file), caught.value.line) == ("agent.lp", 2)


@pytest.mark.parametrize(
    "rule",
    [
        "ok(V * 1, V / 2 * 2, V - V, 0 * V, V + 100) :- p(_, V).",
        "ok(V * V) :- p(_, V), V < 1000.",
        "ok(2 ** 30, 1 ** 99, -46340 * 46340).",
        "ok(S) :- S = #sum { V : p(_, V) }. ok(M) :- M = #max { |V| - 1 : p(_, V) }.",
        "ok :- V > 0 : p(_, V); 1 < 2 < 3; not not ok2. ok2. -gone(1;2). t((), (1,), (1,2), -a, ~1, #inf).",
        '% é in a comment\n%* block %* nested *% “x” *% text("é % not a comment #script 1.5").',
        "#show ok/0. #defined other/1. #const n = m + 1. #const m = 2. ok(1..n).",
        "1 <= #count { X : pick(X) : X = 1..1 } <= 1. a; b. :- b.",
    ],
)
def test_plain_clingo_is_accepted(agent_of, rule):
    assert agent_of(HEAD + rule).step(PERCEPT).optimal


def test_a_bom_and_crlf_change_nothing(write):
    text = "\ufeff" + (HEAD + '% note\neffect(go, "Self", now, 1, r).\n').replace("\n", "\r\n")
    with Agent(write("agent.lp", text)) as agent:
        assert agent.step().score == 100


def test_an_include_keeps_its_own_file_and_line(write):
    write("parts/more.lp", "\n\nbad(X) :- not p(X).")
    with pytest.raises(Fault) as caught:
        Agent(write("agent.lp", '#include "parts/more.lp". #include "agent.lp".'))
    assert (os.path.basename(caught.value.file), caught.value.line) == ("more.lp", 3)


@pytest.mark.parametrize(
    ("rule", "settings", "cause"),
    [
        ("n(0) :- p(_, _). n(N + 1) :- n(N), N >= 0.", {"timeout": 0.3}, "deadline of 0.3 s"),
        ("n(1..2000000000) :- p(_, _).", {"memory_mb": 128, "timeout": 60}, "memory cap of 128 MB"),
        ("n((V / V * -2147483647 - 1) / -1) :- p(_, V).", {}, "overflow"),
    ],
)
def test_a_runaway_or_a_crash_ends_only_its_cycle(agent_of, tmp_path, rule, settings, cause):
    agent = agent_of(HEAD + rule, tmp_path / "store.db", **settings)
    agent.step()
    with pytest.raises(Fault, match=cause):
        agent.step(PERCEPT)
    assert agent.step().cycle == 2


def test_a_solver_that_died_between_cycles_is_replaced(agent_of):
    agent = agent_of(HEAD, fast=False)
    pid = worker_pid()
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert agent.step().optimal


@pytest.mark.parametrize(
    ("text", "cause"),
    [("budjet = 1", "no setting 'budjet'"), ('budget = "1"', "must be a number"), ("budget =", "TOML")],
)
def test_bad_settings_are_named(write, text, cause):
    write("agent/agent.lp", HEAD)
    with pytest.raises(Fault, match=cause):
        Agent(write("agent/settings.toml", text).parent)
