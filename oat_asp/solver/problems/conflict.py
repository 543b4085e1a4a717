"""Which constraints make a problem unsatisfiable."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

from oat_asp.solver.problems.encoding import Encoding, ground
from oat_asp.solver.unsat_core import smallest_core

if TYPE_CHECKING:
    from clingo import ast

_SWITCH = "_oat_enforced"


def find_conflict(
    encoding: Encoding, facts: Sequence[str], options: Sequence[str], seconds: float
) -> list[str]:
    """The places, as "file:line", of a smallest set of constraints and choice bounds that cannot all hold.

    When time runs out the set may be larger than it need be.
    """
    import clingo

    text, lines = _with_switches(encoding)
    control = ground(encoding.load(options, text), facts)
    until = perf_counter() + seconds

    def is_satisfiable(enforced: Sequence[int]) -> bool:
        switches = [(clingo.Function(_SWITCH, [clingo.Number(line)]), line in enforced) for line in lines]
        with control.solve(switches, async_=True) as search:
            if not search.wait(max(until - perf_counter(), 0)):
                search.cancel()
            return not search.get().unsatisfiable

    places = map(encoding.place, smallest_core(lines, is_satisfiable, until)[0])
    return [f"{source.name}:{line}" for source, line in places]


def _with_switches(encoding: Encoding) -> tuple[str, list[int]]:
    """The program without optimisation, each constraint under a switch that is numbered by its line."""
    from clingo import ast

    statements: list[ast.AST] = []
    ast.parse_string(encoding.text, statements.append)
    kept, lines = [], set()
    for statement in statements:
        if statement.ast_type == ast.ASTType.Rule and (relaxed := _relaxed(statement)) is not None:
            line = statement.location.begin.line
            lines.add(line)
            body = "; ".join([f"{_SWITCH}({line})", *map(str, statement.body)])
            kept += [*relaxed, f"{statement.head} :- {body}."]
        elif statement.ast_type != ast.ASTType.Minimize:
            kept.append(str(statement))
    switches = [f"{{ {_SWITCH}({line}) }}." for line in lines]
    return "\n".join([*switches, *kept]), sorted(lines)


def _relaxed(rule: ast.AST) -> list[str] | None:
    """What is left of a rule when it need not be met, or None if it constrains nothing."""
    head = rule.head
    if head.ast_type.name == "Literal":
        derives = head.atom.ast_type.name == "SymbolicAtom" and not head.sign
        # Older encodings write a constraint as `f :- body, not f.`
        return None if derives and f"not {head}" not in map(str, rule.body) else []
    if head.ast_type.name in ("Aggregate", "HeadAggregate") and (head.left_guard or head.right_guard):
        return [str(rule.update(head=head.update(left_guard=None, right_guard=None)))]
    return None
