"""A recorded cycle, run again under its own rules so that it can be questioned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any, cast

from oat_asp.asp.rewriting import replace
from oat_asp.asp.terms import Function, Term, Var, signature
from oat_asp.cycle.derived import Derived
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.orient import orient
from oat_asp.cycle.settings import Settings
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Ref, Value, map_roles
from oat_asp.solver.client import Arguments, Result
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.whynot.calls import PHRASES, survey
from oat_asp.solver.whynot.findings import Actions, Origin, Premise
from oat_asp.stream.record import Cycle, Entry, Handle, OpenTerm
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.finding import find_cycle
from oat_asp.tools.explain.formatting import INTERNAL, action_text
from oat_asp.tools.explain.plain_words import PlainWords, quoted
from oat_asp.tools.explain.stored_rules import RuleRevision, RuleText, StoredRules, store_name

_KEPT = 32


def rewound(cycle: Cycle) -> Cycle:
    """A copy of the cycle with only its input, as it was before its rules ran."""
    unlifted = {entry.proposition.id for entry in cycle.entries if not entry.lifted}

    def resolved(value: Value) -> Value:
        return Ref(value.id) if isinstance(value, Ref) and value.id in unlifted else value

    entries = [
        Entry(
            map_roles(entry.proposition, resolved) if unlifted else entry.proposition, entry.kind, entry.phase
        )
        for entry in cycle.entries
        if entry.kind in ("percept", "inner")
    ]
    facts, recalled = list(cycle.facts), list(cycle.recalled)
    return Cycle(
        cycle.number, cycle.situation, cycle.time, cycle.raw, "", entries, facts, recalled, cycle.hidden
    )


class Rerun:
    """A cycle solved again. `chosen` are its recorded actions among the `options`, as rules saw them."""

    def __init__(self, stream: Stream, cycle: Cycle, rules: RuleRevision) -> None:
        self.stream, self.cycle, self.rules = stream, cycle, rules
        memory = Memory(rules.solver.outline, stream, cycle.number - 1)
        self._orientation = orient(rewound(cycle), memory, Settings(fast=False))
        self.problem = self._orientation.problem
        self._run(None)
        recorded = [entry.term for entry in cycle.entries if entry.kind == "action"]
        if list(map(self.open, self.chosen)) != recorded:
            self._run(self._as_options(recorded, stream))
        self._origins = {self.open_atom(atom): origin for atom, origin in self.survey.origins.items()}
        self._derivations = {
            self.open(atom[1]): self.open_atom(atom) for _, atom in self.survey.answer.derived
        }

    def _run(self, recorded: Actions | None) -> None:
        self.survey = self.ask(survey, recorded)
        answer = self.survey.answer
        self.options = self.survey.options
        self.chosen: Actions = () if answer.primary is None else (answer.primary, *answer.subordinates)
        self._derived = Derived(rewound(self.cycle), answer, self._orientation)
        self._derived.lift()

    def _as_options(self, recorded: list[OpenTerm], stream: Stream) -> Actions:
        """Finds the recorded actions among the options, by name since ids depend on the choice."""
        names = {self.cycle.handle(n): entry.term for n, entry in enumerate(self.cycle.entries) if entry.term}
        again = self._derived.cycle
        names_again = {again.handle(n): entry.term for n, entry in enumerate(again.entries) if entry.term}
        options = {_by_name(self.open(option), names_again): option for option in self.options}
        found = tuple(options.get(_by_name(action, names)) for action in recorded)
        if None in found:
            cause = f"cycle {self.cycle.number} does not run again as it was recorded"
            raise Fault(cause, store_name(stream))
        return cast(Actions, found)

    def ask(
        self,
        question: Callable[[Program, Problem, Consult, *Arguments], Result],
        *arguments: *Arguments,
        seconds: float = 0,
    ) -> Result:
        """Runs a function of `solver.whynot.calls` on this cycle, with `seconds` more than a cycle has."""
        return self.rules.solver.call(
            question, self.problem, self._orientation.consult, *arguments, extra=seconds
        )

    def open(self, term: Term | None) -> OpenTerm:
        """The term with ids where the rules saw slots and names."""
        return self._derived.open(term)

    def open_atom(self, atom: Function) -> OpenTerm:
        return (atom[0], *map(self.open, atom[1:]))

    def open_premise(self, premise: Premise) -> Premise:
        return premise._replace(term=self.open_atom(premise.term))

    def folded(self, term: OpenTerm) -> OpenTerm:
        """The term with `…` for each part that only the libraries know, unless they are shown in full."""

        def hidden(part: OpenTerm) -> Var | None:
            if type(part) is tuple and (part[0].startswith(INTERNAL) or (part[1:] and part[0] in names)):
                return Var("…")
            return None

        names = self.rules.library_names
        return term if self.rules.full else replace(term, hidden)

    def label(self, opened: OpenTerm, action: Proposition) -> str:
        """An action in short. Speech whose content is a library's is given by its words."""
        if action.type == "speak" and len(opened) == 5 and self.folded(opened[3]) != opened[3]:
            return action_text(action, content=False).replace("…", quoted(self.words.utterance(action)), 1)
        return action_text(action)

    @cached_property
    def words(self) -> PlainWords:
        phrases = [atom[1:] for name in PHRASES for atom in self.survey.origins if signature(atom) == name]
        return PlainWords(self.stream, self.rules, phrases, self._derived.from_terms)

    def spellings(self) -> dict[str, list[Term]]:
        """For each id that the rules could see, the terms that stood for it."""
        found = defaultdict(list)
        for term, handle in (*self._derived.slots.items(), *self._derived.all_names().items()):
            found[handle.label].append(term)
        return found

    def action(self, term: Term) -> Proposition:
        return self._derived.from_terms.proposition(self.open(term))

    def site(self, origin: Origin | None) -> RuleText | None:
        return self.rules.site(origin.file, origin.line) if origin else None

    def read(self, origin: Origin | None) -> tuple[str, ...]:
        """The ids of the lifted propositions that a rule read."""
        handles = map(self.open, origin.reads if origin else ())
        return tuple(handle.label for handle in handles if type(handle) is Handle and handle.kind == "id")

    def origin(self, *atoms: OpenTerm) -> Origin | None:
        """The origin of the first of these atoms that holds."""
        return next(filter(None, map(self._origins.get, atoms)), None)

    def atoms(self, place: int) -> list[OpenTerm]:
        """The atoms that may have derived one of the cycle's entries, or offered it, the likeliest first."""
        entry = self.cycle.entries[place]
        if entry.kind not in ("action", "option"):
            return [atom] if (atom := self._derivations.get(self.cycle.handle(place))) else []
        beside = [("subordinate", entry.term, self.open(primary)) for primary in self.chosen[:1]]
        offers = [("candidate", entry.term), ("subordinate", entry.term), *beside]
        return offers[::-1] if entry.term in map(self.open, self.chosen[1:]) else offers


