import pytest
from support import types

THINKER = """#include "oat/reflection.lp".
proposition(smoke). attachment("Self", near, 10).
candidate(check) :- in_mind(odd, _). effect(check, "Self", near, 1, prudence).
"""


def kinds(decision):
    return [each.type for each in decision.propositions]


@pytest.mark.parametrize(
    ("phase", "part", "acts"),
    [("observe", "observe", 1), ("orient", "base", 1), ("decide", "base", 2), ("act", "act", 2)],
)
def test_early_reflection_shapes_this_cycle_and_late_only_the_next(agent_of, phase, part, acts):
    agent = agent_of(f"{THINKER}#program {part}. reflects({phase}, odd, Smoke) :- smoke(Smoke).")
    steps = [agent.step("(:smoke)"), agent.step(), agent.step()]
    assert [step.cycle for step in steps if step.primary.type == "check"] == [acts]
    (reflection,) = [each for each in steps[0].propositions if each.type == "reflection"]
    assert (reflection["phase"], reflection["about"]) == (phase, [{"@id": "S1.f1"}])


@pytest.mark.parametrize(("delta", "said"), [(1, True), (-1, False)])
def test_internal_speech_is_chosen_and_scored_while_reflection_just_arises(agent_of, delta, said):
    agent = agent_of(f"""{THINKER}
        reflects(orient, stay_calm, Smoke) :- smoke(Smoke).
        self_talk(instruction, stay_calm, Smoke) :- smoke(Smoke).
        effect(Speech, "Self", near, {delta}, steadies) :- internal_speech(Speech, _).
        effect(silence, "Self", near, 5, peace).""")
    decision = agent.step("(:smoke)")
    assert "reflection" in kinds(decision)
    assert types(decision) == ["silence", "speak"][: 1 + said]
    assert decision.score == 50 + 10 * said


PILOT = """#include "oat/tempo.lp". #include "oat/attention.lp". #include "oat/reflection.lp".
proposition(contact(object, number(range))). proposition(threat(of)). proposition(inbound(object)).
attachment("Self", near, %d). attachment("Crew", near, 50).
high_tempo_budget(1). haste(near, -10). curtness(near, -2).
risky(C) :- contact(C, _, Range), Range < 5.
threat(danger(C), C) :- risky(C).
reflects(orient, busy_sky, C) :- contact(C, _, _).
to_tell("Crew", warning, inbound(Object), (C; T)) :- threat(T, C), contact(C, Object, _).
effect(Speech, "Crew", near, 40, warned) :- telling(Speech, _, _).
phrase(inbound, plain, "There is a {object} close by, so please hold on.").
phrase(inbound, terse, "{object}!").
"""
SKY = (
    "(:contact :object :cloud :range 90) (:contact :object :bird :range 2) (:contact :object :kite :range 40)"
)


def second_cycle(agent, gap):
    agent.step(time=0)
    return agent.step(SKY, time=gap)


def test_a_high_tempo_lifts_less_reflects_less_and_speaks_tersely_from_one_percept(agent_of):
    slow, quick = (second_cycle(agent_of(PILOT % 100), gap) for gap in (2, 0.05))
    assert (kinds(slow).count("contact"), kinds(quick).count("contact")) == (3, 1)
    assert "reflection" in kinds(slow) and "reflection" not in kinds(quick)
    assert (slow.speech[0]["manner"], len(slow.speech[0]["about"])) == ("plain", 2)
    assert (quick.speech[0]["utterance"], quick.speech[0]["about"]) == ("bird!", [{"@id": "S2.f2"}])


def test_an_agent_that_cares_little_for_its_own_time_stays_plain(agent_of):
    assert second_cycle(agent_of(PILOT % 5), 0.05).speech[0]["manner"] == "plain"


def test_a_pressing_reflection_arises_at_any_tempo(agent_of):
    assert "reflection" in kinds(second_cycle(agent_of(PILOT % 100 + "pressing(busy_sky)."), 0.05))
