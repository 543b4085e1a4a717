"""Grounding, responsiveness, authors' constraints and the search budget."""

import pytest
from support import types

SPEAKER = """attachment("Self", now, 1). proposition(p(v)). proposition(link(to)).
say(speak("User", report, done, plain)). subordinate(S) :- say(S).
effect(S, "Self", now, 5, useful) :- say(S).
"""
REPLY = (
    SPEAKER + "in_response_to(S, Act) :- say(S), speech_act(Act, _, _, _, _). about(S, P) :- say(S), p(P, _)."
)
ASKED = "(:speech_act (:as .ask) :speaker :User :type :question :content :status %s)"


def critics(decision):
    return [critic for critic, _ in decision.vetoes]


@pytest.mark.parametrize(
    ("rules", "percepts", "spoken"),
    [
        ("", "(:p)", False),
        ("about(S, P) :- say(S), p(P, _).", "(:p)", True),
        ("about(S, made_up(1)) :- say(S).", "(:p)", False),
        ("about(S, P) :- say(S), p(P, _). unlifted(P) :- p(P, _).", "(:p)", False),
        ("about(S, V) :- say(S), p(_, V).", "(:p :v .nowhere)", False),
        ("about(S, V) :- say(S), p(_, V).", "(:undeclared (:as .u)) (:p :v .u)", True),
        ("about(S, Here) :- say(S), p(P, _), in(P, Here).", "(:p)", False),
        ("link(l(1), x). about(S, l(1)) :- say(S).", "", True),
        ("link(l(1), x). about(S, l(1)) :- say(S). unlifted(l(1)).", "", False),
        ("about(S, this_decision) :- say(S).", "(:p)", False),
        (
            'about(S, this_decision) :- say(S). candidate(go). effect(go, "Self", now, 1, mood).',
            "(:p)",
            False,
        ),
        (
            'about(S, this_decision) :- say(S). candidate(go). effect(go, "Self", now, 1, f(P)) :- p(P, _).',
            "(:p)",
            True,
        ),
    ],
)
def test_speech_needs_a_lifted_ground(agent_of, rules, percepts, spoken):
    decision = agent_of(SPEAKER + rules).step(percepts)
    assert bool(decision.speech) == spoken
    assert critics(decision) == ([] if spoken else ["ungrounded"])


@pytest.mark.parametrize(
    ("percepts", "spoken"),
    [
        (ASKED % "" + "(:p :v .ask)", True),
        (ASKED % "" + "(:p :v :unrelated)", False),
        (ASKED % "" + "(:p :hidden [:set (:inner :deep .ask)])", True),
        (ASKED % "" + "(:p :in_response_to .ask)", False),
        (ASKED % ":topic .t" + "(:topic (:as .t)) (:p :v .t)", True),
        (ASKED % ":topic .gone" + "(:p :v .gone)", False),
    ],
)
def test_a_reply_must_meet_what_it_answers(agent_of, percepts, spoken):
    decision = agent_of(REPLY).step(percepts)
    assert critics(decision) == ([] if spoken else ["unresponsive"])
    assert [each["in_response_to"] for each in decision.speech] == [{"@id": "S1.ask"}] * spoken


def test_chains_run_through_the_whole_stream(agent_of):
    agent = agent_of(REPLY + "memory(0).")
    agent.step("(:root (:as .n0))")
    for n in range(1, 30):
        agent.step(f"(:step (:as .n{n}) :after .n{n - 1})")
    assert agent.step(ASKED % ":topic .n0" + "(:p :v .n29)").speech


def test_a_reply_may_rest_on_what_the_agents_own_earlier_action_rested_on(agent_of):
    agent = agent_of(REPLY + "about(S, P) :- say(S), past(p(P, _), _).")
    said = agent.step("(:p)").speech[0].id
    assert agent.step(ASKED % f":in_response_to .{said}").speech
    assert not agent.step(ASKED % "").speech


CHOICES = """attachment("Self", now, 1). candidate(a; b). subordinate(x).
effect(a, "Self", now, 9, r). effect(b, "Self", now, 5, r). effect(x, "Self", now, 5, r).
"""


@pytest.mark.parametrize(
    ("rule", "done", "vetoes"),
    [
        (":- do(a).", ["b", "x"], [("agent.lp:3", "a")]),
        ("veto(caution, a).", ["b", "x"], [("caution", "a")]),
        (":- do(a), do(x).", ["b", "x"], [("agent.lp:3", "a")]),
        (":- primary(x).", ["a", "x"], []),
        (":- do(b), do(x).", ["a", "x"], []),
        ("#program observe. :- do(x).", ["a"], [("agent.lp:3", "x")]),
        ("veto(greedy, x) :- primary(a).", ["b", "x"], [("greedy", "a")]),
    ],
)
def test_authors_critics_are_named(agent_of, rule, done, vetoes):
    decision = agent_of(CHOICES + rule).step()
    assert types(decision) == done
    assert [(critic, action.type) for critic, action in decision.vetoes] == vetoes


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        (":- primary(_).", {"agent.lp:3"}),
        ("alarm. :- alarm.", {"agent.lp:3"}),
        (":- not do(x).\n:- do(x), primary(_).\n:- do(b), do(a).", {"agent.lp:3", "agent.lp:4"}),
    ],
)
def test_a_blocked_cycle_does_nothing_and_names_its_critics(agent_of, rules, named):
    agent = agent_of(CHOICES + rules)
    decision = agent.step()
    assert decision.to_json()["blocked"] and decision.primary.id is None and not decision.subordinates
    assert set(critics(decision)) == named
    assert agent.step().cycle == 2


def test_a_spent_budget_gives_an_unvetoed_bundle_that_is_not_proved(agent_of):
    agent = agent_of(
        """attachment("Self", now, 1). subordinate_limit(14). subordinate(put(1..14, 1..13)).
        effect(A, "Self", now, 1, r) :- subordinate(A).
        :- do(put(P, H)), do(put(P, G)), H < G.
        :- do(put(P, H)), do(put(Q, H)), P < Q.""",
        budget=0.05,
    )
    decision = agent.step()
    placed = [(each["arg1"], each["arg2"]) for each in decision.subordinates]
    assert not decision.optimal and not decision.blocked
    assert len({pigeon for pigeon, _ in placed}) == len({hole for _, hole in placed}) == len(placed) > 0


@pytest.mark.parametrize("fast", [True, False])
def test_an_action_that_is_done_is_not_listed_as_vetoed(agent_of, fast):
    rules = """attachment("Self", now, 1). candidate(turn). subordinate(signal, turn).
        effect(turn, "Self", now, 10, progress). :- do(turn), not do(signal)."""
    decision = agent_of(rules, fast=fast).step()
    assert (types(decision), decision.vetoes) == (["turn", "signal"], [])
