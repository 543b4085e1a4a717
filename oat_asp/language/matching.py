"""Where a pattern fits an utterance, and with what in its slots."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from oat_asp.language.tokens import BREAKS, listed, plain_words, read_number
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Alternatives, Element, Slot, Whole, Words, literals
from oat_asp.notation.values import SetOf, Symbol, Value, word

LONGEST = {"name": 5, "set": 30, "text": 60}


@frozen
class Filling:
    """The tokens in a slot, with the listed values that they name."""

    slot: Slot
    start: int
    end: int
    listed: tuple[Value, ...]


@frozen
class Fit:
    """A run of tokens that fits. `known` counts the author's own words, and `denied` marks a `not` inside."""

    start: int
    end: int
    known: int = 0
    fillings: tuple[Filling, ...] = ()
    denied: bool = False

    @property
    def rank(self) -> tuple[int, int]:
        return self.known, sum(filling.end - filling.start for filling in self.fillings)


@frozen
class Matcher:
    """Moves all partial fits forward together and keeps the best at each place, so nothing backtracks.

    Free text stops before any of the `cuts`.
    """

    said: Utterance
    words: Words
    cuts: frozenset[int] = frozenset()

    def fits(self, shape: Alternatives) -> list[Fit]:
        """The best fits that do not overlap."""
        starts = [Fit(place, place) for place in range(len(self.said.tokens))]
        chosen: list[Fit] = []
        for fit in sorted(self._advance(starts, shape), key=lambda fit: fit.rank, reverse=True):
            if fit.known and all(fit.end <= other.start or other.end <= fit.start for other in chosen):
                chosen.append(fit)
        return chosen

    def mentioned(self, role: str) -> list[Value]:
        """The listed values of a role that the utterance names anywhere, each by its longest name."""
        found = [(value, fit) for value, shape in self.words.values(role) for fit in self.fits(shape)]
        whole = (
            value
            for value, fit in found
            if not any(other.start <= fit.start < other.end and other.known > fit.known for _, other in found)
        )
        return list(dict.fromkeys(whole))

    def value(self, kind: str, start: int, end: int) -> Value | None:
        """What these tokens are as a value of a role that lists none."""
        said = self.said.words(start, end)
        if kind in ("number", "decimal"):
            number = read_number(said)
            return number if kind == "decimal" or isinstance(number, int) else None
        if not said or set(said) <= listed("pronouns") | listed("fillers"):
            return None
        while self.said.tokens[start].word in listed("fillers"):
            start += 1
        if kind == "text":
            return self.said.source(start, end)
        if kind == "set":
            cuts = [start - 1, *(start + at for at, part in enumerate(said) if part in (",", "and")), end]
            items = (self.value("name", left + 1, right) for left, right in zip(cuts, cuts[1:], strict=False))
            return SetOf(tuple(item for item in items if item is not None))
        return self._name(start, end)

    def numbers(self, kind: str) -> list[Value]:
        """The numbers of this kind that the utterance holds anywhere."""
        values = (
            self.value(kind, fit.start, fit.end) for fit in self.fits(Alternatives(((Slot("", kind),),)))
        )
        return [value for value in values if value is not None]

    def is_name(self, places: Sequence[int]) -> bool:
        """Whether the tokens from the first of these places to the last could all be one name."""
        return places[-1] + 1 in self._free_ends("name", places[0])

    def _name(self, start: int, end: int) -> Value:
        typed, spoken = self.said.source(start, end), literals(" ".join(self.said.words(start, end)))
        for name in self.words.names:
            if name.lower() == typed.lower() or literals(plain_words(name)) == spoken:
                return Symbol(name)
        if (number := read_number(self.said.words(start, end))) is not None:
            return number
        return word(typed if re.fullmatch(r"\S*[\d#]\S*", typed) else "_".join(typed.lower().split()))

    def _advance(self, fits: Sequence[Fit], element: Element) -> list[Fit]:
        if isinstance(element, Alternatives):
            moved = [fit for sequence in element.sequences for fit in self._follow(fits, sequence)]
        elif isinstance(element, Whole):
            whole = self.said.whole() == element.words
            moved = [Fit(0, len(self.said.tokens), len(element.words))] if whole and fits else []
        else:
            moved = [
                step for fit in fits for place in self._next(fit) for step in self._step(fit, place, element)
            ]
        best: dict[int, Fit] = {}
        for fit in moved:
            if fit.end not in best or fit.rank > best[fit.end].rank:
                best[fit.end] = fit
        return list(best.values())

    def _follow(self, fits: Sequence[Fit], sequence: Sequence[Element]) -> Sequence[Fit]:
        for element in sequence:
            fits = self._advance(fits, element)
        return fits

    def _next(self, fit: Fit) -> Iterator[int]:
        for place in range(fit.end, min(fit.end + 12, len(self.said.tokens))):
            yield place
            denies = self.said.stems[place] == "not" or self.said.words(place, place + 2) == ["does", "not"]
            if fit.start == fit.end or not (self.said.is_passable(place) or denies):
                return

    def _step(self, fit: Fit, place: int, element: str | Slot) -> Iterator[Fit]:
        if "not" in self.said.words(fit.end, place):
            fit = evolve(fit, denied=True)
        if isinstance(element, str):
            if self.said.stems[place] == element:
                yield evolve(fit, end=place + 1, known=fit.known + 1)
            elif element == "is" and place == fit.end > fit.start and self.said.follows_is(fit.start):
                yield evolve(fit, known=fit.known + 1)
            elif element in ("is", "has") and fit.end > fit.start and self.said.implies_verb(place):
                yield evolve(fit, end=place, known=fit.known + 1)
        elif "." not in self.said.words(fit.end, place) and "?" not in self.said.words(fit.end, place):
            for end, known, value in self._fillings(element, place):
                filled = (*fit.fillings, Filling(element, place, end, value))
                yield evolve(fit, end=end, known=fit.known + known, fillings=filled)

    def _fillings(self, slot: Slot, start: int) -> Iterator[tuple[int, int, tuple[Value, ...]]]:
        if slot.kind in ("time", "duration"):
            yield from (
                (time.end, 1, ())
                for time in self.said.times
                if start - time.start in (0, 1) and start < time.end
            )
        elif slot.kind in ("number", "decimal"):
            for end in (start + 1, start + 2):
                if end <= len(self.said.tokens) and read_number(self.said.words(start, end)) is not None:
                    yield end, end - start, ()
        else:
            named: dict[tuple[int, int], list[Value]] = {}
            for value, shape in self.words.values(slot.role) if slot.kind == "name" else ():
                for fit in self._advance([Fit(start, start)], shape):
                    named.setdefault((fit.end, fit.known), []).append(value)
            yield from ((end, known, tuple(values)) for (end, known), values in named.items() if known)
            yield from ((end, 0, ()) for end in self._free_ends(slot.kind, start))

    def _free_ends(self, kind: str, start: int) -> Iterator[int]:
        says_something = False
        for place in range(start, min(start + LONGEST[kind], len(self.said.tokens))):
            said = self.said.tokens[place].word
            if place == start and said in listed("pronouns"):
                yield place + 1
            stops = listed("text_ends") if kind == "text" else listed("not_names")
            joins = kind != "name" and said in (",", "and") and place > start
            if not joins and (
                said in BREAKS or said in stops or place in self.said.asides and kind != "text"
            ):
                return
            if (
                kind == "name"
                and said in listed("trailing")
                and set(self.said.words(place + 1, place + 2)) <= BREAKS
            ):
                return
            if joins and self.said.turns_to_hearer(place + 1) or place in self.cuts:
                return
            if self.said.words(place, place + 2) in (["for", "me"], ["for", "us"]):
                return
            if any(time.start == place and time.is_deadline for time in self.said.times):
                return
            says_something = says_something or said not in listed("not_names") | listed("fillers")
            if says_something and not joins and not self.said.is_passable(place):
                yield place + 1
