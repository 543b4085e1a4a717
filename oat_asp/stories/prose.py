"""The natural-language lift: propositions as plain sentences, in the first person or about a hero."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from oat_asp.notation.template import Placeholder, Template, follow, in_a_row, parse_template
from oat_asp.notation.values import SELF, Proposition, Ref, SetOf, Symbol, Value, members, spelling_of
from oat_asp.shipped import GRAMMARS
from oat_asp.stories.form import Story, is_story, read_story

_UNSPOKEN = ("agent", "about", "in_response_to", "events")
_ARGUMENT = re.compile(r"arg\d+")


@cache
def _narration() -> dict[str, dict[str, str]]:
    return tomllib.loads((GRAMMARS / "narration.toml").read_text(encoding="utf-8"))


@cache
def _wordings() -> dict[tuple[str, str], list[tuple[set[str], Template]]]:
    """The templates of grammars/narration.toml by table and type, each with the conditions in its key."""
    found: dict[tuple[str, str], list[tuple[set[str], Template]]] = {}
    for table, entries in _narration().items():
        for key, text in entries.items():
            kind, *roles = key.split()
            found.setdefault((table, kind), []).append((set(roles), parse_template(text)))
    return found


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


class Narrator:
    """Tells what `hero` went through. Whoever is `speaker` is "I". `lookup` follows a reference."""

    def __init__(
        self, lookup: Callable[[str], Proposition | None], hero: Value = SELF, speaker: Value = SELF
    ) -> None:
        self.lookup, self.hero, self.speaker = lookup, hero, speaker
        self.who = "I" if hero == speaker else self.words(hero)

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
            return in_a_row(map(self.words, value.items)) or "nothing"
        if isinstance(value, Proposition):
            if phrase := self._worded("phrases", value):
                return phrase
            details = self._details(value)
            return _spaced(value.type) + (f" ({details})" if details else "")
        return f'"{value}"' if isinstance(value, str) else str(value)

    def _worded(self, table: str, proposition: Proposition) -> str | None:
        """The libraries' own wording. An author's type of the same name, with other roles, has none."""

        def say(place: Placeholder) -> str | None:
            found = self.hero if place.path == "hero" else follow(proposition, place.path, self.lookup)
            if place.path == "I":
                return self.who
            return None if found is None or found == SetOf(()) else self._styled(found, place.style)

        given = {
            f"{role}={ending}" for role, value in proposition.roles for ending in ("", spelling_of(value))
        }
        held = dict(proposition.roles).keys() - {"about", "in_response_to"}
        for roles, template in _wordings().get((table, proposition.type), ()):
            named = {role.partition("=")[0] for role in roles}
            if roles - named <= given and (held <= named or "*" in roles) and template.is_complete(say):
                return template.fill(say)
        return None

    def _styled(self, value: Value, style: str) -> str:
        words = self.words(value)
        styles = {
            "subject": "I" if value == self.speaker else words,
            "object": words if value != self.hero else "myself" if self.who == "I" else self.who,
            "article": _article(words),
            "verb": _narration()["verbs"].get(words, "told"),
            "how": "badly" if words.startswith("-") else "well",
            "date": words.strip('"').replace("T", " at "),
        }
        return styles.get(style, words)

    def doing(self, action: Proposition) -> str:
        """An action in words that follow "from", as in "kept me from"."""
        return self._worded("doings", action) or f"carrying out {self.words(action)}"

    def _details(self, proposition: Proposition, skipped: Iterable[str] = _UNSPOKEN) -> str:
        return ", ".join(
            self.words(value) if _ARGUMENT.fullmatch(role) else f"{_spaced(role)} {self.words(value)}"
            for role, value in proposition.roles
            if role not in skipped
        )

    def sentence(self, proposition: Proposition, part: str) -> str | None:
        """`part` is percept, thought or deed. An option gets no sentence: its decision speaks for it."""
        if proposition.type in ("action_option", "silence"):
            return None
        if part == "deed":
            return self._worded("deeds", proposition) or f"{self.who} carried out {self.words(proposition)}."
        if proposition.type == "decision" and "selected" in proposition and "action" not in proposition:
            return self._decision(proposition)
        text = self._worded("sentences", proposition)
        if text is None:
            details = self._details(proposition, ("agent", "events"))
            thing = _article(_spaced(proposition.type)) + (f" with {details}" if details else "")
            text = f"{self.who} {'noticed' if part == 'percept' else 'concluded that there was'} {thing}."
        return text[:1].upper() + text[1:]

    def _decision(self, decision: Proposition) -> str:
        chosen = [*members(decision.get("selected")), *members(decision.get("subordinates"))]
        actions = (follow(option, "action", self.lookup) for option in chosen)
        deeds = dict.fromkeys(
            self._worded("choices", action) or _spaced(action.type)
            for action in actions
            if isinstance(action, Proposition) and action.type != "silence"
        )
        why = f", because of {self.words(decision.get('reason'))}" if "reason" in decision else ""
        score = self.words(decision.get("score"))
        return f"{self.who} decided to {in_a_row(deeds) or 'do nothing'}{why}, for a score of {score}."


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
