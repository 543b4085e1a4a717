"""The seeded workloads. Every engine gets the same tables once, and then the same readings each cycle."""

from __future__ import annotations

from random import Random

from attrs import frozen

ENTITIES = ("agent", "partner", "public")
HORIZONS = ("near", "mid", "far")
FUTURES = {"calm": 70, "storm": 30}
LIMIT = 3
GUARDED = "agent"
ALARM = 90
RESOURCES = 12


@frozen
class Readings:
    """One situation: each sensor's level, the sensors that changed, and as percepts all and the changed."""

    levels: tuple[int, ...]
    changed: tuple[int, ...]
    percepts: list[dict[str, object]]
    news: list[dict[str, object]]


@frozen
class Impact:
    """The action moves one entity's well-being by `slope` times a sensor's level.

    `when` is a horizon in `Pick`. In `Bundles` it is a future, or `always`.
    """

    action: int
    entity: str
    when: str
    sensor: int
    slope: int


@frozen
class Pick:
    """Each candidate sums nine weighted effects. The highest sum wins; a tie goes to the lowest number."""

    candidates: int
    sensors: int
    weights: dict[tuple[str, str], int]
    impacts: list[Impact]
    standing: bool = False


@frozen
class Bundles:
    """One of the first `candidates` actions, or none, goes with up to three of as many others.

    Two actions that share a resource conflict. One is vetoed while the sensor it watches is above
    ALARM. A `penalty` is charged in each future in which the bundle takes GUARDED below `floor`.
    """

    candidates: int
    sensors: int
    weights: dict[str, int]
    impacts: list[Impact]
    uses: list[int]
    watches: list[int]
    floor: int
    penalty: int


def pick(candidates: int, sensors: int, standing: bool = False) -> Pick:
    random = Random(1)
    weights = {(entity, horizon): random.randint(10, 100) for entity in ENTITIES for horizon in HORIZONS}
    impacts = [
        Impact(action, *cell, random.randrange(sensors), random.randint(-9, 9))
        for action in range(candidates)
        for cell in weights
    ]
    return Pick(candidates, sensors, weights, impacts, standing)


def bundles(candidates: int, guarded: bool) -> Bundles:
    """Actions help the others at a cost to GUARDED, with a floor that the best bundles tend to break."""
    random = Random(2)
    actions, sensors = range(2 * candidates), candidates
    cells = [(GUARDED, "always", -6, 0), ("partner", "always", -3, 9), ("public", "always", -3, 9)]
    cells += [(GUARDED, "storm", -3, 0), ("partner", "calm", -3, 9)]
    impacts = [
        Impact(action, entity, when, random.randrange(sensors), random.randint(low, high))
        for action in actions
        for entity, when, low, high in cells
    ]
    uses = [random.randrange(RESOURCES) for _ in actions]
    watches = [random.randrange(sensors) for _ in actions]
    weights = {GUARDED: 10, "partner": 40, "public": 30}
    return Bundles(candidates, sensors, weights, impacts, uses, watches, -500, 20_000 * guarded)


def situations(sensors: int, count: int, changes: int | None = None) -> list[Readings]:
    """After the first, each changes so many levels, or else all."""
    random, levels, found = Random(3), [0] * sensors, []
    percepts: list[dict[str, object]] = [{}] * sensors
    for cycle in range(count):
        changed = sorted(random.sample(range(sensors), changes)) if cycle and changes else range(sensors)
        for sensor in changed:
            levels[sensor] = (levels[sensor] + random.randint(1, 100)) % 101
            percepts[sensor] = {"@type": "reading", "sensor": sensor, "level": levels[sensor]}
        found.append(Readings(tuple(levels), tuple(changed), percepts[:], [percepts[n] for n in changed]))
    return found


def as_facts(task: Pick | Bundles) -> str:
    """The task's tables as clingo facts."""
    facts = [f"impact({i.action},{i.entity},{i.when},{i.sensor},{i.slope})." for i in task.impacts]
    facts.append(f"candidate(0..{task.candidates - 1}).")
    if isinstance(task, Pick):
        return "\n".join(
            facts + [f"attachment({e},{h},{weight})." for (e, h), weight in task.weights.items()]
        )
    facts.append(f"subordinate({task.candidates}..{2 * task.candidates - 1}).")
    facts += [f"attachment({entity},near,{weight})." for entity, weight in task.weights.items()]
    facts += [f"future({future},{percent})." for future, percent in FUTURES.items()]
    facts += [f"uses({action},{resource})." for action, resource in enumerate(task.uses)]
    facts += [f"watches({action},{sensor})." for action, sensor in enumerate(task.watches)]
    if task.penalty:
        facts.append(f"wellbeing({GUARDED},near,0). guardrail({GUARDED},near,{task.floor},{task.penalty}).")
    return "\n".join([*facts, f"alarm({ALARM})."])
