"""What was heard, as propositions: the speech act, its interpretation and time, and any need."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from oat_asp.language.understanding import Heard
from oat_asp.notation.values import Proposition, Ref, Symbol, Value, word


def typed(act: Proposition, heard: Heard) -> Proposition:
    """The speech act with the roles that hearing found. Roles that came with it stand."""
    answers = Ref(heard.in_response_to) if heard.in_response_to else None
    found = _made("speech_act", type=word(heard.type), content=heard.content, in_response_to=answers)
    return evolve(act, roles=(*act.roles, *(role for role in found.roles if act.get(role[0]) is None)))


def orientation(act: Proposition, heard: Heard, interpretation_id: str) -> Iterator[Proposition]:
    """What the agent makes of a named speech act, starting with the interpretation that gets this id."""
    of = Ref(str(act.id))
    yield _made(
        "interpretation",
        of=of,
        type=act.get("type"),
        urgency=Symbol(heard.urgency),
        content=act.get("content"),
        source=Symbol(heard.source),
        model=heard.model,
    )
    if time := heard.time:
        yield _made(
            "time_said", of=of, seconds=time.seconds, words=time.words, at=time.at.isoformat("T", "seconds")
        )
    if doubt := heard.doubt:
        # The words go with the question, so that its answer can be heard together with them.
        said = (heard.heard_again or str(act["utterance"]), *heard.answered)
        lines = "\n".join(";".join(text.splitlines()) for text in said)
        roles: dict[str, Value | None] = {"from": act.get("speaker"), "problem": Symbol(doubt.problem)}
        content = _made("clarification", **roles, said=lines, question=doubt.question)
        yield _made("need", agent=Symbol("Self"), content=content, because=Ref(interpretation_id))


def _made(kind: str, **roles: Value | None) -> Proposition:
    return Proposition(kind, tuple((role, value) for role, value in roles.items() if value is not None))
