"""The programs in rules/core, as steps that can be grounded."""

from __future__ import annotations

import re
from functools import cache

from oat_asp.asp.parsing import parse_statements, to_head_and_body
from oat_asp.asp.syntax import Rule
from oat_asp.shipped import RULES
from oat_asp.solver.stage import RuleStep, step


@cache
def core_steps(*names: str) -> tuple[RuleStep, ...]:
    """A step for each statement of rules/core/NAME.lp, for each name in turn."""
    steps = []
    for path in (RULES / "core" / f"{name}.lp" for name in names):
        for statement in parse_statements(re.sub("%.*", "", path.read_text(encoding="utf-8"))):
            rule = Rule(*to_head_and_body(statement), str(path), statement.location.begin.line, library=True)
            steps.append(step(rule, str(statement), quiet=True))
    return tuple(steps)
