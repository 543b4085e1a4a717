"""What an agent declares: its proposition types, which of them stand, and how far memory reaches."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeAlias

from attrs import define, field, frozen

from oat_asp.asp.terms import LARGEST, Function, Row, Signature, Term, name_of, name_or_text, show
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.solver.vocabulary import BUILT_IN_TYPES, RESERVED

# The roles in which a newer standing proposition must equal an older one to end it.
Key: TypeAlias = tuple[str, ...]

MAX_MEMORY = 1_000_000
_FORMS = "name, number(name), decimal(name, Places), text(name), set(name) or optional(...) around one"


@frozen
class Role:
    """A declared role, whose `kind` is name, number, text or set. A decimal is a number with `places`."""

    name: str
    kind: str = "name"
    places: int = 0
    optional: bool = False

    def scaled(self, kind: str, value: int | Decimal) -> int:
        """A number in this role of the type `kind`, as rules see it. Raises Fault if it does not fit."""
        scaled = value * 10**self.places
        if not -LARGEST <= scaled <= LARGEST:
            advice = "use a larger unit or fewer places"
            if isinstance(value, int) and not self.places:
                advice = f"declare it as text({self.name}) if it is an identifier, or else use a larger unit"
            raise Fault(
                f"overflow: the role {self.name} of {kind} is {excerpt(str(value))}, out of range for "
                f"clingo, which reaches ±{Decimal(LARGEST).scaleb(-self.places)} here; {advice}"
            )
        if isinstance(scaled, int):
            return scaled
        if not self.places and scaled != int(scaled):
            raise Fault(
                f"the role {self.name} of {kind} is {value}, not a whole number; "
                f"declare it as decimal({self.name}, Places)"
            )
        return int(scaled.to_integral_value(ROUND_HALF_UP))


@define
class Schema:
    """An agent's declarations. `standing` has the keys by which a newer proposition ends an older one."""

    types: dict[str, tuple[Role, ...]] = field(factory=dict)
    standing: dict[str, list[Key]] = field(factory=dict)
    memory: int = 100
    extensions: list[str] = field(factory=list)
    private: set[str] = field(factory=set)
    reports: list[Signature] = field(factory=list)

    @property
    def reads_data(self) -> bool:
        """Whether the rules include oat/data.lp, and so see into objects and lists."""
        return "data" in self.extensions

    def declares(self, atom: Function) -> bool:
        """Whether this is an atom of a declared type: an id, then its roles."""
        roles = self.types.get(name_of(atom))
        return roles is not None and len(atom) == len(roles) + 2

    def stands(self, atom: Function) -> bool:
        return atom[0] in self.standing and self.declares(atom)


def read_schema(atoms: Iterable[Row], place: Callable[[Function], tuple[str, int]]) -> Schema:
    """The schema that these setting atoms state. `place` finds the rule behind a faulty one."""
    schema = Schema({name: tuple(map(Role, roles)) for name, roles in BUILT_IN_TYPES.items()})
    reaches = []
    for atom in sorted(atoms, key=lambda atom: atom[0] != "proposition"):
        try:
            match atom:
                case ("proposition", declaration):
                    _declare(schema, declaration)
                case ("standing", kind, *role):
                    _stand(schema, kind, role)
                case ("memory", int(cycles)) if 0 <= cycles <= MAX_MEMORY:
                    reaches.append(cycles)
                case ("memory", _):
                    raise Fault(f"{show(atom)} is out of range: give 0 to {MAX_MEMORY:,} cycles")
                case ("_oat_extension", (str(name),)):
                    schema.extensions.append(name)
                case ("_oat_private", (str(name),)):
                    schema.private.add(name)
                case ("_oat_report", (name,), arity):
                    schema.reports.append((name, arity))
        except Fault as fault:
            raise fault.at(*place(atom)) from None
    schema.memory = max(reaches, default=schema.memory)
    return schema


def _declare(schema: Schema, declaration: Term) -> None:
    if type(declaration) is not tuple or name_of(declaration)[:1] in ("", "-", "#"):
        raise Fault(f"{show(declaration)} is not a type; write proposition(type(role, ...))")
    name, roles = name_of(declaration), tuple(map(read_role, declaration[1:]))
    if name in RESERVED:
        raise Fault(f"the type {name} collides with the built-in vocabulary; choose another name")
    if len({role.name for role in roles}) < len(roles):
        raise Fault(f"the type {name} names one role twice")
    if schema.types.setdefault(name, roles) != roles:
        raise Fault(f"the type {name} is declared twice, with different roles")


def read_role(term: Term, optional: bool = False) -> Role:
    """The role that a term such as `decimal(bar, 2)` declares."""
    match term:
        case ("optional", inner):
            return read_role(inner, True)
        case (str(name),) | str(name):
            return Role(name, optional=optional)
        case ("number" | "text" | "set" as kind, (str(name),) | str(name)):
            return Role(name, kind, optional=optional)
        case ("decimal", (str(name),) | str(name), int(places)) if 0 <= places <= 9:
            return Role(name, "number", places, optional)
    raise Fault(f"{show(term)} is not a role; write {_FORMS}, with 0 to 9 places")


def _stand(schema: Schema, kind: Term, role: list[Term]) -> None:
    name = show(kind)
    if name not in schema.types:
        raise Fault(f"standing({name}) names no declared type; add proposition({name}(...))")
    known, keys = [each.name for each in schema.types[name]], schema.standing.setdefault(name, [])
    for given in role:
        parts = given[1:] if type(given) is tuple and not given[0] else (given,)
        keys.append(tuple(map(name_or_text, parts)))
        if unknown := [each for each in keys[-1] if each not in known]:
            raise Fault(
                f"the type {name} has no role {unknown[0]}; its roles are {', '.join(known) or 'none'}"
            )
