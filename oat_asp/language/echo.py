"""A yes that repeats the question's own verb, as "Yes, book it" does after "Shall I book the table?"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from oat_asp.language.coverage import is_only
from oat_asp.language.heard import Spoken
from oat_asp.language.tokens import MAX_CHARACTERS, listed, lists, stems, tokenize
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Alternatives, Element, Words
from oat_asp.notation.values import spelling_of


def without_echo(said: Utterance, question: Spoken, words: Words) -> Utterance:
    """The utterance with "do it" for its echo of the question, if that makes it a plain yes.

    An echo is the verb that the agent offered, then a pronoun or "the" and a noun. It holds no value, so it
    can ask for nothing new.
    """
    offer = re.search(lists()["offering"], question.utterance, re.IGNORECASE)
    if not offer or not (question.is_polar or question.guesses):
        return said
    (verb,) = stems(tokenize(offer["verb"])[:1])
    verbs, nouns = _synonyms(verb, question, words)
    for start in (place for place, stem in enumerate(said.stems) if stem in verbs):
        first, second = (*said.stems[start + 1 : start + 3], "", "")[:2]
        has_noun = first in listed("articles") and second in nouns
        # "Booked it" tells of a deed, where "book it" asks for one.
        is_bare_verb = not said.tokens[start].word.endswith(("ed", "ing"))
        if is_bare_verb and (has_noun or first in ("it", "that", "them")):
            before, after = said.tokens[start].start, said.tokens[start + 1 + has_noun].end
            plain = Utterance.read(f"{said.text[:before]}do it{said.text[after:]}"[:MAX_CHARACTERS])
            if len(plain.text) < MAX_CHARACTERS and is_only(plain.tokens, "assent", plain.hurrying):
                return plain
    return said


def _synonyms(verb: str, question: Spoken, words: Words) -> tuple[set[str], set[str]]:
    """The verbs that patterns allow in this one's place, and their other words, if all mean one thing."""
    guessed = {spelling_of(guess.content) for guess in question.guesses}
    verbs, nouns, meanings = {verb}, set[str](), set()
    for pattern in words.patterns:
        groups = list(_choices(pattern.shape))
        alike = next((group for group in groups if verb in group), None)
        if alike and pattern.type and not pattern.is_phrase and (not guessed or pattern.type in guessed):
            meanings.add((pattern.type, pattern.settings))
            verbs.update(alike)
            nouns.update(*(group for group in groups if group != alike))
    return (verbs, nouns) if len(meanings) == 1 else ({verb}, set())


def _choices(element: Element) -> Iterator[set[str]]:
    """Each set of single words that may stand in one place of a pattern."""
    if isinstance(element, str):
        yield {element}
    elif isinstance(element, Alternatives):
        yield {way[0] for way in element.sequences if len(way) == 1 and isinstance(way[0], str)}
        for way in element.sequences:
            for part in way:
                yield from _choices(part)
