"""Grounds a cycle's choice once, and solves it under different constraints on the bundle.

This is the only module of this package that names the predicates of rules/core/choose.lp.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from time import perf_counter
from typing import NamedTuple, Self

from attrs import evolve

from oat_asp.asp.terms import IDLE, SILENCE, Function, Term, order, show
from oat_asp.solver.core import core_steps
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.ranking import Ranking
from oat_asp.solver.search import Bundle, Outcome, search, solve, waivers_of
from oat_asp.solver.solve import CycleSolve, score_parts
from oat_asp.solver.stage import Stage, block, step
from oat_asp.solver.vocabulary import is_matter
from oat_asp.solver.whynot.findings import Actions, Sheet
from oat_asp.stream.record import Breach, Effect


class Demand(NamedTuple):
    """One of these clingo bodies must hold of the bundle, or if not `wanted`, none may."""

    bodies: tuple[str, ...]
    wanted: bool = True

    def denied(self) -> Demand:
        return Demand(self.bodies, not self.wanted)


def doing(actions: Iterable[Term]) -> Demand:
    """Any of these is done. Silence is done when it is the primary and nothing is said aloud."""

    def body(action: Term) -> str:
        if action == SILENCE:
            return "_oat_primary(silence), _oat_holds(silence)"
        return f"_oat_{'holds' if action == IDLE or is_matter(action) else 'do'}({show(action)})"

    return Demand(tuple(map(body, actions)))


def led_by(primaries: Iterable[Term]) -> Demand:
    return Demand(tuple(f"_oat_primary({show(primary)})" for primary in primaries))


def exactly(actions: Actions) -> Demand:
    done = [f"_oat_primary({show(actions[0])})", *(f"_oat_do({show(action)})" for action in actions[1:])]
    return Demand((f"{', '.join(done)}, #count {{ Action : _oat_do(Action) }} = {len(actions)}",))


def waivable(program: Program) -> Program:
    """The program with each veto of a single action put off until the search, where it can be waived."""

    def proposed(head: Function) -> Function:
        return ("_oat_why_veto", *head[1:]) if head[0] == "_oat_veto" else head

    weigh = [
        step(each.rule.mapped(head=proposed), quiet=True) if ("_oat_veto", 2) in each.gives else each
        for each in program.weigh.whole.steps
        if ("_oat_rejected", 1) not in each.gives
    ]
    choose = [*program.choose.whole.steps, *core_steps("waiving")]
    return evolve(program, weigh=Stage("Decide", weigh), choose=Stage("Decide", choose))


class Trial(CycleSolve):
    """A cycle that can be solved many times. With `recorded`, it goes on from that bundle, best or not."""

    def __init__(
        self, program: Program, problem: Problem, consult: Consult, recorded: Actions | None = None
    ) -> None:
        super().__init__(program, problem, consult)
        self.recorded = recorded
        self._switches = count()

    def opened(self) -> Self:
        """Runs the cycle as far as its choice."""
        self.weighed()
        self.bundle, self.answer.optimal, _ = self.search(Ranking(self.grounding))
        return self

    def search(self, ranking: Ranking) -> Outcome:
        bundle, proved, vetoes = super().search(ranking)
        if self.recorded:
            with self.demanding(exactly(self.recorded)):
                bundle = search(self.grounding, self.search_ends())[0] or bundle
        return bundle, proved, vetoes

    @cached_property
    def parts(self) -> list[Effect]:
        """The parts of the score of every option, as rules/core/report.lp would report them."""
        self.grounding.run(self.program.report, [("_oat_held", option) for option in self.options()])
        return list(map(Effect._make, score_parts(self.grounding)))

    @property
    def critics(self) -> list[Term]:
        """Those that the search can waive."""
        return sorted(self._waivers, key=order)

    @cached_property
    def _waivers(self) -> dict[Term, int]:
        return waivers_of(self.grounding)

    def options(self) -> list[Term]:
        found = [atom[1] for name in ("_oat_option", "_oat_matter") for atom in self.grounding.atoms(name, 1)]
        return sorted([*found, IDLE], key=order)

    def best(self, *demands: Demand, waived: bool = False) -> Sheet | None:
        """The best bundle that meets these demands, and that no critic rejects unless all are `waived`."""
        with self.demanding(*demands):
            bundle, proved = self._best_waived() if waived else search(self.grounding, self.search_ends())[:2]
        return self.sheet(bundle, proved)

    def sheet(self, bundle: Bundle | None, proved: bool) -> Sheet | None:
        if bundle is None:
            return None
        counted = {*bundle.actions} - {SILENCE} | {term for (term,) in bundle.each("holds")}
        parts = [part for part in self.parts if part.action in counted]
        return Sheet(tuple(bundle.actions), [*parts, *map(Breach._make, bundle.breaches)], proved)

    def silence(self) -> tuple[Sheet, bool]:
        """The score of doing nothing at all, and whether the critics allow that."""
        if allowed := self.best(exactly((SILENCE,))):
            return allowed, True
        trial = Trial(waivable(self.program), self.problem, self.consult).opened()
        return trial.best(exactly((SILENCE,)), waived=True) or Sheet((SILENCE,), []), False

    def _best_waived(self) -> tuple[Bundle | None, bool]:
        self._enforce(())
        return solve(self.grounding.control, self.search_ends(), first=False)

    def is_possible(self, enforced: Collection[Term]) -> bool:
        """Whether some bundle passes these critics, under the demands in force. In doubt, one does."""
        self._enforce(enforced)
        return solve(self.grounding.control, perf_counter() + self.problem.budget, first=True) != (None, True)

    def _enforce(self, critics: Collection[Term]) -> None:
        for critic, literal in self._waivers.items():
            self.grounding.control.assign_external(literal, critic not in critics)

    @contextmanager
    def demanding(self, *demands: Demand) -> Iterator[None]:
        import clingo

        switch = f"_oat_why_on({next(self._switches)})"
        lines = [f"#external {switch}."]
        for n, demand in enumerate(demands):
            met = f"_oat_why_met({switch},{n})"
            lines += [f"{met} :- {body}." for body in demand.bodies]
            lines.append(f":- {switch}, {'not ' * demand.wanted}{met}.")
        self.grounding.ground(block(()), "\n".join(lines))
        self.grounding.control.assign_external(clingo.parse_term(switch), True)
        yield
        self.grounding.control.release_external(clingo.parse_term(switch))
