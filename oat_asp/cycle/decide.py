"""Decide: solves the rules, and lifts what they derived, weighed and chose into the cycle's record."""

from __future__ import annotations

from functools import partial
from time import perf_counter
from typing import cast

from attrs import evolve

from oat_asp.asp.terms import Term, show
from oat_asp.cycle.derived import Derived
from oat_asp.cycle.feed import feed_of
from oat_asp.cycle.garbage import collector_paused
from oat_asp.cycle.observe import fresh_names
from oat_asp.cycle.orient import Orientation
from oat_asp.cycle.wording import Wording
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value
from oat_asp.solver.client import Solver
from oat_asp.solver.datalog.budget import Unsupported
from oat_asp.solver.exchange import Answer, Problem
from oat_asp.stream.record import Breach, Cycle, Effect, Entry, Handle, OpenTerm, Veto, ids_in, points

_SELF = Symbol("Self")
_THIS_DECISION = ("this_decision",)


def decide(orientation: Orientation, solver: Solver, came: float | None = None) -> None:
    """Solves the rules, and fills in the cycle. Memory and the stream are left as they were.

    A deadline counts from when the input `came`. A tenth of it is kept back for Act and the record.
    """
    cycle, started = orientation.cycle, perf_counter()
    began = came or started - orientation.seconds
    cycle.revision = solver.revision
    if orientation.settings.fast:
        try:
            with collector_paused():
                _by_changes(orientation, solver, began, started)
            return
        except Unsupported as reason:
            cycle.fallback_reason = str(reason)
    answer = solver.solve(_within_deadline(orientation.problem, began), orientation.consult)
    derived = Derived(cycle, answer, orientation)
    derived.check()
    _record(derived, started)


def _by_changes(orientation: Orientation, solver: Solver, began: float, started: float) -> None:
    """Has the Datalog engine solve the cycle. The plain path words every fault."""
    feed = feed_of(solver.evaluation)
    consult = partial(orientation.consult, slots=feed.slots)
    answer = solver.evaluate(
        partial(feed.give, orientation), _within_deadline(orientation.limits(), began), consult
    )
    derived = Derived(orientation.cycle, answer, orientation, feed.slots)
    try:
        derived.check()
    except Fault:
        raise Unsupported("a fault") from None
    _record(derived, started)


def _within_deadline(problem: Problem, began: float) -> Problem:
    if problem.deadline is None:
        return problem
    return evolve(problem, deadline=max(0.9 * problem.deadline - (perf_counter() - began), 0))


def _record(derived: Derived, started: float) -> None:
    cycle, solved = derived.cycle, perf_counter()
    _lift(cycle, derived.answer, derived)
    timings = {
        "sense": derived.orientation.seconds,
        "rules": solved - started,
        "lift": perf_counter() - solved,
    }
    cycle.timings = {
        name: int(seconds * 1e6 + 0.5) / 1e6 for name, seconds in (timings | derived.answer.timings).items()
    }


def _lift(cycle: Cycle, answer: Answer, derived: Derived) -> None:
    derived.lift()
    opened = derived.open
    cycle.optimal, cycle.blocked = answer.optimal, answer.primary is None
    cycle.effects = [Effect._make(derived.open_all(effect)) for effect in answer.effects]
    cycle.breaches = [Breach(*map(opened, breach)) for breach in answer.breaches]
    cycle.reports = derived.reports()
    for critic, action in answer.vetoes:
        name = critic if type(critic) is str else show(_by_label(opened(critic)))
        cycle.vetoes.append(Veto(name, derived.from_terms.proposition(opened(action)), opened(action)))
    _Choice(cycle, answer, derived).lift()


def _by_label(term: OpenTerm) -> Term:
    """The term with the text of each id in its place."""
    if type(term) is Handle:
        return ("", *map(_by_label, term.members)) if term.members else (term.label,)
    return (term[0], *map(_by_label, term[1:])) if type(term) is tuple else cast(Term, term)


