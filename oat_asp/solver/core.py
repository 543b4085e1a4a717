"""The library's own programs in rules/core, as steps."""

from __future__ import annotations

import re
from functools import cache

from oat_asp.asp.syntax import Parser, Rule
from oat_asp.shipped import RULES
from oat_asp.solver.stage import Step, step

_BODY = re.compile(r"(?::~|#heuristic \S+ :) (.*)\. \[")


@cache
def core_steps(*names: str) -> tuple[Step, ...]:
    from clingo import ast

    steps = []
    for name in names:
        statements: list[ast.AST] = []
        path = RULES / "core" / f"{name}.lp"
        ast.parse_string(re.sub("%.*", "", path.read_text(encoding="utf-8")), statements.append)
        for statement in statements[1:]:
            text = str(statement)
            directive = _BODY.match(text)
            shape = f"#false :- {directive[1]}." if directive else "#false." if text[:5] == "#show" else text
            if text.startswith("#external"):
                shape = text.removeprefix("#external ").replace(" : ", " :- ").partition(" [")[0]
            head, body = Parser(shape).rule()
            line = statement.location.begin.line
            steps.append(step(Rule(head, body, str(path), line, library=True), text, quiet=True))
    return tuple(steps)
