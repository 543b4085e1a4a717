"""Glue for rules/learning.lp: keeps count of what actions led to, and tells the rules what to expect.

The rules say which situation this is, so a cycle is solved once to read that, and again to decide.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from decimal import Decimal
from math import isfinite
from operator import mul
from typing import Any

from attrs import asdict, define, evolve, field

from oat_asp.asp.terms import Term, read_atom, read_term, show
from oat_asp.cycle.decide import decide
from oat_asp.cycle.extension import Extension
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.observe import fresh_names
from oat_asp.cycle.orient import orient
from oat_asp.errors import Fault
from oat_asp.extensions.transition_model import END, Record, TransitionModel
from oat_asp.notation.values import Proposition, Ref, SetOf, Value
from oat_asp.stream.record import Cycle, Entry, Handle, OpenTerm, ids_in

# The action of taking none of those that are learnt.
_NONE_OF_THEM = ""
_CURIOSITY = show(("", "Self", ("curiosity",)))
_LARGEST_DELTA = 1000
# Something new is taken to be worth this many times the most that has been felt or expected, or else a guess.
_OPTIMISM = 1.5
_FIRST_GUESS = 100


@define
class PendingAction:
    """The action whose outcome is awaited, and what has been felt since. It is stored with each cycle."""

    episode: int = 1
    largest_felt: float = 0
    state: str | None = None
    kind: str = _NONE_OF_THEM
    felt: dict[str, float] = field(factory=dict)
    grounds: list[str] = field(factory=list)


class Learning(Extension):
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self._value = FromTerms(loop.schema).value
        self.model, self.pending = TransitionModel(), PendingAction()
        # The cycle after which the model is as the store has it, if there is one.
        self._stored: int | None = None
        self._changed: dict[str, Any] = {}
        self._state, self._options = "", dict[OpenTerm, str]()

    def prepare(self, cycle: Cycle) -> None:
        loaded = self._stored != cycle.number - 1
        if loaded:
            self._load()
        self._stored, self._changed = None, {}
        told = self._read_situation(cycle)
        names = fresh_names("x", {entry.proposition.name for entry in cycle.entries})

        def sensed(kind: str, roles: Mapping[str, Value]) -> None:
            cycle.entries.append(
                Entry(Proposition(kind, (*roles.items(),), next(names), cycle.situation), "inner")
            )

        self._feel(told["felt"])
        if self.pending.state is not None and (self._options or told["ends"]):
            sensed("experience", self._experience())
            self._learn(
                END if (("terminal",),) in told["ends"] else self._state,
                str(cycle.entries[-1].proposition.id),
            )
        if told["ends"]:
            self.pending.episode += 1
            self._options = {}
        if self._options:
            weights = {_key(("", entity, horizon)): weight for entity, horizon, weight in told["weight"]}
            for roles in self._expectations(weights, told["kept"][0][0], loaded):
                sensed("expectation", roles)

    def notes(self, cycle: Cycle) -> Mapping[str, str]:
        if self._options:
            taken = [entry for entry in cycle.entries if entry.kind == "action"][:1]
            kind = self._options.get(taken[0].term, _NONE_OF_THEM) if taken else _NONE_OF_THEM
            self.pending = PendingAction(self.pending.episode, self.pending.largest_felt, self._state, kind)
        self._stored = cycle.number
        changed = self._changed | {"pending": asdict(self.pending)}
        return {f"learning {key}": json.dumps(value) for key, value in changed.items()}

    def _load(self) -> None:
        self.model, self.pending = TransitionModel(), PendingAction()
        for key, text in self.loop.stream.notes("learning "):
            match key.removeprefix("learning ").split("\n"), json.loads(text):
                case ["pending"], fields:
                    self.pending = PendingAction(**fields)
                case ["options", state], kinds:
                    self.model.offer(state, kinds)
                case ["record", state, kind], fields:
                    self.model.put(state, kind, Record(**fields))

    def _read_situation(self, cycle: Cycle) -> dict[str, list[tuple[Any, ...]]]:
        """Solves a copy of the cycle for its state and open options. Returns all that the library told."""
        loop = self.loop
        draft = evolve(cycle, entries=list(map(copy, cycle.entries)), vetoes=[], timings={})
        try:
            decide(orient(draft, loop.memory, loop.settings, cycle.raw), loop.solver)
        finally:
            loop.memory.current = cycle
        told: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        for name, *arguments in draft.reports:
            if name == "_oat_learning_input":
                told[arguments[0][0]].append(arguments[0][1:])
        vetoed = {veto.term for veto in draft.vetoes}
        self._state = " ".join(["in", *(_key(feature) for (feature,) in told["feature"])])
        self._options = {action: _key(kind) for action, kind in told["option"] if action not in vetoed}
        return told

    def _feel(self, changes: list[tuple[Any, ...]]) -> None:
        pending = self.pending
        for entity, horizon, amount, ground in changes:
            if (delta := _number(amount)) and pending.state is not None:
                cell = _key(("", entity, horizon))
                pending.felt[cell] = pending.felt.get(cell, 0) + delta
                pending.grounds = [*pending.grounds, *(handle.label for handle in ids_in(ground))][-5:]

    def _experience(self) -> dict[str, Value]:
        pending = self.pending
        felt = sum(pending.felt.values())
        roles: dict[str, Value] = {"episode": pending.episode}
        roles["felt"] = felt if isinstance(felt, int) else Decimal(repr(felt))
        roles |= {"kind": self._value(read_term(pending.kind))} if pending.kind else {}
        return roles | ({"because": SetOf(tuple(map(Ref, pending.grounds)))} if pending.grounds else {})

    def _learn(self, successor: str, experience: str) -> None:
        pending, state = self.pending, str(self.pending.state)
        record = self.model.records.get((state, pending.kind), Record()).after(
            pending.felt, successor, experience
        )
        self.model.put(state, pending.kind, record)
        self._changed[f"record\n{state}\n{pending.kind}"] = asdict(record)
        self.pending = PendingAction(
            pending.episode, max([pending.largest_felt, *map(abs, pending.felt.values())])
        )

    def _expectations(self, attached: dict[str, int], kept: Term, loaded: bool) -> Iterator[dict[str, Value]]:
        """The effects of each open action, against taking none of them."""
        if type(kept) is not int or not 0 <= kept <= 999:
            raise Fault(f"#const discount is in thousandths, from 0 to 999, and not {show(kept)}")
        model, state, kinds = self.model, self._state, list(dict.fromkeys(self._options.values()))
        has_waited = (state, _NONE_OF_THEM) in model.records
        if model.offer(state, offered := kinds + [_NONE_OF_THEM] * has_waited):
            self._changed[f"options\n{state}"] = offered
        if (expected := abs(sum(model.value(state)[1:]))) > 1.25 * self.pending.largest_felt:
            self.pending.largest_felt = round(expected) if expected > 1 else expected
        cells, novelty = [_CURIOSITY, *model.cells], _OPTIMISM * self.pending.largest_felt or _FIRST_GUESS
        weights, units = [attached.get(cell, 0) for cell in cells], [novelty, *[1] * len(model.cells)]
        model.configure(list(map(mul, weights, units)), kept / 1000)
        model.sweep(state, thorough=loaded)
        waiting = [model.discount * each for each in model.value(state)]
        baseline = model.expectation(state, _NONE_OF_THEM) if has_waited else waiting
        # An untried action is expected to cost nothing. Were it to forgo all that follows, as the model has
        # it, a life that pays would never be interrupted to try one.
        untried = [1.0, *waiting[1:]]
        outcomes = (
            model.expectation(state, kind) if (state, kind) in model.records else untried for kind in kinds
        )
        gains = [
            [(own - base) * unit for own, base, unit in zip(outcome, baseline, units, strict=True)]
            for outcome in outcomes
        ]
        for kind, deltas in zip(kinds, _as_deltas(gains, weights), strict=True):
            record = model.records.get((state, kind), Record())
            because = SetOf(tuple(map(Ref, model.evidence(state, kind))))
            for cell, delta in zip(cells, deltas, strict=True):
                if delta:
                    entity, horizon = map(self._value, read_atom(cell)[1:])
                    roles = {"kind": self._value(read_term(kind)), "entity": entity, "horizon": horizon}
                    yield roles | {"delta": delta, "tries": record.tries, "because": because}


def _as_deltas(gains: list[list[float]], weights: list[int]) -> list[list[int]]:
    """Each action's gains as Deltas: all scaled alike if any is too large, and the best kept ahead."""
    gains = [[gain * bool(weight) for gain, weight in zip(each, weights, strict=True)] for each in gains]
    gains.append([0.0] * len(weights))  # Taking none of them is a rival too, unless it is the best.
    scale = min(1, (_LARGEST_DELTA - 10) / (max(abs(gain) for each in gains for gain in each) or 1))
    deltas = [[round(gain * scale) for gain in each] for each in gains]
    exact = [sum(map(mul, weights, each)) for each in gains]
    best = exact.index(max(exact[:-1]))
    worse = [each for each, worth in zip(deltas, exact, strict=True) if worth < exact[best] - 1e-9]
    if worse:
        cell = max(
            range(len(weights)), key=lambda n: weights[n] * (gains[best][n] - min(g[n] for g in gains))
        )
        behind = max(sum(map(mul, weights, each)) for each in worse) - sum(map(mul, weights, deltas[best]))
        deltas[best][cell] += min(max(behind // weights[cell] + 1, 0), 10)
    return deltas[:-1]


def _number(term: OpenTerm) -> float:
    """What is felt: a whole number, or the text of one that clingo cannot hold."""
    if type(term) is int:
        return term
    with suppress(ValueError):
        if type(term) is str and isfinite(number := float(term)):
            return number
    raise Fault(f"what is felt must be a number, not {_key(term)}")


def _key(term: OpenTerm) -> str:
    """A term as text. One that holds an id would never come again, so nothing could be learnt of it."""

    def closed(part: OpenTerm) -> Term:
        if type(part) is Handle and part.kind not in ("set", "object"):
            raise Fault(
                f"a feature or a learnt action holds the id {part.label}, which never comes again; "
                "describe it by its roles, with distinguishes/1 or learns/2"
            )
        if type(part) is Handle:
            return (part.kind, *map(closed, part.members))
        return (part[0], *map(closed, part[1:])) if type(part) is tuple else part

    return show(closed(term))


def attach(loop: Loop) -> Extension:
    return Learning(loop)
