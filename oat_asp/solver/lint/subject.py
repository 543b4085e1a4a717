"""The program under review, and the findings so far."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from oat_asp.asp.syntax import Rule, terms
from oat_asp.asp.terms import SILENCE, Signature, Term, signature, subterms
from oat_asp.solver.lint.abstract_interpreter import Possible
from oat_asp.solver.lint.abstract_terms import ANY, Pool, Shape, is_speech
from oat_asp.solver.lint.findings import Context, Finding
from oat_asp.solver.program import Program

OFFERS = (("candidate", 1), ("subordinate", 1), ("subordinate", 2))
EFFECTS = (("effect", 5), ("effect", 6))


class Subject:
    """Once a mistake is found, the predicates that it touches become `unknown`, so that it is told once."""

    def __init__(self, program: Program, context: Context) -> None:
        missing, excused, self.members = context
        self.program, self.schema = program, program.outline.schema
        self.rules = list(program.rules)
        self.unknown, self.missing, self.excused = set(missing), set(missing), set(excused)
        self.findings: list[Finding] = []
        self.about_is_mistaken = False
        self._blamed: set[tuple[str, int]] = set()

    @property
    def own(self) -> list[Rule]:
        return [rule for rule in self.rules if not rule.library]

    def report(self, rule: Rule, cause: str, advice: str, word: str = "", fault: bool = False) -> None:
        self._blamed.add((rule.file, rule.line))
        self.findings.append(Finding(rule.file, rule.line, cause, advice, fault, word))

    def is_blamed(self, rule: Rule) -> bool:
        return (rule.file, rule.line) in self._blamed

    def distrust(self, rule: Rule) -> None:
        """Drops a rule that cannot be evaluated."""
        self.unknown.update(head[0] for head in rule.heads())
        self.missing.update(head[0] for head in rule.heads())
        self.excused.update(atom[0] for atom, _ in rule.reads())
        self.rules = [each for each in self.rules if each is not rule]

    @cached_property
    def guesses(self) -> list[Rule]:
        return [*self.program.observe.guesses, *self.program.orient.guesses]

    @cached_property
    def possible(self) -> Possible:
        return Possible(self.rules, self.schema, self.unknown, {(r.file, r.line) for r in self.guesses})

    def makers(self, *predicates: Signature) -> list[Rule]:
        """The author's rules for these predicates."""
        makers = self.possible.makers
        return [rule for each in predicates for rule in makers.get(each, ()) if not rule.library]

    def derived(self, rule: Rule, *predicates: Signature) -> list[tuple[Shape, int]]:
        return [pair for pair in self.possible.derived(rule) if signature(pair[0]) in predicates]

    def column(self, place: int, *predicates: Signature) -> list[Shape]:
        return [shape[place] for each in predicates for shape in self.possible.shapes(each)]

    @cached_property
    def options(self) -> Pool:
        """Every action that could be offered."""
        return Pool([SILENCE, *self.column(1, *OFFERS)])

    @cached_property
    def known_options(self) -> Pool:
        """Those that are not wholly up to input, or to a rule with a mistake."""
        return Pool(shape for shape in self.options.shapes if shape != ANY)

    @cached_property
    def speech(self) -> list[Shape]:
        return list(filter(is_speech, self.options.shapes))


def parts(rule: Rule) -> Iterator[Term]:
    """Every term in a rule's arguments, at any depth."""
    return (
        part for literal in (*rule.head, *rule.body) for term in terms(literal) for part in subterms(term)
    )


def place(rule: Rule) -> str:
    return rule.label or f"line {rule.line}"


def listed(names: Iterable[str], most: int = 6) -> str:
    found = list(dict.fromkeys(names))
    return ", ".join(found[:most]) + ", ..." * (len(found) > most)
