import pytest
from support import oat

from oat_asp import Fault

WORLD = """
#include "oat/learning.lp".
proposition(at(place)). proposition(outcome(who, number(amount))). proposition(over). proposition(go(way)).
candidate(go(left; right)) :- at(_, _).
learns(go(Way)) :- candidate(go(Way)).
distinguishes(Place) :- at(_, Place).
felt(Who, far, Amount, Id) :- outcome(Id, Who, Amount).
episode_ends(terminal) :- over(_).
"""
SELF = 'attachment("Self", far, 100). attachment("Self", curiosity, 100). veto(hurry, silence) :- at(_, _).'


def episode(agent, world):
    """`world` maps a place and a way to the next place and what is felt. Returns the ways taken."""
    place, felt, ways = "start", {}, []
    while len(ways) < 30:
        percepts = [{"@type": "outcome", "who": who, "amount": amount} for who, amount in felt.items()]
        step = agent.step([*percepts, {"@type": "at", "place": place} if place else {"@type": "over"}])
        if not place or step.primary.type != "go":
            break
        ways.append(step.primary["way"])
        place, felt = world[place, ways[-1]]
    return ways


def detour(prize):
    """Left pays 1 at once. Right pays nothing for three steps, and then the prize."""
    world = {(place, "left"): (None, {"Self": int(place == "start")}) for place in ("start", "a", "b", "c")}
    world |= {(here, "right"): (there, {}) for here, there in (("start", "a"), ("a", "b"), ("b", "c"))}
    return world | {("c", "right"): (None, {"Self": prize})}


@pytest.mark.parametrize(("prize", "best"), [(2, ["right"] * 4), (10**6, ["right"] * 4), (-5, ["left"])])
def test_a_delayed_effect_is_learnt_at_any_scale(agent_of, prize, best):
    agent = agent_of(WORLD + SELF.replace("far, 100", "far, 50"))
    assert [episode(agent, detour(prize)) for _ in range(9)][-2:] == [best, best]


def test_without_curiosity_it_keeps_to_the_first_thing_that_pays(agent_of):
    agent = agent_of(WORLD + SELF.replace("curiosity, 100", "curiosity, 0"))
    assert [episode(agent, detour(50)) for _ in range(6)] == [["left"]] * 6


@pytest.mark.parametrize(("weight", "way"), [(10, "left"), (90, "right")])
def test_attachments_weigh_what_was_learnt_of_each_entity(agent_of, weight, way):
    world = {("start", "left"): (None, {"Self": 10, "Guest": -20}), ("start", "right"): (None, {"Self": 1})}
    agent = agent_of(WORLD + SELF + f'attachment("Guest", far, {weight}).')
    assert [episode(agent, world) for _ in range(4)][-1] == [way]


@pytest.mark.parametrize("curiosity", [10, 50])
def test_a_little_curiosity_explores_where_life_goes_on(agent_of, curiosity):
    agent = agent_of(WORLD + f'attachment("Self", far, 100). attachment("Self", curiosity, {curiosity}).')
    world = {("start", "left"): ("a", {"Self": 5}), ("start", "right"): ("a", {"Self": 9})}
    world |= {("a", "left"): ("start", {"Self": -3}), ("a", "right"): ("start", {"Self": 4})}
    assert episode(agent, world)[-10:] == ["right"] * 10


def test_what_only_hurts_is_left_alone(agent_of):
    agent = agent_of(WORLD + 'attachment("Self", far, 100). attachment("Self", curiosity, 50).')
    world = {("start", way): (None, {"Self": -9}) for way in ("left", "right")}
    assert [episode(agent, world) for _ in range(4)] == [["left"], ["right"], [], []]


def test_a_veto_is_never_learnt_away(agent_of, tmp_path):
    agent = agent_of(WORLD + SELF, tmp_path / "s.db")
    assert [episode(agent, detour(100)) for _ in range(8)][-1] == ["right"] * 4
    agent.close()
    agent = agent_of(WORLD + SELF + "veto(law, go(right)) :- at(_, c).", tmp_path / "s.db")
    runs = [episode(agent, detour(100)) for _ in range(3)]
    assert ["right"] * 4 not in runs and runs[-1] == ["left"]


def test_learning_survives_restarts_and_refused_cycles(agent_of, tmp_path):
    whole = agent_of(WORLD + SELF)
    for _ in range(8):
        agent = agent_of(WORLD + SELF, tmp_path / "s.db")
        with pytest.raises(Fault):
            agent.step([{"@type": "outcome", "who": "Self", "amount": "much"}])
        assert episode(agent, detour(7)) == episode(whole, detour(7))
        agent.close()


def test_why_leads_to_the_episode_in_which_it_was_felt(agent_of, tmp_path):
    agent = agent_of(WORLD + SELF, tmp_path / "s.db")
    runs = [episode(agent, detour(70)) for _ in range(7)]
    action = agent.step([{"@type": "at", "place": "start"}]).primary
    agent.close()
    assert runs[-1] == ["right"] * 4
    assert "experience(episode: 7, felt: 70" in oat("why", tmp_path / "s.db", action.id).stdout
    assert oat("replay", tmp_path / "s.db").exit_code == 0


def test_a_feature_that_holds_an_id_is_refused(agent_of):
    with pytest.raises(Fault, match="never comes again"):
        agent_of(WORLD + SELF + "distinguishes(Id) :- at(Id, _).").step([{"@type": "at", "place": "a"}])
