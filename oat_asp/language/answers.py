"""Short answers and corrections: the values that they give."""

from __future__ import annotations

import re

from attrs import evolve

from oat_asp.language.content import bare_value, value_doubt
from oat_asp.language.coverage import Coverage, is_only, phrases, unaccounted
from oat_asp.language.doubt import Doubt
from oat_asp.language.heard import Heard, Spoken, as_words
from oat_asp.language.matching import Matcher
from oat_asp.language.tokens import listed, lists
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Slot, Words
from oat_asp.notation.values import Symbol, Value, made, type_of

Values = tuple[tuple[str, Value], ...]


def as_hour(said: Utterance, question: Spoken) -> Utterance:
    """A bare "17" as an hour, if the question is about a time."""
    topics = set(question.topics)
    lead = "by" if topics & listed("deadline_roles") else "at" if topics & listed("time_roles") else None
    is_hour = re.fullmatch(r"(1?\d|2[0-3])\.?", said.text)
    return Utterance.read(f"{lead} {said.text}") if lead and is_hour else said


def thanks_with_a_value(said: Utterance, heard: Heard, words: Words) -> bool:
    """Whether the thanks only round off an answer, as in "Oslo, thanks"."""
    if _values(said, heard, words, "answer") is not None:
        return True
    follows = all(each.force == "thanks" and each.start for each in said.findings)
    return follows and bare_value(said, words, Slot("", "name")) is not None


def is_bare(said: Utterance, heard: Heard, words: Words) -> bool:
    """Whether the words need a question to make sense: "yes", "the blue one", "I need it by Friday"."""
    if heard.type in ("accept", "decline", "thanks") and heard.content is None:
        return True
    if type_of(heard.content) != "words" or heard.doubt and heard.doubt.problem != "unknown":
        return False
    if _values(said, heard, words, "correction") is not None or is_only(said.tokens, "no_time"):
        return True
    if heard.type == "question":
        return False
    is_polite = all(each.rule == "request_please" for each in said.findings if each.force == "request")
    is_time = bool(heard.time or heard.start) and not said.matter()
    return (
        heard.type == "assertion" or heard.type == "request" and is_polite or is_time or _does_not_know(said)
    )


def is_stall(said: Utterance, heard: Heard, words: Words) -> bool:
    """Whether the words put off an answer. A mere "I don't know" is a response."""
    gives_up = (
        _does_not_know(said) and "yet" not in said.words() and len(said.stalling()) >= len(said.tokens) - 1
    )
    is_refusal = heard.type in ("decline", "withdraw", "revoke") and said.words(0, 1) != ["hmm"]
    return (
        bool(said.stalling())
        and not (gives_up or is_refusal)
        and _values(said, heard, words, "answer") is None
    )


def as_answer(said: Utterance, heard: Heard, question: Spoken, words: Words) -> Heard:
    """Bare words as the answer to a question, or as a doubt if they give no value that it can take."""
    reply = evolve(heard, type="assertion", doubt=None, leftover="", in_response_to=question.id)
    unanswered = Heard("assertion", as_words(said.text), heard.urgency)
    values, time = _values(said, heard, words, "correction"), heard.time or heard.start
    if _does_not_know(said) and values is None:
        return evolve(unanswered, in_response_to=question.id)
    if role := next((topic for topic in question.topics if words.values(topic)), None):
        value = dict(values or ()).get(role)
        if value is None:
            return evolve(unanswered, doubt=value_doubt(words, role))
        return evolve(reply, content=made("answer", value=value), values=values or ())
    # "Friday is fine" gives a time more than it agrees, unless a yes or a no is wanted.
    gives_value = values is not None and said.words()[0] != "yes" and not question.is_polar
    if heard.type == "decline" or heard.type == "accept" and not gives_value:
        # A protocol move's content gives the position that it was made from, which an answer must not repeat.
        content = None if type_of(question.content) == "move" else question.content
        return evolve(heard, content=content, in_response_to=question.id)
    value = time.words if time and values is not None else _free_value(said, words, values or ())
    # A role that the patterns fill with a number or a name takes no other text.
    slots = (slot for slot in words.slots() if slot.role in question.topics)
    slot = next((each for each in slots if each.kind in ("number", "name")), None)
    if slot and not (values or time) and bare_value(said, words, slot, "correction") is None:
        doubt = Doubt("bad_number", said.text) if slot.kind == "number" else value_doubt(words, slot.role)
        return evolve(unanswered, doubt=doubt)
    asks_deadline = listed("deadline_roles").intersection(question.topics)
    if (
        asks_deadline
        and (values is None or heard.start and not heard.time)
        and not is_only(said.tokens, "no_time")
    ):
        return evolve(unanswered, doubt=Doubt("bad_time", said.text))
    # A time among other words, as in "any day but Friday", is only part of the text.
    reply = reply if values is not None else evolve(reply, time=None, start=None)
    return evolve(reply, content=made("answer", value=value), values=values or ())


