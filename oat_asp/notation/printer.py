"""Values to the written notation, in canonical form."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal

from oat_asp.notation.safe import printable
from oat_asp.notation.situation import Situation
from oat_asp.notation.syntax import Comment, Form, line_of, read_forms, split_lines
from oat_asp.notation.trees import is_situation, parts, proposition_of
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value

WIDTH = 100

_BARE_SYMBOL = re.compile(r"\w[\w#\-]*")
_BARE_NAME = re.compile(r"[^\W\d][\w#\-]*")
_BARE_REFERENCE = re.compile(r"[^\W\d][\w#\-]*(\.[\w#\-]+)*")


def to_text(value: Value) -> str:
    """The value on one line that is safe for a terminal. Parsing it gives the same value."""
    if isinstance(value, Symbol):
        return _symbol(value.name)
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, Proposition):
        return _one_line(_opening(value), value)
    if isinstance(value, Ref):
        return _dotted(value.id, _BARE_REFERENCE)
    if isinstance(value, SetOf):
        return " ".join(["[:set", *map(to_text, value.items)]) + "]"
    if isinstance(value, Decimal) and abs(value.adjusted()) <= 20:
        return format(value, "f")
    return str(value)


def to_block(value: Value, indent: int = 0, column: int = 0) -> str:
    """The value as `oat fmt` lays it out: on one line if it fits, and otherwise a role to a line."""
    if isinstance(value, Proposition):
        return _laid_out(_opening(value), value, indent, column)
    text = to_text(value)
    if not isinstance(value, SetOf) or column + len(text) <= WIDTH:
        return text
    inner = indent + 2
    return "[:set" + "".join(f"\n{' ' * inner}{to_block(item, inner, inner)}" for item in value.items) + "]"


def situation_to_text(situation: Situation) -> str:
    """A situation form and then its propositions, with no final line break."""
    roles = dict(situation.roles)
    if situation.time is not None and not roles.keys() & {"timestamp", "time"}:
        roles["timestamp"] = situation.stamp or Decimal(repr(situation.time)).normalize()
    frame = Proposition("situation", tuple(roles.items()), situation.name)
    declaration = _laid_out(_opening(frame, "situation"), frame, 0, 0)
    return "\n".join([declaration, *map(to_block, situation.propositions)])


def format_file(text: str, file: str | None = None) -> str:
    """The text in canonical form, with its comments. Only its syntax is checked."""
    lines: list[str] = []
    after_form = after_tall_form = False
    for item in read_forms(split_lines(text), file):
        if isinstance(item, Comment) and item.trailing:
            lines[-1] += f"  {_remark(item)}"
            continue
        if isinstance(item, Comment):
            block, stands_apart = _remark(item), True
        else:
            block = _form(item, file)
            stands_apart = "\n" in block or is_situation(item.node)
        if after_form and (stands_apart or after_tall_form):
            lines.append("")
        lines.append(block)
        after_form, after_tall_form = isinstance(item, Form), "\n" in block
    return "".join(f"{line}\n" for line in lines)


def _form(form: Form, file: str | None) -> str:
    proposition = proposition_of(form.node, file)
    opening = _opening(proposition, "situation" if is_situation(form.node) else None)
    if not form.comments:
        return _laid_out(opening, proposition, 0, 0)
    # Each comment stays with the role that it follows. The first slot is that of the opening.
    starts = [line_of(role) for role in parts(form.node, "role")]
    slots: list[list[Comment]] = [[] for _ in range(len(starts) + 1)]
    for comment in form.comments:
        slots[bisect_right(starts, comment.line)].append(comment)
    lines = []
    for block, comments in zip([opening, *_role_lines(proposition, 2)], slots, strict=True):
        lines.append(block)
        for index, comment in enumerate(comments):
            if index == 0 and comment.trailing:
                lines[-1] += f"  {_remark(comment)}"
            else:
                lines.append(f"  {_remark(comment)}")
    return "\n".join(lines) + ("\n)" if slots[-1] else ")")


def _remark(comment: Comment) -> str:
    return "\t".join(map(printable, comment.text.split("\t")))


def _laid_out(opening: str, proposition: Proposition, indent: int, column: int) -> str:
    text = _one_line(opening, proposition)
    if column + len(text) <= WIDTH:
        return text
    return "\n".join([opening, *_role_lines(proposition, indent + 2)]) + ")"


def _role_lines(proposition: Proposition, indent: int) -> Iterator[str]:
    for role, value in proposition.roles:
        start = f"{' ' * indent}{_symbol(role)} "
        yield start + to_block(value, indent, len(start))


def _one_line(opening: str, proposition: Proposition) -> str:
    return (
        opening + "".join([f" {_symbol(role)} {to_text(value)}" for role, value in proposition.roles]) + ")"
    )


def _opening(proposition: Proposition, operator: str | None = None) -> str:
    header = []
    if proposition.name is not None:
        header.append(f":as {_dotted(proposition.name, _BARE_NAME)}")
    if proposition.situation is not None:
        header.append(f":in {_dotted(proposition.situation, _BARE_NAME)}")
    head = operator or _symbol(proposition.type)
    return f"({head} ({' '.join(header)})" if header else f"({head}"


def _symbol(name: str) -> str:
    return f":{name if _BARE_SYMBOL.fullmatch(name) else _quoted(name)}"


def _dotted(name: str, bare: re.Pattern[str]) -> str:
    return f".{name if bare.fullmatch(name) else _quoted(name)}"


def _quoted(text: str) -> str:
    return '"' + printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'
