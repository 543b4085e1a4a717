"""CSV tables as facts, for `table(File, Type)` of oat/data.lp."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import zip_longest
from pathlib import Path

from oat_asp.asp.terms import STRING, Term, is_constant, name_of, quote, read_term, unquote
from oat_asp.errors import Fault
from oat_asp.notation.cells import Column
from oat_asp.notation.inputs import composed_lines
from oat_asp.notation.safe import excerpt
from oat_asp.notation.tables import open_table
from oat_asp.notation.values import Symbol
from oat_asp.solver.schema import Role, read_role
from oat_asp.solver.vocabulary import RESERVED
from oat_asp.spelling import closest

MAX_TABLE_BYTES = 64 * 2**20
_DECLARATION = re.compile(rf"(?:^|(?<=\.))\s*(table)\(\s*({STRING})\s*,((?:{STRING}|[^.\"])*)\)\s*\.")


def declared_tables(text: str) -> Iterator[tuple[str, str, int]]:
    """The file, the type and the line of each table that a rule file's text, without comments, declares."""
    for found in _DECLARATION.finditer(text) if "table(" in text else ():
        yield unquote(found[2]), found[3], text.count("\n", 0, found.start(1)) + 1


def table_facts(file: Path, declaration: str) -> str:
    """Clingo text with a fact for each row, on that row's line. Raises Fault."""
    kind = read_term(declaration) if ":-" not in declaration else 0
    if not isinstance(kind, tuple) or len(kind) < 2 or not is_constant(name_of(kind)) or kind[0] in RESERVED:
        raise Fault('write a table as the fact table("file.csv", type(column, ...)), with a type of your own')
    if not file.is_file():
        raise Fault(f'cannot load the table "{file.name}": no such file')
    if file.stat().st_size > MAX_TABLE_BYTES:
        raise Fault(f"a table may be at most {MAX_TABLE_BYTES >> 20} MB", str(file))
    lines = partial(composed_lines, str(file))
    columns, rows = open_table(lines(), str(file), lines)
    places = {column.role: place for place, column in enumerate(columns)}
    name, roles = name_of(kind), list(map(_read_column, kind[1:]))
    for role in roles:
        if role.name not in places:
            close = closest(role.name, places)
            advice = f"did you mean {close}?" if close else f"it has {excerpt(', '.join(places)) or 'none'}"
            raise Fault(f"{file.name} has no column {role.name}; {advice}")
        if role.kind == "set":
            raise Fault(f"a cell holds one value, so {role.name} cannot be a set")
    numbered = dict(rows)
    cells = list(zip_longest(*numbered.values(), fillvalue=""))
    cells += [("",) * len(numbered)] * (len(columns) - len(cells))

    def written(role: Role) -> Iterator[str]:
        place, texts = places[role.name], {}
        try:
            for cell in dict.fromkeys(cells[place]):
                texts[cell] = _cell(name, role, columns[place], cell)
        except Fault as fault:
            raise fault.at(str(file), list(numbered)[cells[place].index(cell)]) from None
        return map(texts.__getitem__, cells[place])

    facts = [f"#defined {name}/{len(roles)}.", *[""] * (max(numbered, default=1) - 1)]
    for line, values in zip(numbered, map(",".join, zip(*map(written, roles), strict=True)), strict=True):
        facts[line - 1] = f"{name}({values})."
    return "\n".join(facts)


def _read_column(term: Term) -> Role:
    match term:
        case ("time", (str(name),) | str(name)):
            return Role(name, "time")
    return read_role(term)


def _cell(kind: str, role: Role, column: Column, cell: str) -> str:
    """A cell as clingo text, by the same types as a percept's role."""
    if not cell and (role.kind != "number" or role.optional):
        return "none"
    if role.kind == "text":
        return quote(cell)
    if role.kind == "time":
        return quote(column.time(cell)[1] or cell)
    value = column.value(cell) if cell else ""
    if isinstance(value, int | Decimal):
        return str(role.scaled(kind, value))
    if role.kind == "number":
        raise Fault(
            f"the role {role.name} of {kind} must be a number, not {excerpt(cell) or 'an empty cell'}"
        )
    text = value.name if isinstance(value, Symbol) else cell
    return text if is_constant(text) else quote(text)
