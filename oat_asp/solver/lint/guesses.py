"""Rules that leave Observe or Orient with several answer sets, or with none."""

from __future__ import annotations

from oat_asp.asp.syntax import Aggregate, Atom, Element, Literal, Rule
from oat_asp.asp.terms import operations, signature, unify
from oat_asp.errors import Fault
from oat_asp.solver.graph import Graph
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.lint.abstract_terms import written
from oat_asp.solver.lint.linter import Linter, place
from oat_asp.solver.lint.subsumption import implies
from oat_asp.solver.stage import Stage, step

_SEVERAL = "Orient can have several answer sets"
_INSTEAD = "state uncertainty with future/2, and options with candidate/1"


def check_guesses(linter: Linter) -> None:
    phases = linter.program.phases
    places = {rule.place for rule in linter.guesses if not rule.library}
    if not places:
        return
    graph = Graph([*phases.facts, *phases.observe, *phases.orient])
    guesses = [rule for rule in graph.guessing() if rule.place in places]
    done: set[Rule] = set()
    for rule in guesses:
        if rule in done or linter.is_blamed(rule):
            continue
        after = graph.after([rule])
        constraints = [each for each in after if not each.head]
        cone = graph.before([rule, *constraints, *after.intersection(guesses)])
        read = [signature(atom) for each in cone for atom, _ in each.reads()]
        count = len(linter.findings)
        if not any(linter.interpreter.is_open(each) for each in read):
            _solve(linter, rule, [each for each in graph.rules if each in cone], guesses)
        elif not rule.is_plain and not constraints:
            _check_choice(linter, rule, alone=len(after.intersection(guesses)) == 1)
        elif rule.is_plain:
            _check_loop(linter, rule, [] if constraints else guesses)
        if len(linter.findings) > count:
            done |= after & cone


def _solve(linter: Linter, rule: Rule, cone: list[Rule], guesses: list[Rule]) -> None:
    """These rules read no input, so clingo can say."""
    stage = Stage("Orient", [*map(step, cone)], [rule, *(each for each in guesses if each in cone)])
    grounding = Grounding(prune=False)
    try:
        grounding.run(stage)
        grounding.settle(stage, unique=True)
    except Fault as fault:
        cause, _, advice = fault.cause.partition("; ")
        blamed = next((each for each in cone if each.place == (fault.file, fault.line)), rule)
        linter.report(blamed, cause, advice or "break the loop through `not`, or the constraint", fault=True)


def _check_choice(linter: Linter, rule: Rule, alone: bool) -> None:
    head = rule.head[0]
    if not isinstance(head, Aggregate):
        linter.report(rule, f"{_SEVERAL}: this head is a disjunction", _INSTEAD, fault=alone)
        return
    bounds = head.bounds
    least = max(
        (bound + (op == ">") for op, bound in bounds if op in _LOWER and type(bound) is int), default=0
    )
    if any(type(bound) is not int or (op == "<=" and not bound) for op, bound in bounds):
        return
    is_listed = not operations(*rule.heads()) and not any(element.condition for element in head.elements)
    if not is_listed or len(head.elements) > least:
        cause = f"{_SEVERAL}: nothing settles this choice of {written(rule.heads()[0])}"
        linter.report(rule, cause, _INSTEAD, "{", fault=alone and (is_listed or not least))


_LOWER = ("=", ">=", ">")


def _check_loop(linter: Linter, rule: Rule, guesses: list[Rule]) -> None:
    """A rule that denies its own head, or two that deny each other's under the same conditions."""
    head = rule.heads()[0]
    denials = [literal for literal in rule.body if isinstance(literal, Atom) and literal.nots == 1]
    for denial in denials:
        if implies([Atom(denial.term)], [Atom(head)], rigid=True):
            cause = f"this rule derives {head[0]} only if it does not, so Orient has no answer set"
            advice = "test another predicate under `not`; a standing type is never derived twice anyway"
            linter.report(rule, cause, advice, "not")
            return
        rest = [Atom(head), Atom(denial.term, 1), *(each for each in rule.body if each is not denial)]
        for other in guesses:
            if other is rule or not other.is_plain or not unify(other.heads()[0], denial.term):
                continue
            for back in (each for each in other.body if isinstance(each, Atom) and each.nots == 1):
                theirs: list[Literal] = [Atom(back.term), Atom(other.heads()[0], 1)]
                theirs += [each for each in other.body if each is not back and not isinstance(each, Element)]
                if implies(theirs, rest) or implies(rest, theirs):
                    cause = f"{_SEVERAL}: this rule and {place(other)} each hold if the other does not"
                    linter.report(rule, cause, f"let one be the default, or {_INSTEAD}", "not")
                    return
