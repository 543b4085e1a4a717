"""Finds arithmetic in a problem that leaves 32 bits, where clingo would solve another problem in silence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from attrs import evolve

from oat_asp.asp.parsing import parse_statements
from oat_asp.errors import Fault
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.problems.encoding import Encoding
from oat_asp.solver.reader import read_rules
from oat_asp.solver.source import Source
from oat_asp.solver.stage import Block, block, step


def raise_overflow(encoding: Encoding, facts: Sequence[str]) -> None:
    """Raises Fault for an overflow. An undefined operation drops its instance, as encodings expect."""
    checked = _as_rules(encoding)
    try:
        if checked.screens or checked.summing:
            Grounding().ground(checked, "".join(f"{fact}." for fact in facts))
    except Fault as fault:
        if fault.cause.startswith("overflow"):
            source, line = encoding.place(fault.line or 1)
            raise Fault(fault.cause, source.path, line) from None


@lru_cache(maxsize=64)
def _as_rules(encoding: Encoding) -> Block:
    """The base part as an agent's rules would be read, on the same lines, with each cost as an atom."""
    lines: dict[int, str] = defaultdict(str)
    in_base = True
    for statement in parse_statements(encoding.text):
        kind, line = statement.ast_type.name, statement.location.begin.line
        if kind == "Program":
            in_base = statement.name == "base"
        elif kind == "Definition" or (kind == "Rule" and in_base):
            lines[line] += str(statement)
        elif kind == "Minimize" and in_base:
            cost = ",".join(map(str, (statement.weight, statement.priority, *statement.terms)))
            lines[line] += f"_oat_cost({cost}) :- {'; '.join(map(str, statement.body)) or '#true'}."
    text = "\n".join(lines[line] for line in range(1, max(lines, default=0) + 1))
    rules, _ = read_rules([Source("problem", "problem", text, library=True)])
    return block(step(evolve(rule, library=False)) for rule in rules)
