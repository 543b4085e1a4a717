import random
from collections import deque
from itertools import permutations

import pytest

from oat_asp.solver.planning import state_space
from oat_asp.solver.planning.planner import find_plan
from oat_asp.solver.planning.task import PlanningTask, PlanStep


def task_of(steps, start, desired, unknown=()):
    numbers = {}

    def of(fluents):
        return frozenset(numbers.setdefault(each, len(numbers)) for each in fluents)

    numbered = {number: PlanStep(*map(of, step)) for number, step in enumerate(steps)}
    return PlanningTask(numbered, of(start), of(desired), of(unknown))


def works(task, plan):
    state = task.believed
    for step in map(task.steps.get, plan):
        assert step.needs <= state
        state = state - step.deletes | step.adds
    return task.desired <= state


def shortest(task):
    queue, seen = deque([(task.believed, 0)]), {task.believed}
    while queue:
        state, length = queue.popleft()
        if task.desired <= state:
            return length
        for step in task.steps.values():
            if step.needs <= state and (after := state - step.deletes | step.adds) not in seen:
                seen.add(after)
                queue.append((after, length + 1))
    return None


@pytest.mark.parametrize("spent", [(), ("EXACT",), ("EXACT", "GREEDY")])
def test_short_plans_are_the_shortest_by_each_search(monkeypatch, spent):
    for name in spent:
        monkeypatch.setattr(state_space, f"_{name}_EFFORT", 0)
    chance, lengths = random.Random(3), set()
    for _ in range(120):
        steps = [[chance.sample(range(9), chance.randint(low, 2)) for low in (1, 1, 0)] for _ in range(14)]
        task = task_of(steps, [0, 1], chance.sample(range(2, 9), 2))
        found = find_plan(None, task)
        assert (len(found.steps) or None) == shortest(task)
        assert found.status == ("found" if works(task, found.steps) else "impossible")
        lengths.add(len(found.steps))
    assert {0, 3, 4, 5} <= lengths


def deliveries(parcels, towns):
    chance = random.Random(parcels)
    steps = [([a], [b], [a]) for a, b in permutations(range(towns), 2) if abs(a - b) == 1]
    for parcel in range(parcels):
        for town in range(towns):
            steps.append(([town, (parcel, town)], [(parcel, "van")], [(parcel, town)]))
            steps.append(([town, (parcel, "van")], [(parcel, town)], [(parcel, "van")]))
    trips = [chance.sample(range(towns), 2) for _ in range(parcels)]
    start, desired = ([(parcel, trip[end]) for parcel, trip in enumerate(trips)] for end in (0, 1))
    return steps, [0, *start], desired


def test_a_long_plan_is_found_among_very_many_states():
    task = task_of(*deliveries(100, 6))
    found = find_plan(None, task)
    assert works(task, found.steps) and 200 < len(found.steps) < 400


def test_a_long_plan_names_only_the_unknowns_that_it_rests_on():
    steps = [([n, "bridge"] if n == 40 else [n], [n + 1], [n]) for n in range(60)] + [(["tunnel"], [0], [])]
    task = task_of(steps, [0], [60], ["bridge", "tunnel"])
    found = find_plan(None, task)
    assert (found.status, set(found.assumed)) == ("uncertain", task.steps[40].needs & task.unknown)
