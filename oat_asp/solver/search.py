"""The search for the best bundle, within a time budget, and the critics that stood in its way."""

from __future__ import annotations

from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeAlias

from attrs import define, field

from oat_asp.asp.terms import Row, Term, order, read_atom
from oat_asp.solver.exchange import BreachPart
from oat_asp.solver.grounding import Grounding

if TYPE_CHECKING:
    import clingo

# Most searches end within this many conflicts, and so need no thread to watch the clock.
_QUICK = "100"


@define
class Bundle:
    """A choice of actions, as the arguments of each atom that rules/core/choose.lp shows, by predicate."""

    shown: dict[str, list[Row]] = field(factory=dict)
    regret: int = 0

    def each(self, name: str) -> list[Row]:
        return self.shown.get(f"_oat_{name}", [])

    @property
    def actions(self) -> list[Term]:
        """The primary, then the subordinates in term order."""
        return [
            self.each("primary")[0][0],
            *sorted((each[0] for each in self.each("chosen_subordinate")), key=order),
        ]

    @property
    def breaches(self) -> list[BreachPart]:
        return sorted(self.each("breach"), key=lambda breach: order(("", *breach)))


Outcome: TypeAlias = tuple[Bundle | None, bool, list[tuple[Term, Term]]]


def waivers_of(grounding: Grounding) -> dict[Term, int]:
    """Each critic of whole bundles, with the external literal that waives it."""
    atoms = grounding.control.symbolic_atoms.by_signature("_oat_waived", 1)
    return {read_atom(str(atom.symbol))[1]: atom.literal for atom in atoms}


def search(grounding: Grounding, until: float) -> Outcome:
    """The best bundle that no critic rejects, whether that is proved, and the vetoes of better bundles.

    Critics of whole bundles are waived at first. If the best bundle offends none, one search was enough.
    """
    control = grounding.control
    waivers = waivers_of(grounding)

    def attempt(waived: list[Term], end: float, first: bool = False) -> tuple[Bundle | None, bool]:
        for critic, literal in waivers.items():
            control.assign_external(literal, critic in waived)
        return solve(control, end, first)

    free, proved = attempt(list(waivers), perf_counter() + (until - perf_counter()) / 4 if waivers else until)
    if not waivers or (proved and not (free and free.each("objection"))):
        return free, proved, []
    best, proved = attempt([], until)
    if best is None and not proved and free and not free.each("objection"):
        return free, False, []
    vetoes = vetoes_of(free, best) if free else []
    if best is None and proved and free:
        spared: list[Term] = []
        for critic in waivers:
            if attempt([*spared, critic], until, first=True) == (None, True):
                spared.append(critic)
        named = {critic for critic, _ in vetoes}
        for critic in waivers:
            if critic not in spared and critic not in named:
                witness = attempt([*spared, critic], until, first=True)[0] or free
                vetoes += vetoes_of(witness, None, critic) or [(critic, witness.actions[0])]
    return best, proved, vetoes


def vetoes_of(rejected: Bundle, chosen: Bundle | None, only: Term | None = None) -> list[tuple[Term, Term]]:
    """Each objection to a bundle, laid at the actions that it cost."""
    kept = chosen.actions if chosen else []
    found = []
    for critic, (_, *involved) in rejected.each("objection"):
        lost = [a for a in involved if a not in kept] or [a for a in rejected.actions if a not in kept]
        if only in (None, critic):
            found += [(critic, action) for action in lost]
    return found


def solve(control: clingo.Control, until: float, first: bool) -> tuple[Bundle | None, bool]:
    """The best bundle found, or with `first` any bundle, and whether the search was finished."""
    best: list[tuple[list[int], str]] = []

    def note(model: clingo.Model) -> None:
        cost = [level % 2**32 for level in model.cost]
        if not resumed or not best or cost <= best[0][0]:
            best[:] = [(cost, str(model))]
        last[:] = [str(model)] if resumed else [best[0][1]]

    last: list[str] = []
    resumed = False
    settings: Any = control.configuration.solve
    settings.solve_limit, settings.models = _QUICK, 1 if first else 0
    result = control.solve(on_model=note)
    if not result.exhausted and not (first and best):
        resumed, settings.solve_limit = True, "umax"
        with control.solve(on_model=note, async_=True) as handle:
            if not handle.wait(max(until - perf_counter(), 0)):
                handle.cancel()
            result = handle.get()
    proved = result.exhausted and not result.interrupted
    if not best:
        return None, proved
    bundle = Bundle(regret=best[0][0][0])
    model: Row = read_atom(f"model({last[0] if proved else best[0][1]})")
    for atom in model[1:]:
        bundle.shown.setdefault(atom[0], []).append(atom[1:])
    return bundle, proved
