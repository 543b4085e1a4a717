"""Reads rule files into `Rule` trees: their parts, their constants, and the directives that are refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from attrs import evolve

from oat_asp.asp.arithmetic import negated
from oat_asp.asp.facts import split_tables
from oat_asp.asp.parsing import parse_statements, to_head_and_body, to_term
from oat_asp.asp.rewriting import replace
from oat_asp.asp.syntax import Atom, Rule, Table, rebuilt
from oat_asp.asp.terms import ANY, Signature, Term, name_of, subterms
from oat_asp.errors import Fault
from oat_asp.solver.source import Source, screen

_IGNORED = {"ShowSignature", "ShowTerm", "Comment"}
_PLACE = re.compile(r"<string>:(\d+):\S* (?:error: )?(.*)")
_PARTS = ("base", "observe", "act")


class _Constant(NamedTuple):
    name: str
    value: Term
    source: Source
    line: int


class _File(NamedTuple):
    rules: list[Rule]
    constants: list[_Constant]
    defined: set[Signature]


def read_rules(sources: Iterable[Source]) -> tuple[list[Rule], set[Signature]]:
    """The rules of these files with `#const` applied, and the signatures marked `#defined`."""
    files = {source: _read_file(source) for source in sources}
    values = _constant_values([each for file in files.values() for each in file.constants])
    rules = []
    for source, file in files.items():
        used = {name: value for name, value in values.items() if name in source.text}
        rules += [each for rule in file.rules for each in _with_constants(rule, used)] if used else file.rules
    return rules, {each for file in files.values() for each in file.defined}


@lru_cache(maxsize=256)
def _read_file(source: Source) -> _File:
    """Agents that include the same library share its trees."""
    found, part = _File([], [], set()), "base"
    text, tables = split_tables(screen(source)[0])
    found.rules.extend(_rule_of(table, source) for table in tables)
    messages: list[str] = []
    try:
        statements = parse_statements(text, messages)
    except RuntimeError:
        raise _syntax_error(source, text, messages) from None
    for statement in statements:
        kind, line = statement.ast_type.name, int(statement.location.begin.line)
        try:
            if kind == "Rule":
                place = source.path, line, f"{source.name}:{line}", part, source.library
                found.rules.extend(
                    Rule(head, body, *place) for head, body in map(to_head_and_body, statement.unpool())
                )
            elif kind == "Program":
                if (part := statement.name) not in _PARTS or len(statement.parameters):
                    raise Fault(
                        f"unknown #program {part}: the parts are base, observe and act, with no parameters"
                    )
            elif kind == "Definition":
                found.constants.append(_Constant(statement.name, to_term(statement.value), source, line))
            elif kind == "Defined":
                found.defined.add((statement.name, statement.arity))
            elif kind == "Minimize":
                raise Fault(
                    "an optimisation statement would override the score; state the preference as an effect, "
                    "or put this program in problems/ and include oat/problems.lp"
                )
            elif kind not in _IGNORED:
                raise Fault(f"{str(statement).split()[0]} is not supported in an agent")
        except RecursionError:
            raise Fault("this rule is nested too deeply", source.path, line) from None
        except Fault as fault:
            raise fault.at(source.path, line) from None
    return found


def _rule_of(table: Table, source: Source) -> Rule:
    first, line = next(iter(table.lines.items()))
    head = Atom((first[0], *[ANY] * (len(first) - 1)))
    return Rule((head,), (), source.path, line, f"{source.name}:{line}", library=source.library, table=table)


def _syntax_error(source: Source, text: str, messages: list[str]) -> Fault:
    match = _PLACE.match(messages[0]) if messages else None
    line = min(int(match[1]), text.rstrip().count("\n") + 1) if match else None
    cause = (match[2] if match else "syntax error").replace("unexpected EOF", "the file ends too soon")
    if re.search("too soon|unexpected (<IDENTIFIER>|:-)", cause):
        cause += " (is a full stop or a comma missing just before?)"
    return Fault(cause, source.path, line)


def _constant_values(constants: list[_Constant]) -> dict[str, Term]:
    """The value of each constant, in terms of no other. An author's overrides a library's."""
    chosen: dict[str, _Constant] = {}
    for new in constants:
        old = chosen.setdefault(new.name, new)
        if old.source.library == new.source.library and old.value != new.value:
            cause = f"#const {new.name} is already defined at {old.source.name}:{old.line}"
            raise Fault(cause, new.source.path, new.line)
        if old.source.library:
            chosen[new.name] = new
    uses = {name: {*map(_constant_name, subterms(each.value))} & {*chosen} for name, each in chosen.items()}
    values: dict[str, Term] = {}
    try:
        for name in TopologicalSorter(uses).static_order():
            values[name] = _filled(chosen[name].value, values)
    except CycleError as error:
        name, _, source, line = chosen[error.args[1][0]]
        raise Fault(f"#const {name} is defined in terms of itself", source.path, line) from None
    return values


def _constant_name(term: Term) -> str:
    return name_of(term).removeprefix("-") if isinstance(term, tuple) and len(term) == 1 else ""


def _filled(term: Term, values: Mapping[str, Term]) -> Term:
    def value(part: Term) -> Term | None:
        found = values.get(name := _constant_name(part))
        return found if found is None or part == (name,) else negated(found)

    return replace(term, value)


def _with_constants(rule: Rule, values: Mapping[str, Term]) -> Iterator[Rule]:
    """A table that may name a constant becomes a rule for each fact."""
    if rule.table and re.search(rf"\b({'|'.join(values)})\b", rule.table.text):
        for atom, line in rule.table.lines.items():
            yield from _with_constants(evolve(rule, head=(Atom(atom),), line=line, table=None), values)
    else:
        fill = partial(_filled, values=values)
        head, body = (tuple(rebuilt(each, fill) for each in side) for side in (rule.head, rule.body))
        yield evolve(rule, head=head, body=body)
