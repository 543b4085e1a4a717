"""The functions and tests that rules can apply to text, numbers and times.

Each is pure, and takes and gives terms, so clingo and the Datalog engine run the same code. Regular
expressions are RE2's, whose time is linear in the text.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from fnmatch import fnmatchcase
from functools import lru_cache
from math import inf
from typing import Any

from attrs import evolve

from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule
from oat_asp.asp.terms import LARGEST, NONE, Op, Term, name_of, show, signature, word_term
from oat_asp.errors import Fault
from oat_asp.notation.limits import read_number
from oat_asp.notation.safe import excerpt
from oat_asp.notation.times import read_time

_DAY = 86_400
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)")


def _text(term: Term) -> str:
    """A string, a symbol or a number as text. A list or an object has none, and must not pass for clean."""
    if isinstance(term, str | int):
        return str(term)
    if isinstance(term, tuple) and len(term) == 1:
        return name_of(term)
    handle = isinstance(term, tuple) and name_of(term).startswith("_oat_")
    raise Fault(f"{'a list, an object or an id' if handle else excerpt(show(term))} is not text")


@lru_cache(maxsize=256)
def _regex(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise Fault(f'"{excerpt(pattern)}" is not an RE2 regular expression: {cause}') from None


def _is_inside(path: str, folder: str) -> bool:
    path, folder = posixpath.normpath(path), posixpath.normpath(folder)
    if folder == ".":
        return not f"{path}/".startswith(("/", "../", "~"))
    rest = path.removeprefix(folder.rstrip("/") + "/")
    return path == folder or (rest != path and not f"{rest}/".startswith("../"))


@lru_cache(maxsize=4096)
def _moment(text: str) -> tuple[float, bool]:
    """A time in seconds, and whether it is only a time of day."""
    compact = _COMPACT_DATE.fullmatch(text)
    seconds, stamp = read_time("-".join(compact.groups()) if compact else text, latest=inf)
    return seconds, stamp is not None and stamp[2] == ":"


def _elapsed(start: str, end: str) -> float:
    """The seconds from one time to another. A time of day falls on the other's date."""
    (first, first_undated), (last, last_undated) = _moment(start), _moment(end)
    if first_undated and not last_undated:
        first += last // _DAY * _DAY
    elif last_undated and not first_undated:
        last += first // _DAY * _DAY
    return round(last - first, 6)


def _in_range(number: int) -> int:
    if abs(number) > LARGEST:
        raise Fault(f"overflow: {excerpt(str(number))} is beyond clingo's range of ±{LARGEST}")
    return number


def _scaled(text: str, places: str) -> int:
    if places not in tuple("0123456789"):
        raise Fault(f"the places are 0 to 9, not {excerpt(places)}")
    try:
        number = Decimal(read_number(text))
    except (ValueError, ArithmeticError):
        raise Fault(f'"{excerpt(text)}" is not a number') from None
    return _in_range(int(number.scaleb(int(places)).to_integral_value(ROUND_HALF_UP)))


def _capture(text: str, pattern: str) -> Term:
    found = _regex(pattern).search(text)
    part = found and found.group(min(1, len(found.groups())))
    return NONE if part is None else word_term(part)


# With oat/data.lp, a rule writes each of these as an atom of two arguments.
TESTS: dict[str, Callable[[str, str], bool]] = {
    "starts_with": str.startswith,
    "ends_with": str.endswith,
    "contains": str.__contains__,
    "glob": fnmatchcase,
    "matches": lambda text, pattern: _regex(pattern).search(text) is not None,
    "within_folder": _is_inside,
    "earlier": lambda one, other: _elapsed(one, other) > 0,
}
_VALUES: dict[tuple[str, int], Callable[..., Term]] = {
    ("text", 1): str,
    ("lower", 1): lambda text: word_term(text.lower()),
    ("length", 1): len,
    ("capture", 2): _capture,
    ("scaled", 2): _scaled,
    ("seconds_between", 2): lambda start, end: _in_range(int(_elapsed(start, end))),
}


def is_function(call: Op) -> bool:
    """Whether this is an `@` call of a function that exists."""
    name, arity = call.operator[1:], len(call.arguments)
    return call.operator[0] == "@" and ((name, arity) in _VALUES or (name in TESTS and arity == 2))


def apply(name: str, *arguments: Term) -> Term:
    """The value of `@name(arguments)`, which is 1 or 0 for a test. Raises Fault.

    A missing value, `none`, passes no test, and gives `none`.
    """
    if not is_function(Op(f"@{name}", arguments)):
        raise Fault(f"@{name} is an unknown function of {len(arguments)} arguments")
    if NONE in arguments:
        return 0 if name in TESTS else NONE
    try:
        texts = map(_text, arguments)
        return int(TESTS[name](*texts)) if name in TESTS else _VALUES[name, len(arguments)](*texts)
    except Fault as fault:
        raise Fault(f"{'@' * (name not in TESTS)}{name}: {fault.cause}") from None


def with_tests(rules: Sequence[Rule]) -> list[Rule]:
    """These rules with each test written as a call. A predicate that they derive is not a test."""
    tests = {(name, 2) for name in TESTS} - {signature(head) for rule in rules for head in rule.heads()}

    def called(part: Any) -> Any:
        if isinstance(part, Atom) and signature(part.term) in tests:
            return Comparison((Op(f"@{part.term[0]}", part.term[1:]), 1 - part.nots % 2), ("=",))
        if isinstance(part, Element):
            return evolve(part, literal=called(part.literal), condition=tuple(map(called, part.condition)))
        return evolve(part, elements=each(part.elements)) if isinstance(part, Aggregate) else part

    def each(literals: Sequence[Literal]) -> tuple[Any, ...]:
        return tuple(map(called, literals))

    return [
        evolve(rule, head=each(rule.head), body=each(rule.body)) if rule.uses() & tests else rule
        for rule in rules
    ]
