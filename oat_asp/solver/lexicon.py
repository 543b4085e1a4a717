"""The words in an author's own rules, which hearing can use."""

from __future__ import annotations

from typing import NamedTuple

from oat_asp.asp.terms import name_of, subterms
from oat_asp.notation.values import SYMBOL
from oat_asp.solver.program import Program


class Lexicon(NamedTuple):
    """The words of an author's rules.

    `phrases` pairs a content type with a template, and `names` are the symbols written as strings. `read`
    names the predicates that any rule reads, the libraries' too.
    """

    phrases: list[tuple[str, str]]
    names: list[str]
    constants: list[str]
    types: list[str]
    read: set[str]


def lexicon(program: Program) -> Lexicon:
    rules = [rule for rule in program.rules if not rule.library]
    phrases, types = [], []
    for head in (head for rule in rules for head in rule.heads()):
        match head:
            case ("phrase", (str(kind),) | str(kind), manner, str(template)) if manner != ("reason",):
                phrases.append((kind, template))
            case ("proposition", (str(kind), *_)):
                types.append(kind)
    atoms = [atom for rule in rules for atom in (*rule.heads(), *(atom for atom, _ in rule.reads()))]
    said = (atom for atom in atoms if atom[0] not in ("phrase", "proposition"))
    terms = [part for atom in said for argument in atom[1:] for part in subterms(argument)]
    names = {term for term in terms if type(term) is str and SYMBOL.fullmatch(term)}
    constants = {name_of(term) for term in terms if type(term) is tuple and len(term) == 1}
    read = {name_of(atom) for rule in program.rules for atom, _ in rule.reads()}
    return Lexicon(phrases, sorted(names), sorted(constants), types, read)
