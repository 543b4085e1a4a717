"""An utterance with all that the general grammar finds in it, ready for an author's patterns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import dropwhile

from attrs import frozen

from oat_asp.language.coverage import phrases
from oat_asp.language.force import ForceMatch, find_forces, find_urgency
from oat_asp.language.times import Mention, find_times
from oat_asp.language.tokens import BREAKS, Token, check_utterance, listed, lists, source, stems, tokenize


@frozen(slots=False)
class Utterance:
    """`asides` are the places of the words that give an urgency or a time, which a pattern passes over.

    `urgent` are those of an urgency, without such vague ones as "some day", which may be no request at all.
    """

    text: str
    tokens: list[Token]
    stems: list[str]
    findings: list[ForceMatch]
    times: list[Mention]
    urgency: str
    urgent: frozenset[int]
    asides: frozenset[int]

    @classmethod
    def read(cls, text: str) -> Utterance:
        check_utterance(text)
        text = text.strip()
        tokens = tokenize(text)
        times = find_times(tokens)
        urgency, marks = find_urgency(tokens)
        asides = frozenset(marks).union(*(mention.places for mention in times))
        # In "do it tomorrow, not today", the second time refuses nothing.
        contrasts = {time.start - 1 for time in times[1:]} | asides
        findings = [f for f in find_forces(tokens) if f.rule != "decline_short" or f.start not in contrasts]
        vague = {place for span in phrases(tokens, "vague") for place in span}
        return cls(text, tokens, stems(tokens), findings, times, urgency, frozenset(marks - vague), asides)

    @property
    def hurrying(self) -> frozenset[int]:
        """The places of the words that ask for haste."""
        return self.urgent if self.urgency == "high" else frozenset()

    @property
    def is_mild(self) -> bool:
        """Whether it assents only with a word such as "okay" or "great", which may merely acknowledge."""
        return {each.rule for each in self.findings if each.force != "thanks"} == {"accept_mild"}

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        return self._words[start:end]

    @cached_property
    def _words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def source(self, start: int, end: int) -> str:
        return source(self.text, self.tokens[start:end])

    def clause(self, start: int) -> str:
        """The words from here to the next break, as they were typed."""
        return self.source(start, [*(word in BREAKS for word in self.words()), True].index(True, start))

    def quoted(self, places: Sequence[int]) -> str:
        """The words at these ascending places as they were typed, with "..." between separate runs."""
        if places and all(self.tokens[place].word in BREAKS for place in places):
            return self.text
        runs: list[list[int]] = []
        for place in places:
            if runs and sum(not self.is_passable(at) for at in range(runs[-1][-1] + 1, place)) < 2:
                runs[-1].append(place)
            else:
                runs.append([place])
        return " ... ".join(self.source(run[0], run[-1] + 1) for run in runs)

    def stalling(self) -> set[int]:
        """The places of the clauses that put off an answer, as "let me think" does."""
        words, found, start = self.words(), set[int](), 0
        for end in [*(place for place, word in enumerate(words) if word in BREAKS), len(words)]:
            if any(re.search(way, " ".join(words[start:end])) for way in lists()["stalling"]):
                found.update(range(start, end))
            start = end + 1
        return set(range(len(words))) if set(words) <= listed("hesitations") | BREAKS else found

    def is_passable(self, place: int) -> bool:
        """Whether a pattern may pass over this token."""
        return place in self._passable

    @cached_property
    def _passable(self) -> frozenset[int]:
        slight = BREAKS | listed("fillers") | listed("currencies")
        return self.asides.union(
            at for at, word in enumerate(self._words) if word in slight or self._hedges(at)
        )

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
            if (
                words[at] in listed("negators")
                and at not in self.asides
                and words[at + 1] not in listed("not_negating")
            ):
                is_answer = words[at] == "no" and words[at + 1] != "need"
                negated ^= not is_answer and "why" not in words[max(at - 2, 0) : at]
        return negated
