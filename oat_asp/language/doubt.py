"""What a hearer could not settle, and how the speaker's further answers settle it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from attrs import frozen

from oat_asp.language.coverage import Coverage, unaccounted
from oat_asp.language.tokens import lists, plain_words, stems, tokenize
from oat_asp.notation.template import in_a_row

Meaning = TypeVar("Meaning")


@frozen
class Doubt:
    """A gap in understanding. `problem` is a key of `[questions]` in grammars/english.toml."""

    problem: str
    words: str = ""
    role: str = ""
    options: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        """The sentence that asks the speaker."""
        words = self.words if len(self.words) <= 60 else self.words[:57] + "..."
        template = lists()["questions"][self.problem]
        return str(
            template.format(words=words, role=plain_words(self.role), options=in_a_row(self.options, "or"))
        )


class Unsure(Exception):
    """Stops a reading at the first thing that it would have to guess."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt)
        self.doubt = doubt


class Answers:
    """The speaker's answers to earlier doubts about one utterance, spent in order as it is read again."""

    def __init__(self, answers: Iterable[str] = ()) -> None:
        self._left = list(answers)
        self.used: list[str] = []

    def settle(self, doubt: Doubt, read: Callable[[str], Meaning | None]) -> Meaning:
        """What the next answer means to `read`. Without one that means something, the doubt stands."""
        meaning = read(self._left[0]) if self._left else None
        if meaning is None:
            raise Unsure(doubt)
        self.used.append(self._left.pop(0))
        return meaning

    def choose(self, options: Mapping[str, Meaning]) -> Meaning:
        """The only option, or the one that the next answer picks by its label or its place."""
        labels = tuple(options)
        if len(labels) == 1:
            return options[labels[0]]
        return options[self.settle(Doubt("ambiguous", options=labels), lambda answer: pick(labels, answer))]


def pick(labels: Sequence[str], answer: str) -> str | None:
    """The one label whose own words the answer has, or else the one whose place it gives."""
    tokens = tokenize(answer)
    said = set(stems(tokens))
    synonyms = lists()["synonyms"].items()
    said |= {word for word, others in synonyms if any(token.word in others.split() for token in tokens)}
    each = [set(stems(tokenize(label))) for label in labels]
    naming = set().union(
        *each, *map(str.split, (*lists()["synonyms"].values(), *lists()["ordinals"], "last"))
    )
    places = [at for at, stem in enumerate(stems(tokens)) if {stem, tokens[at].word} & naming]
    if unaccounted(tokens, ["answer"], Coverage.of(*(range(at, at + 1) for at in places))):
        return None
    shared = set.intersection(*each)
    counts = [len(said & words - shared) for words in each]
    if max(counts) and counts.count(max(counts)) == 1:
        return labels[counts.index(max(counts))]
    return _by_place(labels, answer)


def _by_place(labels: Sequence[str], answer: str) -> str | None:
    """The one label whose place the answer gives, as "the second" does."""
    said = {token.word for token in tokenize(answer)}
    places = [*zip(labels, lists()["ordinals"], strict=False), *((last, "last") for last in labels[-1:])]
    placed = {label for label, names in places if said.intersection(names.split())}
    return placed.pop() if len(placed) == 1 else None
