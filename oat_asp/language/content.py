"""What an utterance is about: the best fits of an author's patterns, with every role settled."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from itertools import product

from attrs import evolve, frozen

from oat_asp.language.coverage import CALLED_OFF, MATCHED, STATED, Coverage, phrases, unaccounted
from oat_asp.language.doubt import Answers, Doubt, pick
from oat_asp.language.force import find_forces
from oat_asp.language.matching import Filling, Fit, Matcher
from oat_asp.language.times import beginning, names_an_end, read_time
from oat_asp.language.tokens import plain_words
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Pattern, PatternRole, Slot, Words
from oat_asp.notation.values import Proposition, Symbol, Value, leaves

MAX_CONTENTS = 5
MAX_OFFERED = 5


@frozen
class Content:
    """One matter of an utterance, the tokens that speak of it, and the force that its pattern gives it."""

    proposition: Proposition
    start: int
    end: int
    force: str | None
    coverage: Coverage


@frozen
class _Match:
    pattern: Pattern
    fit: Fit
    is_complete: bool

    @property
    def rank(self) -> tuple[int, bool, int, bool]:
        known, filled = self.fit.rank
        return known, self.is_complete, filled, not self.pattern.is_phrase


@frozen
class ContentReader:
    """Reads the contents of one utterance. What it would have to guess, it takes from `answers` or doubts."""

    said: Utterance
    words: Words
    now: datetime
    answers: Answers

    def contents(self) -> list[Content]:
        """Each separate matter in the order said. "X is down, look at it" speaks twice of one."""
        found: list[Content] = []
        matches = self._all_matches()
        for rivals in self._rivals(matches)[:MAX_CONTENTS]:
            match = self.answers.choose({self._label(rival): rival for rival in rivals})
            for content in self._contents(match, matches, found):
                twin = next((other for other in found if agree(other.proposition, content.proposition)), None)
                if twin:
                    found[found.index(twin)] = _merged(twin, content)
                else:
                    found.append(content)
        return sorted((self._complete(content) for content in found), key=lambda content: content.start)

    def _all_matches(self) -> list[_Match]:
        matches = self._matches(frozenset())
        cuts = frozenset(place for match in matches for place in self._joint(match.fit))
        return self._matches(cuts) if cuts else matches

    def _rivals(self, matches: list[_Match]) -> list[list[_Match]]:
        """The best matches that do not overlap, each with those that fit its words just as well."""
        groups: list[list[_Match]] = []
        for match in sorted(matches, key=lambda match: match.rank, reverse=True):
            met = [
                group
                for group in groups
                if group[0].fit.start < match.fit.end and match.fit.start < group[0].fit.end
            ]
            if not met:
                groups.append([match])
            elif met[0][0].rank == match.rank and not _repeats(match, met[0][0]):
                met[0].append(match)
        # Matches that name their roles go first, so that a pronoun elsewhere can lean on them.
        return sorted(groups, key=lambda group: None in dict(self._plain_roles(group[0])).values())

    def _matches(self, cuts: frozenset[int]) -> list[_Match]:
        matcher = Matcher(self.said, self.words, cuts)
        patterns = [pattern for pattern in self.words.patterns if pattern.type]
        timed = {place for time in self.said.times for place in time.places}
        found = ((pattern, fit) for pattern in patterns for fit in matcher.fits(pattern.shape))
        fits = (each for each in found if not timed.issuperset(range(each[1].start, each[1].end)))
        return [_Match(pattern, fit, all(map(self._is_filled, fit.fillings))) for pattern, fit in fits]

    def _is_filled(self, filling: Filling) -> bool:
        """False for words in the place of a listed value that name none."""
        return bool(filling.listed) or filling.slot.kind != "name" or not self.words.values(filling.slot.role)

    def _joint(self, fit: Fit) -> range:
        """The "and then" before a fit that is an order of its own, which no free text may run over."""
        start = fit.start
        while start and self.said.tokens[start - 1].word in (",", "and", "then", "also"):
            start -= 1
        if start == fit.start or fit.end - fit.start < 2:
            return range(0)
        forces = find_forces(self.said.tokens[fit.start :])
        is_order = any(each.rule == "request_order" and each.start == 0 for each in forces)
        return range(start, fit.start if is_order else start)

    def _plain_roles(self, match: _Match) -> Iterator[tuple[str, Value | None]]:
        matcher = Matcher(self.said, self.words)
        yield from match.pattern.settings
        for filling in (filling for filling in match.fit.fillings if filling.slot.role):
            slot = filling.slot
            if slot.kind in ("time", "duration"):
                yield slot.role, self.said.source(filling.start, filling.end)
            elif slot.kind == "name" and self.words.values(slot.role):
                yield slot.role, filling.listed[0] if len(set(filling.listed)) == 1 else None
            else:
                value = matcher.value(slot.kind, filling.start, filling.end)
                # Text that ends a pattern is a phrase of its own, and keeps its article.
                is_phrase = value is not None and slot.kind == "text" and filling.end == match.fit.end
                yield slot.role, self.said.source(filling.start, filling.end) if is_phrase else value

    def _label(self, match: _Match) -> str:
        values = (
            leaf for _, value in self._plain_roles(match) if value is not None for leaf in leaves(value)
        )
        return " ".join([plain_words(str(match.pattern.type)), *map(_spoken, values)])

    def _contents(self, match: _Match, others: list[_Match], earlier: list[Content]) -> Iterator[Content]:
        """What a match says: one content, or one for each value of a list."""
        name, fit = str(match.pattern.type), match.fit
        roles: dict[str, list[Value]] = {}
        plain = list(self._plain_roles(match))[len(match.pattern.settings) :]
        for filling, (role, value) in zip(
            (each for each in fit.fillings if each.slot.role), plain, strict=True
        ):
            if filling.slot.kind in ("time", "duration"):
                value = self._seconds(filling)
            roles.setdefault(role, []).append(
                self._unnamed(name, filling, earlier) if value is None else value
            )
        is_denied = fit.denied or self.said.is_negated(fit.first)
        # Another pattern that says the same accounts for its words too, as in "look into the website issue".
        alike = [other for other in others if other is match or _repeats(other, match)]
        settings = dict(setting for each in alike for setting in each.pattern.settings)
        is_statement = match.pattern.force == "request" and "is" in self.said.stems[fit.start : fit.end]
        mark = CALLED_OFF if is_denied else STATED if is_statement else MATCHED
        coverage = Coverage.joined(self._coverage(each.fit, mark) for each in alike)
        for values in product(*roles.values()):
            filled = settings | dict(zip(roles, values, strict=True))
            proposition = Proposition(name, tuple(filled.items()))
            if is_denied:
                proposition = Proposition("negation", (("content", proposition),))
            yield Content(proposition, fit.start, fit.end, match.pattern.force, coverage)

    def _coverage(self, fit: Fit, mark: str) -> Coverage:
        """What a fit accounts for, with a following "of the restaurant" if a pattern has that noun."""
        coverage = Matcher(self.said, self.words).coverage(fit, mark)
        owner = range(fit.end, fit.end + 3)
        match self.said.words(owner.start, owner.stop):
            case ["of", "the", noun] if noun in self.words.spellings(values=False):
                return Coverage.joined([coverage, Coverage.of(owner)])
        return coverage

    def _seconds(self, filling: Filling) -> int:
        mention = next(time for time in self.said.times if time.end == filling.end)
        end = read_time(self.said.text, self.said.tokens, mention, self.now, self.answers)
        # What lasts "until tomorrow" is over as that day begins.
        words = self.said.words(mention.start, mention.end)
        if filling.slot.kind == "duration" and words[0] == "until" and not names_an_end(" ".join(words)):
            first = beginning(mention, end, self.now)
            return first.seconds if first.seconds > 0 else end.seconds
        return end.seconds

    def _unnamed(self, name: str, filling: Filling, earlier: list[Content]) -> Value:
        """For a slot whose words name no one value: what "it" plainly stands for, or the speaker's answer."""
        role = filling.slot.role
        if filling.listed:
            return self.answers.choose({_spoken(value): value for value in filling.listed})
        if Matcher(self.said, self.words).value("text", filling.start, filling.end) is None:
            leaned_on = [
                content.proposition.get(role) for content in earlier if content.proposition.type == name
            ]
            meant = [value for value, _ in Matcher(self.said, self.words).mentioned(role)] or leaned_on
            if options := {_spoken(value): value for value in meant if value is not None}:
                return self.answers.choose(options)
        return self._ask(filling.slot)

    def _complete(self, content: Content) -> Content:
        """The content with the roles that rules cannot do without, in their declared order."""

        def complete(proposition: Proposition) -> Proposition:
            if (
                isinstance(inner := proposition.get("content"), Proposition)
                and proposition.type == "negation"
            ):
                return Proposition("negation", (("content", complete(inner)),))
            roles, declared = dict(proposition.roles), self.words.types.get(proposition.type, {})
            for name, role in declared.items():
                if role.required and name not in roles:
                    roles[name] = self._ask(Slot(name, role.kind))
            ordered = {**dict.fromkeys(declared, PatternRole()), **roles}
            return Proposition(
                proposition.type, tuple((name, roles[name]) for name in ordered if name in roles)
            )

        return evolve(content, proposition=complete(content.proposition))

    def _ask(self, slot: Slot) -> Value:
        values = {_spoken(value): value for value, _ in self.words.values(slot.role)}
        offered = tuple(values) if len(values) <= MAX_OFFERED else ()

        def read(answer: str) -> Value | None:
            named = bare_value(Utterance.read(answer), self.words, slot)
            return values.get(pick(offered, answer) or "") if named is None and offered else named

        return self.answers.settle(value_doubt(self.words, slot.role), read)


