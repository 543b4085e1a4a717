"""Hands episodes and choices to the programs in rules/stories, and reads back what they found."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from oat_asp.asp.terms import Term
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.orient import orient
from oat_asp.cycle.settings import Settings
from oat_asp.notation.printer import to_text
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, made, members
from oat_asp.solver import learning
from oat_asp.solver.client import Solver
from oat_asp.solver.standalone import best_model
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream

MAX_CASES = 300
MAX_RULES = 3
Cell = tuple[Term, Term]


def generalisations(stream: Stream, solver: Solver, current: Cycle | None = None) -> list[Proposition]:
    """What the latest conduct and its outcomes have in common, a sort of action and a cell at a time."""
    stored = stream.of_type("conduct", "outcome", latest_first=True)
    entries = [
        *(reversed(current.entries) if current else ()),
        *(e for _, e in islice(stored, 4 * MAX_CASES)),
    ]
    own = [entry.proposition for entry in entries if entry.kind == "derived" and entry.lifted]
    cases = {
        Ref(str(each.id)): each for each in [each for each in own if each.type == "conduct"][:MAX_CASES][::-1]
    }
    groups: dict[tuple[Value | None, ...], dict[Value, int]] = defaultdict(dict)
    for outcome in reversed(own):
        case, delta = outcome.get("conduct"), outcome.get("delta")
        if (
            outcome.type == "outcome"
            and isinstance(case, Ref)
            and case in cases
            and isinstance(delta, int)
            and delta
        ):
            key = cases[case].get("sort"), outcome.get("entity"), outcome.get("horizon"), delta > 0
            groups[key][case] = groups[key].get(case, 0) + delta
    found = []
    for (sort, entity, horizon, _), deltas in groups.items():
        alike = {id: members(case.get("features")) for id, case in cases.items() if case.get("sort") == sort}
        for features, covered in _rules(solver, alike, set(deltas)):
            support = tuple(id for id in covered if id in deltas)
            found.append(
                made(
                    "generalisation",
                    sort=sort,
                    features=SetOf(features),
                    entity=entity,
                    horizon=horizon,
                    delta=round(sum(deltas[id] for id in support) / len(covered)),
                    support=len(support),
                    exceptions=len(covered) - len(support),
                )
            )
    return found


def _rules(
    solver: Solver, cases: dict[Ref, tuple[Value, ...]], followed: set[Value]
) -> Iterable[tuple[tuple[Value, ...], list[Ref]]]:
    """The best rule with the cases that it covers, then the best for the cases left over, and so on."""
    features = sorted({feature for each in cases.values() for feature in each}, key=to_text)
    numbers = {feature: n for n, feature in enumerate(features)}
    left = set(followed)
    for _ in range(MAX_RULES):
        open_cases = [id for id in cases if id in left or id not in followed]
        facts: list[Term] = [("followed" if id in left else "spared", n) for n, id in enumerate(open_cases)]
        facts += [("has", n, numbers[feature]) for n, id in enumerate(open_cases) for feature in cases[id]]
        model = best_model(solver, "stories/generalise", facts)
        if model is None:
            return
        conditions = tuple(features[n] for _, n in sorted(model))
        covered = [id for id in cases if set(conditions) <= set(cases[id])]
        left.difference_update(covered)
        yield conditions, covered


def norms(stream: Stream, solver: Solver, cycle: Cycle) -> list[Proposition]:
    """The guardrails that held in a cycle, its choice, and what was at stake in each candidate."""
    orientation = orient(cycle, Memory(solver.outline, stream, cycle.number - 1), Settings(fast=False))
    guardrails, stakes = solver.call(learning.stakes, orientation.problem, orientation.consult)
    from_terms = FromTerms(solver.outline.schema)

    def of_terms(kind: str, roles: str, terms: Sequence[Term]) -> Proposition:
        values = [from_terms.value(orientation.slots.open(term)) for term in terms]
        return Proposition(kind, tuple(zip(roles.split(), values, strict=True)))

    found = [of_terms("norm", "entity horizon floor penalty", each) for each in guardrails]
    primary = next((entry.term for entry in cycle.entries if entry.kind == "action"), None)
    options = [of_terms("option", "action", [action]).get("action") for action, _ in stakes]
    chosen = from_terms.value(primary) if primary is not None else None
    if chosen in options and len(options) > 1:
        for (_, cells), option in zip(stakes, options, strict=True):
            at_stake = SetOf(tuple(of_terms("stake", "entity horizon delta", cell) for cell in cells))
            verdict = Symbol("chosen" if option == chosen else "rejected")
            found.append(made("alternative", action=option or "", verdict=verdict, stakes=at_stake))
    return found


def fit(
    solver: Solver, choices: Iterable[Sequence[dict[Cell, int]]], held: dict[Cell, int], free: set[Cell]
) -> dict[Cell, int] | None:
    """The least change of the free weights under which each choice's first option wins, if any."""
    cells = {cell: n for n, cell in enumerate(held)}
    facts: list[Term] = [("free" if cell in free else "fixed", cells[cell], held[cell]) for cell in held]
    pairs = [(chosen, other) for chosen, *others in choices for other in others]
    for n, (chosen, other) in enumerate(pairs):
        facts += [("lead", n, cells[c], lead) for c in held if (lead := chosen.get(c, 0) - other.get(c, 0))]
    model = best_model(solver, "stories/fit", facts)
    if model is None:
        return None
    weights = dict.fromkeys(cells.values(), 0)
    for _, number, step in model:
        weights[number] += step
    return {cell: held[cell] + weights[n] for cell, n in cells.items() if weights[n]}
