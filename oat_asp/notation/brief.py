"""Values in short, for a person to read."""

from __future__ import annotations

from oat_asp.notation.printer import to_text
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value


def brief(value: Value | None) -> str:
    """A value in short, as in `fix(system: ProductionDB)`."""
    if isinstance(value, Symbol):
        return value.name
    if isinstance(value, Ref):
        return value.id
    if isinstance(value, SetOf):
        return f"[{', '.join(map(brief, value.items))}]"
    if not isinstance(value, Proposition):
        return "none" if value is None else to_text(value)
    roles = [(role, inner) for role, inner in value.roles if role not in ("about", "in_response_to")]
    parts = [
        brief(inner) if role[:3] == "arg" and role[3:].isdigit() else f"{role}: {brief(inner)}"
        for role, inner in roles
    ]
    name = "" if value.type == "Tuple" else value.type
    return f"{name}({', '.join(parts)})" if parts or not name else name
