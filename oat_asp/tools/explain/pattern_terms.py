"""Turns the pattern that `why-not` was given into the terms that the rules would have seen."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from decimal import Decimal
from itertools import islice, product

from oat_asp.asp.terms import ANY, LARGEST, Term, is_constant, name_of, subterms
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import Proposition, Ref, Symbol, Value
from oat_asp.solver.schema import Role
from oat_asp.spelling import suggestion
from oat_asp.tools.explain.rerun import Rerun

_MOST_READINGS = 16


class PatternTerms:
    """Gives each term that a pattern may mean, as it can leave an arity open. `_` matches anything."""

    def __init__(self, rerun: Rerun) -> None:
        self.names = deepcopy(rerun.rules.names)
        self.types, self.spellings = rerun.rules.from_terms.types, rerun.spellings()
        seen = [*rerun.options, *(part for atom in rerun.problem.atoms for part in atom[1:])]
        for part in (part for term in seen for part in subterms(term)):
            if type(part) is tuple:
                self.names.arities.setdefault(name_of(part), set()).add(len(part) - 1)
            elif type(part) is str:
                self.names.strings.add(part)

    def readings(self, pattern: Value, role: Role | None = None) -> list[Term]:
        """Raises Fault for a pattern that no term could match, such as one with an unknown role."""
        if isinstance(pattern, Proposition):
            return list(islice(self._function(pattern), _MOST_READINGS))
        if isinstance(pattern, Symbol | Ref):
            return self._word(pattern.name if isinstance(pattern, Symbol) else pattern.id, role)
        if isinstance(pattern, int | Decimal):
            return [_scaled(pattern, role)]
        return [pattern if isinstance(pattern, str) else ANY]

    def _word(self, word: str, role: Role | None) -> list[Term]:
        if word in self.spellings:
            return self.spellings[word]
        if is_constant(word.removeprefix("-")) and not (role and role.kind == "text"):
            arities = {0} if word == "silence" else self.names.arities.get(word) or {0}
            return [(word, *[ANY] * arity) for arity in sorted(arities)]
        if word not in self.names.strings:
            if word in ("_", *self.names.variables) or (len(word) == 1 and word.isupper()):
                return [ANY]
            if "." in word:
                raise Fault(f"the rules saw no proposition {excerpt(word)} in that cycle")
        return [word]

    def _function(self, pattern: Proposition) -> Iterator[Term]:
        name, roles = pattern.type, self.types.get(pattern.type, ())
        if name and not is_constant(name.removeprefix("-")):
            raise Fault(f"{excerpt(name)} cannot name an action; a name starts with a small letter")
        places = {_position(name, role, roles): value for role, value in pattern.roles}
        given = {n: self.readings(value, roles[n] if n < len(roles) else None) for n, value in places.items()}
        count = max(given, default=-1) + 1
        known = {len(roles)} if roles else set()
        if not any(role.name in pattern for role in roles):
            known |= self.names.arities.get(name, set())
        longer = sorted(arity for arity in known if arity > count and name and count not in known)
        for arity in longer or [count]:
            yield from ((name, *each) for each in product(*(given.get(n, [ANY]) for n in range(arity))))


def _position(name: str, role: str, roles: tuple[Role, ...]) -> int:
    names = [each.name for each in roles]
    if role in names:
        return names.index(role)
    if role in (numbered := [f"arg{n}" for n in range(1, 100)]):
        return numbered.index(role)
    listed = f"its roles are {', '.join(names)}" if names else "give its arguments in order"
    raise Fault(f"{name} has no role {excerpt(role)}{suggestion(role, names, listed)}")


def _scaled(number: int | Decimal, role: Role | None) -> int:
    """A declared decimal is written as in input, so 12.5 and not 125."""
    value = Decimal(number).scaleb(role.places if role else 0)
    if value != int(value) or abs(value) > LARGEST:
        raise Fault(f"no action can hold the number {number} there: rules have only whole numbers of 32 bits")
    return int(value)
