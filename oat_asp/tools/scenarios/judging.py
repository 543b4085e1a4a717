"""Whether an expectation holds of a step's cycles."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from oat_asp.cycle.decision import Decision
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.printer import to_text
from oat_asp.notation.values import SELF, Proposition, Value, embedded
from oat_asp.solver.vocabulary import BUILT_IN_TYPES, RESERVED
from oat_asp.spelling import suggestion
from oat_asp.tools.scenarios.patterns import matches, names_in, with_roles
from oat_asp.tools.scenarios.statements import Expect
from oat_asp.tools.scenarios.steps import Turn

_ALWAYS_KNOWN = {*RESERVED, *(role for roles in BUILT_IN_TYPES.values() for role in roles)}
_ALWAYS_KNOWN |= {"to", "manner", "utterance", "Self", "ungrounded", "unresponsive"}
_OF_ANY_ACTION = ("about", "in_response_to", "utterance")

# A member, its cycle, and the proposition in it that an expectation describes.
Witness = tuple[str, Decision, Proposition]


def describes(expect: Expect, proposition: Proposition, loop: Loop) -> bool:
    utterance = str(proposition.get("utterance") or "").casefold()
    return (
        matches(with_roles(expect.pattern, loop), proposition, loop)
        and all(words.casefold() in utterance for words in expect.words)
        and not (expect.outward and proposition.get("to") == SELF)
    )


def witnesses(expect: Expect, turns: Sequence[Turn], loops: Mapping[str, Loop]) -> list[Witness]:
    """All that the expectation describes. A score, and what stands, are those of each agent's last cycle."""
    last = expect.kind in ("score", "standing")
    return [
        (name, decision, found)
        for name, decision in (dict(turns).items() if last else turns)
        if name in loops
        for found in _described(expect, decision, loops[name])
    ]


def _described(expect: Expect, decision: Decision, loop: Loop) -> Iterator[Proposition]:
    if expect.kind in ("score", "blocked"):
        if decision.blocked if expect.kind == "blocked" else decision.score == expect.pattern:
            yield decision.primary
        return
    if expect.kind == "did":
        pool = [] if decision.blocked else [decision.primary, *decision.subordinates]
    elif expect.kind == "vetoed":
        pool = [action for critic, action in decision.vetoes if _is_named(critic, expect.critic)]
    elif expect.kind == "noted":
        pool = decision.propositions
    else:
        pool = list(filter(None, map(loop.stream.get, loop.memory.standing)))
    yield from (each for each in pool if describes(expect, each, loop))


def _is_named(critic: str, name: str | None) -> bool:
    """A constraint, named by file and line, also answers to its file alone."""
    return name in (None, critic, critic.partition("(")[0], critic.rpartition(":")[0])


def check_spelling(expect: Expect, loops: Mapping[str, Loop]) -> None:
    """Raises Fault if an expected absence uses a name that is in neither the rules nor the input."""
    wanted = {*names_in(expect.pattern), *([expect.critic.partition(":")[0]] if expect.critic else ())}
    known = set(_ALWAYS_KNOWN)
    for text in _texts(loops):
        known.update(re.findall(r"[\w#\-]+", text), re.findall(r'(?<=")[^"]*(?=")', text), [text])
        if wanted <= known:
            return _check_roles(expect.pattern, loops)
    name = min(wanted - known)
    advice = suggestion(name, known)
    raise Fault(f"this could never fail, since {name} is in neither the rules nor the input{advice}")


def _check_roles(pattern: Value, loops: Mapping[str, Loop]) -> None:
    """Each role must be declared for its type, or have been seen in one of that type."""
    for part in embedded(pattern):
        declared = [loop.schema.types[part.type] for loop in loops.values() if part.type in loop.schema.types]
        roles = [role.name for each in declared for role in each]
        places = range(1, 1 + max(map(len, declared), default=len(part.roles)))
        odd = dict(part.roles).keys() - {*roles, *(f"arg{n}" for n in places), *_OF_ANY_ACTION}
        if part.type == "speak" or not odd:
            continue
        stored = (
            each for loop in loops.values() for cycle in loop.stream.cycles() for each in cycle.propositions
        )
        seen = [inner for each in stored for inner in embedded(each) if inner.type == part.type]
        if unseen := [role for role in sorted(odd) if not any(role in each for each in seen)]:
            advice = f"its roles are {', '.join(roles)}" if roles else "give its arguments by position"
            raise Fault(f"this could never fail, since no {part.type} has the role {unseen[0]}; {advice}")


def _texts(loops: Mapping[str, Loop]) -> Iterator[str]:
    for loop in loops.values():
        for source in loop.solver.sources:
            yield from (source.name, source.text)
    for loop in loops.values():
        for cycle in loop.stream.cycles():
            yield from map(to_text, cycle.propositions)
