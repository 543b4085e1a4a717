"""What the rules made, as propositions: from terms to values, by the declared types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from oat_asp.asp.terms import NONE, is_constant
from oat_asp.cycle.to_terms import LABEL, NULL, NUMERAL, SPEAK, TUPLE
from oat_asp.notation.limits import read_number
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, word
from oat_asp.solver.schema import Role, Schema
from oat_asp.stream.record import Handle, OpenTerm


class FromTerms:
    """`members` gives the members of a set that the rules built, or None for any other term."""

    def __init__(
        self, schema: Schema, members: Callable[[OpenTerm], Sequence[OpenTerm] | None] = lambda _: None
    ) -> None:
        self.types: Mapping[str, tuple[Role, ...]] = schema.types | {"speak": SPEAK}
        self.members = members

    def value(self, term: OpenTerm) -> Value:
        kind = type(term)
        if kind is str:
            text: str = term
            return text if is_constant(text) else word(text)
        if kind is Handle:
            if term.kind == "set":
                return SetOf.with_gaps([None if each == NULL else self.value(each) for each in term.members])
            if term.kind == "object":
                return self._object(term)
            return Ref(term.label, dangling=term.kind == "lost")
        if kind is int:
            return int(term)
        if term[0] == NUMERAL:
            return read_number(term[1])
        return Symbol(term[0]) if len(term) == 1 and term[0][:1] not in ("", "-") else self.proposition(term)

    def proposition(self, term: OpenTerm) -> Proposition:
        """An action, or an embedded proposition. A term of an undeclared type has the roles arg1, arg2..."""
        if type(term) is not tuple:
            return (
                Proposition(term)
                if type(term) is str and term
                else Proposition("Value", (("arg1", self.value(term)),))
            )
        roles = self.types.get(term[0])
        if roles is None or len(roles) != len(term) - 1:
            return Proposition(
                term[0] or TUPLE, tuple([(f"arg{n}", self.value(term[n])) for n in range(1, len(term))])
            )
        found = (
            (role.name, self._role(role, t)) for role, t in zip(roles, term[1:], strict=True) if t != NONE
        )
        return Proposition(term[0], tuple(found))

    def _object(self, handle: Handle) -> Proposition:
        labels = {key: label for mark, key, label in handle.members if mark == LABEL}
        fields = [(key, value) for mark, key, value in handle.members if mark != LABEL]
        roles = tuple([(key if type(key) is str else key[0], self.value(value)) for key, value in fields])
        return Proposition(labels.get("@type", "object"), roles, labels.get("@id"))

    def _role(self, role: Role, term: OpenTerm) -> Value:
        if role.places and type(term) is int:
            return Decimal(term).scaleb(-role.places)
        if role.kind == "text" and type(term) is str:
            return term
        if role.kind == "set" and not (type(term) is Handle and term.kind == "set"):
            built = self.members(term)
            return SetOf(tuple(map(self.value, (term,) if built is None else built)))
        return self.value(term)
