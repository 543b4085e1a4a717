"""The propositions that the libraries of rules lifted, as anyone but their agent would put them."""

from __future__ import annotations

from collections.abc import Iterator

from oat_asp.conversations.payloads import PAYLOAD, restored
from oat_asp.notation.printer import to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.values import SELF, Proposition, SetOf, Symbol, Value, map_roles, swapping, word
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream

_TEXT_ROLES = {PAYLOAD: "summary", "words": "text"}


def records(stream: Stream, *types: str, ended: bool = False) -> Iterator[tuple[Cycle, Proposition]]:
    """The standing propositions of these types, or with `ended` all that were derived, oldest first."""
    if ended:
        found = stream.of_type(*types)
    else:
        places = filter(None, map(stream.locate, stream.standing(types=types)))
        found = ((cycle, cycle.entries[place]) for cycle, place in places)
    for cycle, entry in found:
        if entry.proposition.type in types and (
            entry.kind == "derived" or entry.proposition.id in cycle.began
        ):
            whole = restored(entry.proposition, stream)
            assert isinstance(whole, Proposition)
            yield cycle, whole


def public(proposition: Proposition, agent: str) -> Proposition:
    """The proposition with the agent's name for "Self"."""
    return map_roles(proposition, swapping(SELF, word(agent)))


def part(proposition: Proposition, role: str) -> Proposition:
    """The proposition embedded in a role, or an empty one."""
    value = proposition.get(role)
    return value if isinstance(value, Proposition) else Proposition("none")


def number(proposition: Proposition, role: str) -> int | None:
    value = proposition.get(role)
    return value if isinstance(value, int) else None


def name(value: Value | None) -> str:
    """A party, a state or a move as plain text, or the words for a task or a detail."""
    if isinstance(value, Proposition) and value.type in _TEXT_ROLES:
        value = value.get(_TEXT_ROLES[value.type])
    return value.name if isinstance(value, Symbol) else value if isinstance(value, str) else brief(value)


def brief(value: Value | None) -> str:
    """A value on one safe line, much as a rule would write it."""
    if isinstance(value, Symbol):
        return printable(value.name)
    if isinstance(value, SetOf):
        return f"[{', '.join(map(brief, value.items))}]"
    if isinstance(value, Proposition) and value.type in _TEXT_ROLES:
        return brief(value.get(_TEXT_ROLES[value.type]))
    if isinstance(value, Proposition):
        inner = ", ".join(brief(each) for _, each in value.roles)
        return printable(value.type) + (f"({inner})" if inner else "")
    return "none" if value is None else to_text(value)
