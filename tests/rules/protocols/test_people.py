"""Plain moves, and the moves that a party without rules is shown."""

import pytest
from puppets import REPAIRS, missteps, plain, wish
from support import lifted

from oat_asp.conversations.moves import conversations, open_moves
from oat_asp.errors import Fault
from oat_asp.notation.values import Symbol


def making(move, **given):
    return plain(move.member, move.name, move.content_with(**given))


def test_a_move_may_be_a_task_a_form_or_one_word(puppet):
    worker = puppet("Worker")
    worker.step(plain("Operator", "request", "job"), wish("Operator", "counter", detail="half"))
    worker.step(plain("Operator", "counter", task="job", detail="most of it", deadline=9))
    assert (worker.conversation().terms, worker.conversation().deadline) == ("most of it", 9)
    worker.step(wish("Operator", "promise"))
    worker.step(wish("Operator", "report"))
    worker.step(plain("Operator", "satisfy"))
    assert worker.conversation().state == "done"
    assert worker.debts() == [("Worker", "kept")]


def test_a_persons_promise_makes_one_commitment(puppet):
    owner = puppet("Owner")
    owner.step(wish("Operator", "request"))
    owner.step(plain("Operator", "promise", "job"))
    owner.step(plain("Operator", "promise", "job"))
    assert missteps(owner.decision) == ["duplicate"]
    assert owner.debts() == [("Operator", "open")]


def test_each_refusal_says_why(puppet):
    worker = puppet("Worker", rules=REPAIRS)
    worker.step(*(plain("Operator", "request", task) for task in ("paint", "sweep", "wash")))
    worker.step(wish("Operator", "counter", "paint"), wish("Operator", "decline", "wash"))
    worker.step()
    for act, words in [
        (plain("Operator", "satisfy", "paint"), "You cannot satisfy on paint, which stands at countered."),
        (plain("Operator", "request", "sweep"), "I already have your request on sweep."),
        (plain("Operator", "withdraw", "wash"), "Your withdraw on wash came too late."),
        (plain("Operator", "withdraw"), "Which task do you mean by withdraw?"),
        (
            plain("Operator", "counter", "paint"),
            "Your counter on paint needs a detail, and no deadline below zero.",
        ),
        (plain("Operator", "withdraw", task="mow"), "I know of no conversation for your withdraw on mow."),
    ]:
        worker.step(act)
        assert [speech["utterance"] for speech in worker.decision.speech] == [words]
        assert not lifted(worker.decision, "turn")


def test_other_speech_is_left_alone(puppet):
    worker = puppet("Worker", rules=REPAIRS)
    worker.step(plain("Operator", "request", "job"))
    assert worker.step(plain("Operator", "report", "weather"), plain("Operator", "greeting", "job")) == []


def test_the_open_moves_carry_a_person_through_a_gate(puppet):
    lead = puppet("Lead", "three_phase", 'appointed(three_phase, approver, "Operator").')
    lead.step()
    assert open_moves(lead.streams, "Visitor") == []
    (opening,) = open_moves(lead.streams, "Operator")
    with pytest.raises(Fault, match="commission needs a task"):
        opening.content_with()
    lead.step(making(opening, task=Symbol("job")))
    assert [(move.name, move.waiting) for move in open_moves(lead.streams, "Operator")] == [
        ("withdraw", False),
        ("commission", False),
    ]
    lead.step(wish("Operator", "propose", detail="aim"))
    moves = {move.name: move for move in open_moves(lead.streams, "Operator") if move.waiting}
    assert sorted(moves) == ["approve", "refine", "reject", "withdraw"]
    assert str(moves["approve"]) == "to Lead: approve job (-> planning, passes the intent gate)"
    assert moves["approve"].to_json()["gate"] == "intent"
    lead.step(making(moves["approve"]), wish("Operator", "propose", detail="plan"))
    lead.step(making(moves["approve"]))
    assert missteps(lead.decision) == ["duplicate"]
    (now,) = conversations(lead.streams)
    assert str(now) == "Lead with Operator on job (three_phase): plan_gate; approved: intent"
    assert now.to_json()["approvals"] == {"intent": "aim"}
    lead.step(plain("Operator", "reject"))
    assert conversations(lead.streams) == []
    assert [move.name for move in open_moves(lead.streams, "Operator")] == ["commission"]


def test_an_approval_in_reply_to_an_earlier_proposal_does_not_pass_the_present_one(puppet):
    lead = puppet("Lead", "three_phase")
    lead.step(plain("Operator", "commission", "job"))
    lead.step(wish("Operator", "propose", detail="first"))
    (first,) = lead.decision.speech
    lead.step(plain("Operator", "refine"), wish("Operator", "propose", detail="second"))
    (second,) = lead.decision.speech
    lead.step(plain("Operator", "approve") | {"in_response_to": {"@id": first.id}})
    assert missteps(lead.decision) == ["late"] and not lead.conversation().approvals
    lead.step(plain("Operator", "approve") | {"in_response_to": {"@id": second.id}})
    assert lead.conversation().to_json()["approvals"] == {"intent": "second"}
