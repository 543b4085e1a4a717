"""Reads long lists of plain facts without clingo's syntax tree, which takes many times as long to walk."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, reduce
from itertools import chain, count, repeat
from operator import ior

from oat_asp.asp.syntax import Table
from oat_asp.asp.terms import STRING, Function, Signature, Term, read_term, unquote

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
_TOKEN = re.compile(rf"{STRING}|[\w'\-]++")


def split_tables(text: str) -> tuple[str, list[Table]]:
    """A program without comments, less its long lists of facts, and a table for each. No line moves."""
    if text.count(").") < _IN_A_FILE:
        return text, []
    found: dict[Signature, list[tuple[int, dict[Function, int]]]] = defaultdict(list)
    parts: list[str] = []
    term, position, line = cache(_term), 0, 1
    while statement := _STATEMENT.match(text, position):
        position = statement.end()
        if fact := statement[2]:
            name, _, arguments = fact.partition("(")
            atom = (name, *map(term, _ARGUMENT.findall(arguments)))
            # The flat facts that follow, a line each, are read by the column.
            run = _run_of(name, len(atom) - 1).match(text, position)
            tokens = _TOKEN.findall(run[0]) if run else []
            columns = [_column(tokens[n :: len(atom)], term) for n in range(1, len(atom))]
            atoms = chain([atom], zip(repeat(name), *columns))
            first, position = line + statement[1].count("\n"), run.end() if run else position
            found[name, len(atom) - 1].append((len(parts), dict(zip(atoms, count(first)))))
        parts.append(text[statement.start() : position])
        line += parts[-1].count("\n")
    tables = []
    for runs in (each for each in found.values() if sum(len(lines) for _, lines in each) >= _OF_A_PREDICATE):
        lines = reduce(ior, (each for _, each in runs))
        tables.append(Table(lines, "".join([parts[n].strip().replace("\n", "") for n, _ in runs])))
        for n, _ in runs:
            parts[n] = "\n" * parts[n].count("\n")
    return "".join(parts) + text[position:], tables


@cache
def _run_of(name: str, arity: int) -> re.Pattern[str]:
    return re.compile(rf"(?:\n{name}\((?:(?:{_SIMPLE}),[ ]?){{{arity - 1}}}(?:{_SIMPLE})\)\.(?!\.))++")


def _column(tokens: list[str], term: Callable[[str], Term]) -> Iterable[Term]:
    """The terms of one argument. Whole numbers, and strings with no escapes, are read all at once."""
    joined = "".join(tokens)
    if joined.isdigit():
        return map(int, tokens)
    if joined.count('"') == 2 * len(tokens) and "\\" not in joined:
        return joined.split('"')[1::2]
    return map(term, tokens)


def _term(text: str) -> Term:
    if text[0] == '"':
        return unquote(text)
    return int(text) if text.isdigit() else read_term(text)
