"""History reaches as far as the rules ask, however fast the cycles come."""

import pytest

from oat_asp.cycle.agent import loop_of

BASE = """memory(3). attachment("Self", now, 1).
proposition(smoke(room)). proposition(pause(number(seconds))).
candidate(warn(Room)) :- smoke(_, Room), not recently(Room).
effect(Action, "Self", now, 1, safe) :- candidate(Action).
"""
SMOKE = [{"@type": "smoke", "room": "hall"}, {"@type": "pause", "seconds": 20}]
COOLDOWNS = [
    "recently(R) :- did(A, warn(R)), age(A, S), S < 20.",
    "#const wait = 10. recently(R) :- did(A, warn(R)), age(A, S), not 2 * wait <= S.",
    "limit(hall, 20). limit(shed, 5). recently(R) :- did(A, warn(R)), age(A, S), limit(R, L), S < L.",
    "recently(R) :- did(A, warn(R)), age(A, S), Tens = S / 10, Tens < 2.",
    "recently(R) :- did(A, warn(R)), age(A, S), pause(_, L), L - S > 0.",
    "since(R, S) :- did(A, warn(R)), age(A, S). recently(R) :- since(R, S), S <= 19.",
    "warned(R, A) :- did(A, warn(R)). recently(R) :- warned(R, A), age(A, S), S < 20.",
    "young(A) :- age(A, S), S < 20. recently(R) :- did(A, warn(R)), young(A).",
    "recently(R) :- smoke(_, R), Last = #min { S : did(A, warn(R)), age(A, S) }, Last < 20.",
    "recently(R) :- did(A, warn(R)), age(A, 0..19).",
    "soon(0..19). recently(R) :- did(A, warn(R)), age(A, S), soon(S).",
    "recently(R) :- did(A, warn(R)), age(A, S), Slack = 0..15, S < 20 - Slack.",
    """proposition(warned(room)). warned(w(R), R) :- do(warn(R)).
       #program observe. recently(R) :- past(warned(W, R), _), age(W, S), S < 20.""",
    """proposition(warned(room)). warned(w(R), R) :- do(warn(R)).
       #program observe. recently(R) :- past(warned(_, R), Ago), Ago < 20.""",
]


def warned_at(agent, times):
    return [time for time in times if agent.step(SMOKE, time).primary.type == "warn"]


@pytest.mark.parametrize("rule", COOLDOWNS)
def test_a_cooldown_outlasts_the_window_and_a_restart(agent_of, tmp_path, rule):
    with agent_of(BASE + rule, tmp_path / "store.db") as agent:
        assert warned_at(agent, range(30)) == [0, 20]
    assert warned_at(agent_of(BASE + rule, tmp_path / "store.db"), range(30, 45)) == [40]


def test_the_plain_path_reaches_as_far(agent_of):
    assert warned_at(agent_of(BASE + COOLDOWNS[0], fast=False), range(22)) == [0, 20]


def test_an_age_is_seen_to_pass_its_limit(agent_of):
    rule = "recently(R) :- did(A, warn(R)), not due(R). due(R) :- did(A, warn(R)), age(A, S), S > 20."
    agent = agent_of(BASE + rule)
    assert warned_at(agent, [*range(10), 500]) == [0, 500]


def test_only_what_can_match_is_kept_and_only_for_as_long(agent_of):
    agent = agent_of(BASE + COOLDOWNS[0])
    warned_at(agent, [step / 4 for step in range(200)])
    beyond = [each for each in loop_of(agent).memory.history.visible.values() if each.handle.cycle <= 197]
    assert [each.time for each in beyond] == [40]


def test_a_standing_proposition_keeps_every_action_about_it(agent_of, tmp_path):
    rules = """memory(1). attachment("Self", now, 1). proposition(case). standing(case).
        subordinate_limit(40).
        subordinate(note(1..40)) :- case(_), Count = #count { A : did(A, note(_)) }, Count < 1200.
        about(note(N), Case) :- subordinate(note(N)), case(Case).
        effect(Action, "Self", now, 1, told) :- subordinate(Action)."""
    with agent_of(rules, tmp_path / "store.db") as agent:
        counts = [len(agent.step("(:case)" if not n else "").subordinates) for n in range(32)]
    assert counts == [40] * 30 + [0, 0]
    assert not agent_of(rules, tmp_path / "store.db").step().subordinates
