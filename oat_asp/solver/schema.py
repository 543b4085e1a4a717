"""What an agent declares: its proposition types, which of them stand, and how far memory reaches."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from attrs import define, field, frozen

from oat_asp.asp.terms import Function, Row, Signature, Term, name_of, show
from oat_asp.errors import Fault
from oat_asp.solver.vocabulary import BUILT_IN_TYPES, RESERVED

MAX_MEMORY = 1_000_000
_FORMS = "name, number(name), decimal(name, Places), text(name), set(name) or optional(...) around one"


@frozen
class Role:
    """`kind` is name, number, text or set. A decimal is a number with `places`."""

    name: str
    kind: str = "name"
    places: int = 0
    optional: bool = False


@define
class Schema:
    """`standing` maps a type to the roles by which a newer proposition ends an older one."""

    types: dict[str, tuple[Role, ...]] = field(factory=dict)
    standing: dict[str, list[str]] = field(factory=dict)
    memory: int = 100
    extensions: list[str] = field(factory=list)
    private: set[str] = field(factory=set)
    reports: list[Signature] = field(factory=list)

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
    name, roles = name_of(declaration), tuple(map(_role, declaration[1:]))
    if name in RESERVED:
        raise Fault(f"the type {name} collides with the built-in vocabulary; choose another name")
    if len({role.name for role in roles}) < len(roles):
        raise Fault(f"the type {name} names one role twice")
    if schema.types.setdefault(name, roles) != roles:
        raise Fault(f"the type {name} is declared twice, with different roles")


def _role(term: Term, optional: bool = False) -> Role:
    match term:
        case ("optional", inner):
            return _role(inner, True)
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
    keys = [key if type(key) is str else show(key) for key in role]
    known = [each.name for each in schema.types[name]]
    if keys and keys[0] not in known:
        raise Fault(f"the type {name} has no role {keys[0]}; its roles are {', '.join(known) or 'none'}")
    schema.standing.setdefault(name, []).extend(keys)
