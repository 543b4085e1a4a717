"""What a line of a scenario can say, and how each kind is read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.jsonform import load_json
from oat_asp.notation.parser import parse
from oat_asp.notation.situation import Situation
from oat_asp.notation.times import read_time
from oat_asp.notation.values import Proposition, Symbol, Value
from oat_asp.tools.scenarios.tokens import Tokens

MAX_CYCLES = 100_000


@frozen
class Given:
    situations: tuple[Situation, ...]


@frozen
class Hear:
    """Speech from outside. `other` is the speaker, or in a society the hearer."""

    other: str
    type: str
    content: Value | None
    words: str
    replies: bool


@frozen
class Wait:
    """A cycle after each gap, in seconds. None is the usual gap."""

    gaps: tuple[int | None, ...]


@frozen
class Stub:
    action: str
    result: Value | None = None
    failure: str | None = None


@frozen
class Clock:
    """The time of the next step: a moment, or else seconds after the last cycle."""

    seconds: float
    stamp: str | None = None
    relative: bool = False


@frozen
class Expect:
    """`kind` is did, vetoed, noted, standing, score or blocked. With no `times`, any number will do."""

    kind: str
    pattern: Value = Symbol("_")
    words: tuple[str, ...] = ()
    critic: str | None = None
    times: int | None = None
    outward: bool = False


Meaning: TypeAlias = Given | Hear | Wait | Stub | Clock | Expect | str


def _given(text: str) -> Given:
    if text.startswith(("[", "{")):
        return Given((situation_from_json(load_json(text)),))
    return Given(tuple(parse(text)) or (Situation(),))


def _path(text: str) -> str:
    if not text or "\n" in text:
        raise Fault("expected the name of one file")
    return text.strip('"')


def _heard(tokens: Tokens, replies: bool) -> Hear:
    tokens.take("to", "from")
    other = tokens.name("a name, such as Operator")
    tokens.take(":")
    force = "" if tokens.next.startswith('"') else tokens.name('a type of speech, or "words"')
    content = tokens.value() if tokens.next and not tokens.next.startswith('"') else None
    return Hear(other, force, content, tokens.text() if tokens.next else "", replies)


def _wait(tokens: Tokens) -> Wait:
    amount = tokens.count() if tokens.next else 1
    gap, rest = None, 0
    if not tokens.take("cycles", "cycle") and (tokens.next or amount != 1):
        span = tokens.seconds(amount)
        gap = (
            tokens.seconds(tokens.count() if tokens.next[:1].isdigit() else 1)
            if tokens.take("every")
            else span
        )
        amount, rest = divmod(span, gap) if gap else (0, 0)
    if not 0 < amount + bool(rest) <= MAX_CYCLES:
        raise Fault(f"a wait takes from 1 to {MAX_CYCLES:,} cycles")
    return Wait((gap,) * amount + (rest,) * bool(rest))


def _stub(tokens: Tokens) -> Stub:
    action = tokens.name("a type of action")
    if tokens.take("fails"):
        return Stub(action, failure=tokens.text() if tokens.next else "failed")
    return Stub(action, tokens.value() if tokens.take("returns") else None)


def _times(tokens: Tokens) -> int | None:
    if tokens.take("once"):
        return 1
    if tokens.take("twice"):
        return 2
    times = tokens.count() if tokens.next[:1].isdigit() else None
    if times is not None and not tokens.take("times", "time"):
        raise tokens.expected("times")
    return times


def _said(tokens: Tokens) -> Expect:
    roles: dict[str, Value] = {}
    words = []
    while tokens.next and tokens.next not in ("once", "twice") and not tokens.next[0].isdigit():
        role = tokens.next
        if role.startswith('"'):
            words.append(tokens.text())
        elif role not in roles and tokens.take("to", "about", "manner", "content", "in_response_to"):
            roles[role] = tokens.value()
        elif "content" in roles:
            raise tokens.expected('about, manner or "words"')
        else:
            value = tokens.value()
            roles["content" if "type" in roles or isinstance(value, Proposition) else "type"] = value
    pattern = Proposition("speak", tuple(roles.items()))
    return Expect("did", pattern, tuple(words), times=_times(tokens), outward="to" not in roles)


def _silent(tokens: Tokens) -> Expect:
    roles = (("to", tokens.value()),) if tokens.take("to") else ()
    return Expect("did", Proposition("speak", roles), times=0, outward=not roles)


def _vetoed(tokens: Tokens) -> Expect:
    pattern = Symbol("_") if tokens.next == "by" else tokens.value()
    critic = tokens.name("a critic") if tokens.take("by") else None
    if critic and tokens.take(":"):
        critic += f":{tokens.count()}"
    return Expect("vetoed", pattern, critic=critic, times=_times(tokens))


def _score(tokens: Tokens) -> Expect:
    if not tokens.next.lstrip("+-")[:1].isdigit():
        raise tokens.expected("a number")
    return Expect("score", tokens.value())


def _whole(read: Callable[[Tokens], Any]) -> Callable[[str], Any]:
    def reader(text: str) -> Any:
        tokens = Tokens(text)
        meaning = read(tokens)
        tokens.end()
        return meaning

    return reader


READERS: dict[str, Callable[[str], Meaning]] = {
    "agent": _path,
    "facts": str,
    "stub": _whole(_stub),
    "at": lambda text: Clock(*read_time(text.strip('"'))),
    "after": _whole(lambda tokens: Clock(tokens.seconds(tokens.count()), relative=True)),
    "given": _given,
    "input": _path,
    "hear": _whole(lambda tokens: _heard(tokens, False)),
    "reply": _whole(lambda tokens: _heard(tokens, True)),
    "says": _whole(lambda tokens: _heard(tokens, False)),
    "replies": _whole(lambda tokens: _heard(tokens, True)),
    "types": _whole(Tokens.text),
    "wait": _whole(_wait),
    "run": _whole(lambda _: ""),
    "did": _whole(lambda tokens: Expect("did", tokens.value(), times=_times(tokens))),
    "said": _whole(_said),
    "silent": _whole(_silent),
    "vetoed": _whole(_vetoed),
    "noted": _whole(lambda tokens: Expect("noted", tokens.value(), times=_times(tokens))),
    "standing": _whole(lambda tokens: Expect("standing", tokens.value(), times=_times(tokens))),
    "score": _whole(_score),
    "blocked": _whole(lambda _: Expect("blocked")),
}
