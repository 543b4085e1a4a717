"""Attachments choose among the legal moves, and among parties."""

import pytest
from puppets import Puppet, including, plain

from oat_asp.cycle.agent import loop_of
from oat_asp.cycle.observe import observe
from oat_asp.cycle.orient import orient
from oat_asp.notation.situation import Situation

HIRING = """
proposition(goal(task)).
standing(goal).
attachment("Self", near, 10).
acquaintance("Joiner"; "Mason").
intends(Protocol, Party, Task, Goal) :- goal(Goal, Task), acquaintance(Party), success(Protocol, _).
opening_terms(Party, Task, none, 5) :- intends(_, Party, Task, _).
effect(Speech, "Self", near, Level, reliance) :- opening(Speech, _, Party, _), trust(Party, Level).
effect(Speech, "Self", near, 1, pleased) :- option(Speech, _, satisfy).
ended(Goal) :- goal(Goal, Task), conversation(_, _, _, _, Task, done).
"""
AWARDING = """
bidding_time(roof, 5).
effect(Speech, "Self", near, 100 - Price, bargain) :-
    option(Speech, Thread, award), agreed_terms(Thread, Price, _).
effect(Speech, "Self", near, 1, courtesy) :- option(Speech, Thread, reject), outbid(Thread).
"""


def goal(task):
    return {"@type": "goal", "task": task}


def said(side, *percepts, time=None):
    side.step(*percepts, time=time)
    return sorted((speech["to"], speech["type"]) for speech in side.decision.speech)


@pytest.mark.parametrize("weight, move", [(90, "promise"), (10, "decline")])
def test_attachments_choose_the_move(agent_of, weight, move):
    rules = """
        attachment("Self", near, 50).
        effect(Speech, "Owner", near, 10, help) :- option(Speech, _, promise).
        effect(Speech, "Self", near, 10, rest) :- option(Speech, _, decline).
    """
    worker = Puppet("Worker", agent_of(including("cfa") + rules + f'attachment("Owner", near, {weight}).'))
    assert said(worker, plain("Owner", "request", "job")) == [("Owner", move)]


@pytest.mark.parametrize("finished, second", [(4, "Joiner"), (9, "Mason")])
def test_a_breach_changes_who_is_asked_next(agent_of, finished, second):
    owner = Puppet("Owner", agent_of(including("cfa") + HIRING))
    assert said(owner, goal("door")) == [("Joiner", "request")]
    assert said(owner, plain("Joiner", "promise")) == []
    assert said(owner, plain("Joiner", "report"), time=finished) == [("Joiner", "satisfy")]
    assert said(owner) == []
    assert said(owner, goal("wall")) == [(second, "request")]


def test_a_task_goes_to_one_party_at_a_time_and_to_each_once(agent_of):
    owner = Puppet("Owner", agent_of(including("cfa") + HIRING + "memory(0)."))
    assert said(owner, goal("door")) == [("Joiner", "request")]
    assert said(owner, plain("Joiner", "decline")) == [("Mason", "request")]
    assert said(owner, plain("Mason", "decline")) == []
    assert [said(owner) for _ in range(3)] == [[], [], []]


def test_contract_net_waits_for_every_bid_and_awards_the_best(agent_of):
    manager = Puppet("Manager", agent_of(including("contract_net") + HIRING + AWARDING))
    assert said(manager, goal("roof")) == [("Joiner", "announce"), ("Mason", "announce")]
    assert said(manager, plain("Joiner", "bid", task="roof", detail=70)) == []
    assert [critic for critic, _ in manager.decision.vetoes] == ["bidding_open"]
    assert said(manager, plain("Mason", "bid", task="roof", detail=40)) == [("Mason", "award")]
    assert said(manager) == [("Joiner", "reject")]
    assert manager.debts() == [("Mason", "open")]


def test_contract_net_does_not_wait_for_ever(agent_of):
    manager = Puppet("Manager", agent_of(including("contract_net") + HIRING + AWARDING))
    manager.step(goal("roof"))
    assert said(manager, plain("Joiner", "bid", task="roof", detail=70), time=4) == []
    assert said(manager, time=5) == [("Joiner", "award")]
    assert said(manager, plain("Mason", "bid", task="roof", detail=1)) == [("Mason", "reject")]


def test_closed_conversations_add_nothing_to_a_cycle(agent_of):
    rules = (
        'attachment("Self", near, 1). memory(0). effect(S, "Self", near, 1, rest) :- option(S, _, decline).'
    )
    worker = Puppet("Worker", agent_of(including("cfa") + rules))
    loop, sizes = loop_of(worker.agent), []
    for batch in range(3):
        assert len(worker.step(*(plain("Owner", "request", f"job{batch}_{n}") for n in range(4)))) == 4
        worker.step()
        cycle, seen = observe(Situation(), loop.memory, loop.plugins, loop.extensions_for)
        sizes.append(len(orient(cycle, loop.memory, loop.settings, seen).problem.atoms))
    assert sizes[0] == sizes[2]
    assert len(loop.stream.standing()) == 2
