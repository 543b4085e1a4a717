"""Loads protocols, has clingo check them, and puts what it found into words."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from oat_asp.asp.terms import NONE, Row, Term, name_or_text, show
from oat_asp.errors import Fault, failing_as
from oat_asp.shipped import RULES, shipped_protocols
from oat_asp.solver.client import Solver
from oat_asp.solver.query import atoms_at_rest
from oat_asp.solver.source import read_sources
from oat_asp.spelling import suggestion
from oat_asp.tools.protocols.model import Crossing, Flaw, PathStep, Protocol, State, Transition

MAX_TRANSITIONS = 1000
MAX_GATES = 8

_FIRST_HORIZON = 16
_FOUND = {
    "_oat_beyond": 0,
    "_oat_arc": 4,
    "_oat_end": 1,
    "_oat_success": 1,
    "_oat_debtor": 2,
    "_oat_leader": 1,
    "_oat_passing": 3,
    "_oat_voiding": 2,
    "_oat_came_by": 4,
    "_oat_nearest": 2,
    "_oat_flaw": 3,
    "_oat_crossing": 6,
}
_FLAWS = {
    "no_opening": "no transition leaves the state start, so nothing opens the protocol",
    "two_openers": "both {} and {} can open the protocol; only one role may",
    "roles": "a protocol has two roles that each make some move, and this one has {}",
    "two_leaders": "both {} and {} have precedence; only one role may",
    "two_outcomes": "in {}, {} {} leads to both {} and {}",
    "restart": "in {}, {} leads back to start, which only the opening move leaves",
    "after_end": "{} is an end, yet {} leaves it",
    "reserved": "a move cannot be named {}, which is the speech that refuses a move",
    "gate_clash": "the gates {} and {} have the same place in the order",
    "gate_twice": "the gate {} is declared with two orders or two roles",
    "two_gates": "in {}, {} passes more than one gate",
    "unknown": "no {} is named {}",
    "unreachable": "{} is unreachable",
    "dead_end": "{} is a dead end: no move leaves it, and it is not final",
    "endless": "from {} no end can be reached",
    "ungated": "{} is reached without the gate {}",
    "trespass": "in {}, {} {} would pass the gate {}, which is not that role's",
    "stale_approval": "in {}, {} passes the gate {} while it or a later one is approved; void that first",
}


def check_protocols(where: str, only: str | None = None) -> list[Protocol]:
    """The protocols of a rule file, an agent's folder or a shipped name, or the one of them named `only`."""
    path = _find(where)
    solver = Solver(read_sources(path, '#include "oat/conversation/checks.lp".'))
    declared = solver.call(atoms_at_rest, "", [("transition", 5), ("gate", 4)])
    names = {name_or_text(row[0]): row[0] for row in declared["transition"]}
    if not names:
        raise Fault(
            "this defines no protocol; write transition(Protocol, From, Role, Move, To) facts", str(path)
        )
    if only is not None and only not in names:
        raise Fault(f"no protocol here is named {only}; choose from {', '.join(names)}", str(path))
    checked = []
    for name in names if only is None else [only]:
        for kind, limit in (("transition", MAX_TRANSITIONS), ("gate", MAX_GATES)):
            if sum(row[0] == names[name] for row in declared[kind]) > limit:
                raise Fault(f"{name} has more than {limit} {kind}s, the most that can be checked", str(path))
        checked.append(_Findings(_search(solver, names[name])).protocol(name))
    return checked


def _search(solver: Solver, protocol: Term) -> dict[str, list[Row]]:
    horizon = _FIRST_HORIZON
    while True:
        facts = f"_oat_checked({show(protocol)}). _oat_horizon({horizon})."
        atoms = solver.call(atoms_at_rest, facts, list(_FOUND.items()))
        if not atoms["_oat_beyond"]:
            return atoms
        horizon *= 4


def _find(where: str) -> Path:
    if where in shipped_protocols() and not Path(where).is_file():
        return RULES / "protocols" / f"{where}.lp"
    with failing_as("cannot read the rules", where):
        if Path(where).exists():
            return Path(where)
    hint = suggestion(where, shipped_protocols(), f"the shipped ones are {', '.join(shipped_protocols())}")
    raise Fault(f"there is no such file or protocol{hint}", where)


class _Findings:
    """The atoms that checks.lp gave for one protocol."""

    def __init__(self, atoms: dict[str, list[Row]]) -> None:
        self.atoms = atoms
        self.came_by = {node: (before, role, move) for node, before, role, move in atoms["_oat_came_by"]}
        self.distance = {name_or_text(state): len(self._trace(node)) for state, node in atoms["_oat_nearest"]}

    def protocol(self, name: str) -> Protocol:
        transitions = sorted(self._transitions(), key=lambda one: self._nearness(one.state))
        return Protocol(
            name,
            tuple(dict.fromkeys(one.role for one in transitions)),
            next((role for (role,) in self._rows("_oat_leader")), None),
            tuple(self._states(transitions)),
            tuple(transitions),
            tuple(sorted(self._flaws(), key=lambda flaw: list(_FLAWS).index(flaw.kind))),
            tuple(sorted(self._crossings(), key=lambda one: self._nearness(one.state))),
        )

    def _rows(self, predicate: str) -> list[tuple[str, ...]]:
        return [tuple(map(name_or_text, row)) for row in self.atoms[predicate]]

    def _nearness(self, state: str) -> tuple[int, str]:
        return self.distance.get(state, len(self.came_by) + 1), state

    def _trace(self, node: Term) -> tuple[PathStep, ...]:
        steps = []
        while node in self.came_by:
            node, role, move = self.came_by[node]
            steps.append(PathStep(name_or_text(role), name_or_text(move)))
        return tuple(reversed(steps))

    def _transitions(self) -> Iterator[Transition]:
        gates = {(state, move): gate for state, move, gate in self._rows("_oat_passing")}
        voiding = self._rows("_oat_voiding")
        for state, role, move, to in self._rows("_oat_arc"):
            voids = tuple(gate for by, gate in voiding if by == move)
            yield Transition(state, role, move, to, gates.get((state, move)), voids)

    def _states(self, transitions: list[Transition]) -> Iterator[State]:
        ends, successes, debts = map(self._rows, ("_oat_end", "_oat_success", "_oat_debtor"))
        names = {name for one in transitions for name in (one.state, one.leads_to)} | {
            name for (name,) in ends
        }
        for name in sorted(names, key=lambda name: ((name,) in ends, self._nearness(name))):
            debtors = tuple(role for state, role in debts if state == name)
            yield State(name, (name,) in ends, (name,) in successes, debtors)

    def _flaws(self) -> Iterator[Flaw]:
        for (kind,), details, node in self.atoms["_oat_flaw"]:
            message = _FLAWS[kind].format(*map(name_or_text, details[1:]))
            yield Flaw(kind, message, None if node == NONE else self._trace(node))

    def _crossings(self) -> Iterator[Crossing]:
        for node, *names in self.atoms["_oat_crossing"]:
            leader, leading, role, move, result = map(name_or_text, names)
            yield Crossing(
                name_or_text(node[1]),
                PathStep(leader, leading),
                PathStep(role, move),
                result,
                self._trace(node),
            )