def value_doubt(words: Words, role: str) -> Doubt:
    """The doubt that asks for a role's value, offering those that are listed if they are few."""
    values = tuple(dict.fromkeys(_spoken(value) for value, _ in words.values(role)))
    return Doubt("missing_value" if 0 < len(values) <= MAX_OFFERED else "missing", role=role, options=values)


def bare_value(said: Utterance, words: Words, slot: Slot, frame: str = "answer") -> Value | None:
    """The one value of a slot that a short answer gives whole, as "the staging one" does."""
    matcher, matter = Matcher(said, words), said.matter()
    if words.values(slot.role):
        found = [(value, matcher.coverage(fit)) for value, fit in matcher.mentioned(slot.role)]
    elif slot.kind in ("number", "decimal"):
        found = [(value, matcher.counted(fit)) for value, fit in matcher.numbers(slot.kind)]
    elif said.stalling() or any(
        each.force in ("withdraw", "greeting", "farewell") for each in said.findings[:1]
    ):
        return None
    elif slot.kind == "text":
        return said.text if matter else None
    else:
        framing = {place for span in phrases(said.tokens, frame) for place in span}
        matter = [place for place in matter if place not in framing]
        if not matter or slot.kind == "name" and not matcher.is_name(matter):
            return None
        span = range(matter[0], matter[-1] + 1)
        value = matcher.value(slot.kind, span.start, span.stop)
        found = [] if value is None else [(value, Coverage.of(span))]
    if len({value for value, _ in found}) != 1:
        return None
    coverage = Coverage.joined(each for _, each in found)
    return None if unaccounted(said.tokens, [frame], coverage, said.urgent) else found[0][0]


def _spoken(value: Value) -> str:
    return plain_words(value.name) if isinstance(value, Symbol) else str(value)


def _repeats(one: _Match, other: _Match) -> bool:
    """Whether two matches are of one type, agree on its roles, and have the same words in their slots."""
    fillings = one.fit.fillings
    is_same = bool(fillings) and fillings == other.fit.fillings and one.fit.denied == other.fit.denied
    settings = {*one.pattern.settings, *other.pattern.settings}
    return is_same and one.pattern.type == other.pattern.type and len(settings) == len(dict(settings))


def agree(one: Proposition, other: Proposition) -> bool:
    """Whether both are of one type, and no role has different values in them."""
    return one.type == other.type and all(other.get(role) in (None, value) for role, value in one.roles)


def _merged(one: Content, other: Content) -> Content:
    roles = tuple(dict(one.proposition.roles + other.proposition.roles).items())
    coverage = Coverage.joined([one.coverage, other.coverage])
    span = min(one.start, other.start), max(one.end, other.end)
    return Content(Proposition(one.proposition.type, roles), *span, one.force or other.force, coverage)
