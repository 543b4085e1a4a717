"""The words in an author's own rules, which hearing can use: phrase templates and quoted names."""

from __future__ import annotations

from oat_asp.notation.values import SYMBOL
from oat_asp.solver.program import Program
from oat_asp.solver.terms import subterms


def lexicon(program: Program, *unused: object) -> tuple[list[tuple[str, str]], list[str], list[str]]:
    """Each (content type, template), the names written as strings, and the types that the author declared."""
    rules = [rule for rule in program.rules if not rule.library]
    phrases, types = [], []
    for head in (head for rule in rules for head in rule.heads()):
        match head:
            case ("phrase", (str(kind),) | str(kind), manner, str(template)) if manner != ("reason",):
                phrases.append((kind, template))
            case ("proposition", (str(kind), *_roles)):
                types.append(kind)
    atoms = [atom for rule in rules for atom in (*rule.heads(), *(atom for atom, _ in rule.reads()))]
    texts = {part for atom in atoms if atom[0] != "phrase" for part in subterms(atom) if type(part) is str}
    return phrases, sorted(filter(SYMBOL.fullmatch, texts)), types
