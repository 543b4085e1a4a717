"""An utterance in its place: as the answer to what the agent last asked, when it is one."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial

from attrs import evolve, frozen

from oat_asp.language.content import bare_value
from oat_asp.language.doubt import Doubt
from oat_asp.language.tokens import lists, read_number
from oat_asp.language.understanding import Heard, as_words, understand
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Slot, Words
from oat_asp.notation.values import Proposition, Value

# The types of speech that leave a question open.
ASKING = ("question", "request", "offer", "proposal", "propose", "counter", "ask")


@frozen
class Spoken:
    """Something that the agent said to this speaker, and that has had no response."""

    id: str
    cycle: int
    type: str
    content: Value | None
    utterance: str = ""

    @property
    def clarifies(self) -> list[str]:
        """If this asks for clarification: the utterance that it asks about, then the answers so far."""
        if not isinstance(self.content, Proposition) or self.content.type != "clarification":
            return []
        said = self.content.get("said")
        return said.split("\n") if isinstance(said, str) else []


def hear(said: Utterance, words: Words, now: datetime, waiting: Sequence[Spoken] = ()) -> list[Heard]:
    """The acts of an utterance, given the agent's speech that still waits for a response, oldest first."""
    questions = [spoken for spoken in waiting if spoken.type in ASKING]
    if questions and re.match(r"(by |until )?(when|what time)\b", questions[-1].utterance, re.IGNORECASE):
        said = Utterance.read(f"by {said.text}") if re.fullmatch(r"(1?\d|2[0-3])\.?", said.text) else said
    was_asked = any(not question.clarifies for question in questions)
    read = partial(understand, words=words, now=now, was_asked=was_asked)
    acts = read(said)
    if questions and questions[-1].clarifies:
        asked = questions.pop()
        if clarified := _clarified(asked, said, acts, read):
            placed = _placed(Utterance.read(asked.clarifies[0]), clarified, words, questions, ())
            return [evolve(act, in_response_to=act.in_response_to or asked.id) for act in placed]
        if not questions or not _is_bare(said, acts[0]):
            return [_unattached(said, evolve(act, in_response_to=asked.id)) for act in acts]
    return _placed(said, acts, words, questions, waiting)


def _placed(
    said: Utterance, acts: list[Heard], words: Words, questions: Sequence[Spoken], waiting: Sequence[Spoken]
) -> list[Heard]:
    """A bare act answers the latest question. With none open, it may react to the latest speech."""
    if len(acts) > 1 or not _is_bare(said, acts[0]):
        return acts
    if not questions:
        reacts = waiting and acts[0].type in ("accept", "decline", "thanks")
        return [evolve(acts[0], in_response_to=waiting[-1].id) if reacts else _unattached(said, acts[0])]
    # Questions that were asked in one breath are equally open.
    latest = {spoken.utterance: spoken for spoken in questions if spoken.cycle == questions[-1].cycle}
    if len(latest) > 1 and acts[0].type != "thanks":
        doubt = Doubt("which_question", said.text, options=tuple(f'"{text}"' for text in latest))
        return [evolve(acts[0], type="assertion", content=as_words(said.text), time=None, doubt=doubt)]
    return [_answer(said, acts[0], questions[-1], words)]


def _clarified(
    asked: Spoken, said: Utterance, fresh: list[Heard], read: Callable[..., list[Heard]]
) -> list[Heard]:
    """The earlier utterance heard again with this answer, unless it is no answer or changes the subject."""
    first, *answers = asked.clarifies
    again = read(Utterance.read(first), answers=[*answers, said.text])
    if len(again[0].answered) <= len(answers):
        return []
    if _type(fresh[0].content) not in (None, "words", *(_type(act.content) for act in again)):
        return []
    return [evolve(act, heard_again=first) for act in again]


def _is_bare(said: Utterance, heard: Heard) -> bool:
    """Whether the words need a question to make sense: "yes", "the blue one", "I need it by Friday"."""
    if heard.type in ("accept", "decline", "thanks"):
        return heard.content is None
    if _type(heard.content) != "words" or heard.doubt and heard.doubt.problem != "unknown":
        return False
    if _does_not_know(said) and heard.type != "question":
        return True
    if heard.type == "question":
        # Hesitation may come first, as in "not sure, maybe Friday?".
        asked = said.findings[0]
        is_light = all(place < asked.start for place in said.matter())
        return bool(heard.time) and is_light and asked.rule == "question_marked"
    return heard.type == "assertion" or bool(heard.time) and not said.matter()


def _does_not_know(said: Utterance) -> bool:
    return bool(re.search(lists()["not_knowing"], " ".join(said.words())))


def _answer(said: Utterance, heard: Heard, question: Spoken, words: Words) -> Heard:
    if heard.type == "thanks":
        return heard
    # "Friday is fine" gives a time more than it agrees.
    gives_time = heard.type == "accept" and heard.time and said.words()[0] != "yes"
    if heard.type in ("accept", "decline") and not gives_time:
        # A protocol move's content gives the position that it was made from, which an answer must not repeat.
        content = None if _type(question.content) == "move" else question.content
        return evolve(heard, content=content, in_response_to=question.id)
    if _does_not_know(said) and not heard.time:
        return evolve(
            heard, type="assertion", content=as_words(said.text), doubt=None, in_response_to=question.id
        )
    value = heard.time.words if heard.time else _value(said, words)
    answer = Proposition("answer", (("value", value),))
    return evolve(heard, type="assertion", content=answer, doubt=None, in_response_to=question.id)


def _value(said: Utterance, words: Words) -> Value:
    """A listed value, a whole number or a name, if the answer is one, and else its text."""
    roles = dict.fromkeys(
        role for pattern in words.patterns if not pattern.type for role, _ in pattern.settings
    )
    slots = [Slot(role, "name") for role in roles]
    # In "12 High Street" the number is only a part of the answer, as it is not in "about 12 people".
    matter = " ".join(said.tokens[place].word for place in said.matter())
    if re.fullmatch(r"((about|around|roughly|only) )?\S+( \w+s| people)?", matter) or read_number(
        matter.split()
    ):
        slots.append(Slot("", "number"))
    if not re.search(r"\d\S* | \S*\d", matter):
        slots.append(Slot("", "name"))
    values = (bare_value(said, words, slot) for slot in slots)
    return next(
        (value for value in values if value is not None and not isinstance(value, Decimal)), said.text
    )


def _unattached(said: Utterance, heard: Heard) -> Heard:
    """A bare "yes" or "tomorrow" with nothing to answer is a doubt. A mere "okay" is not."""
    rules = {finding.rule for finding in said.findings}
    yes_or_no = heard.content is None and rules <= {"accept_word", "decline_word"} and rules
    if yes_or_no and not heard.in_response_to or heard.time and not rules and not said.matter():
        return evolve(heard, doubt=Doubt("no_question", said.text))
    return heard


def _type(content: Value | None) -> str | None:
    return content.type if isinstance(content, Proposition) else None
