"""Holds back partial readings, and words the question that would confirm them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attrs import evolve

from oat_asp.cycle.wording import Wording
from oat_asp.language.doubt import Doubt
from oat_asp.language.heard import UNCLEAR, Heard, Spoken, as_words
from oat_asp.language.tokens import lists, plain_words
from oat_asp.language.words import Words
from oat_asp.notation.values import Proposition, Value, spelling_of, type_of

# The problems whose question a plain yes answers.
CONFIRMING = ("unconfirmed", "cannot_wait")
# Acts that stop, refuse, ask or are merely polite. To take one wrongly starts nothing.
_SAFE = ("decline", "withdraw", "revoke", "question", "thanks", "apology", "greeting", "farewell")


def held_back(
    text: str, acts: Sequence[Heard], words: Words, pending: Spoken | None, reads: Collection[str]
) -> list[Heard]:
    """The acts that may be acted on, and one `unclear` act in place of all that must first be confirmed.

    An order for later is confirmed as one for now, unless the agent `reads` the predicate with its time.
    """
    early = next((act.start.words for act in acts if act.start and _would_begin_early(act, reads)), "")
    acts = [_timed(act, reads) for act in acts]
    guesses = [act for act in acts if not _is_safe(act) and (act.leftover or early)]
    kept = [act for act in acts if act not in guesses]
    kept = [
        evolve(act, type=UNCLEAR) if act.type == "accept" and act.content and act.doubt else act
        for act in kept
    ]
    if not guesses:
        return kept
    first = guesses[0]
    if early:
        guesses = [evolve(act, leftover=act.leftover or early, start=None, time=None) for act in guesses]
    asked = pending.utterance if pending and pending.id == first.in_response_to else None
    if first.type == "accept" and not first.is_move and asked is None:
        doubt = Doubt("unknown", text)
    else:
        question = _question(text, guesses, words, asked or "", " now" * bool(early))
        doubt = Doubt("cannot_wait" if early else "unconfirmed", early or first.leftover, options=(question,))
    unclear = Heard(UNCLEAR, as_words(text), first.urgency, doubt=doubt, guesses=tuple(guesses))
    return [*kept, evolve(unclear, heard_again=first.heard_again, answered=first.answered)]


def _is_safe(act: Heard) -> bool:
    return not act.is_move and (act.type in _SAFE or type_of(act.content) == "negation" or bool(act.doubt))


def _would_begin_early(act: Heard, reads: Collection[str]) -> bool:
    is_order = (act.is_move or act.type == "request") and not _is_safe(act)
    return is_order and "start_said" not in reads and not (_has_one_time(act) and "time_said" in reads)


def _has_one_time(act: Heard) -> bool:
    """Whether the same words give its start and its deadline, as "tomorrow" and "at 11pm" do."""
    return bool(act.start and act.time and act.start.words == act.time.words)


def _timed(act: Heard, reads: Collection[str]) -> Heard:
    """For an agent that waits, a moment such as "at 11pm" is when to begin, and not also when to be done."""
    if not _has_one_time(act):
        return act
    if "start_said" not in reads:
        return evolve(act, start=None)
    return evolve(act, time=None) if act.time == act.start else act


def _question(text: str, guesses: Sequence[Heard], words: Words, asked: str, when: str) -> str:
    first, forms = guesses[0], lists()["confirmations"]
    if first.is_move:
        place = first.content if isinstance(first.content, Proposition) else Proposition("move", ())
        task = _in_words(place.get("task"), words)
        opens = "led" not in place and "task" in place
        return str(
            forms["opening" if opens else "move"].format(move=plain_words(first.type), said=task + when)
        )
    if first.type == "accept":
        return str(forms["accept"].format(said=asked.rstrip("?.")))
    said = (
        " ".join(
            dict.fromkeys(
                [_in_words(act.content, words), *(time.words for time in (act.start, act.time) if time)]
            )
        )
        for act in guesses
    )
    # A type's name can stand as a verb only if its phrase words it, or the speaker used it so.
    verbs = {kind for kind, _, _ in _phrases(words)} | set(text.lower().split())
    kinds = (spelling_of(act.content) for act in guesses)
    is_verb = all(kind in verbs or kind.split("_")[0] in verbs for kind in kinds)
    return str(
        forms.get(first.type if is_verb else "", forms["assertion"]).format(said=" and ".join(said) + when)
    )


def _phrases(words: Words) -> list[tuple[str, str, str]]:
    return [(kind, "plain", text) for kind, text in words.phrases if text[-1:] not in ".!?"]


def _in_words(content: Value | None, words: Words) -> str:
    """Content by the author's phrases that are no whole sentences, or else by its name and values."""
    if content is None:
        return "it"
    wording = Wording(
        [*_phrases(words), ("words", "plain", "{text}"), ("answer", "plain", "{value}")], lambda _: None
    )
    if isinstance(content, Proposition) and all(kind != content.type for kind, _, _ in wording.phrases):
        return " ".join([plain_words(content.type), *(_in_words(value, words) for _, value in content.roles)])
    return wording.words(content, Proposition("speak", ()), spaced=True)
