"""Internal sensing, standing propositions and the timing of phases."""

import pytest
from support import types

from oat_asp import Ref

BASE = """attachment("Self", now, 1). subordinate_limit(20). proposition(p(v)).
effect(A, "Self", now, 1, echo) :- subordinate(A).
"""


def noted(decision):
    """The arguments of each subordinate."""
    return [
        tuple(action[role] for role, _ in action.roles if role != "about") for action in decision.subordinates
    ]


def run(agent, *steps):
    return [noted(agent.step(each)) for each in steps]


@pytest.fixture(params=["fast", "plain", "restarted"])
def running(request, agent_of, tmp_path):
    """Runs steps on an agent: with its shortcuts, without them, or loaded anew for every cycle."""

    def running(rules, *steps):
        if request.param != "restarted":
            return run(agent_of(BASE + rules, fast=request.param == "fast"), *steps)
        found = []
        for step in steps:
            with agent_of(BASE + rules, tmp_path / "store.db") as agent:
                found += run(agent, step)
        return found

    return running


def test_past_reaches_as_far_as_memory_and_keeps_identity(running):
    rules = "memory(2). subordinate(n(P, Ago)) :- past(p(P, _), Ago)."
    first = {"@id": "S1.f1"}
    assert running(rules, "(:p :v :a)", "", "", "") == [[], [(first, 1)], [(first, 2)], []]


def test_a_bare_atom_belongs_to_the_present(running):
    assert running("subordinate(n(V)) :- p(_, V).", "(:p :v :a)", "") == [[("a",)], []]


def test_did_has_ids_where_the_rule_had_names(running):
    rules = """proposition(q(of)). q(about_p(P), P) :- p(P, _).
        subordinate(greet(Q, "text")) :- q(Q, _).
        subordinate(n(P)) :- did(_, greet(Q, "text")), past(q(Q, P), 1)."""
    assert running(rules, "(:p :v :a)", "")[1] == [({"@id": "S1.f1"},)]


def test_age_is_whole_seconds_and_never_negative(running):
    steps = [{"time": time, "propositions": []} for time in (107.9, 50)]
    first = {"time": 100, "propositions": [{"@type": "p"}]}
    rules = "subordinate(n(S)) :- past(p(P, _), _), age(P, S)."
    assert running(rules, first, *steps) == [[], [(7,)], [(0,)]]


def test_context_covers_percepts_actions_and_derived_propositions(running):
    rules = """proposition(q(of)). q(about_p(P), P) :- p(P, _).
        subordinate(same(Role, S)) :- q(Q, P), in(Q, Here), in(P, Here), refers(Q, Role, P), age(Q, S).
        about(same(of, 0), P) :- p(P, _).
        subordinate(then(Role, S)) :- did(A, same(_, _)), refers(A, Role, _), age(A, S)."""
    assert running(rules, "(:p :v :a)", "") == [[("of", 0)], [("about", 1)]]


def test_standing_lasts_until_the_cycle_after_it_is_ended(running):
    rules = """memory(1). standing(p). proposition(stop).
        ended(P) :- p(P, _), stop(_). subordinate(n(V)) :- p(_, V)."""
    assert running(rules, "(:p :v :a)", "", "", "(:stop)", "") == [[("a",)]] * 4 + [[]]


def test_a_newer_percept_ends_the_older_with_the_same_role(running):
    rules = "proposition(lamp(room, state)). standing(lamp, room). subordinate(n(R, S)) :- lamp(_, R, S)."
    steps = "(:lamp :room :a :state :on) (:lamp :room :b :state :on)", "(:lamp :room :a :state :off)", ""
    assert running(rules, *steps)[1:] == [[("a", "off"), ("b", "on")]] * 2


def test_deriving_a_standing_proposition_again_gives_the_same_one(running):
    rules = """proposition(goal(what)). standing(goal). goal(wish(P), V) :- p(P, V).
        subordinate(n(G)) :- goal(G, _)."""
    assert running(rules, "(:p :v :a)", "(:p :v :a)", "") == [[({"@id": "S1.e1"},)]] * 3


def test_standing_keeps_visible_what_it_refers_to_and_the_actions_about_it(running):
    rules = """memory(0). proposition(goal(from)). standing(goal). goal(wish(P), P) :- p(P, _).
        subordinate(ask(1)) :- goal(_, _), not did(_, ask(1)). about(ask(1), G) :- goal(G, _).
        subordinate(n(V, Ago)) :- goal(_, P), past(p(P, V), Ago)."""
    assert running(rules, "(:p :v :a)", "", "") == [[(1,)], [("a", 1)], [("a", 2)]]


def test_what_act_derives_is_seen_next_cycle(running):
    rules = """proposition(duty(what)). standing(duty).
        subordinate(promise(V)) :- p(_, V). subordinate(n(V, due)) :- duty(_, V).
        duty(owed(V), V) :- do(promise(V))."""
    assert running(rules, "(:p :v :a)", "") == [[("a",)], [("a", "due")]]


def test_each_phase_sees_only_earlier_ones(agent_of):
    agent = agent_of(f"""{BASE}proposition(note(text)).
        #program observe. note(n(1), early) :- p(_, _), not later.
        #program base.    later :- note(_, early). note(n(2), oriented) :- later, not last.
                          note(n(3), decided) :- primary(silence), not last.
        #program act.     last :- note(_, decided). note(n(4), acted) :- last.""")
    notes = [each["text"] for each in agent.step("(:p)").propositions if each.type == "note"]
    assert notes == ["early", "oriented", "decided", "acted"]


def test_unlifted_propositions_stay_out_of_the_stream_and_of_memory(agent_of):
    agent = agent_of(f"""{BASE}proposition(q(of)). q(about_p(P), P) :- p(P, _). unlifted(P) :- p(P, _).
        subordinate(remembered) :- past(p(_, _), _).""")
    lifted = agent.step("(:p :v :a)").propositions[0]
    assert (lifted.type, lifted.get("of"), lifted.get("of").dangling) == ("q", Ref("S1.f1"), True)
    assert types(agent.step()) == ["silence"]


def test_a_stratified_choice_with_one_answer_is_accepted(agent_of):
    agent = agent_of(f"{BASE}{{ pick(1..3) }} = 1. :- pick(N), N != 2. subordinate(n(N)) :- pick(N).")
    assert noted(agent.step()) == [(2,)]


def test_a_set_that_decide_builds_does_not_make_other_sets_depend_on_the_choice(running):
    rules = """proposition(bag(set(of))). subordinate(n(X)) :- bag(_, Set), member(Set, X).
        proposition(log(set(of))). log(entry(1), deeds) :- do(n(_)). member(deeds, X) :- do(n(X))."""
    assert running(rules, "(:bag :of [:set 1 2])") == [[(1,), (2,)]]
