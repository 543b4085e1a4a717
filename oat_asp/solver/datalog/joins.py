"""The ways to evaluate one rule: whole, from some atoms, or to find what a change reaches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

from attrs import evolve

from oat_asp.asp.rewriting import Namer, replace_in
from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import ANY, Op, variables
from oat_asp.solver.datalog.lasting import row_name
from oat_asp.solver.datalog.plan import Plan, Read
from oat_asp.solver.datalog.table import AtomTable
from oat_asp.solver.datalog.writer import DETAIL, Join, JoinWriter

_KEPT = 4096


class Joins:
    """The functions that evaluate one rule, each compiled when it is first wanted.

    The tables' present sizes guide the join order. Agents share a function while those are about alike.
    """

    def __init__(self, rule: Rule) -> None:
        self.plan, self._orders_input = Plan(rule), bool(rule.inputs)
        self._made: dict[object, Join] = {}

    def whole(self, tables: Sequence[AtomTable]) -> Join:
        """A function that adds all that the rule derives to a set."""
        return self._join(tables, None, "out.add({0})")

    def listed(self, tables: Sequence[AtomTable]) -> Join:
        """As `whole`, but it appends the head of each derivation to a list."""
        return self._join(tables, None, "out.append({0})")

    def entering(self, tables: Sequence[AtomTable], largest: int) -> Join:
        """For a head `#effect(Action, Delta, Cell)`: a function that sets `out[Action][groups[Cell]]`.

        It builds no atom, and returns the number of derivations. A Delta must be within `largest` of 0.
        """
        check = f"if not -{largest} <= {{2}} <= {largest}: raise Unsupported('a Delta out of range')"
        return self._join(tables, None, check + "\nout[{1}][groups[{3}]] = {2}; derived += 1")

    def seeded(self, tables: Sequence[AtomTable], place: int) -> Join:
        """As `whole`, with the atoms in a further argument in place of one table."""
        return self._join(tables, self.plan.joined[place], "out.add({0})")

    def grouped(self, tables: Sequence[AtomTable], place: int) -> Join:
        """As `seeded`, but it appends to a list, and to each seed's own list in a last argument."""
        return self._join(
            tables,
            self.plan.joined[place],
            "out.append(head := {0}); groups.setdefault(seed, []).append(head)",
        )

    def rederiving(self, tables: Sequence[AtomTable]) -> Join:
        """As `whole`, but it need derive only the atoms in a further argument."""
        head = replace_in(self.plan.head or ("",), lambda part: ANY if type(part) is Op else None)
        return self._join(tables, Read(head, -1, False) if variables(head) else None, "out.add({0})")

    def finder(self, tables: Sequence[AtomTable], driver: int, place: int) -> Join | None:
        """A function that adds the driver's atoms to which the seeds of another table lead, if they can."""
        if (driver, place) not in self._made:
            path = self.plan.paths(driver).get(place)
            if path is None or any(read.atom[0] == DETAIL for read in path):
                return None
            found = evolve(path[-1], atom=Namer("Found").opened(path[-1].atom))
            writer = JoinWriter(tables, False)
            writer.seed(path[0])
            for read in (*path[1:-1], found):
                writer.conditions([read], looping=True)
            self._made[driver, place] = writer.finish(f"out.add({writer.code.value(found.atom)})")
        return self._made[driver, place]

    def _join(self, tables: Sequence[AtomTable], seed: Read | None, emit: str) -> Join:
        key = seed, emit, *[len(table.rows).bit_length() // 2 for table in tables]
        if key not in self._made:
            plan, writer = self.plan, JoinWriter(tables, self._orders_input)
            if seed:
                writer.seed(seed)
            writer.conditions([each for each in plan.body if each is not seed], looping=bool(seed))
            guess = "raise Unsupported('a guess')"
            if plan.head is None:
                last = guess
            else:
                parts = [writer.code.value(part) for part in plan.head[1:]]
                whole = f"({row_name(plan.head)!r}, {', '.join(parts)})"
                last = emit.format(whole, *parts)
            if not seed:
                writer.skip_if_functional(plan.body)
            self._made[key] = writer.finish(last, partial(self._join, seed=seed, emit=emit))
        return self._made[key]


_by_text: dict[tuple[str, bool], Joins] = {}


@lru_cache(maxsize=_KEPT)
def joins_of(rule: Rule) -> Joins:
    """Programs share the joins of the rules that they have in common."""
    if len(_by_text) >= _KEPT:
        _by_text.clear()
    key = str(rule), bool(rule.inputs)
    return _by_text.get(key) or _by_text.setdefault(key, Joins(rule))
