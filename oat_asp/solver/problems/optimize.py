"""Searches for a problem's best answer set, with both of clingo's optimisation strategies at once.

Branch and bound, clingo's default, finds good answers early but may never prove one the best. Core-guided
search (`usc`) often proves an optimum in milliseconds; stratified, it also finds answers on the way.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import count
from threading import Event
from time import perf_counter
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from oat_asp.asp.terms import Term, read_term, show
from oat_asp.errors import Fault
from oat_asp.solver.problems.conflict import find_conflict
from oat_asp.solver.problems.encoding import Encoding, ground
from oat_asp.solver.problems.overflow import raise_overflow
from oat_asp.solver.program import Program

if TYPE_CHECKING:
    import clingo

_OPTIMISES = re.compile(r"#m(?:in|ax)imi[sz]e|:~")
_CHOOSES_STRATEGY = ("--opt-strategy", "--parallel-mode", "-t", "--configuration")
_CORE_GUIDED = ["--opt-strategy=usc,oll,disjoint,succinct,stratify", "--opt-heuristic=sign"]
_POLL = 0.002


@frozen
class Solution:
    """`status` is optimal, found, unsatisfiable or unknown. `costs` come highest priority first."""

    status: str
    costs: tuple[int, ...] = ()
    shown: tuple[Term, ...] = ()
    conflict: tuple[str, ...] = ()


def solve_problem(
    _: Program | None, encoding: Encoding, given: Sequence[Term], options: Sequence[str], seconds: float
) -> Solution:
    """The best answer that a search of `seconds` finds. Raises Fault for a bad option or fact."""
    for fact in given:
        if type(fact) is not tuple or not fact[0]:
            raise Fault(f"{show(fact)} is given as a fact, but is not an atom", encoding.sources[0].path)
    facts = [show(fact) for fact in given]
    raise_overflow(encoding, facts)
    strategies: list[list[str]] = [[]]
    if _OPTIMISES.search(encoding.text) and not any(each.startswith(_CHOOSES_STRATEGY) for each in options):
        strategies.insert(0, _CORE_GUIDED)
    controls = [encoding.load([*options, *strategy]) for strategy in strategies]
    search = _search_step_by_step if encoding.is_incremental else _search
    best = min(_race(search, controls, facts, seconds), key=_rank)
    if best.status == "unsatisfiable" and not encoding.is_incremental:
        return evolve(best, conflict=tuple(find_conflict(encoding, facts, options, seconds)))
    return best


def _race(
    search: Callable[[clingo.Control, Event], Solution],
    controls: Sequence[clingo.Control],
    facts: Sequence[str],
    seconds: float,
) -> list[Solution]:
    """Runs each Control in a thread of its own, until one has finished or the time is up."""
    stop = Event()
    with ThreadPoolExecutor(len(controls)) as pool:
        list(pool.map(lambda control: ground(control, facts), controls))
        started = perf_counter()
        searches = [pool.submit(search, control, stop) for control in controls]
        wait(searches, seconds, FIRST_COMPLETED)
        # The first strategy gets half as long again, so that a near tie gives the same answer in every run.
        spent = perf_counter() - started
        wait(searches[:1], max(min(spent / 2 + 0.02, seconds - spent), 0))
        stop.set()
        return [each.result() for each in searches]


def _search(control: clingo.Control, stop: Event) -> Solution:
    last: list[tuple[Sequence[clingo.Symbol], list[int]]] = []

    def keep(model: clingo.Model) -> None:
        last[:] = [(model.symbols(shown=True), model.cost)]

    with control.solve(on_model=keep, async_=True) as search:
        while not search.wait(_POLL):
            if stop.is_set():
                search.cancel()
        result = search.get()
    if not last:
        return Solution("unsatisfiable" if result.unsatisfiable else "unknown")
    symbols, costs = last[0]
    # A model's own cost wraps at 32 bits.
    costs = [int(cost) for cost in control.statistics["summary"]["costs"]] if costs else []
    status = "optimal" if result.exhausted or not costs else "found"
    return Solution(status, tuple(costs), tuple(read_term(str(each)) for each in sorted(symbols)))


def _search_step_by_step(control: clingo.Control, stop: Event) -> Solution:
    """Clingo's incremental mode, which adds a step at a time under the constants imin, imax and istop."""
    from clingo import Function, Number

    least, most, until = (control.get_const(name) for name in ("imin", "imax", "istop"))
    control.add("check", ["t"], "#external query(t).")
    for step in count():
        now = [Number(step)]
        control.release_external(Function("query", [Number(step - 1)]))
        control.ground([("step", now), ("check", now)] if step else [("check", now)])
        control.assign_external(Function("query", now), True)
        solution, done = _search(control, stop), Number(step + 1)
        is_wanted = (solution.status == "unsatisfiable") == (str(until) == '"UNSAT"')
        if (is_wanted and (least is None or done >= least)) or (most is not None and done >= most):
            return solution
        if stop.is_set():
            break
    return Solution("unknown")


def _rank(solution: Solution) -> tuple[int, tuple[int, ...]]:
    return ("optimal", "unsatisfiable", "found", "unknown").index(solution.status), solution.costs
