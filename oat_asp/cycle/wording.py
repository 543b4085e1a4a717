"""Renders the content of speech as an utterance, from `phrase` templates or by default."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from oat_asp.asp.terms import Term
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value

FIELD = re.compile(r"\{\{|\}\}|\{([\w.]+)(?::(words))?\}")
_OPTIONAL = re.compile(r"(?<!\{)\{\?((?:[^{}]|\{[^{}]*\})*)\}")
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
        force = _spelled(speech.get("type"), spaced=True)
        said = self.words(content, speech, spaced=True) if content is not None else ""
        text = f"{force}: {said}" if force and said else force or said
        return text[:1].upper() + text[1:] + ("?" if force == "question" else ".")

    def words(self, value: Value, speech: Proposition, depth: int = 0, spaced: bool = False) -> str:
        """A value in plain words. With `spaced`, underscores in its names become spaces."""
        if isinstance(value, Symbol):
            own = (t for k, m, t in self.phrases if (k, m) == (value.name, "plain") and "{" not in t)
            return next(own, "").removesuffix(".") or _spelled(value, spaced)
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

    def _followed(self, value: Value | None) -> Value | None:
        return self.lookup(value.id) or value if isinstance(value, Ref) and not value.dangling else value

    def _phrased(self, value: Value, speech: Proposition, depth: int) -> str | None:
        """The first template for this type and manner, or else `plain`, that finds all of its roles."""
        content = self._followed(value)
        kind = (
            content.type
            if isinstance(content, Proposition)
            else content.name
            if isinstance(content, Symbol)
            else None
        )
        manner = _spelled(speech.get("manner"))
        templates = [t for k, m, t in self.phrases if k == kind and m == manner]
        templates = templates or [t for k, m, t in self.phrases if k == kind and m == "plain"]

        def find(path: str) -> Value | None:
            found = content
            for role in path.split("."):
                found = self._followed(found)
                found = found.get(role) if isinstance(found, Proposition) else None
            return speech.get(path) if found is None and path in ("to", "type") else found

        def complete(text: str) -> bool:
            return all(find(field[1]) not in (None, "") for field in FIELD.finditer(text) if field[1])

        def fill(field: re.Match[str]) -> str:
            if not field[1]:
                return field[0][0]
            found = find(field[1])
            return "" if found is None else self.words(found, speech, depth + 1, spaced=bool(field[2]))

        texts = [_OPTIONAL.sub(lambda part: part[1] if complete(part[1]) else "", text) for text in templates]
        return FIELD.sub(fill, next(filter(complete, texts), texts[0])) if texts else None


def _listed(items: list[str]) -> str:
    """Items as a list in words. If that is too long, each is cut short, so that none goes unmentioned."""
    if sum(map(len, items)) > _MAX_WORDS:
        share, left_out = max(_MAX_WORDS // len(items), _SHORTEST_ITEM), len(items) - _MAX_ITEMS
        items = [item if len(item) <= share else item[: share - 1] + "…" for item in items[:_MAX_ITEMS]]
        items += [f"{left_out:,} more"] * (left_out > 0)
    return " and ".join(filter(None, (", ".join(items[:-1]), "".join(items[-1:]))))


def _spelled(value: Value | None, spaced: bool = False) -> str:
    name = (
        value.name if isinstance(value, Symbol) else value.type if isinstance(value, Proposition) else value
    )
    return str(name or "").replace("_", " ") if spaced else str(name or "")


def _name(term: Term) -> Term:
    return term[0] if type(term) is tuple else term
