"""The other engines, each set up as its own manual advises. All but clingo come with the `bench` extra.

An engine is a function from a task to a function that decides one situation. Peers that keep state are told
which readings changed, at no cost to them.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

import clingo
from attrs import frozen

from bench.latency.tasks import ALARM, FUTURES, Bundles, Impact, Pick, Readings, as_facts

PROGRAMS = Path(__file__).parent / "programs"
BUDGET = 2.0


@frozen
class Choice:
    actions: tuple[int, ...]
    proved: bool = True


Decider = Callable[[Readings], Choice]


def _by_action(task: Pick | Bundles) -> list[tuple[int, list[Impact]]]:
    return [(action, list(group)) for action, group in groupby(task.impacts, lambda each: each.action)]


def _terms(task: Pick, impacts: list[Impact]) -> list[tuple[int, int]]:
    return [(each.sensor, task.weights[each.entity, each.when] * each.slope) for each in impacts]


def plain_clingo(task: Pick | Bundles) -> Decider:
    """A fresh Control each cycle, with the facts as text, which is the quickest way to load them."""
    searches = isinstance(task, Bundles)
    program = (PROGRAMS / ("plain_bundles.lp" if searches else "plain_pick.lp")).read_text() + as_facts(task)
    arguments = ["--warn=none", "--heuristic=Domain"] if searches else []

    def decide(readings: Readings) -> Choice:
        control = clingo.Control(arguments)
        control.add(program + "".join([f"reading({s},{level})." for s, level in enumerate(readings.levels)]))
        control.ground()
        if not searches:
            return Choice((next(control.symbolic_atoms.by_signature("do", 1)).symbol.arguments[0].number,))
        models: list[Any] = [()]
        with control.solve(
            on_model=lambda model: models.append(model.symbols(shown=True)), async_=True
        ) as search:
            if not search.wait(BUDGET):
                search.cancel()
            proved = search.get().exhausted
        return Choice(tuple(atom.arguments[0].number for atom in models[-1]), proved)

    return decide


def clips(task: Pick | Bundles) -> Decider:
    """Fed through `call`, since a fact that gets a Python wrapper is never freed."""
    import clips as clipspy

    environment = clipspy.Environment()
    if isinstance(task, Bundles):
        return _clips_bundles(task, environment)
    environment.load(str(PROGRAMS / "pick.clp"))
    for action, impacts in _by_action(task):
        row = f"(row (action {action})"
        for cell, (sensor, factor) in enumerate(_terms(task, impacts)):
            row += f" (s{cell} {sensor + 1}) (f{cell} {factor})"
            term = f"(term (action {action}) (cell {cell}) (sensor {sensor}) (factor {factor}))"
            environment.eval(f"(progn (assert {term}) TRUE)")
        environment.eval(f"(progn (assert {row}) (score (action {action}))) TRUE)")
    matched = False

    def decide(readings: Readings) -> Choice:
        nonlocal matched
        was, matched = matched, len(readings.changed) < task.sensors / 20
        if was and matched:
            pairs = [part for sensor in readings.changed for part in (sensor, readings.levels[sensor])]
            return Choice((environment.call("change", *pairs),))
        return Choice((environment.call("replace" if matched else "scan", *readings.levels),))

    return decide


def _clips_bundles(task: Bundles, environment: Any) -> Decider:
    environment.load(str(PROGRAMS / "bundles.clp"))
    settings = {"alarm": ALARM, "floor": task.floor} | {f: p * task.penalty for f, p in FUTURES.items()}
    for name, value in settings.items():
        environment.eval(f"(bind ?*{name}* {value})")
    for action, impacts in _by_action(task):
        slots: dict[str, object] = {"number": action, "primary": str(action < task.candidates).upper()}
        slots |= {"uses": task.uses[action], "watches": task.watches[action] + 1}
        slots |= {"always": impacts[0].slope, "storm": impacts[3].slope}
        for n, each in enumerate(impacts):
            factor = FUTURES.get(each.when, 100) * task.weights[each.entity] * each.slope
            slots |= {f"s{n}": each.sensor + 1, f"f{n}": factor}
        environment.eval(f"(progn (assert (action {' '.join(f'({k} {v})' for k, v in slots.items())})) TRUE)")
    return lambda readings: Choice(tuple(environment.call("decide", *readings.levels)))


def soar(task: Pick) -> Decider:
    """In this thread, with no listening port, and with input committed once a cycle."""
    import soar_sml as sml

    kernel = sml.Kernel.CreateKernelInCurrentThread(True, sml.Kernel.kSuppressListener)
    kernel.SetAutoCommit(False)
    agent = kernel.CreateAgent("pick")
    agent.SetBlinkIfNoChange(False)
    if not agent.LoadProductions(str(PROGRAMS / "pick.soar")):
        raise RuntimeError(agent.GetLastErrorDescription())
    link = agent.GetInputLink()
    wins = []
    for action, impacts in _by_action(task):
        option = link.CreateIdWME("option")
        wins.append(option.CreateIntWME("wins", 0))
        option.CreateIntWME("number", action)
        option.CreateFloatWME("tie", -action / task.candidates)
        for cell, (sensor, factor) in enumerate(_terms(task, impacts)):
            option.CreateStringWME(f"sensor-{cell}", f"at-{sensor}")
            option.CreateIntWME(f"factor-{cell}", factor)
    now = link.CreateIdWME("now")
    names = [f"at-{sensor}" for sensor in range(task.sensors)]
    levels = [now.CreateIntWME(name, 0) for name in names]

    def decide(readings: Readings, kernel: object = kernel) -> Choice:
        nonlocal now, levels
        if len(readings.changed) > task.sensors / 10:
            # Updating most levels in place would match every mix of old and new ones.
            now.DestroyWME()
            now = link.CreateIdWME("now")
            levels = list(map(now.CreateIntWME, names, readings.levels))
        else:
            for sensor in readings.changed:
                levels[sensor].Update(readings.levels[sensor])
        agent.Commit()
        agent.RunSelf(1)
        chosen = int(agent.GetOutputLink().GetParameterValue("choice"))
        agent.ClearOutputLinkChanges()
        wins[chosen].Update(wins[chosen].GetValue() + 1)
        return Choice((chosen,))

    return decide


def agentspeak(task: Pick) -> Decider:
    import agentspeak as language
    from agentspeak import runtime, stdlib

    chosen: list[int] = []
    actions = language.Actions(stdlib.actions)
    actions.add_procedure(".choose", (float,), lambda rank: chosen.append(-int(rank) % 10000))
    environment = runtime.Environment()
    with (PROGRAMS / "pick.asl").open() as source:
        agent = environment.build_agent(source, actions)
    for action, impacts in _by_action(task):
        numbers = [action, *(part for term in _terms(task, impacts) for part in term)]
        agent.add_belief(language.Literal("option", tuple(map(float, numbers))), {})

    def decide(readings: Readings) -> Choice:
        goal = language.Literal("decide", (tuple(map(float, readings.levels)),))
        agent.call(language.Trigger.addition, language.GoalType.achievement, goal, runtime.Intention())
        environment.run_agent(agent)
        return Choice((chosen.pop(),))

    return decide
