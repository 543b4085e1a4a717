"""Moves that are illegal, doubled, late, early or crossed."""

import random

import pytest
from puppets import REPAIRS, missteps, plain, play, wish

from oat_asp.conversations.commitments import commitments
from oat_asp.conversations.moves import open_moves
from oat_asp.notation.values import to_json

EAGER = """
proposition(mood(task, number(seed))).
detail(Thread, Move, idea(Seed), 4) :-
    mood(_, Task, Seed), conversation(Thread, Protocol, _, _, Task, _), needs_detail(Protocol, Move).
rank(Speech, Task, Rank) :-
    option(Speech, Thread, Move), conversation(Thread, _, _, _, Task, _),
    Rank = #count { Other : option(_, Thread, Other), Other < Move }.
ends(Speech) :-
    option(Speech, Thread, Move), conversation(Thread, Protocol, Role, _, _, State),
    transition(Protocol, State, Role, Move, To), final(Protocol, To), not success(Protocol, To).
effect(Speech, "Self", near, 1 + (Seed / (Rank + 1)) \\ 97, mood) :-
    rank(Speech, Task, Rank), mood(_, Task, Seed), Seed \\ 8 = 0 : ends(Speech).
"""


def states(*sides):
    return [side.conversation().state for side in sides]


def test_a_withdrawal_that_crosses_a_report_stands_on_both_sides(pair):
    owner, worker = pair(rules=REPAIRS)
    play(owner, worker, "request", "promise")
    withdrawal, report = owner.step(wish("Worker", "withdraw")), worker.step(wish("Owner", "report"))
    assert states(owner, worker) == ["withdrawn", "reported"]
    owner.step(*report)
    worker.step(*withdrawal)
    assert states(owner, worker) == ["withdrawn", "withdrawn"]
    assert owner.debts() == worker.debts() == [("Worker", "released")]
    assert owner.decision.speech[0]["utterance"] == "Your report on job came too late."


def test_an_acceptance_reopens_what_a_crossing_retraction_had_closed_long_before(pair):
    owner, worker = pair(rules="memory(1).")
    play(owner, worker, "request", ("counter", "half"))
    acceptance, retraction = owner.step(wish("Worker", "accept")), worker.step(wish("Owner", "retract"))
    for _ in range(4):
        worker.step()
    owner.step(*retraction)
    worker.step(*acceptance)
    assert states(owner, worker) == ["promised", "promised"]
    assert owner.debts() == worker.debts() == [("Worker", "open")]


def test_a_revocation_that_a_withdrawal_crossed_ends_as_a_release(pair):
    owner, worker = pair()
    play(owner, worker, "request", "promise")
    withdrawal, revocation = owner.step(wish("Worker", "withdraw")), worker.step(wish("Owner", "revoke"))
    owner.step(*revocation)
    worker.step(*withdrawal)
    assert owner.debts() == worker.debts() == [("Worker", "released")]
    assert owner.trust("Worker") == []


def test_a_copy_of_a_request_starts_nothing_even_after_a_restart(puppet, tmp_path):
    owner, worker = puppet("Owner"), puppet("Worker", rules="memory(1).", store=tmp_path / "worker.db")
    request = owner.step(wish("Worker", "request"))
    worker.step(*request, *request, wish("Owner", "decline"))
    assert missteps(worker.decision) == ["duplicate"]
    for _ in range(3):
        worker.step()
    worker.agent.close()
    worker = puppet("Worker", rules="memory(1).", store=tmp_path / "worker.db")
    assert worker.step(*request, wish("Owner", "promise")) == []
    assert missteps(worker.decision) == ["duplicate"]
    assert states(worker) == ["declined"]


def test_a_move_that_overtook_another_waits_for_it(pair):
    owner, worker = pair(rules="memory(1).")
    request, withdrawal = owner.step(wish("Worker", "request")), owner.step(wish("Worker", "withdraw"))
    worker.step(*withdrawal)
    worker.step()
    assert worker.conversations() == []
    assert worker.step(*request, wish("Owner", "promise")) == []
    assert states(worker) == ["withdrawn"]


