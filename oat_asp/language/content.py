"""What an utterance is about: the best fits of an author's patterns, with every role settled."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from attrs import frozen

from oat_asp.language.doubt import Answers, Doubt, by_place
from oat_asp.language.force import find_forces
from oat_asp.language.matching import Filling, Fit, Matcher
from oat_asp.language.times import read_time
from oat_asp.language.tokens import plain_words
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Pattern, PatternRole, Slot, Words
from oat_asp.notation.values import Proposition, Symbol, Value, leaves

MAX_CONTENTS = 5


@frozen
class Content:
    """One matter of an utterance, the tokens that speak of it, and the force that its pattern gives it."""

    proposition: Proposition
    start: int
    end: int
    force: str | None


@frozen
class _Match:
    pattern: Pattern
    fit: Fit

    @property
    def rank(self) -> tuple[int, int, bool]:
        return *self.fit.rank, not self.pattern.is_phrase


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
        for rivals in self._rivals()[:MAX_CONTENTS]:
            match = self.answers.choose({self._label(rival): rival for rival in rivals})
            content = self._content(match, found)
            twin = next((other for other in found if _agree(other.proposition, content.proposition)), None)
            if twin:
                found[found.index(twin)] = _merged(twin, content)
            else:
                found.append(content)
        return sorted((self._complete(content) for content in found), key=lambda content: content.start)

    def _rivals(self) -> list[list[_Match]]:
        """The best matches that do not overlap, each with those that fit its words just as well."""
        matches = self._matches(frozenset())
        if cuts := frozenset(place for match in matches for place in self._joint(match.fit)):
            matches = self._matches(cuts)
        groups: list[list[_Match]] = []
        for match in sorted(matches, key=lambda match: match.rank, reverse=True):
            met = [
                group
                for group in groups
                if group[0].fit.start < match.fit.end and match.fit.start < group[0].fit.end
            ]
            if not met:
                groups.append([match])
            elif met[0][0].rank == match.rank:
                met[0].append(match)
        # Matches that name their roles go first, so that a pronoun elsewhere can lean on them.
        return sorted(groups, key=lambda group: None in dict(self._plain_roles(group[0])).values())

    def _matches(self, cuts: frozenset[int]) -> list[_Match]:
        matcher = Matcher(self.said, self.words, cuts)
        patterns = [pattern for pattern in self.words.patterns if pattern.type]
        return [_Match(pattern, fit) for pattern in patterns for fit in matcher.fits(pattern.shape)]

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
        for filling in match.fit.fillings:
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

    def _content(self, match: _Match, earlier: list[Content]) -> Content:
        name, plain = str(match.pattern.type), dict(self._plain_roles(match))
        roles = dict(match.pattern.settings)
        for filling in match.fit.fillings:
            value = plain[filling.slot.role]
            if filling.slot.kind in ("time", "duration"):
                value = self._seconds(filling)
            roles[filling.slot.role] = self._unnamed(name, filling, earlier) if value is None else value
        proposition = Proposition(name, tuple(roles.items()))
        if match.fit.denied or self.said.is_negated(match.fit.start):
            proposition = Proposition("negation", (("content", proposition),))
        return Content(proposition, match.fit.start, match.fit.end, match.pattern.force)

    def _seconds(self, filling: Filling) -> int:
        mention = next(time for time in self.said.times if time.end == filling.end)
        return read_time(self.said.text, self.said.tokens, mention, self.now, self.answers).seconds

    def _unnamed(self, name: str, filling: Filling, earlier: list[Content]) -> Value:
        """For a slot whose words name no one value: what "it" plainly stands for, or the speaker's answer."""
        role = filling.slot.role
        if filling.listed:
            return self.answers.choose({_spoken(value): value for value in filling.listed})
        if Matcher(self.said, self.words).value("text", filling.start, filling.end) is None:
            leaned_on = [
                content.proposition.get(role) for content in earlier if content.proposition.type == name
            ]
            meant = Matcher(self.said, self.words).mentioned(role) or leaned_on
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

        return Content(complete(content.proposition), content.start, content.end, content.force)

    def _ask(self, slot: Slot) -> Value:
        values = {_spoken(value): value for value, _ in self.words.values(slot.role)}
        offered = tuple(values) if len(values) < 6 else ()

        def read(answer: str) -> Value | None:
            said = Utterance.read(answer)
            named = bare_value(said, self.words, slot)
            is_short = len(said.matter()) <= 2 and not said.times
            return values.get(by_place(offered, answer) or "") if named is None and is_short else named

        doubt = Doubt("missing_value" if offered else "missing", role=slot.role, options=tuple(values))
        return self.answers.settle(doubt, read)


def bare_value(said: Utterance, words: Words, slot: Slot) -> Value | None:
    """The one value of a slot that a short answer gives, as "the staging one" does."""
    matcher, matter = Matcher(said, words), said.matter()
    if "not" in said.words() or any(
        finding.force in ("withdraw", "greeting") for finding in said.findings[:1]
    ):
        return None
    if words.values(slot.role):
        values = matcher.mentioned(slot.role)
    elif slot.kind in ("number", "decimal"):
        values = matcher.numbers(slot.kind)
    else:
        value = matcher.value(slot.kind, matter[0], matter[-1] + 1) if matter else None
        values = [] if value is None or slot.kind == "name" and not matcher.is_name(matter) else [value]
    return values[0] if len(values) == 1 else None


def _spoken(value: Value) -> str:
    return plain_words(value.name) if isinstance(value, Symbol) else str(value)


def _agree(one: Proposition, other: Proposition) -> bool:
    return one.type == other.type and all(other.get(role) in (None, value) for role, value in one.roles)


def _merged(one: Content, other: Content) -> Content:
    roles = tuple(dict(one.proposition.roles + other.proposition.roles).items())
    span = min(one.start, other.start), max(one.end, other.end)
    return Content(Proposition(one.proposition.type, roles), *span, one.force or other.force)
