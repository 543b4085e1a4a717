"""An utterance with all that the general grammar finds in it, ready for an author's patterns."""

from __future__ import annotations

from itertools import dropwhile

from attrs import frozen

from oat_asp.language.force import ForceMatch, find_forces, find_urgency
from oat_asp.language.times import Mention, find_times
from oat_asp.language.tokens import BREAKS, Token, check_utterance, listed, source, stems, tokenize


@frozen
class Utterance:
    """`asides` are the places of the words that give a time or an urgency, which belong to no name."""

    text: str
    tokens: list[Token]
    stems: list[str]
    findings: list[ForceMatch]
    times: list[Mention]
    urgency: str
    asides: frozenset[int]

    @classmethod
    def read(cls, text: str) -> Utterance:
        check_utterance(text)
        text = text.strip()
        tokens = tokenize(text)
        times = find_times(tokens)
        urgency, marks = find_urgency(tokens)
        asides = frozenset(marks).union(*(range(mention.start, mention.end) for mention in times))
        # In "do it tomorrow, not today", the second time refuses nothing.
        contrasts = {time.start - 1 for time in times[1:]}
        findings = [f for f in find_forces(tokens) if f.rule != "decline_short" or f.start not in contrasts]
        return cls(text, tokens, stems(tokens), findings, times, urgency, asides)

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        return [token.word for token in self.tokens[start:end]]

    def source(self, start: int, end: int) -> str:
        return source(self.text, self.tokens[start:end])

    def is_passable(self, place: int) -> bool:
        """Whether a pattern may pass over this token."""
        word = self.tokens[place].word
        return word in BREAKS or word in listed("fillers") or place in self.asides or self._hedges(place)

    def _hedges(self, place: int) -> bool:
        """Whether this token is part of "seems to", "seems to be" or "seems to have"."""
        for start in range(max(place - 2, 0), place + 1):
            if self.tokens[start].word in listed("hedges") and self.words(start + 1, start + 2) == ["to"]:
                return place < start + 2 or self.tokens[place].word in ("be", "have")
        return False

    def implies_verb(self, place: int) -> bool:
        """Whether "is" or "has" is understood before this token, as in "it seems to be down"."""
        return place > 0 and (self.tokens[place - 1].word.endswith("'s") or self._hedges(place - 1))

    def turns_to_hearer(self, place: int) -> bool:
        """Whether a new act starts here, as after "a report on churn" in "..., could you handle it?"."""
        forces = ("request", "question", "promise")
        weak = ("request_order", "question_marked", "request_run_on")
        return any(
            each.start == place and each.force in forces and each.rule not in weak for each in self.findings
        )

    def whole(self) -> tuple[str, ...]:
        """All that was said, as a pattern's words are compared."""
        places = [place for place in range(len(self.tokens)) if not self.is_passable(place)]
        return tuple(
            self.stems[at] for at in dropwhile(lambda at: self.tokens[at].word in listed("openers"), places)
        )

    def follows_is(self, place: int) -> bool:
        """Whether "is" comes just before, as it does before the subject of "is the server down?"."""
        before = (self.stems[at] for at in reversed(range(place)) if not self.is_passable(at))
        return next(before, "") == "is"

    def matter(self) -> list[int]:
        """The places of the words that name something, beyond force, time, urgency and politeness."""
        return [
            place
            for place, token in enumerate(self.tokens)
            if not self.is_passable(place) and token.word not in listed("light")
        ]

    def is_negated(self, place: int) -> bool:
        """Whether what starts here is denied, as in "do not fix it". "Why not fix it" denies nothing."""
        words, negated = self.words(0, place + 1), False
        for at in range(place - 1, max(place - 6, -1), -1):
            if words[at] in BREAKS or words[at] in ("but", "so", "and", "then"):
                break
            if words[at] in listed("negators") and words[at + 1] not in listed("not_negating"):
                is_answer = words[at] == "no" and words[at + 1] != "need"
                negated ^= not is_answer and "why" not in words[max(at - 2, 0) : at]
        return negated
