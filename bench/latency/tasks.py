"""The seeded workloads. Every engine gets the same tables once, and then the same readings each cycle."""

from __future__ import annotations

from random import Random

from attrs import frozen

ENTITIES = ("self", "partner", "public")
HORIZONS = ("near", "mid", "far")
FUTURES = {"calm": 70, "storm": 30}
LIMIT = 3
GUARDED = "self"
ALARM = 90
RESOURCES = 12


@frozen
class Readings:
    """One situation: each sensor's level, the sensors that changed, and the levels as percepts."""

    levels: tuple[int, ...]
    changed: tuple[int, ...]
    percepts: list[dict[str, object]]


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


def pick(candidates: int, sensors: int) -> Pick:
    random = Random(1)
    weights = {(entity, horizon): random.randint(10, 100) for entity in ENTITIES for horizon in HORIZONS}
    impacts = [
        Impact(action, *cell, random.randrange(sensors), random.randint(-9, 9))
        for action in range(candidates)
        for cell in weights
    ]
    return Pick(candidates, sensors, weights, impacts)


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


def situations(kind: str, sensors: int, count: int) -> list[Readings]:
    """`new` changes every level, `drift` one in a hundred, and `recurring` draws from eight situations."""
    random = Random(3)

    def moved(levels: tuple[int, ...], which: range | list[int]) -> tuple[int, ...]:
        steps = {sensor: random.randint(1, 100) for sensor in which}
        return tuple((level + steps.get(sensor, 0)) % 101 for sensor, level in enumerate(levels))

    known = [moved((0,) * sensors, range(sensors)) for _ in range(8)]
    found, before = [], (-1,) * sensors
    for cycle in range(count):
        if kind == "recurring":
            levels = known[cycle] if cycle < len(known) else random.choice([k for k in known if k != before])
        elif kind == "drift" and cycle:
            levels = moved(before, random.sample(range(sensors), max(sensors // 100, 1)))
        else:
            levels = moved(before, range(sensors))
        changed = tuple(sensor for sensor in range(sensors) if levels[sensor] != before[sensor])
        percepts: list[dict[str, object]] = [
            {"@type": "reading", "sensor": sensor, "level": level} for sensor, level in enumerate(levels)
        ]
        found.append(Readings(levels, changed, percepts))
        before = levels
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
