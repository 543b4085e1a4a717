"""What a line of a scenario can say, and how each kind is read."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.jsonform import load_json
from oat_asp.notation.parser import parse
from oat_asp.notation.situation import Situation
from oat_asp.notation.times import read_time
from oat_asp.notation.values import Proposition, Value
from oat_asp.tools.patterns import ANYTHING, PatternBuilder, parse_pattern

MAX_CYCLES = 100_000
# By the first letter of the unit.
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_VERBS_WITH_RULES = ("stub", "after", "wait", "said", "silent", "vetoed")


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
class Delay:
    """What a member says up to the end of the next tick arrives so many ticks late."""

    ticks: int


@frozen
class StepTime:
    """The time of the next step: a moment, or else seconds after the last cycle."""

    seconds: float
    stamp: str | None = None
    relative: bool = False


@frozen
class Expect:
    """What a scenario expects. `kind` is did, vetoed, noted, standing, score, blocked or violated.

    With no `times`, any number will do. For a violation, `words` may hold the property's name.
    """

    kind: str
    pattern: Value = ANYTHING
    words: tuple[str, ...] = ()
    critic: str | None = None
    times: int | None = None
    outward: bool = False


Meaning: TypeAlias = Given | Hear | Wait | Stub | Delay | StepTime | Expect | str


def _given(text: str) -> Given:
    if text.startswith(("[", "{")):
        return Given((situation_from_json(load_json(text)),))
    return Given(tuple(parse(text)) or (Situation(),))


def _path(text: str) -> str:
    if not text or "\n" in text:
        raise Fault("expected the name of one file")
    return text.strip('"')


class _StatementBuilder(PatternBuilder):
    """Builds the meaning of each statement of grammars/patterns.lark. An absent optional part is None."""

    starts = ("text", "hear", "occurrences", "score", "nothing", *_VERBS_WITH_RULES)

    def name(self, parts: list[str]) -> str:
        return str(parts[0])

    def stub(self, parts: list[Any]) -> Stub:
        return Stub(*parts)

    def failing_stub(self, parts: list[Any]) -> Stub:
        return Stub(parts[0], failure="failed" if parts[1] is None else parts[1])

    def duration(self, parts: list[Any]) -> int:
        return int(parts[0] or 1) * _SECONDS[parts[1][0]]

    interval = duration

    def after(self, parts: list[int]) -> StepTime:
        return StepTime(parts[0], relative=True)

    def wait_cycles(self, parts: list[Any]) -> Wait:
        return _wait(None, int(parts[0] or 1), 0)

    def wait_duration(self, parts: list[Any]) -> Wait:
        gap = parts[0] if parts[1] is None else parts[1]
        return _wait(gap, *(divmod(parts[0], gap) if gap else (0, 0)))

    def said(self, parts: list[Any]) -> Expect:
        roles: dict[str, Value] = {}
        for part in parts[:-1]:
            if isinstance(part, list):
                role, part = part
            elif isinstance(part, str):
                continue
            else:
                role = "content" if "type" in roles or isinstance(part, Proposition) else "type"
            if role in roles:
                raise Fault(f'this gives the {role} twice; expected about, manner or "words"')
            roles[str(role)] = part
        words = tuple(part for part in parts[:-1] if isinstance(part, str))
        pattern = Proposition("speak", tuple(roles.items()))
        return Expect("did", pattern, words, times=_times(parts[-1]), outward="to" not in roles)

    def silent(self, parts: list[Any]) -> Expect:
        roles = () if parts[0] is None else (("to", parts[0]),)
        return Expect("did", Proposition("speak", roles), times=0, outward=not roles)

    def vetoed(self, parts: list[Any]) -> Expect:
        pattern, critic, line, times = parts
        return Expect(
            "vetoed", pattern or ANYTHING, (), f"{critic}:{line}" if line else critic, _times(times)
        )

    hear = occurrences = speech_role = nothing = PatternBuilder.argument


_parse = partial(parse_pattern, builder=_StatementBuilder)


def _wait(gap: int | None, count: int, rest: int) -> Wait:
    if not 0 < count + bool(rest) <= MAX_CYCLES:
        raise Fault(f"a wait takes from 1 to {MAX_CYCLES:,} cycles")
    return Wait((gap,) * count + (rest,) * bool(rest))


def _times(text: str | None) -> int | None:
    return None if text is None else {"once": 1, "twice": 2}.get(text) or int(text.split()[0])


def _hear(replies: bool, text: str) -> Hear:
    other, force, content, words = _parse(text, "hear")
    if force is None and words is None:
        raise Fault('expected a type of speech, or "words", but found the end')
    return Hear(other, str(force or ""), content, words or "", replies)


def _delay(text: str) -> Delay:
    if not re.fullmatch("[0-9]{1,6}", text.strip()):
        raise Fault("expected a number of ticks")
    return Delay(int(text))


def _occurrences(kind: str, text: str) -> Expect:
    pattern, times = _parse(text, "occurrences")
    return Expect(kind, pattern, times=_times(times))


# For each verb, the function that reads the rest of its statement.
READERS: dict[str, Callable[[str], Meaning]] = {
    "agent": _path,
    "facts": str,
    "property": str,
    "delays": _delay,
    "violated": lambda text: Expect("violated", words=tuple(filter(None, ["".join(text.split())]))),
    "at": lambda text: StepTime(*read_time(text.strip('"'))),
    "given": _given,
    "input": _path,
    "types": partial(_parse, start="text"),
    "run": lambda text: _parse(text, "nothing") or "",
    "score": lambda text: Expect("score", _parse(text, "score")),
    "blocked": lambda text: _parse(text, "nothing") or Expect("blocked"),
    **{verb: partial(_hear, verb.startswith("repl")) for verb in ("hear", "reply", "says", "replies")},
    "may": lambda text: _hear(False, text.lstrip().removeprefix("say ")),
    **{verb: partial(_occurrences, verb) for verb in ("did", "noted", "standing")},
    **{verb: partial(_parse, start=verb) for verb in _VERBS_WITH_RULES},
}
