"""Every transition of the shipped protocols, through running agents."""

from collections import deque

import pytest
from puppets import missteps, play, wish

from oat_asp.tools.protocols.checking import check_protocols

CFA = """
    start request requested, requested promise promised, requested counter countered,
    requested decline declined, countered accept promised, countered counter requested,
    countered reject rejected, countered retract retracted, promised report reported,
    promised revoke revoked, reported satisfy done, reported rework promised,
    requested withdraw withdrawn, countered withdraw withdrawn, promised withdraw withdrawn,
    reported withdraw withdrawn
"""


def covering_paths(protocol):
    """Paths from the start that together take every transition."""
    untaken, paths = set(protocol.transitions), []

    def to_untaken(state):
        waiting, seen = deque([(state, [])]), {state}
        while waiting:
            state, path = waiting.popleft()
            for one in (one for one in protocol.transitions if one.state == state):
                if one in untaken:
                    return [*path, one]
                if one.leads_to not in seen:
                    seen.add(one.leads_to)
                    waiting.append((one.leads_to, [*path, one]))
        return []

    while untaken:
        paths.append([])
        while more := to_untaken(paths[-1][-1].leads_to if paths[-1] else "start"):
            paths[-1] += more
            untaken -= set(more)
    return paths


@pytest.mark.parametrize("name, count", [("cfa", 16), ("three_phase", 55), ("contract_net", 14)])
def test_each_transition_takes_both_sides_to_its_state(pair, name, count):
    (protocol,) = check_protocols(name)
    paths = {f"task{n}": path for n, path in enumerate(covering_paths(protocol))}
    owner, worker = pair(name)
    taken = set()
    for turn in range(max(map(len, paths.values()))):
        now = {task: path[turn] for task, path in paths.items() if turn < len(path)}
        owners = [wish("Worker", one.move, task) for task, one in now.items() if one.role == protocol.leader]
        workers = [wish("Owner", one.move, task) for task, one in now.items() if one.role != protocol.leader]
        mail = owner.step(*owners) if owners else []
        if mail := worker.step(*mail, *workers):
            owner.step(*mail)
        for side in (owner, worker):
            states = {one.task.name: one.state for one in side.conversations()}
            assert {task: states[task] for task in now} == {task: one.leads_to for task, one in now.items()}
            assert not missteps(side.decision)
        taken |= set(now.values())
    assert len(taken) == count
    assert sorted(owner.debts()) == sorted(worker.debts())


def test_the_conversation_for_action_is_the_whole_diagram():
    (protocol,) = check_protocols("cfa")
    expected = {tuple(each.split()) for each in CFA.split(",")}
    assert {(one.state, one.move, one.leads_to) for one in protocol.transitions} == expected
    assert [(one.role, one.move) for one in protocol.transitions if one.leads_to == "done"] == [
        ("requester", "satisfy")
    ]


def test_a_counter_offer_changes_only_what_it_names(pair):
    owner, worker = pair()
    play(
        owner, worker, ("request", "two_coats", 10), ("counter", None, 30), ("counter", "one_coat"), "promise"
    )
    assert owner.conversation().thread == worker.conversation().thread
    for side in (owner, worker):
        assert (side.conversation().terms.name, side.conversation().deadline) == ("one_coat", 30)


def test_a_task_that_is_asked_for_again_is_a_new_conversation(pair):
    owner, worker = pair()
    play(owner, worker, "request", "decline")
    owner.step()
    play(owner, worker, "request", "promise")
    assert [one.state for one in worker.conversations()] == ["declined", "promised"]


def test_two_agents_may_ask_each_other_for_the_same_task(pair):
    owner, worker = pair()
    first, second = owner.step(wish("Worker", "request")), worker.step(wish("Owner", "request"))
    promise = worker.step(*first, wish("Owner", "promise"))
    owner.step(*second, *promise)
    assert sorted(one.state for one in owner.conversations()) == ["promised", "requested"]


def test_moves_are_put_into_words(pair):
    owner, _ = pair(rules='move_phrase(withdraw, "Never mind {task}.").')
    owner.step(wish("Worker", "request", "paint", "two coats", 60), wish("Worker", "request", "sweep"))
    assert [speech["utterance"] for speech in owner.decision.speech] == [
        "Please do paint, on these terms: two coats, within a minute.",
        "Please do sweep.",
    ]
    owner.step(wish("Worker", "withdraw", "sweep"))
    assert owner.decision.speech[0]["utterance"] == "Never mind sweep."
