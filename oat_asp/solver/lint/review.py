"""All the checks, in the order in which one mistake can lead to others."""

from __future__ import annotations

from functools import lru_cache

from oat_asp.errors import Fault
from oat_asp.solver.lint.boundary import check_boundary
from oat_asp.solver.lint.findings import Context, Finding
from oat_asp.solver.lint.guesses import check_guesses
from oat_asp.solver.lint.libraries import check_fluents, check_protocols
from oat_asp.solver.lint.linter import Linter
from oat_asp.solver.lint.matching import check_matching
from oat_asp.solver.lint.names import check_names
from oat_asp.solver.lint.sensed import check_sensed, check_updates
from oat_asp.solver.lint.speech import check_speech
from oat_asp.solver.lint.weights import check_weights
from oat_asp.solver.lint.wording import check_wording
from oat_asp.solver.program import Program


@lru_cache(maxsize=64)
def lint(program: Program, context: Context) -> list[Finding]:
    linter = Linter(program, context)
    check_wording(linter)
    check_names(linter)
    check_updates(linter)
    check_boundary(linter)
    if _grounds(linter):
        check_guesses(linter)
        check_weights(linter)
        check_sensed(linter)
        check_matching(linter)
        check_fluents(linter)
        check_protocols(linter)
        check_speech(linter)
    return linter.findings


def _grounds(linter: Linter) -> bool:
    """Works out what no input can change, leaving out each rule in it that is at fault."""
    while True:
        try:
            return bool(linter.interpreter)
        except Fault as fault:
            guilty = [rule for rule in linter.rules if rule.place == (fault.file, fault.line)]
            if not guilty:
                linter.findings.append(Finding(linter.rules[0].file, None, fault.cause, fault=True))
                return False
            linter.report(
                guilty[0], fault.cause, "do arithmetic on numbers only, and keep it in range", fault=True
            )
            for rule in guilty:
                linter.distrust(rule)
