"""What was heard, as propositions: the speech act, its interpretation, times and values, and any need."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from oat_asp.language.heard import Heard
from oat_asp.language.times import TimeSaid
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, made, members, spelling_of, word


def typed(act: Proposition, heard: Heard) -> Proposition:
    """The speech act with the roles that hearing found. Roles that came with it stand."""
    found = made("speech_act", type=word(heard.type), content=heard.content, in_response_to=_answered(heard))
    return replace(act, roles=(*act.roles, *(role for role in found.roles if act.get(role[0]) is None)))


def orientation(act: Proposition, heard: Heard, interpretation_id: str) -> Iterator[Proposition]:
    """What the agent makes of a named speech act, starting with the interpretation that gets this id."""
    of = Ref(str(act.id))
    yield made(
        "interpretation",
        of=of,
        type=act.get("type"),
        urgency=Symbol(heard.urgency),
        content=act.get("content"),
        source=Symbol("model" if heard.model else "grammar"),
        model=heard.model,
    )
    yield from _details(heard, of)
    for guess in heard.guesses or [heard] * bool(heard.leftover and heard.is_known):
        # A guess is stored whole, so that a yes confirms the very thing that was asked about.
        yield made(
            "partial_reading",
            of=of,
            type=word(guess.type),
            content=guess.content,
            leftover=guess.leftover,
            urgency=Symbol(guess.urgency),
            details=SetOf(details) if (details := tuple(_details(guess, None))) else None,
            in_response_to=_answered(guess),
            model=guess.model,
        )
    if doubt := heard.doubt:
        # The words go with the question, so that its answer can be heard together with them.
        said = (heard.heard_again or str(act["utterance"]), *heard.answered)
        lines = "\n".join(";".join(text.splitlines()) for text in said)
        roles: dict[str, Value | None] = {"from": act.get("speaker"), "problem": Symbol(doubt.problem)}
        content = made("clarification", **roles, said=lines, question=doubt.question)
        yield made("need", agent=Symbol("Self"), content=content, because=Ref(interpretation_id))


def guess(reading: Proposition, elapsed: int) -> Heard:
    """A stored `partial_reading` as an act, with its times counted from `elapsed` seconds later."""
    stored = [each for each in members(reading.get("details")) if isinstance(each, Proposition)]
    details = {each.type: each for each in stored}
    values = ((spelling_of(each.get("role")), each.get("value")) for each in stored)

    def time(kind: str) -> TimeSaid | None:
        if (said := details.get(kind)) is None:
            return None
        seconds = int(str(said["seconds"])) - elapsed
        return TimeSaid(str(said["words"]), datetime.fromisoformat(str(said["at"])), seconds)

    content, answered = reading.get("content"), reading.get("in_response_to")
    return Heard(
        spelling_of(reading.get("type")),
        content,
        spelling_of(reading.get("urgency")),
        time("time_said"),
        start=time("start_said"),
        values=tuple((role, value) for role, value in values if value is not None),
        is_move=isinstance(content, Proposition) and content.type == "move",
        in_response_to=answered.id if isinstance(answered, Ref) else None,
        model=spelling_of(reading.get("model")) or None,
    )


def _details(heard: Heard, of: Ref | None) -> Iterator[Proposition]:
    for kind, time in (("time_said", heard.time), ("start_said", heard.start)):
        if time:
            yield made(
                kind, of=of, seconds=time.seconds, words=time.words, at=time.at.isoformat("T", "seconds")
            )
    # The patterns' own values for a role come before the calendar's.
    dated = dict(each for time in (heard.start, heard.time) if time for each in time.values())
    values = [*heard.values, *(each for each in dated.items() if each[0] not in dict(heard.values))]
    yield from (made("value_said", of=of, role=word(role), value=value) for role, value in values)


def _answered(heard: Heard) -> Ref | None:
    return Ref(heard.in_response_to) if heard.in_response_to else None