def _by_name(term: OpenTerm, names: Mapping[Any, OpenTerm]) -> OpenTerm:
    return replace(term, lambda part: _by_name(names[part], names) if part in names else None)


class Reruns:
    """The latest reruns of a stream's cycles. `notes` says why any could not be run."""

    def __init__(self, stream: Stream, full: bool = False) -> None:
        self.stream, self.stored_rules = stream, StoredRules(stream, full)
        self.notes: dict[str, None] = {}
        self._words: dict[str, PlainWords] = {}
        self._rerun = lru_cache(_KEPT)(self._run)

    def get(self, cycle: Cycle, place: int | None = None) -> Rerun | None:
        """The rerun, unless it failed, or no rule made the entry at this place."""
        is_input = place is not None and cycle.entries[place].kind in ("percept", "inner")
        return None if is_input else self._rerun(cycle.number)

    def recorded_words(self, cycle: Cycle) -> PlainWords:
        """The words that a cycle's rules give without being run."""
        if cycle.revision not in self._words:
            try:
                rules = self.stored_rules[cycle.revision]
                self._words[cycle.revision] = PlainWords(self.stream, rules, rules.names.phrases)
            except Fault:
                self._words[cycle.revision] = PlainWords(self.stream)
        return self._words[cycle.revision]

    def _run(self, number: int) -> Rerun | None:
        try:
            cycle = find_cycle(self.stream, number)
            return Rerun(self.stream, cycle, self.stored_rules[cycle.revision])
        except Fault as fault:
            self.notes[f"The rules of cycle {number} could not be run again: {fault}"] = None
            return None
