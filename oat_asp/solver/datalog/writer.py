"""Writes the conditions of one rule as nested loops over indexed tables, in a promising order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from operator import itemgetter
from typing import TypeAlias

from oat_asp.asp.rewriting import replace_in
from oat_asp.asp.syntax import Comparison
from oat_asp.asp.terms import ANY, Term, Var, aligned, operations, subterms, unify, variables
from oat_asp.solver.datalog.budget import Unsupported
from oat_asp.solver.datalog.code import Code, indexer, key_of
from oat_asp.solver.datalog.lasting import row_name
from oat_asp.solver.datalog.plan import Condition, Interval, Read, Total
from oat_asp.solver.datalog.table import AtomTable, Facts

# It takes a table for each of the plan's atoms, a collection for its results, and the budget.
Join: TypeAlias = Callable[..., int]

# Atoms are joined in the author's order, unless a later one promises this many times fewer rows.
_SMALLER = 3
_LARGE, _FEW, _SELDOM, _SAMPLE = 64, 4, 7, 48
_LONG = 2048
_EXTREMES = {"#min": ("min", "<", ("#sup",)), "#max": ("max", ">", ("#inf",))}
# The ledger gives these atoms only by their first argument.
DETAIL = "#detail"


class JoinWriter:
    def __init__(self, tables: Sequence[AtomTable], orders_input: bool) -> None:
        self.code = Code("tables, out, budget, seeds=(), groups=None", orders_input)
        self.code.line("left, derived = budget.left, 0")
        self.tables = tables
        # About how often the innermost loop so far will turn.
        self._turned = 1

    def seed(self, read: Read) -> None:
        self._turned = _LARGE
        self.code.scan("seed", "seeds")
        self.code.match_arguments(read.atom, "seed")

    def finish(self, innermost: str, anew: object = None) -> Join:
        """`anew` gives the function that takes over once a table that was tiny has grown."""
        for line in innermost.split("\n"):
            self.code.line(line)
        self.code.depth = 1
        self.code.line("budget.left = left; return derived")
        made: Join = self.code.function(anew=anew)
        return made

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
                    distinct = f"{rows} is tables[{other}].rows and len({keys}) == len({rows})"
                    self.code.first(f"if {distinct}: budget.spend(len({rows})); return 0")

    def conditions(self, conditions: list[Condition], looping: bool = False) -> None:
        """Opens loops whose innermost body runs once for each way in which all the conditions hold."""
        waiting = list(conditions)
        while waiting:
            ranks = [self._rank(each) for each in waiting]
            rank = min(ranks)
            if rank == _BLOCKED:
                raise Unsupported("a variable that only clingo can bind")
            places = [place for place, each in enumerate(ranks) if each == rank]
            if rank == _LOOP and len(places) > 1:
                turns = [self._turns(waiting[place]) for place in places]
                short = [p for p, n in zip(places, turns, strict=True) if n <= _SMALLER * min(turns)]
                places = (
                    places if not looping and self._reaches(waiting[short[0]], waiting[places[0]]) else short
                )
            condition = waiting.pop(places[0])
            if not looping and rank != _LOOP:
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

    def _rank(self, condition: Condition) -> int:
        """How soon to take a condition: checks first, then arithmetic, and loops last."""
        code = self.code
        if isinstance(condition, Comparison):
            ready = all(map(code.knows, condition.terms)) or bool(self._assignment(condition))
            return (_ARITHMETIC if operations(*condition.terms) else _TEST) if ready else _BLOCKED
        if isinstance(condition, Interval):
            if not (code.knows(condition.low) and code.knows(condition.high)):
                return _BLOCKED
            return _ARITHMETIC if code.knows(condition.variable) else _RANGE
        if isinstance(condition, Total):
            assigns = not condition.negated
            ready = all(
                code.knows(t) or (assigns and r == "=" and self._fits(t)) for r, t in condition.bounds
            )
            return _TOTAL if ready and condition.outer <= code.bound.keys() else _BLOCKED
        if condition.atom[0] == DETAIL and not code.knows(condition.atom):
            return _LOOP if code.knows(condition.atom[1]) and not condition.negated else _BLOCKED
        if variables(condition.atom) <= code.bound.keys():
            return _CHECK
        return _BLOCKED if condition.negated else _LOOP

    def _turns(self, read: Condition) -> float:
        """About how often a loop over an atom would turn, judged from a sample of its table."""
        assert isinstance(read, Read)
        rows, bound = self.tables[read.table].rows, variables(read.atom) & self.code.bound.keys()
        if len(rows) <= _SAMPLE // 4:
            return 1 if bound else 4 * max(len(rows), 1)
        atom = (row_name(read.atom), *read.atom[1:])
        sample = [row for row in islice(rows, _SAMPLE) if unify(atom, row)]
        fitting = max(len(sample), 0.5) * len(rows) / min(len(rows), _SAMPLE)
        if not bound:
            return 4 * max(fitting, 1)
        keys = {
            tuple(value for part, value in aligned(atom, row) if type(part) is Var and part.name in bound)
            for row in sample
        }
        # The fewer keys repeat in the sample, the more of them the table has beyond it.
        repeats = 1 - len(keys) / max(len(sample), 1)
        return max(fitting / max(len(keys), 1) * repeats**2, 1) if sample else 1

    def _reaches(self, small: Condition, large: Condition) -> bool:
        """Whether one atom leads to most of a long list of facts, which is then best read in order."""
        assert isinstance(small, Read) and isinstance(large, Read)
        facts, names = self.tables[large.table].rows, variables(small.atom)
        shared = [n for n, part in enumerate(large.atom) if type(part) is Var and part.name in names]
        if type(facts) is not Facts or len(facts) < _LONG or not shared:
            return False
        return len(set(map(itemgetter(*shared), facts))) <= len(self.tables[small.table].rows)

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
        self._turned *= _LARGE
        values = f"range({code.value(span.low)}, {code.value(span.high)} + 1)"
        if code.knows(span.variable):
            known = code.value(span.variable)
            code.require(f"({known} if type({known}) is int else {2**31}) in {values}")
        else:
            code.scan(code.target(span.variable), values)

    def _read(self, read: Read) -> None:
        code, atom, table = self.code, read.atom, f"tables[{read.table}]"
        holds, size = "not in" if read.negated else "in", len(self.tables[read.table].rows)
        # What few turns will need is fetched only if one of them gets that far.
        seldom = self._turned <= _SELDOM
        fetch = code.let if seldom else code.before
        if code.knows(atom):
            code.require(f"{code.value(atom)} {holds} {fetch(f'{table}.rows')}")
            return
        named = [part.name for part in subterms(atom) if type(part) is Var and part != ANY]
        keys = [name for name in dict.fromkeys(named) if name in code.bound]
        open_ended = len(keys) < len(set(named))
        if open_ended and seldom and size <= _SELDOM and atom[0] != DETAIL:
            self._turned *= max(size, 1)
            code.first(
                f"if len({table}.rows) > {_SAMPLE}: return anew(tables)(tables, out, budget, seeds, groups)"
            )
            code.scan(row := code.name(), f"{table}.rows")
            code.match_arguments(atom, row)
            return
        self._turned *= (_FEW if keys else max(size, 1)) if open_ended else 1
        if atom[0] == DETAIL or (open_ended and self._first_suffices(read, keys)):
            self._read_by_first(read, fetch)
            return
        if not keys and len(named) == len(set(named)) and all(type(part) is Var for part in atom[1:]):
            found = fetch(f"{table}.rows")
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
            index = fetch(f"{table}.index(indexers[{len(code.indexers) - 1}])")
            key = key_of([code.bound[name] for name in keys])
            found, check = f"{index}.get({key}, ())", f"{key} {holds} {index}"
        if open_ended:
            (code.probe if keys else code.scan)(code.target(atom), found)
        else:
            code.require(check)

    def _first_suffices(self, read: Read, keys: list[str]) -> bool:
        """Whether a large table has few atoms for each first argument, so that rules can share one index."""
        rows = self.tables[read.table].rows
        if len(keys) < 2 or len(rows) < _LARGE or read.atom[1] != Var(keys[0]):
            return False
        return len(rows) <= _FEW * len({row[1] for row in rows})

    def _read_by_first(self, read: Read, fetch: Callable[[str], str]) -> None:
        code = self.code
        code.indexers.append(indexer((read.atom[0], Var("V0"), *[ANY] * (len(read.atom) - 2)), ("V0",)))
        index = fetch(f"tables[{read.table}].index(indexers[{len(code.indexers) - 1}])")
        parts = [code.name() for _ in read.atom[2:]]
        code.probe(f"_, _, {', '.join(parts)}", f"{index}.get({code.value(read.atom[1])}, ())")
        for pattern, part in zip(read.atom[2:], parts, strict=True):
            code.match(pattern, part)

    def _total(self, total: Total) -> None:
        code = self.code
        weights = code.let("{}")
        for key, conditions in total.elements:
            depth, bound, turned = code.depth, dict(code.bound), self._turned
            self.conditions(conditions)
            parts = [code.value(term) for term in key[1:]]
            if not parts and total.function != "#count":
                raise Unsupported("an empty tuple")
            code.line(f"{weights}[({''.join(f'{part}, ' for part in parts)})] = {parts[0] if parts else 0}")
            code.depth, code.bound, self._turned = depth, bound, turned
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


_TEST, _CHECK, _ARITHMETIC, _TOTAL, _LOOP, _RANGE, _BLOCKED = range(7)
