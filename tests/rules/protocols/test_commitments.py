"""Commitments, breaches and trust, with and without a protocol."""

import pytest
from puppets import Puppet, plain, play, wish
from support import lifted, oat, oat_json

from oat_asp.conversations.commitments import commitments

CREDITOR = """
#include "oat/commitments.lp".
proposition(outcome(conditions, how)).
settles(Id, How) :- outcome(_, Conditions, How), commitment(Id, _, _, Conditions, _, _).
"""
JUDGE = """
#include "oat/trust.lp".
proposition(refuted(content)).
proposition(confirmed(content)).
standing(refuted).
proved_false(Content) :- refuted(_, Content).
proved_true(Content) :- confirmed(_, Content).
"""


def promise(speaker, conditions, seconds=None):
    timed = {"@type": "within", "conditions": conditions, "seconds": seconds}
    return plain(speaker, "promise", conditions if seconds is None else timed)


def outcome(conditions, how):
    return {"@type": "outcome", "conditions": conditions, "how": how}


def test_both_sides_notice_a_breach_once_and_it_lowers_trust(pair):
    owner, worker = pair(rules="memory(1).")
    play(owner, worker, ("request", None, 10), "promise")
    for side in (owner, worker):
        breaches = []
        for time in (11, 12, 13, 500):
            side.step(time=time)
            breaches.append(len(lifted(side.decision, "breach")))
        assert breaches == [0, 1, 0, 0]
        assert side.debts() == [("Worker", "overdue")]
    play(owner, worker, None, "report", "satisfy")
    assert owner.debts() == worker.debts() == [("Worker", "kept")]
    assert (owner.trust("Worker"), worker.trust("Self")) == ([20], [])


def test_a_breach_that_only_one_clock_shows_is_noticed_by_both(pair):
    owner, worker = pair()
    play(owner, worker, ("request", None, 10), "promise")
    report = worker.step(wish("Owner", "report"), time=10)
    worker.step(*owner.step(*report, wish("Worker", "satisfy"), time=14), time=15)
    for side in (owner, worker):
        (one,) = commitments(side.streams, settled=True)
        assert (one.status, one.breached) == ("kept", True)


def test_work_under_review_is_not_overdue_until_it_is_sent_back(pair):
    owner, worker = pair()
    play(owner, worker, ("request", None, 10), "promise", None, "report")
    owner.step(time=100)
    assert owner.debts() == [("Worker", "open")]
    owner.step(wish("Worker", "rework"))
    owner.step()
    assert owner.debts() == [("Worker", "overdue")]


def test_a_promise_and_its_revocation_count_though_they_arrive_together(pair):
    owner, worker = pair()
    play(owner, worker, "request")
    owner.step(*worker.step(wish("Owner", "promise")), *worker.step(wish("Owner", "revoke")))
    assert owner.debts() == worker.debts() == [("Worker", "revoked")]
    assert owner.trust("Worker") == [40]


@pytest.mark.parametrize("how, levels", [("kept", [55]), ("revoked", [40]), ("released", [])])
def test_a_plain_promise_stands_until_it_is_settled(agent_of, how, levels):
    owner = Puppet("Owner", agent_of(CREDITOR + "memory(1)."))
    owner.step(promise("Worker", "call"))
    owner.step(promise("Worker", "call"))
    owner.step()
    assert owner.debts() == [("Worker", "open")]
    owner.step(outcome("call", how))
    assert (owner.debts(), owner.trust("Worker")) == ([("Worker", how)], levels)


def test_the_agents_own_promise_presses_as_its_deadline_nears(agent_of):
    rules = """
        attachment("Self", near, 1).
        reply(speak(Party, promise, within(call, 10), plain), Act) :- speech_act(Act, Party, request, _, _).
        candidate(Speech) :- reply(Speech, _).
        about(Speech, Act) :- reply(Speech, Act).
        effect(Speech, "Self", near, 1, help) :- reply(Speech, _).
        candidate(call) :- commitment(_, "Self", _, call, _, _).
        effect(call, "Self", near, 3 - Seconds, Id) :- time_left(Id, Seconds).
        settles(Id, kept) :- commitment(Id, "Self", _, call, _, _), do(call).
    """
    worker = Puppet("Worker", agent_of(CREDITOR + rules))
    worker.step(plain("Owner", "request", "call"))
    assert [worker.agent.step(time=time).primary.type for time in (7, 8, 9)] == ["silence", "call", "silence"]
    assert worker.debts() == [("Worker", "kept")]


def test_a_false_assertion_counts_once_and_only_against_its_speaker(agent_of):
    judge = Puppet("Judge", agent_of(JUDGE + "memory(2)."))
    judge.step(plain("Scout", "assertion", "safe"), plain("Guide", "question", "safe"))
    judge.step({"@type": "refuted", "content": "safe"})
    for _ in range(4):
        judge.step()
    assert (judge.trust("Scout"), judge.trust("Guide")) == ([30], [])


def test_trust_stays_in_range_and_takes_the_authors_steps(agent_of):
    judge = Puppet("Judge", agent_of(JUDGE + 'initial_trust("Scout", 98). trust_step(falsehood, -70).'))
    judge.step(plain("Scout", "report", "dry"), {"@type": "confirmed", "content": "dry"})
    judge.step({"@type": "confirmed", "content": "dry"})
    for claim in ("safe", "near"):
        judge.step(plain("Scout", "assertion", claim), {"@type": "refuted", "content": claim})
    assert judge.trust("Scout") == [100, 30, 0]


def test_the_command_shows_an_agents_commitments(agent_of, tmp_path):
    store = tmp_path / "owner.db"
    owner = agent_of(CREDITOR, store)
    owner.step(
        [promise("Mason", "wall", 9000), promise("Joiner", "door", 5), promise("Mason", "tidy\x1b[2J up")]
    )
    owner.step([promise("Joiner", "shelf", 1)])
    owner.step([outcome("shelf", "kept")], time=20)
    assert oat("commitments", store, "--all").stdout.splitlines() == [
        "Joiner owes Self door: OVERDUE by 15 s",
        "Mason owes Self wall: open, due in 2.5 h",
        'Mason owes Self "tidy\\u001b[2J up": open, no deadline',
        "Joiner owed Self shelf: kept, after the deadline",
    ]
    (late,) = oat_json("commitments", store, "--overdue")
    assert late | {"ids": None} == {
        **{
            "debtor": "Joiner",
            "creditor": "Self",
            "conditions": "door",
            "protocol": None,
            "status": "overdue",
        },
        **{"breached": True, "deadline": 5, "due": 5, "left": -15, "ids": None},
    }
    assert len(oat("commitments", store, "--party", "Mason").stdout.splitlines()) == 2


def test_the_command_joins_the_two_sides_in_a_society(puppet, tmp_path):
    owner, worker = (puppet(name, store=tmp_path / f"{name}.db") for name in ("Owner", "Worker"))
    play(owner, worker, ("request", "by_hand", 60), "promise")
    assert (
        oat("commitments", tmp_path).stdout
        == "Worker owes Owner job, on the terms by_hand: open, due in 60 s\n"
    )
    (one,) = oat_json("commitments", tmp_path)
    assert (one["protocol"], sorted(one["ids"])) == ("cfa", ["Owner", "Worker"])
