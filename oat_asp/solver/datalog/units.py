"""Rules that are evaluated together, and the slots through which they pass atoms on."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import MAX_TERM_DEPTH, Function, Signature, signature, variables
from oat_asp.solver.datalog.joins import Join, join_for
from oat_asp.solver.datalog.plan import Read
from oat_asp.solver.datalog.table import EMPTY, Rows, Table, Unsupported

# A recursion that is still going after this many rounds may never end. Clingo's limits deal with it.
_MAX_ROUNDS = 2000
_MAX_ROWS = 500_000


class AtomSlot:
    """The atoms that one source gives to one predicate. `readers` are numbers of units."""

    __slots__ = ("readers", "table", "views")

    def __init__(self, table: Table = EMPTY) -> None:
        self.table = table
        self.views: list[PredicateView] = []
        self.readers: list[int] = []

    def set(self, rows: Rows, stale: bytearray) -> None:
        """Takes these atoms. If they are not the ones that it had, its readers become stale."""
        if rows != self.table.rows:
            self.table = Table(rows) if rows else EMPTY
            for view in self.views:
                view.table = None
            for reader in self.readers:
                stale[reader] = 1


class PredicateView:
    """The union of some slots, made when it is first needed."""

    __slots__ = ("slots", "table")

    def __init__(self, slots: Sequence[AtomSlot]) -> None:
        self.slots = slots
        self.table: Table | None = None
        for slot in slots:
            slot.views.append(self)

    def current(self) -> Table:
        return self.table or self.merged()

    def merged(self) -> Table:
        found = EMPTY
        own = False
        for slot in self.slots:
            table = slot.table
            if found is EMPTY:
                found = table
            elif own:
                found.rows.update(table.rows)
            elif table is not EMPTY:
                found, own = Table(found.rows | table.rows), True
        self.table = found
        return found


class Single:
    """A rule that does not feed itself. It is compiled when it first has something to read."""

    def __init__(self, rule: Rule, view: Callable[[Function], PredicateView]) -> None:
        self.rules = [rule]
        self.slot = AtomSlot()
        self.outputs = [(head, self.slot) for head in rule.heads()]
        self._views = {atom: view(atom) for atom, _ in rule.reads()}
        self._needs = [self._views[atom] for atom, needed in rule.reads() if needed]
        self._reads: list[PredicateView] = []
        self._join: Join | None = None

    def run(self, stale: bytearray) -> None:
        rows: Rows = {}
        for view in self._needs:
            if (view.table or view.merged()) is EMPTY:
                break
        else:
            if self._join is None:
                plan, self._join = join_for(self.rules[0], lambda atom: self._views[atom].current())
                self._reads = [self._views[atom] for atom in plan.atoms]
            self._join([view.table or view.merged() for view in self._reads], rows)
        if rows or self.slot.table is not EMPTY:
            self.slot.set(rows, stale)


class RecursiveUnit:
    """Rules that feed each other, evaluated semi-naively. The `doubtful` ones do so through negation."""

    def __init__(
        self, rules: list[Rule], doubtful: set[Rule], view: Callable[[Function], PredicateView]
    ) -> None:
        self.rules, self._doubtful = rules, doubtful
        heads = [head for rule in rules for head in rule.heads()]
        self._slots = {signature(head): AtomSlot() for head in heads}
        self.outputs = [(head, self._slots[signature(head)]) for head in heads]
        self._views = {atom: view(atom) for rule in rules for atom, _ in rule.reads()}
        self._seeds = [
            (signature(atom), each) for atom, each in self._views.items() if signature(atom) in self._slots
        ]
        self._needs = {
            rule: [self._source(atom) for atom, needed in rule.reads() if needed] for rule in rules
        }
        self._joins: dict[Rule, tuple[Join, list[Signature | PredicateView]]] = {}
        self._joined: dict[Rule, list[int]] = {}
        self._gives = {rule: signature(head) for rule in rules for head in rule.heads()}
        nests = any(type(part) is tuple and variables(part) for head in heads for part in head[1:])
        self._rounds = MAX_TERM_DEPTH // 3 if nests else _MAX_ROUNDS

    def _source(self, atom: Function) -> Signature | PredicateView:
        return signature(atom) if signature(atom) in self._slots else self._views[atom]

    def run(self, stale: bytearray) -> None:
        whole = {each: Table({}) for each in self._slots}
        for each, view in self._seeds:
            whole[each].rows.update(view.current().rows)
        latest: dict[Signature, Table] | None = None
        for _ in range(self._rounds):
            derived: dict[Signature, Rows] = {}
            for rule in self.rules:
                self._fire(rule, whole, latest, derived)
            latest = {}
            for each, rows in derived.items():
                known = whole[each].rows
                if new := {row: None for row in rows if row not in known}:
                    latest[each] = Table(new)
                    whole[each].extend(new)
                    if len(known) > _MAX_ROWS:
                        raise Unsupported("a large recursion")
            if not latest:
                for each, slot in self._slots.items():
                    slot.set(whole[each].rows, stale)
                return
        raise Unsupported("a long recursion")

    def _fire(
        self,
        rule: Rule,
        whole: dict[Signature, Table],
        latest: dict[Signature, Table] | None,
        derived: dict[Signature, Rows],
    ) -> None:
        """Derives what the rule can: from everything at first, and then only with the latest atoms."""

        def table(source: Signature | PredicateView) -> Table:
            return source.current() if isinstance(source, PredicateView) else whole[source]

        needs = self._needs[rule]
        if (latest is not None and latest.keys().isdisjoint(needs)) or not all(
            table(each).rows for each in needs
        ):
            return
        if rule in self._doubtful:
            raise Unsupported(f"a loop through negation at {rule.file}:{rule.line}")
        if rule not in self._joins:
            plan, join = join_for(rule, lambda atom: table(self._source(atom)))
            self._joins[rule] = join, [self._source(atom) for atom in plan.atoms]
            self._joined[rule] = [
                each.table for each in plan.body if isinstance(each, Read) and not each.negated
            ]
        join, sources = self._joins[rule]
        tables = [table(source) for source in sources]
        rows = derived.setdefault(self._gives[rule], {})
        if latest is None:
            join(tables, rows)
            return
        for place in self._joined[rule]:
            if (source := sources[place]) in latest:
                join([*tables[:place], latest[source], *tables[place + 1 :]], rows)
