"""Where a pattern fits an utterance, and with what in its slots."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from oat_asp.language.coverage import MATCHED, Coverage
from oat_asp.language.numbers import MAX_WORDS, is_doubtful, read_number
from oat_asp.language.tokens import BREAKS, listed, lists, plain_words
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Alternatives, Element, Slot, Whole, Words, literals
from oat_asp.notation.values import SetOf, Symbol, Value, word

LONGEST = {"name": 5, "set": 30, "text": 60, "any": 60}
MAX_JOINED = 5
# How the free names of one list may look: codes, proper names, or single words.
_LOOKS = (r"\S*\d\S*", r"[A-Z]\S*( [A-Z]\S*)*", r"[a-z]+")


@frozen
class Filling:
    """The tokens in a slot, with the listed values that they name."""

    slot: Slot
    start: int
    end: int
    listed: tuple[Value, ...]


@frozen
class Fit:
    """A run of tokens that fits. `known` counts the author's own words, and `denied` marks a `not` inside.

    `literals` are the places of the words that matched outside slots. A slot has a filling for each value of
    a list such as "the website and the mail server".
    """

    start: int
    end: int
    known: int = 0
    fillings: tuple[Filling, ...] = ()
    denied: bool = False
    literals: tuple[int, ...] = ()

    @property
    def rank(self) -> tuple[int, int]:
        return self.known, sum(filling.end - filling.start for filling in self.fillings)

    @property
    def closeness(self) -> tuple[int, ...]:
        """Its rank among fits that end together. A later first word leaves less of the talk inside a slot."""
        return self.known, *self.literals[:1], self.rank[1]

    @property
    def first(self) -> int:
        """Where its own words begin, after any that `...` took."""
        return min((*self.literals, *(each.start for each in self.fillings if each.slot.role)), default=0)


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
        if not self._may_fit(shape):
            return []
        starts = [Fit(place, place) for place in range(len(self.said.tokens))]
        chosen: list[Fit] = []
        for fit in sorted(self._advance(starts, shape), key=lambda fit: fit.rank, reverse=True):
            if fit.known and all(fit.end <= other.start or other.end <= fit.start for other in chosen):
                chosen.append(fit)
        return chosen

    def coverage(self, fit: Fit, mark: str = MATCHED) -> Coverage:
        """The tokens that a fit accounts for."""
        matched, suspect = set(fit.literals), {at for at in fit.literals if self.said.tokens[at].is_quoted}
        for filling in fit.fillings:
            places = range(filling.start, filling.end)
            is_name = filling.slot.kind in ("name", "set")
            matched.update(place for place in places if not (is_name and self.said.is_passable(place)))
            suspect.update(self._suspect(filling, fit))
        return Coverage({range(fit.start, fit.end): mark}, frozenset(matched), frozenset(suspect))

    def _suspect(self, filling: Filling, fit: Fit) -> range:
        """The tokens from where a value may have been cut, or may have run on into other talk."""
        start, end, kind = filling.start, filling.end, filling.slot.kind
        words, text = self.said.words(), self.said.text
        if kind in ("number", "decimal"):
            return range(start, end if is_doubtful(words[start:end]) else start)
        if filling.listed or kind not in ("name", "text", "set") or self._quoted_end(start) == end:
            return range(0)
        # "Barnes and Noble" may be two names or one, as "db-1 and db-2" cannot.
        earlier = [each for each in fit.fillings if each.slot == filling.slot and each.end < start]
        if earlier and not re.fullmatch(r"\S*\d\S*", self.said.source(start, end)):
            return range(earlier[-1].end, end)
        # In "send Bob the report", the article shows that Bob is no kind of report.
        resumes = min((place for place in fit.literals if place >= end), default=None)
        between = words[start + 1 : resumes] if resumes and words[resumes] not in listed("not_names") else []
        if kind != "set" and listed("articles").intersection(between):
            return range(start, end)
        is_list = kind == "set" or re.search(
            r", (?!and )[^,]+ and [^,]+$|, .*, and ", " ".join(words[start:end])
        )
        # In "a report on how we are doing", a subject and a verb belong to the value.
        is_clause = kind == "text" and words[start] in ("how", "what", "why", "where", "who")
        doubtful = listed("qualifiers") if is_clause else listed("qualifiers") | listed("clause_words")
        for place in range(start, end):
            typed = self.said.source(place, place + 1)
            is_proper = typed[0].isdigit() or typed[0].isupper() and not text.isupper()
            after_comma = place > start and words[place - 1] == "," and not is_list
            after_code = kind == "name" and place > start and words[place - 1][-1].isdigit()
            is_adverb = start < place == end - 1 and re.fullmatch(r"\w{3,}[^pb]ly", words[place])
            qualifies = {words[place], "_".join(words[place : place + 2])} & doubtful
            if qualifies or (after_comma or after_code or is_adverb) and not is_proper:
                return range(place, end)
        return range(0)

    def mentioned(self, role: str) -> list[tuple[Value, Fit]]:
        """The listed values of a role that the utterance names anywhere, each by its longest name."""
        found = [(value, fit) for value, shape in self.words.values(role) for fit in self.fits(shape)]
        return [
            (value, fit)
            for value, fit in found
            if not any(other.start <= fit.start < other.end and other.known > fit.known for _, other in found)
        ]

    def value(self, kind: str, start: int, end: int) -> Value | None:
        """What these tokens are as a value of a role that lists none."""
        said = self.said.words(start, end)
        if kind in ("number", "decimal"):
            number = read_number(said)
            return number if kind == "decimal" or isinstance(number, int) else None
        if not said or set(said) <= listed("pronouns") | listed("fillers"):
            return None
        if kind != "set" and end - start > 1 and self._quoted_end(start) == end:
            return self.said.source(start, end)
        while self.said.tokens[start].word in listed("fillers") and not self._begins_a_name(start):
            start += 1
        if kind in ("text", "any"):
            return self.said.source(start, end)
        if kind == "set":
            cuts = [start - 1, *(start + at for at, part in enumerate(said) if part in (",", "and")), end]
            items = (self.value("name", left + 1, right) for left, right in zip(cuts, cuts[1:], strict=False))
            return SetOf(tuple(item for item in items if item is not None))
        return self._name(start, end)

    def numbers(self, kind: str) -> list[tuple[Value, Fit]]:
        """The numbers of this kind that the utterance holds anywhere outside its times."""
        fits = (
            fit for fit in self.fits(Alternatives(((Slot("", kind),),))) if fit.start not in self.said.asides
        )
        found = ((self.value(kind, fit.start, fit.end), fit) for fit in fits)
        return [(value, fit) for value, fit in found if value is not None]

    def counted(self, fit: Fit) -> Coverage:
        """What a number accounts for, with the plural that it counts, as in "12 boxes"."""
        noun = "".join(self.said.words(fit.end, fit.end + 1))
        counts = re.fullmatch(r"\w{2,}[^su]s", noun) and not re.match(r"dozen|hundred|thousand|.illion", noun)
        return Coverage.joined(
            [self.coverage(fit), Coverage.of(*[range(fit.end, fit.end + 1)] * bool(counts))]
        )

    def is_name(self, places: Sequence[int]) -> bool:
        """Whether the tokens from the first of these places to the last could all be one name."""
        return places[-1] + 1 in self._free_ends("name", places[0])

    def _begins_a_name(self, place: int) -> bool:
        """Whether a filler is written as part of a name, as in "Now TV", "The Hague" and "a/b"."""
        said, token = self.said, self.said.tokens[place]
        is_within = place > 0 and said.tokens[place - 1].word not in ".?" and not said.text.isupper()
        is_capital = is_within and said.text[token.start].isupper()
        return is_capital or said.text[token.end : token.end + 1] in ("/", "-", "&")

    def _name(self, start: int, end: int) -> Value:
        typed, spoken = self.said.source(start, end), literals(" ".join(self.said.words(start, end)))
        for name in self.words.names:
            if name.lower() == typed.lower() or literals(plain_words(name)) == spoken:
                return Symbol(name)
        words = self.said.words(start, end)
        if words == ["none"]:
            return typed
        if isinstance(number := read_number(words), int) and not is_doubtful(words):
            return number
        return word(typed if re.fullmatch(r"\S*[\d#]\S*", typed) else "_".join(typed.lower().split()))

    def _may_fit(self, element: Element) -> bool:
        """False if a word that the element needs is nowhere in the utterance, which is quick to see."""
        if isinstance(element, Alternatives):
            return any(all(map(self._may_fit, sequence)) for sequence in element.sequences)
        return not isinstance(element, str) or element in self.said.stems or element in ("is", "has")

    def _advance(self, fits: Sequence[Fit], element: Element) -> list[Fit]:
        if isinstance(element, Alternatives):
            possible = (sequence for sequence in element.sequences if all(map(self._may_fit, sequence)))
            moved = [fit for sequence in possible for fit in self._follow(fits, sequence)]
        elif isinstance(element, Whole):
            whole = self.said.whole() == element.words
            places = tuple(at for at in range(len(self.said.tokens)) if not self.said.is_passable(at))
            moved = (
                [Fit(places[0], places[-1] + 1, len(element.words), literals=places)]
                if whole and fits
                else []
            )
        else:
            moved = self._steps(fits, element)
            if isinstance(element, Slot) and element.kind == "name":
                moved += self._joined(moved, element)
        best: dict[int, Fit] = {}
        for fit in moved:
            if fit.end not in best or fit.closeness > best[fit.end].closeness:
                best[fit.end] = fit
        return list(best.values())

    def _steps(self, fits: Sequence[Fit], element: str | Slot) -> list[Fit]:
        return [step for fit in fits for place in self._next(fit) for step in self._step(fit, place, element)]

    def _joined(self, fits: Sequence[Fit], slot: Slot) -> list[Fit]:
        """These fits with further values in their last slot, as in "reboot db-1 and db-2"."""
        found: list[Fit] = []
        for _ in range(MAX_JOINED - 1):
            joined = [
                evolve(fit, end=end, literals=(*fit.literals, *range(fit.end, end)))
                for fit in fits
                for joiner in map(str.split, lists()["joiners"])
                if self.said.words(fit.end, end := fit.end + len(joiner)) == joiner
                and fit.end not in self.cuts
                and self.said.source(fit.end, fit.end + 1).strip() not in ("-", "–", "—", "--", ":", "(")
            ]
            longer = (fit for fit in self._steps(joined, slot) if self._are_alike(*fit.fillings[-2:]))
            fits = list({fit.end: fit for fit in sorted(longer, key=lambda fit: fit.rank)}.values())
            found += fits
        return found

    def _are_alike(self, one: Filling, other: Filling) -> bool:
        """Whether both are listed values, or both look like names: db-1 and db-2, or Ann and Bob."""
        if self.words.values(one.slot.role):
            return bool(one.listed and other.listed)
        typed = [self.said.source(each.start, each.end) for each in (one, other)]
        return any(all(re.fullmatch(look, each) for each in typed) for look in _LOOKS)

    def _follow(self, fits: Sequence[Fit], sequence: Sequence[Element]) -> Sequence[Fit]:
        for element in sequence:
            fits = fits and self._advance(fits, element)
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
                yield evolve(fit, end=place + 1, known=fit.known + 1, literals=(*fit.literals, place))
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
                if time.start <= start < time.end and (start == time.start or time.lead)
            )
        elif slot.kind in ("number", "decimal"):
            for end in range(start + 1, min(start + MAX_WORDS, len(self.said.tokens)) + 1):
                if read_number(self.said.words(start, end)) is not None:
                    yield end, end - start, ()
        elif slot.kind == "any":
            ends = range(start + 1, min(start + LONGEST["any"], len(self.said.tokens)) + 1)
            yield from ((end, 0, ()) for end in ends if self.said.tokens[end - 1].word not in BREAKS)
        else:
            named: dict[tuple[int, int], list[Value]] = {}
            for value, shape in self.words.values(slot.role) if slot.kind == "name" else ():
                for fit in self._advance([Fit(start, start)], shape):
                    named.setdefault((fit.end, fit.known), []).append(value)
            yield from ((end, known, tuple(values)) for (end, known), values in named.items() if known)
            quoted = self._quoted_end(start) if slot.kind != "set" else None
            yield from ((end, 0, ()) for end in ([quoted] if quoted else self._free_ends(slot.kind, start)))

    def _quoted_end(self, start: int) -> int | None:
        """Where the quotation that opens at this token ends, if one does."""
        tokens = self.said.tokens
        quoted = re.compile(r'(?<!\S)["“][^"“”]+["”]').match(self.said.text, max(tokens[start].start - 1, 0))
        inside = [at for at, token in enumerate(tokens) if quoted and token.end < quoted.end()]
        return max((at + 1 for at in inside if at >= start and tokens[at].word not in BREAKS), default=None)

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
