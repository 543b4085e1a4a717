"""Which of an author's rules fire in a cycle. This runs in the solver process."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve

from oat_asp.asp.syntax import Atom, Place, Rule
from oat_asp.asp.terms import name_of, unify
from oat_asp.solver.critics import trial_name
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.solve import CycleSolve
from oat_asp.solver.stage import block, step


def places(program: Program) -> set[Place]:
    """Where the rules with a body are. Constraints that prune Orient's guesses leave no trace."""
    phases = program.phases
    rules = [*phases.observe, *(rule for rule in phases.orient if rule.head), *phases.decide, *phases.act]
    own = [rule for rule in (*rules, *phases.critics) if rule.body and not rule.library]
    return {rule.place for rule in own if rule.file != "facts"}


def fired(program: Program, problem: Problem, consult: Consult, idle: set[Place]) -> set[Place]:
    """Those of these places where a rule's body held in its own phase, or a critic objected."""
    cycle, phases = CycleSolve(program, problem, consult), program.phases
    grounding = cycle.grounding
    found: set[Place] = set()

    def waiting(rules: Iterable[Rule]) -> list[Rule]:
        return [rule for rule in rules if not rule.library and rule.place in idle]

    def probe(phase: str, rules: Iterable[Rule]) -> None:
        name = f"_oat_fired_{phase}"
        probes = [evolve(rule, head=(Atom((name, rule.file, rule.line)),)) for rule in waiting(rules)]
        grounding.ground(block(step(rule, quiet=True) for rule in probes))
        found.update(atom[1:] for atom in grounding.atoms(name, 2))

    cycle.observe()
    probe("observe", phases.observe)
    cycle.orient()
    probe("orient", phases.orient)
    cycle.weigh()
    cycle.decide()
    critics = {critic for critic, _ in cycle.answer.vetoes if type(critic) is str}
    found.update(rule.place for rule in waiting(phases.critics) if rule.label in critics)
    for rule in waiting(phases.trial):
        for head in rule.heads():
            tried = (trial_name(name_of(head)), *head[1:])
            if any(unify(tried, atom) for atom in grounding.atoms(name_of(tried), len(head) - 1)):
                found.add(rule.place)
    probe("decide", phases.decide)
    cycle.act()
    probe("act", phases.act)
    return found