def test_an_illegal_move_changes_nothing_and_is_repaired(pair):
    owner, worker = pair(rules=REPAIRS)
    play(owner, worker, "request")
    (promise,) = worker.step(wish("Owner", "promise"))
    (repair,) = owner.step(to_json(promise) | {"type": "satisfy"})
    assert to_json(repair)["content"] == {
        "@type": "refused_move",
        **{"move": "satisfy", "task": "job", "why": "illegal", "state": "requested"},
    }
    assert states(owner) == ["requested"]
    assert worker.step(repair) == []
    owner.step(promise)
    assert states(owner) == ["promised"]


def test_a_third_party_cannot_move_in_a_conversation(pair):
    owner, worker = pair()
    play(owner, worker, "request")
    (promise,) = worker.step(wish("Owner", "promise"))
    owner.step(to_json(promise) | {"speaker": "Visitor"}, plain("Visitor", "decline", task="job"))
    assert missteps(owner.decision) == ["unknown", "unknown"]
    assert states(owner) == ["requested"]


def test_without_a_reason_to_repair_the_agent_is_silent(puppet):
    assert puppet("Worker").step(plain("Owner", "satisfy", task="job")) == []


@pytest.mark.parametrize(
    "move, critic",
    [("satisfy, job", "illegal_move"), ("report, none", "illegal_move"), ("promise, job", "unnumbered_move")],
)
def test_a_critic_vetoes_the_agents_own_move_outside_the_protocol(puppet, move, critic):
    rules = f"""
        rash(speak("Owner", {move}, plain), Turn) :- latest_turn(_, Turn).
        candidate(Speech) :- rash(Speech, _).
        about(Speech, Turn) :- rash(Speech, Turn).
        effect(Speech, "Self", near, 1000, haste) :- rash(Speech, _).
    """
    worker = puppet("Worker", rules=rules)
    assert worker.step(plain("Owner", "request", "job")) == []
    assert [name for name, _ in worker.decision.vetoes] == [critic]


@pytest.mark.parametrize(
    "protocol, opening, rules",
    [
        ("cfa", "request", ""),
        ("cfa", "request", "precedence(cfa, performer)."),
        ("three_phase", "commission", ""),
        ("contract_net", "announce", ""),
    ],
)
def test_delayed_doubled_and_crossing_moves_leave_no_disagreement(pair, protocol, opening, rules, seed=4):
    chance = random.Random(seed)
    owner, worker = pair(protocol, EAGER + rules + "memory(2).")
    tasks = [f"task{n}" for n in range(8)]
    flying, refused = [], set()
    for tick in range(36):
        for side, other in ((owner, worker), (worker, owner)):
            mail = [act for due, hearer, act in flying if due == tick and hearer is side]
            chance.shuffle(mail)
            keen = [task for task in tasks if tick < 30 and chance.random() < 0.6]
            urges = [{"@type": "mood", "task": task, "seed": chance.randrange(10**6)} for task in keen]
            urges += [wish("Worker", opening, task) for task in keen if side is owner and tick < 20]
            for act in side.step(*mail, *urges):
                flying += [(tick + chance.randint(1, 4), other, act) for _ in range(chance.choice((1, 1, 2)))]
            refused.update(missteps(side.decision))

    def view(side):
        return {
            one.thread: (one.state, one.terms, one.deadline, one.approvals) for one in side.conversations()
        }

    def owed(side):
        return {(one.thread, one.conditions, one.deadline) for one in commitments(side.streams)}

    assert view(owner) == view(worker)
    assert owed(owner) == owed(worker)
    assert refused == {"duplicate", "late"}
    assert len(view(owner)) - len({move.place for move in open_moves(owner.streams, "Worker")}) >= 3
