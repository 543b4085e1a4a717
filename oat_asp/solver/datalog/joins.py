"""Writes one rule as nested loops over indexed tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from oat_asp.asp.rewriting import replace_in
from oat_asp.asp.syntax import Comparison, Rule
from oat_asp.asp.terms import ANY, Function, Term, Var, operations, subterms, variables
from oat_asp.solver.datalog.code import Code, indexer, key_of
from oat_asp.solver.datalog.plan import Condition, Interval, Plan, Read, Total
from oat_asp.solver.datalog.table import Rows, Table, Unsupported

Join: TypeAlias = Callable[[Sequence[Table], Rows], None]

# Atoms are joined in the author's order, unless a later one has this many times fewer rows.
_SMALLER = 4
_LARGE, _FEW = 64, 4
_EXTREMES = {"#min": ("min", "<", ("#sup",)), "#max": ("max", ">", ("#inf",))}


_KEPT = 4096
_joins: dict[tuple[str, bool, tuple[int, ...]], tuple[Plan, Join]] = {}


def join_for(rule: Rule, table: Callable[[Function], Table]) -> tuple[Plan, Join]:
    """A function that adds what the rule derives to a set, given a table for each of the plan's atoms.

    The tables' present sizes guide the join order. Agents share a join while those are about alike.
    """
    key = (
        str(rule),
        bool(rule.inputs),
        tuple(len(table(atom).rows).bit_length() // 3 for atom, _ in rule.reads()),
    )
    if key not in _joins:
        if len(_joins) >= _KEPT:
            _joins.clear()
        plan = Plan(rule)
        _joins[key] = plan, _compile(plan, list(map(table, plan.atoms)), bool(rule.inputs))
    return _joins[key]


def _compile(plan: Plan, tables: Sequence[Table], orders_input: bool) -> Join:
    writer = _Writer(tables, orders_input)
    code = writer.code
    writer.conditions(plan.body)
    code.line("raise Unsupported('a guess')" if plan.head is None else f"out[{code.value(plan.head)}] = None")
    writer.skip_if_functional(plan.body)
    made: Join = code.function()
    return made


class _Writer:
    def __init__(self, tables: Sequence[Table], orders_input: bool) -> None:
        self.code = Code("tables, out", orders_input)
        self.tables = tables
        self.sizes = [len(table.rows) for table in tables]

    def skip_if_functional(self, body: list[Condition]) -> None:
        """`p(Key, A), p(Key, B), A != B` cannot hold while every key is distinct, which is quick to see."""
        match body:
            case [
                Read(first, one, False),
                Read(second, other, False),
                Comparison((Var() as a, Var() as b), ("!=",), 0),
            ]:
                flat = all(type(part) is Var and part != ANY for part in first[1:])
                same = [n for n in range(len(first)) if first[n : n + 1] == second[n : n + 1]]
                rest = [{first[n], *second[n : n + 1]} for n in range(len(first)) if n not in same]
                if flat and len(first) == len(second) and same[:1] == [0] and rest == [{a, b}]:
                    rows = f"tables[{one}].rows"
                    keys = f"set(map(itemgetter(*{same[1:] or same}), {rows}))"
                    self.code.first(
                        f"if {rows} is tables[{other}].rows and len({keys}) == len({rows}): return"
                    )

    def conditions(self, conditions: list[Condition]) -> None:
        """Opens loops whose innermost body runs once for each way in which all the conditions hold."""
        waiting = list(conditions)
        looping = False
        while waiting:
            rank, place = min((self._rank(each, waiting), place) for place, each in enumerate(waiting))
            if rank == _BLOCKED:
                raise Unsupported("a variable that only clingo can bind")
            condition = waiting.pop(place)
            if not looping and not (isinstance(condition, Read) and rank > _CHECK):
                self.code.loop("_", "(0,)")
            looping = True
            if isinstance(condition, Read):
                self._read(condition)
            elif isinstance(condition, Comparison):
                self._test(condition)
            elif isinstance(condition, Interval):
                self._span(condition)
            else:
                self._total(condition)

    def _rank(self, condition: Condition, waiting: list[Condition]) -> int:
        """How soon to take a condition: checks first, and then the loops that are likely to be short."""
        code = self.code
        if isinstance(condition, Comparison):
            ready = all(map(code.knows, condition.terms)) or bool(self._assignment(condition))
            return int(bool(operations(*condition.terms))) if ready else _BLOCKED
        if isinstance(condition, Interval):
            if not (code.knows(condition.low) and code.knows(condition.high)):
                return _BLOCKED
            return _CHECK if code.knows(condition.variable) else _UNLINKED + 2
        if isinstance(condition, Total):
            assigns = not condition.negated
            ready = all(
                code.knows(t) or (assigns and r == "=" and self._fits(t)) for r, t in condition.bounds
            )
            return _CHECK + 1 if ready and condition.outer <= code.bound.keys() else _BLOCKED
        names = variables(condition.atom)
        if names <= code.bound.keys():
            return _CHECK
        if condition.negated:
            return _BLOCKED
        if names & code.bound.keys():
            return _LINKED
        others = [self.sizes[each.table] for each in waiting if isinstance(each, Read) and not each.negated]
        return _UNLINKED + (self.sizes[condition.table] > _SMALLER * max(min(others), 1))

    def _fits(self, pattern: Term) -> bool:
        """Whether matching can bind the pattern's variables."""
        return all(self.code.knows(part) for part in operations(pattern))

    def _assignment(self, test: Comparison) -> tuple[Term, Term] | None:
        if test.relations == ("=",) and not test.nots:
            for pattern, value in (test.terms, test.terms[::-1]):
                if self.code.knows(value) and self._fits(pattern):
                    return pattern, value
        return None

    def _test(self, test: Comparison) -> None:
        code = self.code
        if assignment := self._assignment(test):
            code.match(assignment[0], code.value(assignment[1]))
            return
        values = [code.value(term) for term in test.terms]
        links = zip(values, test.relations, values[1:], strict=False)
        parts = [code.comparison(*each, test.nots == 1) for each in links]
        holds = " and ".join(parts) or str(test.terms[0] == ("#true",))
        code.require(f"not ({holds})" if test.nots == 1 else holds)

    def _span(self, span: Interval) -> None:
        code = self.code
        values = f"range({code.value(span.low)}, {code.value(span.high)} + 1)"
        if code.knows(span.variable):
            known = code.value(span.variable)
            code.require(f"({known} if type({known}) is int else {2**31}) in {values}")
        else:
            code.loop(code.target(span.variable), values)

    def _read(self, read: Read) -> None:
        code, atom, table = self.code, read.atom, f"tables[{read.table}]"
        holds = "not in" if read.negated else "in"
        if code.knows(atom):
            code.require(f"{code.value(atom)} {holds} {code.before(f'{table}.rows')}")
            return
        named = [part.name for part in subterms(atom) if type(part) is Var and part != ANY]
        keys = [name for name in dict.fromkeys(named) if name in code.bound]
        open_ended = len(keys) < len(set(named))
        if open_ended and self._first_suffices(read, keys):
            self._read_by_first(read)
            return
        if not keys and len(named) == len(set(named)) and all(type(part) is Var for part in atom[1:]):
            found = code.before(f"{table}.rows")
            check = f"not {found}" if read.negated else found
        else:
            numbers = {
                name: f"V{n}"
                for n, name in enumerate(dict.fromkeys(named))
                if name in keys or named.count(name) > 1
            }
            # In this standard form, rules that look for the same thing share an index.
            renamed = replace_in(
                atom, lambda part: Var(numbers.get(part.name, "_")) if type(part) is Var else None
            )
            code.indexers.append(indexer(renamed, tuple(numbers[name] for name in keys)))
            index = code.before(f"{table}.index(indexers[{len(code.indexers) - 1}])")
            key = key_of([code.bound[name] for name in keys])
            found, check = f"{index}.get({key}, ())", f"{key} {holds} {index}"
        if open_ended:
            code.loop(code.target(atom), found)
        else:
            code.require(check)

    def _first_suffices(self, read: Read, keys: list[str]) -> bool:
        """Whether a large table has few atoms for each first argument, so that rules can share one index."""
        rows = self.tables[read.table].rows
        if len(keys) < 2 or len(rows) < _LARGE or read.atom[1] != Var(keys[0]):
            return False
        return len(rows) <= _FEW * len({row[1] for row in rows})

    def _read_by_first(self, read: Read) -> None:
        code = self.code
        code.indexers.append(indexer((read.atom[0], Var("V0"), *[ANY] * (len(read.atom) - 2)), ("V0",)))
        index = code.before(f"tables[{read.table}].index(indexers[{len(code.indexers) - 1}])")
        parts = [code.name() for _ in read.atom[2:]]
        code.loop(f"_, _, {', '.join(parts)}", f"{index}.get({code.value(read.atom[1])}, ())")
        for pattern, part in zip(read.atom[2:], parts, strict=True):
            code.match(pattern, part)

    def _total(self, total: Total) -> None:
        code = self.code
        weights = code.let("{}")
        for key, conditions in total.elements:
            depth, bound = code.depth, dict(code.bound)
            self.conditions(conditions)
            parts = [code.value(term) for term in key[1:]]
            if not parts and total.function != "#count":
                raise Unsupported("an empty tuple")
            code.line(f"{weights}[({''.join(f'{part}, ' for part in parts)})] = {parts[0] if parts else 0}")
            code.depth, code.bound = depth, bound
        if total.function in _EXTREMES:
            function, relation, empty = _EXTREMES[total.function]
            plain = f"{function}({weights}.values(), key=order, default={empty!r})"
            checked = f"extreme({relation!r}, {weights}.values(), {empty!r})"
            result = code.let(checked if code.orders_input else plain)
        else:
            values = f"{weights}.values()"
            added = (
                f"sum(max(each, 0) for each in {values})" if total.function == "#sum+" else f"sum({values})"
            )
            result = code.number(f"len({weights})" if total.function == "#count" else added)
        checks = []
        for relation, term in total.bounds:
            if code.knows(term):
                checks.append(code.comparison(result, relation, code.value(term), total.negated))
            else:
                code.match(term, result)
        if checks or total.negated:
            code.require(f"{'not' * total.negated} ({' and '.join(checks) or True})")


_CHECK, _LINKED, _UNLINKED, _BLOCKED = 2, 4, 5, 9