class _Choice:
    """Adds the options, the decision and the actions to a cycle."""

    def __init__(self, cycle: Cycle, answer: Answer, derived: Derived) -> None:
        self.cycle, self.answer, self.derived, self.memory = cycle, answer, derived, derived.memory
        self.taken = {entry.proposition.name for entry in cycle.entries}
        self.chosen = [] if answer.primary is None else [answer.primary, *answer.subordinates]

    def lift(self) -> None:
        options = self._options()
        roles: list[tuple[str, Value]] = [("agent", _SELF)]
        if self.chosen:
            roles.append(("selected", options[0]))
        if len(self.chosen) > 1:
            roles.append(("subordinates", SetOf(tuple(options[1 : len(self.chosen)]))))
        if reasons := self._reasons():
            roles.append(("reason", SetOf(reasons)))
        roles.append(("score", points(self.cycle.hundredths)))
        name = next(fresh_names("d", self.taken))
        decision = self._add("decision", roles, name, "decision", "decide")
        for name, term in zip(fresh_names("a", self.taken), self.chosen, strict=False):
            action = self._action(term, decision)
            self._add(action.type, list(action.roles), name, "action", "act", self.derived.open(term))

    def _add(
        self,
        type: str,
        roles: list[tuple[str, Value]],
        name: str,
        kind: str,
        phase: str,
        term: OpenTerm = None,
    ) -> Ref:
        cycle = self.cycle
        cycle.entries.append(Entry(Proposition(type, tuple(roles), name, cycle.situation), kind, phase, term))
        return Ref(f"{cycle.situation}.{name}")

    def _options(self) -> list[Ref]:
        found = []
        for name, (term, worth) in zip(fresh_names("o", self.taken), self.answer.options, strict=False):
            opened = self.derived.open(term)
            roles = [("action", self.derived.from_terms.proposition(opened)), ("worth", points(worth))]
            found.append(self._add("action_option", [*roles], name, "option", "decide", opened))
        return found

    def _told(self, action: Term | None, role: str) -> list[Term]:
        return [
            told[1]
            for each, told in self.answer.atoms.get("_oat_told", ())
            if each == action and told[0] == role
        ]

    def _reasons(self) -> tuple[Ref, ...]:
        """What the primary is about, and the propositions named in its effects' Because."""
        primary = self.answer.primary
        terms = [
            *self._told(primary, "about"),
            *(effect[4] for effect in self.answer.effects if effect[0] == primary),
        ]
        return tuple(
            Ref(handle.label)
            for handle in sorted({h for t in set(terms) for h in ids_in(self.derived.open(t))})
        )

    def _action(self, term: Term, decision: Ref) -> Proposition:
        opened, value = self.derived.open, self.derived.from_terms.value
        action = self.derived.from_terms.proposition(opened(term))
        about = self._told(term, "about")
        grounds = [
            Ref(handle.label) for handle in sorted({h for each in about for h in ids_in(opened(each))})
        ]
        grounds += [decision] * (_THIS_DECISION in about)
        answers = tuple(value(opened(act)) for act in self._told(term, "in_response_to"))
        extra: dict[str, Value] = {"about": SetOf(tuple(grounds))} if grounds else {}
        if answers:
            extra["in_response_to"] = answers[0] if len(answers) == 1 else SetOf(answers)
        roles = dict(action.roles)
        if action.type != "speak":
            return Proposition(action.type, tuple((roles | extra | roles).items())) if extra else action
        head = {role: roles.get(role, Symbol("none")) for role in ("to", "type", "manner")}
        speech = head | extra | roles
        wording = Wording(self.answer.atoms.get("_oat_words", ()), self._lookup)
        speech["utterance"] = wording.utterance(Proposition("speak", tuple(speech.items())))
        return Proposition("speak", tuple(speech.items()))

    def _lookup(self, id: str) -> Proposition | None:
        situation, _, name = id.rpartition(".")
        place = self.cycle.place(name) if situation == self.cycle.situation else None
        return self.memory.stream.get(id) if place is None else self.cycle.entries[place].proposition
