"""Reads long lists of plain facts without clingo's syntax tree, which takes many times as long to walk."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache

from oat_asp.asp.syntax import Table
from oat_asp.asp.terms import STRING, Function, Signature, read_term

# A file with fewer facts is read in the usual way, and so is a predicate with fewer.
_IN_A_FILE, _OF_A_PREDICATE = 1000, 50
_NAME = r"(?!not\b)[a-z][A-Za-z0-9_']*+"
_SIMPLE = rf"0(?![0-9])|-?[1-9][0-9]{{0,8}}+|{STRING}|{_NAME}"


def _list_of(term: str) -> str:
    return rf"[ ]*+(?:{term})(?:[ ]*+,[ ]*+(?:{term}))*+[ ]*+"


_TERM = rf"{_NAME}\({_list_of(_SIMPLE)}\)|\([ ]*+(?:{_SIMPLE})[ ]*+,{_list_of(_SIMPLE)}\)|{_SIMPLE}"
# A fact on one line that is certain to be valid, with at most one level of terms inside its arguments.
PLAIN_FACT = rf"{_NAME}\({_list_of(_TERM)}\)[ ]*+\.(?!\.)"
_STATEMENT = re.compile(rf"(\s*+)(?:({PLAIN_FACT})|(?:{STRING}|\.\.|[^.])++\.?|\.)")
_ARGUMENT = re.compile(_TERM)


def split_tables(text: str) -> tuple[str, list[Table]]:
    """A program without comments, less its long lists of facts, and a table for each. No line moves."""
    if text.count(").") < _IN_A_FILE:
        return text, []
    statements = list(_STATEMENT.finditer(text))
    term, line = cache(read_term), 1
    found: dict[Signature, list[tuple[int, Function, int]]] = defaultdict(list)
    parts = [each[0] for each in statements]
    for n, statement in enumerate(statements):
        line += parts[n].count("\n")
        if fact := statement[2]:
            name, _, arguments = fact.partition("(")
            atom = (name, *map(term, _ARGUMENT.findall(arguments)))
            found[name, len(atom) - 1].append((n, atom, line))
    tables = []
    for facts in (each for each in found.values() if len(each) >= _OF_A_PREDICATE):
        lines = {atom: line for _, atom, line in facts}
        tables.append(Table(lines, "".join([statements[n][2] for n, _, _ in facts])))
        for n, _, _ in facts:
            parts[n] = statements[n][1]
    return "".join(parts), tables
