from support import lifted

from oat_asp import Ref

BASE = '#include "oat/critics.lp". attachment("Self", near, 10).\n'


def test_a_veto_is_perceived_next_cycle_and_repaired(agent_of):
    agent = agent_of(f"""{BASE}proposition(rumour).
        subordinate(speak("User", report, all_clear, plain)) :- rumour(_).
        candidate(verify(What)) :- vetoed(_, ungrounded, speak(_, _, What, _), _).
        effect(verify(all_clear), "Self", near, 1, evidence).""")
    first, second = agent.step("(:rumour)"), agent.step()
    assert not lifted(first, "vetoed") and lifted(second, "vetoed")[0].get("decision") == Ref("S1.d1")
    assert (second.primary.type, second.primary["arg1"]) == ("verify", "all_clear")


def test_contradictory_beliefs_are_perceived_next_cycle(agent_of):
    agent = agent_of(f"{BASE}proposition(door(state)). believes(D, door, State) :- door(D, State).")
    agent.step("(:door :state :open) (:door :state :open)")
    assert not lifted(agent.step("(:door :state :open) (:door :state :shut)"), "belief_conflict")
    (clash,) = lifted(agent.step(), "belief_conflict")
    assert (clash["topic"], clash.get("one"), clash.get("other")) == ("door", Ref("S2.f1"), Ref("S2.f2"))


def test_a_model_is_doubted_after_failures_in_a_row(agent_of):
    agent = agent_of(f"""{BASE}proposition(sky(state)). patience(prediction, 2).
        predicts(optimism, sun, Sky) :- sky(Sky, _).
        borne_out(sun) :- sky(_, sun). refuted(sun) :- sky(_, rain).""")
    steps = [
        agent.step(f"(:sky :state :{state})")
        for state in ["sun", "rain", "sun", "rain", "rain", "rain", "sun", "sun"]
    ]
    doubts = {step.cycle: each["failures"] for step in steps for each in lifted(step, "failing_model")}
    assert doubts == {6: 2, 7: 3}


def test_an_impasse_is_perceived_and_a_way_out_ends_it(agent_of):
    rules = f"""{BASE}effect(idle, "Self", near, -1, waiting).
        candidate(ask_for_help) :- impasse(_, _, _)."""
    agent = agent_of(rules)
    assert [agent.step().primary.type for _ in range(5)] == ["silence"] * 3 + ["ask_for_help", "silence"]
    content = agent_of(rules + "adequate_score(-10).")
    assert {content.step().primary.type for _ in range(5)} == {"silence"}
