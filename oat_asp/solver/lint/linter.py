"""The state that the checks share: the program, its abstract interpretation, and the findings so far."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from oat_asp.asp.syntax import Place, Rule
from oat_asp.asp.terms import SILENCE, Function, Row, Signature, Term, name_of, signature
from oat_asp.solver.lint.abstract_interpreter import AbstractInterpreter
from oat_asp.solver.lint.abstract_terms import UNKNOWN, ShapeIndex, is_id, is_speech
from oat_asp.solver.lint.findings import Context, Finding
from oat_asp.solver.program import Program
from oat_asp.solver.vocabulary import OFFERS

EFFECTS = (("effect", 5), ("effect", 6))
# Where each head names an action, other than to offer it.
ACTIONS = {
    **dict.fromkeys(EFFECTS, 1),
    ("about", 2): 1,
    ("in_response_to", 2): 1,
    ("veto", 2): 2,
    ("subordinate", 2): 2,
}


class Linter:
    """Collects findings. The predicates that a mistake touches become `unknown`, so it is told once."""

    def __init__(self, program: Program, context: Context) -> None:
        missing, excused, self.members = context
        self.program, self.schema = program, program.outline.schema
        self.rules = list(program.rules)
        self.unknown, self.missing, self.excused = set(missing), set(missing), set(excused)
        self.findings: list[Finding] = []
        self.about_is_mistaken = False
        self._blamed: set[Place] = set()

    @property
    def own(self) -> list[Rule]:
        return [rule for rule in self.rules if not rule.library]

    def report(self, rule: Rule, cause: str, advice: str, word: str = "", fault: bool = False) -> None:
        self._blamed.add(rule.place)
        self.findings.append(Finding(rule.file, rule.line, cause, advice, fault, word))

    def is_blamed(self, rule: Rule) -> bool:
        return rule.place in self._blamed

    def distrust(self, rule: Rule) -> None:
        """Drops a rule that cannot be evaluated."""
        self.unknown.update(name_of(head) for head in rule.heads())
        self.missing.update(name_of(head) for head in rule.heads())
        self.excused.update(name_of(atom) for atom, _ in rule.reads())
        self.rules = [each for each in self.rules if each is not rule]

    @cached_property
    def guesses(self) -> list[Rule]:
        return [*self.program.observe.guesses, *self.program.orient.guesses]

    @cached_property
    def interpreter(self) -> AbstractInterpreter:
        return AbstractInterpreter(self.rules, self.schema, self.unknown, {r.place for r in self.guesses})

    def makers(self, *predicates: Signature) -> list[Rule]:
        """The author's rules for these predicates."""
        makers = self.interpreter.makers
        return [rule for each in predicates for rule in makers.get(each, ()) if not rule.library]

    def derived(self, rule: Rule, *predicates: Signature) -> list[tuple[Row, int]]:
        return [pair for pair in self.interpreter.derived(rule) if signature(pair[0]) in predicates]

    def instances(self, *predicates: Signature) -> list[tuple[Rule, Row, int]]:
        """Each shape that the author's rules give these predicates, with its rule and its level."""
        return [
            (rule, *each) for rule in self.makers(*predicates) for each in self.derived(rule, *predicates)
        ]

    def column(self, place: int, *predicates: Signature) -> list[Term]:
        return [shape[place] for each in predicates for shape in self.interpreter.shapes(each)]

    @cached_property
    def options(self) -> ShapeIndex[Term]:
        """Every action that could be offered."""
        return ShapeIndex([SILENCE, *self.column(1, *OFFERS)])

    @cached_property
    def known_options(self) -> ShapeIndex[Term]:
        """Those that are not wholly up to input, or to a rule with a mistake."""
        return ShapeIndex(shape for shape in self.options.shapes if shape != UNKNOWN)

    @cached_property
    def names(self) -> ShapeIndex[Term]:
        """Every name that a rule could give to a proposition."""
        declared = [(kind, len(roles) + 1) for kind, roles in self.schema.types.items()]
        return ShapeIndex(name for name in self.column(1, *declared) if not is_id(name))

    @cached_property
    def speech(self) -> list[Function]:
        return list(filter(is_speech, self.options.shapes))


def place(rule: Rule) -> str:
    return rule.label or f"line {rule.line}"


def listed(names: Iterable[str], most: int = 6) -> str:
    found = list(dict.fromkeys(names))
    return ", ".join(found[:most]) + ", ..." * (len(found) > most)
