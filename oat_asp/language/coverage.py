"""Finds the words of an utterance that nothing accounts for, by the allow-list in grammars/coverage.toml."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from attrs import field, frozen

from oat_asp.language.tokens import BREAKS, Token
from oat_asp.shipped import GRAMMARS

_LONGEST_PHRASE = 12
MATCHED, CALLED_OFF = "X", "N"


@frozen
class Coverage:
    """What patterns account for, by the places of tokens.

    `spans` maps each run of tokens that a pattern fits to MATCHED or CALLED_OFF. `matched` are the tokens in
    those runs that the patterns took, and `suspect` those taken into a value that may be cut or overrun.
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
    # Each matched run becomes one word, X or N, so that phrases can be placed around it.
    starts = {span.start: mark for span, mark in coverage.spans.items()}
    within = {place for span in coverage.spans for place in span}
    places = [place for place in range(len(tokens)) if place in starts or place not in within]
    words = tuple(starts.get(place, tokens[place].word) for place in places)

    free = [range(n, n + 1) for n, place in enumerate(places) if place in asides or words[n] == ","]
    free += _phrases(words, names, "anywhere") + _phrases(words, names, "core")
    free += [span for span in _phrases(words, names, "first") if span.start == 0]
    free += [span for span in _phrases(words, names, "last") if BREAKS.issuperset(words[span.stop :][:1])]
    free += [span for span in _phrases(words, names, "joining") if not BREAKS.issuperset(words[span.stop :])]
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
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if words[end - 1] in BREAKS:
                break
            if pattern.fullmatch(" ".join(words[start:end])):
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
