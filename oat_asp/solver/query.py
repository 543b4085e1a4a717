"""A solver call that grounds a program on given facts, with no percepts."""

from __future__ import annotations

from oat_asp.asp.terms import Row, Signature, order
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program


def atoms_at_rest(program: Program, facts: str, wanted: list[Signature]) -> dict[str, list[Row]]:
    """The arguments of these predicates' atoms, in term order, once Orient has run on these facts alone."""
    grounding = Grounding(prune=False)
    for stage, given in ((program.observe, facts), (program.orient, "")):
        grounding.run(stage, given)
        if stage.guesses:
            grounding.settle(stage, True)
    return {
        name: [atom[1:] for atom in sorted(grounding.atoms(name, arity), key=order)] for name, arity in wanted
    }
