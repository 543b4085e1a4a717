"""Consults a language model, if the user has set one. What it gives is a percept, and never a choice."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import TypeVar

from attrs import evolve

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.language.endpoint import ModelEndpoint, Unreachable, Unusable
from oat_asp.language.heard import Heard
from oat_asp.language.prompts import Interpreter, reflect
from oat_asp.language.understanding import SELF_CONTAINED
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol
from oat_asp.stories.episode import moment, part_of
from oat_asp.stories.prose import Narrator
from oat_asp.stream.record import Cycle

# Seconds for which a model that did not answer is left alone, so that not every cycle waits for it.
REST = 60

Result = TypeVar("Result")


def attach(loop: Loop) -> LanguageModel:
    return LanguageModel(loop)


class LanguageModel(Extension):
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        table = loop.settings.tables.get("language_model", {})
        try:
            self.endpoint = ModelEndpoint.read(table)
        except Fault as fault:
            raise fault.at(str(loop.path / "settings.toml") if table else "OAT_MODEL_URL", None) from None
        self._resting_until = 0.0

    def second_opinion(
        self, said: Utterance, heard: Heard, words: Words, offered: Sequence[str], forceful: bool
    ) -> Heard:
        """What was heard, as the model reads it. Without `forceful`, the grammar's force stands."""
        endpoint = self.endpoint
        unknown = heard.doubt is not None and heard.doubt.problem == "unknown"
        if not endpoint or endpoint.interpret == "never" or not said.tokens:
            return heard
        settled = heard.is_move or heard.in_response_to or heard.heard_again or heard.doubt
        if not unknown and (endpoint.interpret != "always" or settled):
            return heard
        found = self._consult(lambda: Interpreter(endpoint, words, offered).interpret(said.text))
        if found is None:
            return heard
        plain = all(finding.rule == "assertion_plain" for finding in said.findings)
        force = found.type if forceful and (plain or endpoint.interpret == "always") else heard.type
        if found.content is None and force not in SELF_CONTAINED:
            return heard
        urgency = found.urgency if heard.urgency == "normal" else heard.urgency
        # Nothing accounts for the words of a reading that the grammar did not find too.
        leftover = heard.leftover if (force, found.content) == (heard.type, heard.content) else said.text
        marked = evolve(heard, model=endpoint.model, doubt=None, leftover=leftover)
        return evolve(marked, type=force, urgency=urgency, content=found.content)

    def sense(self) -> Iterator[Proposition]:
        """A reflection on the last cycle, if anything was said in it or a new deed began."""
        endpoint, cycle = self.endpoint, self.loop.previous
        if not endpoint or not endpoint.reflect or not cycle or not self._is_eventful(cycle):
            return
        shown = [
            entry for entry in sorted(cycle.entries, key=moment) if entry.lifted and entry.kind != "option"
        ]
        shown = [each for each in shown if each.proposition.type not in ("reflection", "silence", "decision")]
        narrator = Narrator(self.loop.stream.get)
        told = (narrator.sentence(each.proposition, part_of(each)) for each in shown)
        if text := self._consult(lambda: reflect(endpoint, "\n".join(filter(None, told)))):
            about = SetOf(tuple(Ref(str(each.proposition.id)) for each in shown))
            roles = ("phase", Symbol("act")), ("about", about), ("content", text)
            yield Proposition("reflection", (*roles, ("source", Symbol("model")), ("model", endpoint.model)))

    def _is_eventful(self, cycle: Cycle) -> bool:
        before = self.loop.stream.cycle(cycle.number - 1)
        earlier = [(action.type, action.roles) for action in before.actions] if before else []
        fresh = any(a.type != "silence" and (a.type, a.roles) not in earlier for a in cycle.actions)
        return fresh or any(each.type == "speech_act" for each in cycle.propositions)

    def _consult(self, ask: Callable[[], Result]) -> Result | None:
        if monotonic() < self._resting_until:
            return None
        try:
            return ask()
        except Unusable as failure:
            self._resting_until = monotonic() + REST * isinstance(failure, Unreachable)
            self.loop.warnings.append(f"warning: going on without the language model, as {failure}")
            return None
