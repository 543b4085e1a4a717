"""From rule files to `Rule` trees, through clingo's own parser."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from oat_asp.asp.syntax import Literal, Parser, Rule
from oat_asp.asp.terms import STRING, Op, Signature, Term, show
from oat_asp.errors import Fault
from oat_asp.solver.source import Source, screen

if TYPE_CHECKING:
    from clingo import ast

_IGNORED = {"ShowSignature", "ShowTerm", "Comment"}
_PLACE = re.compile(r"<string>:(\d+):\S* (?:error: )?(.*)")
_THEORY = re.compile(r"(?:^|:- |; |not )&")
_Constants = tuple[tuple[str, Term], ...]
_PARTS = ("base", "observe", "act")


def read_rules(sources: Iterable[Source]) -> tuple[list[Rule], set[Signature]]:
    """The rules of these files with `#const` applied, and the signatures marked `#defined`."""
    printed: list[tuple[Source, int, str, str]] = []
    definitions: dict[str, tuple[Source, int, str]] = {}
    defined: set[Signature] = set()
    for source in sources:
        part = "base"
        for statement in _statements(source):
            kind, line = statement.ast_type.name, statement.location.begin.line
            if kind == "Rule":
                text = str(statement)
                if "&" in text and _THEORY.search(re.sub(STRING, "", text)):
                    raise Fault("theory atoms are not supported", source.path, line)
                pooled = statement.unpool() if ";" in text else ()
                printed += [(source, line, part, each) for each in list(map(str, pooled)) or [text]]
            elif kind == "Program":
                part = statement.name
                if part not in _PARTS or len(statement.parameters):
                    cause = (
                        f"unknown #program {part}: the parts are base, observe and act, with no parameters"
                    )
                    raise Fault(cause, source.path, line)
            elif kind == "Definition":
                _define(definitions, statement.name, (source, line, str(statement.value)))
            elif kind == "Defined":
                defined.add((statement.name, statement.arity))
            elif kind == "Minimize":
                cause = (
                    "an optimisation statement would override the score; state the preference as an effect"
                )
                raise Fault(cause, source.path, line)
            elif kind not in _IGNORED:
                raise Fault(f"{str(statement).split()[0]} is not supported in an agent", source.path, line)
    constants = tuple(_constants(definitions).items())
    return [_rule(*each, constants) for each in printed], defined


@lru_cache(maxsize=64)
def _statements(source: Source) -> list[ast.AST]:
    from clingo import ast

    statements: list[ast.AST] = []
    messages: list[str] = []
    text = screen(source)[0]
    try:
        ast.parse_string(text, statements.append, logger=lambda _, message: messages.append(message))
    except RuntimeError:
        match = _PLACE.match(messages[0]) if messages else None
        line = min(int(match[1]), text.rstrip().count("\n") + 1) if match else None
        cause = (match[2] if match else "syntax error").replace("unexpected EOF", "the file ends too soon")
        if re.search("too soon|unexpected (<IDENTIFIER>|:-)", cause):
            cause += " (is a full stop or a comma missing just before?)"
        raise Fault(cause, source.path, line) from None
    return statements


def _define(found: dict[str, tuple[Source, int, str]], name: str, new: tuple[Source, int, str]) -> None:
    """An author's constant overrides a library's."""
    old = found.get(name)
    if old and old[0].library == new[0].library and old[2] != new[2]:
        raise Fault(f"#const {name} is already defined at {old[0].name}:{old[1]}", new[0].path, new[1])
    if not old or old[0].library:
        found[name] = new


def _constants(definitions: dict[str, tuple[Source, int, str]]) -> dict[str, Term]:
    values: dict[str, Term] = {}
    for _ in range(len(definitions) + 1):
        previous = values
        values = {name: Parser(text, previous).term() for name, (_, _, text) in definitions.items()}
        changed = [name for name in values if values[name] != previous.get(name)]
        if not changed:
            return values
        if any(type(values[name]) in (Op, tuple) and len(show(values[name])) > 10_000 for name in changed):
            break
    source, line, _ = definitions[changed[0]]
    raise Fault(f"#const {changed[0]} is defined in terms of itself", source.path, line)


@lru_cache(maxsize=4096)
def _parsed(text: str, constants: _Constants) -> tuple[tuple[Literal, ...], tuple[Literal, ...]]:
    """Agents that include the same library share its trees."""
    return Parser(text, dict(constants)).rule()


def _rule(source: Source, line: int, part: str, text: str, constants: _Constants) -> Rule:
    with suppress(RecursionError):
        head, body = _parsed(text, tuple(each for each in constants if each[0] in text))
        rule = Rule(head, body, source.path, line, f"{source.name}:{line}", part, source.library)
        if text.count("(") < 100 or str(rule):
            return rule
    raise Fault("this rule is nested too deeply", source.path, line)
