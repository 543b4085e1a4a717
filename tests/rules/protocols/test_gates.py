"""Gates, backtracks and delegation."""

import pytest
from puppets import including, missteps, plain, wish
from support import lifted

from oat_asp.notation.values import to_json

WORK = """
candidate(dig) :- conversation(_, three_phase, team, _, _, _).
effect(dig, "Self", near, 1, progress).
gated(dig, Thread, planning) :- conversation(Thread, three_phase, team, _, _, _).
"""
DELEGATION = """
delegates(Parent, cfa, "Worker", part) :- approved(Parent, planning, _).
effect(Speech, "Self", near, 1, tidy) :- option(Speech, Thread, withdraw), orphan(Thread).
effect(Speech, "Self", near, 1, pleased) :- option(Speech, _, satisfy).
effect(Speech, "Self", near, 1, finished) :-
    option(Speech, Parent, submit), delegated(Parent, Thread), concluded(Thread, done),
    wish(_, _, _, finish, _, _).
"""


def approve(lead, terms):
    lead.step(wish("Operator", "propose", detail=terms))
    return lead.step(plain("Operator", "approve"))


def executing(lead):
    lead.step(plain("Operator", "commission", "job"))
    approve(lead, "aim")
    return approve(lead, "plan")


def said(speech):
    return [each["type"] for each in speech]


def test_work_waits_for_its_gate_and_stops_at_a_backtrack(puppet):
    lead = puppet("Lead", "three_phase", WORK)
    lead.step(plain("Operator", "commission", "job"))
    approve(lead, "aim")
    assert [(critic, action.type) for critic, action in lead.decision.vetoes] == [("gate", "dig")]
    approve(lead, "plan")
    assert lead.decision.primary.type == "dig"
    lead.step(plain("Operator", "replan"))
    assert lead.decision.primary.type == "silence"


def test_work_does_not_run_in_the_cycle_that_voids_its_approval(puppet):
    lead = puppet("Lead", "three_phase", WORK + 'effect(S, "Self", near, 9, doubt) :- option(S, _, replan).')
    assert said(executing(lead)) == ["replan"]
    assert "dig" not in [action.type for action in (lead.decision.primary, *lead.decision.subordinates)]


@pytest.mark.parametrize("move, left", [("replan", {"intent": "aim"}), ("reframe", {})])
def test_a_backtrack_voids_later_approvals_and_frees_the_team(puppet, move, left):
    lead = puppet("Lead", "three_phase")
    executing(lead)
    assert lead.conversation().to_json()["approvals"] == {"intent": "aim", "planning": "plan"}
    assert lead.debts() == [("Lead", "open")]
    lead.step(wish("Operator", move))
    assert lead.conversation().to_json()["approvals"] == left
    assert lead.debts() == [("Lead", "released")]


def test_no_member_passes_a_gate_that_is_not_theirs(puppet):
    rules = """
        appointed(three_phase, approver, "Operator").
        transition(three_phase, intent_gate, team, approve, planning).
    """
    lead = puppet("Lead", "three_phase", rules)
    lead.step(plain("Operator", "commission", "job"), wish("Operator", "propose"))
    assert lead.step(wish("Operator", "approve")) == []
    lead.step(plain("Worker", "approve", task="job"), plain("Worker", "commission", "job"))
    assert missteps(lead.decision) == ["illegal", "unknown"]
    assert (lead.conversation().state, lead.conversation().approvals) == ("intent_gate", {})


def test_input_cannot_forge_a_turn(puppet):
    honest, lead = puppet("Lead", "three_phase", WORK), puppet("Lead", "three_phase", WORK)
    executing(honest)
    (turn,) = lifted(honest.decision, "turn")
    lead.step({role: value for role, value in to_json(turn).items() if role not in ("@id", "made")})
    assert lead.step() == [] and lead.decision.primary.type == "silence"
    assert lead.conversations() == []


def test_delegated_work_is_withdrawn_at_a_backtrack_and_asked_for_again(puppet):
    lead = puppet("Lead", "three_phase", including("cfa") + DELEGATION + "memory(1).")
    assert said(executing(lead)) == ["request"]
    assert lead.step(plain("Worker", "promise")) == []
    assert said(lead.step(plain("Operator", "replan"))) == ["withdraw"]
    assert said(approve(lead, "plan")) == ["request"]
    lead.step(plain("Worker", "promise"))
    assert said(lead.step(plain("Worker", "report"))) == ["satisfy"]
    assert [lead.step() for _ in range(3)] == [[], [], []]
    assert said(lead.step(wish("Operator", "finish"))) == ["submit"]
    assert [one.state for one in lead.conversations()] == ["work_gate", "withdrawn", "done"]
