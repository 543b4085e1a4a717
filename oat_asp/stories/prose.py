"""The natural-language lift: propositions as plain sentences, in the first person or about a hero."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, members
from oat_asp.shipped import GRAMMARS
from oat_asp.stories.form import SELF, Story, is_story, read_story

_SAID = {
    "question": "asked",
    "request": "asked",
    "warning": "warned",
    "promise": "promised",
    "answer": "answered",
    "ask": "asked",
    "greeting": "greeted",
    "thanks": "thanked",
}
_RESULTS = {"succeeded": "worked", "failed": "failed"}
_UNSPOKEN = ("agent", "about", "in_response_to", "events")
_ARGUMENT = re.compile(r"arg\d+")
_FIELD = re.compile(r"\{([\w.]+)(:subject)?\}")
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")


@cache
def _narration() -> dict[str, dict[str, str]]:
    return tomllib.loads((GRAMMARS / "narration.toml").read_text(encoding="utf-8"))


@cache
def _wordings() -> dict[tuple[str, str], list[tuple[set[str], str]]]:
    """The templates of grammars/narration.toml by table and type, each with the conditions in its key."""
    found: dict[tuple[str, str], list[tuple[set[str], str]]] = {}
    for table, entries in _narration().items():
        for key, template in entries.items():
            kind, *roles = key.split()
            found.setdefault((table, kind), []).append((set(roles), template))
    return found


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _listed(items: Iterable[str]) -> str:
    *first, last = [*items] or ["nothing"]
    return f"{', '.join(first)} and {last}" if first else last


def _article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


class Narrator:
    """Tells what `hero` went through. Whoever is `speaker` is "I". `lookup` follows a reference."""

    def __init__(
        self, lookup: Callable[[str], Proposition | None], hero: Value = SELF, speaker: Value = SELF
    ) -> None:
        self.lookup, self.speaker = lookup, speaker
        self.who = "I" if hero == speaker else self.words(hero)
        self.whom, self.self = ("me", "myself") if hero == speaker else (self.who, self.who)
        self.hero = hero

    def words(self, value: Value | None) -> str:
        if value is None or value == self.speaker:
            return "me" if value else "nothing"
        if isinstance(value, Symbol):
            return _spaced(value.name)
        if isinstance(value, Ref):
            found = None if value.dangling else self.lookup(value.id)
            noun = found and _narration()["nouns"].get(found.type, _spaced(found.type))
            return f"the {noun} in {value.id}" if noun else value.id
        if isinstance(value, SetOf):
            return _listed(map(self.words, value.items))
        if isinstance(value, Proposition):
            if phrase := self._worded("phrases", value):
                return phrase
            details = self._details(value)
            return _spaced(value.type) + (f" ({details})" if details else "")
        return f'"{value}"' if isinstance(value, str) else str(value)

    def _worded(self, table: str, proposition: Proposition) -> str | None:
        """The libraries' own wording. An author's type of the same name, with other roles, has none."""

        def find(path: str) -> Value | None:
            found: Value | None = proposition
            for role in path.split("."):
                found = self.lookup(found.id) if isinstance(found, Ref) and not found.dangling else found
                found = found.get(role) if isinstance(found, Proposition) else None
            return self.hero if path == "I" else None if found == SetOf(()) else found

        def complete(text: str) -> bool:
            return all(find(field[1]) is not None for field in _FIELD.finditer(text))

        def fill(field: re.Match[str]) -> str:
            value = find(field[1])
            return "I" if value == self.speaker and (field[2] or field[1] == "I") else self.words(value)

        given = {f"{role}={value.name}" for role, value in proposition.roles if isinstance(value, Symbol)}
        held = dict(proposition.roles).keys() - {"about", "in_response_to"}
        for roles, template in _wordings().get((table, proposition.type), ()):
            named = {role.partition("=")[0] for role in roles}
            text = _OPTIONAL.sub(lambda part: part[1] * complete(part[1]), template)
            if roles - named <= given and held <= named and complete(text):
                return _FIELD.sub(fill, text)
        return None

    def doing(self, action: Proposition) -> str:
        """An action in words that follow "from", as in "kept me from"."""
        if action.type != "speak":
            return "staying silent" if action.type == "silence" else f"carrying out {self.words(action)}"
        hearer = self.self if action.get("to") == self.hero else self.words(action.get("to"))
        content = f": {self.words(action.get('content'))}" if "content" in action else ""
        return f"speaking to {hearer} ({self.words(action.get('type'))}{content})"

    def _details(self, proposition: Proposition, skipped: Iterable[str] = _UNSPOKEN) -> str:
        return ", ".join(
            self.words(value) if _ARGUMENT.fullmatch(role) else f"{_spaced(role)} {self.words(value)}"
            for role, value in proposition.roles
            if role not in skipped
        )

    def sentence(self, proposition: Proposition, part: str) -> str | None:
        """`part` is percept, thought or deed. An option gets no sentence: its decision speaks for it."""
        if part == "deed":
            return self._deed(proposition)
        if proposition.type == "action_option":
            return None
        form = getattr(self, f"_tell_{proposition.type}", None)
        text: str | None = form(proposition) if form else None
        text = text or self._worded("sentences", proposition)
        if text is None:
            details = self._details(proposition, ("agent", "events"))
            thing = _article(_spaced(proposition.type)) + (f" with {details}" if details else "")
            text = f"{self.who} {'noticed' if part == 'percept' else 'concluded that there was'} {thing}."
        return text[:1].upper() + text[1:]

    def _deed(self, action: Proposition) -> str | None:
        if action.type == "silence":
            return None
        if action.type == "adopt" and "story" in action:
            return f"{self.who} took to heart {self.words(action.get('story'))}."
        if action.type != "speak":
            return self._worded("deeds", action) or f"{self.who} carried out {self.words(action)}."
        hearer = self.self if action.get("to") == self.hero else self.words(action.get("to"))
        if is_story(action.get("content")):
            return f"{self.who} told {hearer} a story."
        return f"{self.who} {self._verb(action)} {hearer}: {self._quoted(action)}"

    def _verb(self, act: Proposition) -> str:
        return _SAID.get(self.words(act.get("type")), "told")

    def _quoted(self, act: Proposition) -> str:
        return f'"{act["utterance"]}"' if "utterance" in act else f"{self.words(act.get('content'))}."

    def _tell_speech_act(self, act: Proposition) -> str:
        if act.get("type") == Symbol("story"):
            return f"{self.words(act.get('speaker'))} began a story."
        return f"{self.words(act.get('speaker'))} {self._verb(act)} {self.whom}: {self._quoted(act)}"

    def _tell_story(self, story: Proposition) -> str | None:
        return (
            f"{self.who} heard a story from {self.words(story.get('teller'))}." if is_story(story) else None
        )

    def _tell_decision(self, decision: Proposition) -> str | None:
        if "action" in decision:
            return f"{self.who} decided on {self.words(decision.get('action'))}."
        if "selected" not in decision:
            return f"{self.who} found nothing that the critics would allow." if "score" in decision else None
        chosen = [*members(decision.get("selected")), *members(decision.get("subordinates"))]
        options = [self.lookup(each.id) for each in chosen if isinstance(each, Ref)]
        actions = [
            action for option in options if option and isinstance(action := option.get("action"), Proposition)
        ]
        deeds = dict.fromkeys(
            self._worded("choices", action) or _spaced(action.type)
            for action in actions
            if action.type != "silence"
        )
        choice = f"to {_listed(deeds)}" if deeds else "to do nothing"
        why = f", because of {self.words(decision.get('reason'))}" if "reason" in decision else ""
        return f"{self.who} decided {choice}{why}, for a score of {self.words(decision.get('score'))}."

    def _tell_interpretation(self, reading: Proposition) -> str:
        said = reading.get("content")
        is_known = said is not None and not (isinstance(said, Proposition) and said.type == "words")
        content = f": {self.words(said)}" if is_known else ""
        return f"{self.who} took that as {_article(self.words(reading.get('type')))}{content}."

    def _tell_time_said(self, time: Proposition) -> str | None:
        return (
            f'{self.who} took "{time["words"]}" to mean {str(time["at"]).replace("T", " at ")}.'
            if "at" in time and "words" in time
            else None
        )

    def _tell_need(self, need: Proposition) -> str | None:
        content = need.get("content")
        if isinstance(content, Proposition) and content.type == "clarification":
            return f"{self.who} was not sure what {self.words(content.get('from'))} meant."
        return None

    def _tell_reflection(self, reflection: Proposition) -> str:
        return f"A thought came to {self.whom}: {self.words(reflection.get('content'))}."

    def _tell_action_result(self, result: Proposition) -> str:
        how = _RESULTS.get(self.words(result.get("status")), "may or may not have happened")
        value = f": {self.words(result.get('value'))}" if "value" in result else ""
        return f"{self.who} learnt that {self.words(result.get('action'))} {how}{value}."

    def _tell_conduct(self, conduct: Proposition) -> str:
        return f"That was a case of {self.words(conduct.get('sort'))}{self._when(conduct)}."

    def _tell_outcome(self, outcome: Proposition) -> str:
        return f"It turned out {self._effect(outcome)}."

    def _tell_generalisation(self, rule: Proposition) -> str:
        counts = f"{self.words(rule.get('support'))} cases, with {self.words(rule.get('exceptions'))} against"
        conduct = f"{self.words(rule.get('sort'))}{self._when(rule)}"
        return f"{self.who} found that {conduct} turns out {self._effect(rule)}, from {counts}."

    def _tell_lesson(self, lesson: Proposition) -> str:
        claims = f"{self.words(lesson.get('claims'))}{self._when(lesson)}"
        return f"{self.who} learnt from {self.words(lesson.get('teller'))}: {claims}."

    def _tell_norm(self, norm: Proposition) -> str:
        entity, horizon, floor, penalty = (
            self.words(norm.get(r)) for r in ("entity", "horizon", "floor", "penalty")
        )
        return f"{self.who} would give up {penalty} to keep {entity} from falling below {floor} ({horizon})."

    def _tell_alternative(self, option: Proposition) -> str:
        stakes = [
            self._effect(each) for each in members(option.get("stakes")) if isinstance(each, Proposition)
        ]
        verdict = "chose" if option.get("verdict") == Symbol("chosen") else "passed over"
        return f"{self.who} {verdict} {self.words(option.get('action'))}" + (
            f", expecting it to go {_listed(stakes)}." if stakes else "."
        )

    def _when(self, proposition: Proposition) -> str:
        return (
            f" with {self.words(proposition.get('features'))}" if members(proposition.get("features")) else ""
        )

    def _effect(self, effect: Proposition) -> str:
        delta = effect.get("delta")
        how = "badly" if isinstance(delta, int) and delta < 0 else "well"
        entity, horizon = self.words(effect.get("entity")), self.words(effect.get("horizon"))
        return f"{how} for {entity} ({self.words(delta)}, {horizon})"


def prose(story: Story, speaker: Value | None = None) -> Iterator[str]:
    """A story's sentences. Those of a story within it are indented."""
    speaker = speaker or story.teller
    narrator = Narrator({str(e.proposition.id): e.proposition for e in story.events}.get, story.hero, speaker)
    if story.kind == "fiction":
        yield "This never happened, but suppose that it did."
    for event in story.events:
        yield from filter(None, [narrator.sentence(event.proposition, event.part)])
        if is_story(event.proposition):
            yield from (f"  {line}" for line in prose(read_story(event.proposition), speaker))
