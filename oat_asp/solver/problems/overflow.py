"""Finds arithmetic in a problem that leaves 32 bits, where clingo would solve another problem in silence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from oat_asp.errors import Fault
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.problems.encoding import Encoding, base_rules
from oat_asp.solver.stage import Block, block, step


def raise_overflow(encoding: Encoding, facts: Sequence[str]) -> None:
    """Raises Fault for an overflow. An undefined operation drops its instance, as encodings expect."""
    checked = with_overflow_checks(encoding)
    try:
        if checked.screens or checked.summing:
            Grounding().ground(checked, "".join(f"{fact}." for fact in facts))
    except Fault as fault:
        if fault.cause.startswith("overflow"):
            source, line = encoding.place(fault.line or 1)
            raise Fault(fault.cause, source.path, line) from None


@lru_cache(maxsize=64)
def with_overflow_checks(encoding: Encoding) -> Block:
    return block(map(step, base_rules(encoding)))