def as_correction(said: Utterance, heard: Heard, words: Words, question: Spoken | None) -> Heard | None:
    """The words as a new value for something said before, as in "actually make that Thursday"."""
    is_amendment, after_no = (
        phrases(said.tokens, "amendment"),
        said.words(0, 2) in (["no", ","], ["no", "wait"]),
    )
    if heard.is_known or not (is_amendment or after_no or phrases(said.tokens, "correction")):
        return None
    rest = Utterance.read(said.text[said.tokens[1].end :]) if after_no else said
    values, time = _values(rest, heard, words, "correction"), heard.time or heard.start
    if values is None and is_amendment:
        name = bare_value(rest, words, Slot("", "name"), "amendment")
        free = (slot.role for slot in words.slots() if slot.kind == "name" and not words.values(slot.role))
        values = None if name is None else tuple((role, name) for role in free) or None
    if values is None or question and _gives_what_was_asked(question, values, bool(time)):
        return None
    value = time.words if time else values[0][1] if values else _free_value(rest, words, (), "correction")
    return Heard(
        "correction", made("answer", value=value), heard.urgency, heard.time, None, heard.start, values
    )


def _gives_what_was_asked(question: Spoken, values: Values, has_time: bool) -> bool:
    times = listed("deadline_roles") | listed("time_roles") if has_time else frozenset()
    return bool({*times, *dict(values)}.intersection(question.topics))


def _values(said: Utterance, heard: Heard, words: Words, frame: str) -> Values | None:
    """Each role with the value that the words give it; None unless they hold only values and times."""
    matcher, slots = Matcher(said, words), words.slots()
    named = [
        (slot.role, *found) for slot in slots if slot.kind == "name" for found in matcher.mentioned(slot.role)
    ]
    taken = {place for _, _, fit in named for place in range(fit.start, fit.end)}
    taken |= {place + 1 for place in taken if said.words(place + 1, place + 2) == ["one"]}
    numbers = [(value, fit) for value, fit in matcher.numbers("number") if fit.start not in taken]
    times = [time.places for time in said.times if heard.time or heard.start]
    parts = [*(matcher.coverage(fit) for _, _, fit in named), *(matcher.counted(fit) for _, fit in numbers)]
    coverage = Coverage.joined([*parts, Coverage.of(*times)])
    ors = [span.stop for span in times if said.words(span.stop, span.stop + 1) == ["or"]]
    values = [(role, value) for role, value, _ in named]
    values += [(slot.role, value) for slot in slots if slot.kind == "number" for value, _ in numbers]
    if not coverage.spans or len(numbers) > 1 or len(set(values)) > len(dict(values)):
        return None
    return (
        None
        if unaccounted(said.tokens, [frame], coverage, {*said.urgent, *ors})
        else tuple(dict(values).items())
    )


def _free_value(said: Utterance, words: Words, values: Values, frame: str = "answer") -> Value:
    """A listed value, a whole number or a name, if the answer is one, and else its text."""
    if len({value for _, value in values}) == 1:
        return values[0][1]
    # In "12 High Street" the number is a part of the text, and the whole is no name.
    is_address = re.search(r"\d\S* | \S*\d", " ".join(said.tokens[place].word for place in said.matter()))
    found = (
        bare_value(said, words, Slot("", kind), frame)
        for kind in ("number", "name")[: 1 if is_address else 2]
    )
    return next((value for value in found if isinstance(value, int | str | Symbol)), said.text)


def _does_not_know(said: Utterance) -> bool:
    return bool(re.search(lists()["not_knowing"], " ".join(said.words())))
