"""Syntax trees to values."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, cast

from oat_asp.errors import Fault
from oat_asp.notation.limits import TOO_DEEP, checked_text, read_number
from oat_asp.notation.safe import excerpt
from oat_asp.notation.syntax import Node, line_of
from oat_asp.notation.values import MAX_DEPTH, Proposition, Ref, SetOf, Symbol, Value

if TYPE_CHECKING:
    from lark import Token, Tree


def is_situation(node: Node) -> bool:
    """Whether the node is a `(situation ...)` form."""
    return not isinstance(node, str) and node.data == "situation"


def parts(node: Node, kind: str) -> list[Tree[Token]]:
    """The node's children of one kind, such as its roles."""
    children = [] if isinstance(node, str) else node.children
    return [child for child in children if not isinstance(child, str) and child.data == kind]


def value_of(node: Node, file: str | None, depth: int = 1) -> Value:
    """The value that a node spells."""
    if isinstance(node, str):
        return _leaf(node, file)
    if depth > MAX_DEPTH:
        raise Fault(TOO_DEEP, file, line_of(node))
    if node.data == "set":
        return SetOf(tuple(value_of(item, file, depth + 1) for item in node.children[1:]))
    return proposition_of(node, file, depth)


def proposition_of(node: Node, file: str | None, depth: int = 1) -> Proposition:
    """The proposition that a node spells. A situation form gives one of the type `situation`."""
    tree = cast("Tree[Token]", node)
    grouped = [role for group in parts(tree, "group") for role in parts(group, "role")]
    written = parts(tree, "role")
    if tree.data == "bracketed":
        grouped, written = [], grouped + written
    header = _header(grouped, file)
    if is_situation(tree) and "in" in header:
        raise Fault("a situation is not :in another; name it with (:as .S1)", file, line_of(tree))
    roles: dict[str, Value] = {}
    for role in written:
        name = _name(role.children[0], file)
        if name in roles:
            cause = f"the role :{excerpt(name)} is given twice; several values go in [:set ...]"
            raise Fault(cause, file, line_of(role))
        roles[name] = value_of(role.children[1], file, depth + 1)
    kind = "situation" if is_situation(tree) else _name(tree.children[0], file)
    return Proposition(kind, tuple(roles.items()), header.get("as"), header.get("in"))


def _header(roles: list[Tree[Token]], file: str | None) -> dict[str, str]:
    header: dict[str, str] = {}
    for role in roles:
        key, written = _name(role.children[0], file), role.children[1]
        if key not in ("as", "in"):
            cause = f"a header holds only :as and :in, not :{excerpt(key)}; is a ')' missing before it?"
        elif key in header:
            cause = f":{key} is given twice"
        elif not isinstance(written, str) or written.type != "REFERENCE":
            cause = f":{key} takes a name that starts with a dot, such as {'.f1' if key == 'as' else '.S1'}"
        elif key == "as" and written[1] != '"' and "." in written[1:]:
            situation, _, name = excerpt(written).rpartition(".")
            cause = f"a header gives the name and the situation apart: (:as .{name} :in {situation})"
        else:
            header[key] = _name(written, file)
            continue
        raise Fault(cause, file, line_of(role))
    return header


def _name(node: Node, file: str | None) -> str:
    token = cast("Token", node)
    return _unquoted(token[1:], file, token.line) if token[1] == '"' else token[1:]


def _unquoted(written: str, file: str | None, line: int | None) -> str:
    try:
        return checked_text(json.loads(written, strict=False) if "\\" in written else written[1:-1])
    except json.JSONDecodeError:
        cause = f"the text {excerpt(written)} has an unknown escape; write a backslash as \\\\"
        raise Fault(cause, file, line) from None
    except Fault as fault:
        raise fault.at(file, line) from None


def _leaf(token: Token, file: str | None) -> Value:
    if token.type == "TEXT":
        return _unquoted(token, file, token.line)
    if token.type == "REFERENCE":
        return Ref(_name(token, file))
    if token.type == "NUMBER":
        try:
            return read_number(str(token))
        except Fault as fault:
            raise fault.at(file, token.line) from None
    return Symbol(_name(token, file))
