"""Renders the content of speech as an utterance, from `phrase` templates or by default."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import cache

from oat_asp.asp.terms import Term
from oat_asp.notation.template import Placeholder, follow, in_a_row, parse_template
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, spelling_of, type_of

_MAX_NESTING = 16
_MAX_WORDS = 4000
_MAX_ITEMS, _SHORTEST_ITEM = 500, 60


class Wording:
    """`phrases` holds (Type, Manner, Template) terms. `lookup` finds the proposition behind a reference."""

    def __init__(
        self, phrases: Iterable[tuple[Term, Term, Term]], lookup: Callable[[str], Proposition | None]
    ) -> None:
        self.phrases = [
            (_name(kind), _name(manner), text) for kind, manner, text in phrases if type(text) is str
        ]
        self.lookup = lookup

    def utterance(self, speech: Proposition) -> str:
        content = speech.get("content")
        phrased = None if content is None else self._phrased(content, speech, 0)
        if phrased is not None:
            return phrased
        if isinstance(content, str):
            return content
        force = spelling_of(speech.get("type")).replace("_", " ")
        said = self.words(content, speech, spaced=True) if content is not None else ""
        text = f"{force}: {said}" if force and said else force or said
        return text[:1].upper() + text[1:] + ("?" if force == "question" else ".")

    def words(self, value: Value, speech: Proposition, depth: int = 0, spaced: bool = False) -> str:
        """A value in plain words. With `spaced`, underscores in its names become spaces."""
        if isinstance(value, Symbol):
            own = (t for k, m, t in self.phrases if (k, m) == (value.name, "plain") and "{" not in t)
            return next(own, "").removesuffix(".") or value.name.replace("_", " " if spaced else "_")
        if isinstance(value, Ref):
            found = self._followed(value) if depth < _MAX_NESTING else None
            return (
                self.words(found, speech, depth + 1, spaced) if isinstance(found, Proposition) else value.id
            )
        if isinstance(value, SetOf):
            return _listed([self.words(item, speech, depth + 1, spaced) for item in value.items])
        if not isinstance(value, Proposition):
            return str(value)
        phrased = self._phrased(value, speech, depth) if depth < _MAX_NESTING else None
        if phrased is not None:
            return phrased.removesuffix(".")
        parts = [
            ("" if re.fullmatch(r"arg\d+", role) else f"{role.replace('_', ' ')} ")
            + self.words(inner, speech, depth + 1, spaced)
            for role, inner in value.roles
        ]
        return (value.type.replace("_", " ") + (f" ({', '.join(parts)})" if parts else ""))[:_MAX_WORDS]

    def _followed(self, value: Value) -> Value:
        return self.lookup(value.id) or value if isinstance(value, Ref) and not value.dangling else value

    def _phrased(self, value: Value, speech: Proposition, depth: int) -> str | None:
        """The first template for this type and manner, or else `plain`, that finds all of its roles."""
        content = self._followed(value)
        kind = content.name if isinstance(content, Symbol) else type_of(content)
        texts = [t for k, m, t in self.phrases if k == kind and m == spelling_of(speech.get("manner"))]
        texts = texts or [t for k, m, t in self.phrases if k == kind and m == "plain"]

        @cache
        def say(place: Placeholder) -> str | None:
            found = follow(content, place.path, self.lookup)
            found = speech.get(place.path) if found is None and place.path in ("to", "type") else found
            if found is None or found == "":
                return None
            if place.style == "duration" and isinstance(found, int):
                return _duration(found)
            if place.style == "date" and isinstance(found, str):
                return _date(found)
            return self.words(found, speech, depth + 1, spaced=place.style == "words")

        templates = [parse_template(text) for text in texts]
        complete = [template for template in templates if template.is_complete(say)] or templates
        return complete[0].fill(say) if complete else None


def _date(text: str) -> str:
    """An ISO date in words, as in "Friday 4 January". Other text stays as it is."""
    try:
        day = date.fromisoformat(text)
    except ValueError:
        return text
    return f"{day:%A} {day.day} {day:%B}"


def _duration(seconds: int) -> str:
    """Seconds in words, to the two largest units: "9 seconds", "a minute", "1 hour 30 minutes"."""
    counts: list[tuple[int, str]] = []
    rest = abs(seconds)
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, rest = divmod(rest, length)
        counts += [(count, unit)] if count or counts else []
    parts = [f"{count} {unit}{'s' * (count != 1)}" for count, unit in counts[:2] if count] or ["0 seconds"]
    text = " ".join(parts)
    return "minus " * (seconds < 0) + {"1 day": "a day", "1 hour": "an hour", "1 minute": "a minute"}.get(
        text, text
    )


def _listed(items: list[str]) -> str:
    """Items as a list in words. If that is too long, each is cut short, so that none goes unmentioned."""
    if sum(map(len, items)) > _MAX_WORDS:
        share, left_out = max(_MAX_WORDS // len(items), _SHORTEST_ITEM), len(items) - _MAX_ITEMS
        items = [item if len(item) <= share else item[: share - 1] + "…" for item in items[:_MAX_ITEMS]]
        items += [f"{left_out:,} more"] * (left_out > 0)
    return in_a_row(items)


def _name(term: Term) -> Term:
    return term[0] if type(term) is tuple else term
