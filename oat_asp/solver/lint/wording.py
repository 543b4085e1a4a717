"""Slips that show in the text of one rule: `self`, variables, arithmetic, and speech of the wrong form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from oat_asp.asp.arithmetic import Inexact, NoValue, evaluate
from oat_asp.asp.rewriting import outer_names
from oat_asp.asp.syntax import MIRRORED, Atom, Comparison, Rule, elements, positive, terms
from oat_asp.asp.terms import (
    ANY,
    NONE,
    Function,
    Op,
    Term,
    Var,
    is_ground,
    name_of,
    signature,
    subterms,
    unify,
    variables,
)
from oat_asp.errors import Fault
from oat_asp.solver.exact.screens import is_sum
from oat_asp.solver.functions import apply, is_function
from oat_asp.solver.lint.abstract_terms import fill, is_speech, is_word, written
from oat_asp.solver.lint.linter import Linter
from oat_asp.solver.lint.names import atom_form
from oat_asp.solver.vocabulary import OFFERS, without_past
from oat_asp.spelling import likely_typo

# Where each atom or term names an entity.
_ENTITIES = {
    ("attachment", 3): 1,
    ("effect", 5): 2,
    ("effect", 6): 2,
    ("guardrail", 4): 1,
    ("wellbeing", 3): 1,
    ("speak", 4): 1,
    ("silence", 2): 2,
    ("speech_act", 5): 2,
}
_NOT_SELF = (("self",), "self", "SELF")


def check_wording(linter: Linter) -> None:
    mended = {}
    for rule in linter.own:
        found = list(rule.subterms())
        if any(part in _NOT_SELF for part in found):
            mended[rule] = _check_self(linter, rule)
        if _has_bad_arithmetic(linter, rule, found) or _has_bad_speech(linter, rule, found):
            linter.distrust(rule)
        elif rule.body:
            _check_variables(linter, rule, found)
            _check_comparisons(linter, rule)
            _check_sums(linter, rule)
            _check_runaway(linter, rule)
    linter.rules = [mended.get(rule, rule) for rule in linter.rules]


def _check_self(linter: Linter, rule: Rule) -> Rule:
    """The rule with "Self" wherever another spelling of it stands for an entity."""

    def mend(term: Function) -> Function:
        is_declared = term[0] in linter.schema.types and term[0] != "speech_act"
        parts = [mend(part) if type(part) is tuple else part for part in term[1:]]
        for n, part in enumerate(parts, 1):
            if part in _NOT_SELF and (is_declared or _ENTITIES.get(signature(term)) == n):
                parts[n - 1] = "Self"
        return (term[0], *parts)

    mended = rule.mapped(mend, mend)
    if str(mended) != str(rule):
        wrong = next(written(part) for part in rule.subterms() if part in _NOT_SELF)
        linter.report(rule, f"{wrong} is not the agent itself", 'write "Self", in quotes', wrong.strip('"'))
    return mended


def _has_bad_arithmetic(linter: Linter, rule: Rule, found: list[Term]) -> bool:
    """Evaluates each operation with 1 for whatever is not known until a cycle."""
    for operation in (part for part in found if type(part) is Op and not is_function(part)):
        operands = [fill(each, {}) for each in operation.arguments]
        known = tuple(1 if type(each) is Var else each for each in operands)
        try:
            evaluate(Op("&" if operation.operator == ".." else operation.operator, known), apply)
        except NoValue:
            continue
        except (Inexact, Fault) as error:
            kind, _, why = str(error).rpartition(": ")
            if kind != "overflow" or known == tuple(operands):
                cause = f"undefined operation {written(operation)}: {why}" if "(" in kind else str(error)
                linter.report(rule, cause, _arithmetic_advice(operation), fault=True)
                return True
    return False


def _arithmetic_advice(operation: Op) -> str:
    if operation.operator[0] == "@":
        return "compute it in a sensor, in agent.py"
    if operation.operator == "-" and all(map(is_word, operation.arguments)):
        return f'a name with a hyphen goes in quotes, as "{written(operation)[1:-1]}"'
    return "use a variable or a #const for a name, a larger unit for a large number, and no divisor of 0"


def _has_bad_speech(linter: Linter, rule: Rule, found: list[Term]) -> bool:
    if ("proposition", 1) in rule.derives():
        return False
    for term in (part for part in found if type(part) is tuple):
        if (
            len(term) == 5
            and name_of(term) not in ("peak", "sneak", "spear")
            and likely_typo(name_of(term), ["speak"])
        ):
            linter.report(rule, f"{name_of(term)}(...) is not speech", "did you mean speak?", name_of(term))
            return True
        if term[0] == "speak" and len(term) not in (1, 5):
            offered = any(signature(head) in OFFERS and head[1] == term for head in rule.heads())
            cause = f"speak has {len(term) - 1} arguments here, but takes 4"
            linter.report(
                rule, cause, "speech has the form speak(To, Type, Content, Manner)", "speak", offered
            )
            return True
    for content in (each for each in _contents(rule, found) if type(each) is tuple):
        roles = linter.schema.types.get(name_of(content))
        alike = (name for name, each in linter.schema.types.items() if len(each) + 1 == len(content) > 1)
        if roles is None and (meant := likely_typo(name_of(content), alike)):
            linter.report(
                rule, f"{name_of(content)} is not a declared type", f"did you mean {meant}?", name_of(content)
            )
            return True
        if roles is not None and len(content) - 1 not in (0, len(roles)) and not _wraps_id(rule, content):
            cause = f"{name_of(content)} has {len(content) - 1} roles here, but is declared with {len(roles)}"
            advice = f"write {atom_form(name_of(content), linter.schema, ())}; embedded content has no id"
            linter.report(rule, cause, advice, name_of(content))
            return True
    return False


def _contents(rule: Rule, found: list[Term]) -> Iterator[Term]:
    yield from (term[3] for term in found if is_speech(term))
    for atom in (*found, *(atom for atom, _ in rule.reads())):
        if type(atom) is tuple and signature(atom) == ("speech_act", 5):
            yield atom[4]


def _wraps_id(rule: Rule, content: Function) -> bool:
    """As in `risk(R)`, where R is the id of a risk."""
    return len(content) == 2 and any(atom[:2] == content for atom, _ in rule.reads())


def _check_variables(linter: Linter, rule: Rule, found: list[Term]) -> None:
    """A variable that occurs once matches anything, which hides a slip in its name."""
    counts = Counter(part.name for part in found if type(part) is Var)
    for name in (name for name, count in counts.items() if count == 1 and name[0] != "_"):
        alike = [
            other
            for other in counts
            if len(other) > 3
            and other[0] == name[0]
            and not (name.startswith(other) or other.startswith(name))
            if len(other) != len(name) or sorted(other) == sorted(name)
        ]
        meant = likely_typo(name, alike)
        if meant and counts[meant] == 1:
            usual = Counter(part for each in linter.own for part in each.subterms() if type(part) is Var)
            name, meant = sorted((meant, name), key=lambda each: usual[Var(each)])
        if name == "Self" or meant:
            advice = f"did you mean {meant}?" if meant else 'write "Self", in quotes'
            linter.report(rule, f"the variable {name} occurs only once, so it matches anything", advice, name)
            return


def _check_comparisons(linter: Linter, rule: Rule) -> None:
    """Clingo compares any two terms, and puts every number below everything else."""
    tests = [literal for literal in rule.body if isinstance(literal, Comparison) and not literal.nots]
    pairs = [pair for test in tests for pair in test.pairs]
    pairs += [(right, MIRRORED[op], left) for left, op, right in pairs]
    held = [literal for literal in rule.body if not isinstance(literal, Comparison)]
    counts = Counter(name for literal in held for term in terms(literal) for name in variables(term))
    for atom in map(without_past, positive(rule.body)):
        if not linter.schema.declares(atom):
            continue
        for role, variable in zip(linter.schema.types[name_of(atom)], atom[2:], strict=True):
            if type(variable) is not Var:
                continue
            own = [(op, right) for left, op, right in pairs if left == variable]
            what = f"the role {role.name} of {atom[0]}"
            for op, right in own:
                is_number = role.kind == "number"
                if is_number and right != NONE and is_word(right) and written(right)[0] != "#":
                    cause, advice = (
                        f"{what} is a number, and {written(right)} is not",
                        "compare it with a number",
                    )
                elif role.kind == "text" and is_ground(right) and type(right) is not str and right != NONE:
                    cause = f"{what} is text, and {written(right)} is not"
                    advice = f'write "{written(right)}", in quotes, or declare the role otherwise'
                elif (
                    op[0] == ">"
                    and (role.optional if is_number else type(right) is int and _is_perceived(linter, atom))
                    and counts[variable.name] == 1
                    and all(each[0] == ">" for each, _ in own)
                ):
                    cause = f"{what} may be missing, and none {op} {written(right)} would stop the cycle"
                    advice = f"add {variable.name} != none" + f", or declare number({role.name})" * (
                        not is_number
                    )
                else:
                    continue
                linter.report(rule, cause, advice, variable.name + " ")
                return


def _is_perceived(linter: Linter, atom: Function) -> bool:
    derivers = linter.program.outline.derivers
    return not any(head[0] == atom[0] for rule in derivers for head in rule.heads())


def _check_sums(linter: Linter, rule: Rule) -> None:
    """An aggregate holds a set of tuples, so a lone weight counts once however often it arises."""
    for element in elements(*filter(is_sum, rule.body)):
        found = positive(element.condition)
        unnamed = variables(*found) - outer_names(*rule.literals) - variables(*element.terms)
        if len(element.terms) == 1 and (unnamed or any(ANY in subterms(atom) for atom in found)):
            weight, other = written(element.terms[0]), min(unnamed, default="Id")
            cause = f"this #sum counts equal values of {weight} once, so that 4 and 4 sum to 4"
            linter.report(
                rule, cause, f"add what tells them apart, as in {{ {weight}, {other} : ... }}", "#sum"
            )


def _check_runaway(linter: Linter, rule: Rule) -> None:
    """A rule that feeds itself an ever larger term, with nothing to stop it."""
    if not rule.is_plain or not all(isinstance(literal, Atom) for literal in rule.body):
        return
    head = rule.heads()[0]
    for literal in rule.body:
        if not isinstance(literal, Atom) or literal.nots or not unify(literal.term, head):
            continue
        others = set().union(*(variables(atom) for atom, _ in rule.reads() if atom is not literal.term))
        changed = [(old, new) for old, new in zip(literal.term[1:], head[1:], strict=True) if old != new]
        if changed and all(
            type(old) is Var and old.name not in others and _grows(old, new) for old, new in changed
        ):
            cause = f"this rule derives an ever larger {head[0]} from itself, so grounding never ends"
            linter.report(
                rule, cause, f"bound it, with a test such as {written(changed[0][0])} < 100", fault=True
            )
            linter.distrust(rule)
            return


def _grows(old: Term, new: Term) -> bool:
    if type(new) is Op:
        return new.operator in "+-" and new.arguments[0] == old and type(new.arguments[-1]) is int
    return type(new) is tuple and old in subterms(new)
