"""Finds the words of an utterance that nothing accounts for, by the allow-list in grammars/coverage.toml."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from attrs import field, frozen

from oat_asp.language.tokens import BREAKS, Token
from oat_asp.shipped import GRAMMARS

_LONGEST_PHRASE = 12
MATCHED, CALLED_OFF, STATED = "X", "N", "S"


@frozen
class Coverage:
    """What patterns account for, by the places of tokens.

    `spans` maps each run of tokens that a pattern fits to MATCHED, CALLED_OFF or STATED. `matched` are the
    tokens in those runs that the patterns took, and `suspect` those that they may have taken wrongly.
    """

    spans: Mapping[range, str] = field(factory=dict)
    matched: frozenset[int] = frozenset()
    suspect: frozenset[int] = frozenset()

    @classmethod
    def of(cls, *spans: range) -> Coverage:
        """Runs of tokens that are matched throughout."""
        return cls(dict.fromkeys(spans, MATCHED), frozenset(place for span in spans for place in span))

    @classmethod
    def joined(cls, parts: Iterable[Coverage]) -> Coverage:
        """All that these account for."""
        each = list(parts)
        return cls(
            {span: mark for part in each for span, mark in part.spans.items()},
            frozenset(place for part in each for place in part.matched),
            frozenset(place for part in each for place in part.suspect),
        )


def unaccounted(
    tokens: Sequence[Token], frames: Iterable[str], coverage: Coverage, asides: Collection[int] = ()
) -> list[int]:
    """The places of the words that neither the patterns, the `asides` nor these frames account for."""
    names = _with_included(tuple(frames))
    # Each matched run becomes one word, its mark, so that phrases can be placed around it.
    starts = {span.start: mark for span, mark in coverage.spans.items()}
    within = {place for span in coverage.spans for place in span}
    places = [place for place in range(len(tokens)) if place in starts or place not in within]
    words = tuple(starts.get(place, tokens[place].word) for place in places)

    free = [range(n, n + 1) for n, place in enumerate(places) if place in asides or words[n] == ","]
    free += _phrases(words, names, "anywhere") + _phrases(words, names, "core")
    free += [span for span in _phrases(words, names, "first") if span.start == 0]
    free += [span for span in _phrases(words, names, "last") if BREAKS.issuperset(words[span.stop :][:1])]
    free += [span for span in _phrases(words, names, "joining") if not BREAKS.issuperset(words[span.stop :])]
    if set(_phrases(words, names, "core")).difference(_phrases_of(words, "mild", "core")):
        free += _phrases(words, names, "beside")
    anchors = [range(n, n + 1) for n, place in enumerate(places) if place in starts]
    anchors += _phrases(words, names, "around")
    # A pattern may itself begin with the end of a lead-in, as "need {thing} fixed" does with "I need".
    spoken = tuple(token.word for token in tokens)
    anchors += [
        range(places.index(lead.start), places.index(start) + 1)
        for lead in _phrases(spoken, names, "before")
        for start in starts
        if lead.start < start < lead.stop and lead.start not in within
    ]
    covered = {n for span in (*free, *anchors) for n in span}
    covered |= _leading_to(anchors, free + _phrases(words, names, "before"))
    covered |= _following(anchors, free + _phrases(words, names, "after"))

    inside = _phrases(spoken, names, "inside")
    left = {place for n, place in enumerate(places) if n not in covered}
    left |= within.difference(coverage.matched, asides, *inside)
    # Words in quotation marks are mentioned and not used, unless they are a value.
    left |= {place for place, token in enumerate(tokens) if token.is_quoted and place not in within}
    left |= _ironic(spoken) if "assent" in names else set()
    left = {place for place in left if tokens[place].word not in BREAKS} | coverage.suspect
    if not _phrases(spoken, names, "asks"):
        left |= {place for place, token in enumerate(tokens) if token.word == "?"}
    return sorted(left)


def phrases(tokens: Sequence[Token], frame: str) -> list[range]:
    """Where the tokens hold a core phrase of this frame."""
    words = tuple(token.word for token in tokens)
    # The "good" of "good morning" is no phrase of its own.
    asides = _phrases(words, ["polite"] * (frame != "thanks") + [frame], "anywhere")
    cores = _phrases_of(words, frame, "core")
    return [span for span in cores if not any({*span} < {*each} for each in asides)]


def is_only(tokens: Sequence[Token], frame: str, asides: Collection[int] = ()) -> bool:
    """Whether the tokens are a core phrase of this frame, with nothing else but its other phrases."""
    return bool(phrases(tokens, frame)) and not unaccounted(tokens, [frame], Coverage(), asides)


def _ironic(words: tuple[str, ...]) -> set[int]:
    """The places of praise in a form that marks irony, and of any clause that is said twice."""
    found = {place for span in _phrases_of(words, "irony", "core") for place in span}
    ends = [place for place, word in enumerate((*words, ".")) if word in BREAKS]
    clauses = [range(start + 1, end) for start, end in pairwise([-1, *ends])]
    for one, other in pairwise(clauses):
        if words[one.start : one.stop] == words[other.start : other.stop]:
            found.update(one, other)
    return found


def _leading_to(anchors: list[range], steps: list[range]) -> set[int]:
    reached, covered = {anchor.start for anchor in anchors}, set[int]()
    for step in sorted(steps, key=lambda step: -step.stop):
        if step.stop in reached:
            reached.add(step.start)
            covered.update(step)
    return covered


def _following(anchors: list[range], steps: list[range]) -> set[int]:
    reached, covered = {anchor.stop for anchor in anchors}, set[int]()
    for step in sorted(steps, key=lambda step: step.start):
        if step.start in reached:
            reached.add(step.stop)
            covered.update(step)
    return covered


def _phrases(words: tuple[str, ...], frames: Iterable[str], group: str) -> list[range]:
    return [span for frame in frames for span in _phrases_of(words, frame, group)]


@lru_cache(maxsize=256)
def _phrases_of(words: tuple[str, ...], frame: str, group: str) -> list[range]:
    if group not in _table()[frame]:
        return []
    pattern, found = _pattern(frame, group), []
    for start in range(len(words)):
        opens = (
            not start or words[start - 1] in BREAKS or _pattern("opening", "core").fullmatch(words[start - 1])
        )
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if words[end - 1] in BREAKS:
                break
            phrase = " ".join(words[start:end])
            if pattern.fullmatch(phrase) or opens and pattern.fullmatch(f"> {phrase}"):
                found.append(range(start, end))
    return found


@cache
def _pattern(frame: str, group: str) -> re.Pattern[str]:
    classes = _table()["classes"]

    def expanded(text: str) -> str:
        return re.sub(r"[A-Z_]{2,}", lambda name: f"({expanded(classes[name[0]])})", text)

    return re.compile(expanded("|".join(_table()[frame][group])).replace("(", "(?:"))


@cache
def _with_included(frames: tuple[str, ...]) -> tuple[str, ...]:
    included = (each for frame in frames for each in _with_included(tuple(_table()[frame].get("with", ()))))
    return tuple(dict.fromkeys((*frames, *included)))


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((GRAMMARS / "coverage.toml").read_text(encoding="utf-8"))
