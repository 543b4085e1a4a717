"""Solves one cycle of an agent's rules, phase by phase."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from time import perf_counter
from typing import Self

from oat_asp.asp.terms import Function, Signature, Term, in_order, order, show
from oat_asp.errors import Fault
from oat_asp.solver.exchange import Answer, Chains, Consult, Problem, ScorePart
from oat_asp.solver.faults import blame_action, raise_faults
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program
from oat_asp.solver.ranking import Ranking, best, odd_speech
from oat_asp.solver.search import Bundle, Outcome, search
from oat_asp.solver.stage import Stage
from oat_asp.solver.vocabulary import PHASES

_REPORTED = (("_oat_told", 2), ("_oat_words", 3), ("ended", 1), ("unlifted", 1))


def solve_plain(program: Program, problem: Problem, consult: Consult) -> Answer:
    """Solves one cycle with clingo alone. This is the definition that the fast paths must agree with."""
    return CycleSolve(program, problem, consult).complete()


def score_parts(grounding: Grounding) -> list[ScorePart]:
    """The parts of the score that rules/core/report.lp has derived, in term order."""
    parts = in_order(grounding.atoms("_oat_part", 6) + grounding.atoms("_oat_part", 8))
    return [atom[1:] if len(atom) > 7 else atom[1:] + (None, 100) for atom in parts]


class CycleSolve:
    """The state of a cycle in progress. Call `complete`, or each phase in turn to look between them."""

    def __init__(
        self, program: Program, problem: Problem, consult: Consult, grounding: Grounding | None = None
    ) -> None:
        self.started = self._lap = perf_counter()
        self.program, self.problem, self.consult = program, problem, consult
        self.grounding = grounding or Grounding(prune=problem.fast)
        self.answer = Answer()
        self.bundle: Bundle | None = None
        self.chain_facts = ""
        self._known: set[Function] = set()

    def complete(self) -> Answer:
        self.weighed().decide()
        self.act()
        return self.answer

    def weighed(self) -> Self:
        """Runs the phases that come before the choice."""
        self.observe()
        self.orient()
        self.weigh()
        return self

    def observe(self) -> None:
        self._phase(self.program.observe, self.problem.atoms)
        self._time("observe")

    def orient(self) -> None:
        self._phase(self.program.orient)
        self._time("orient")

    def weigh(self) -> None:
        """Finds the options, the faults, the vetoes of single actions and each action's worth."""
        grounding = self.grounding
        grounding.run(self.program.options, probe=True)
        if grounding.has(("_oat_reply", 2)) or grounding.has(("_oat_on_decision", 1)):
            self.chain_facts = self.consult(self._chains())
            grounding.present |= {("_oat_meets", 2), ("_oat_reasoned", 1)}
        grounding.run(self.program.weigh, self.chain_facts, probe=True)
        raise_faults(grounding, self.program.rules)
        self.answer.vetoes = [atom[1:] for atom in grounding.atoms("_oat_veto", 2)]

    def decide(self) -> None:
        answer = self.answer
        ranking = self.ranking()
        self.bundle, answer.optimal, vetoes = self.search(ranking)
        actions = self.bundle.actions if self.bundle else []
        undone = {veto for veto in (*answer.vetoes, *vetoes) if veto[1] not in actions}
        answer.vetoes = sorted(undone, key=lambda veto: (order(veto[1]), order(veto[0])))
        self._list_options(ranking, actions)
        if self.bundle:
            answer.primary, *answer.subordinates = actions
            answer.breaches = self.bundle.breaches
            chosen: list[Function] = [("primary", actions[0]), *(("do", action) for action in actions)]
            chosen += [("_oat_held", term) for (term,) in self.bundle.each("holds")]
            self._phase(self.program.decide, chosen, unique=False)
        self._time("decide")

    def search(self, ranking: Ranking) -> Outcome:
        """Grounds and solves the choice among all the options."""
        facts = ranking.facts(best(ranking.primaries), best(ranking.subordinates))
        self.grounding.run(self.program.choose, facts, probe=True)
        began = perf_counter()
        try:
            return search(self.grounding, self.search_ends())
        except RuntimeError as error:
            raise Fault(f"overflow: the scores are too large to compare ({error})") from None
        finally:
            self.answer.timings["solve"] = perf_counter() - began

    def search_ends(self) -> float:
        """When a search that starts now must end."""
        until, deadline = perf_counter() + self.problem.budget, self.problem.deadline
        return until if deadline is None else min(until, self.started + deadline)

    def act(self) -> None:
        grounding, answer = self.grounding, self.answer
        self._phase(self.program.act, unique=False)
        if self.bundle:
            grounding.run(self.program.report, probe=True)
        answer.effects = score_parts(grounding)
        for name, arity in _REPORTED:
            if found := grounding.atoms(name, arity):
                answer.atoms[name] = [atom[1:] for atom in in_order(found)]
        answer.same = self.same()
        answer.atoms["member"] = self._members()
        answer.derived.sort(key=lambda each: (PHASES.index(each[0]), order(each[1])))
        reports = self.program.outline.schema.reports
        answer.reports = [atom for each in reports for atom in grounding.atoms(*each)]
        answer.timings["ground"] = grounding.seconds
        self._time("act")

    def _time(self, phase: str) -> None:
        previous, self._lap = self._lap, perf_counter()
        self.answer.timings[phase] = self._lap - previous

    def _phase(self, stage: Stage, facts: Sequence[Function] = (), unique: bool = True) -> None:
        """Grounds a stage of the author's rules, and notes the propositions that it derived."""
        grounding = self.grounding
        grounding.run(stage, facts)
        if stage.guesses:
            grounding.settle(stage, unique)
        for predicate in stage.derives:
            if found := self.derived(predicate):
                new = [atom for atom in found if atom not in self._known]
                self._known.update(new)
                self.answer.derived += [(stage.name.lower(), atom) for atom in new]

    def derived(self, predicate: Signature) -> list[Function]:
        """The atoms of a declared type so far, without those that were sensed."""
        found = self.grounding.atoms(*predicate)
        return [atom for atom in found if atom not in self._sensed] if found else []

    def same(self) -> Mapping[Term, Term]:
        """The latest standing proposition that was derived again under each name."""
        return dict(atom[1:] for atom in in_order(self.grounding.atoms("_oat_same", 2)))

    @cached_property
    def _sensed(self) -> set[Function]:
        return set(self.problem.atoms)

    def _members(self) -> list[tuple[Term, Term]]:
        """The members of sets that the rules built."""
        found = self.grounding.atoms("member", 2) if self.program.outline.built_sets else []
        return [atom[1:] for atom in in_order(found)]

    def _chains(self) -> Chains:
        def pairs(name: str) -> list[tuple[Term, Term]]:
            return [atom[1:] for atom in self.grounding.atoms(name, 2)]

        return Chains(
            replies=pairs("_oat_reply"),
            grounds=pairs("_oat_about"),
            becauses=pairs("_oat_because"),
            derived=[atom for _, atom in self.answer.derived],
            members=self._members(),
            same=pairs("_oat_same"),
            unlifted=[atom[1] for atom in self.grounding.atoms("unlifted", 1)],
        )

    def ranking(self) -> Ranking:
        ranking = Ranking(self.grounding)
        if odd := odd_speech(action for action, _ in (*ranking.primaries, *ranking.subordinates)):
            cause = (
                f"{show(action := min(odd, key=order))}: speech has the form speak(To, Type, Content, Manner)"
            )
            raise blame_action(self.grounding, self.program.rules, action, cause)
        return ranking

    def _list_options(self, ranking: Ranking, chosen: list[Term]) -> None:
        """The chosen actions, then the best of the others."""
        worth, count = ranking.worth, self.problem.options
        leading = dict([*best(ranking.primaries, count + 1), *best(ranking.subordinates, count + 3)])
        others = sorted(leading.keys() - set(chosen), key=lambda action: (-worth(action), order(action)))
        self.answer.options = [(action, worth(action)) for action in [*chosen, *others[:count]]]
