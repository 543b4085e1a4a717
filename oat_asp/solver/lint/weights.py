"""Faults in what Decide is given: values out of range, two values for one thing, and missing cells."""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations

from oat_asp.asp.rewriting import is_positive, replace_in
from oat_asp.asp.syntax import Atom, Comparison, Rule
from oat_asp.asp.terms import Function, Row, Signature, Term, Var, is_ground, signature
from oat_asp.solver.core import core_steps
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.lint.abstract_interpreter import ALWAYS, DEAD, LIKELY
from oat_asp.solver.lint.abstract_terms import (
    UNKNOWN,
    ShapeIndex,
    fill_atom,
    is_word,
    meet,
    words,
    written,
)
from oat_asp.solver.lint.linter import EFFECTS, Linter, listed, place
from oat_asp.solver.lint.subsumption import implies
from oat_asp.solver.stage import Stage
from oat_asp.spelling import likely_typo

# Where each predicate has the number that it gives.
_VALUE_AT = {
    ("attachment", 3): 3,
    ("effect", 5): 4,
    ("effect", 6): 4,
    ("future", 2): 2,
    ("wellbeing", 3): 3,
    ("guardrail", 4): 3,
    ("subordinate_limit", 1): 1,
}
_EXCLUSIVE = "make the two rules exclude each other"
_TWICE = {
    ("attachment", 3): ("two weights for one cell", _EXCLUSIVE),
    ("effect", 5): ("two Deltas for one Because", "give each effect its own Because"),
    ("effect", 6): ("two Deltas for one Because", "give each effect its own Because"),
    ("future", 2): ("two percentages for one future", _EXCLUSIVE),
    ("wellbeing", 3): ("two levels of wellbeing for one cell", _EXCLUSIVE),
    ("subordinate_limit", 1): ("two subordinate limits", _EXCLUSIVE),
}
_MAX_PAIRED = 60
_MAX_GROUPS = 12


def check_weights(linter: Linter) -> None:
    _check_ranges(linter)
    for predicate in _TWICE:
        _check_twice(linter, predicate)
    _check_futures(linter)
    _check_needed(linter, EFFECTS, slice(2, 4), ("attachment", 3), "Weight")
    _check_needed(linter, (("guardrail", 4),), slice(1, 3), ("wellbeing", 3), "Level")
    _check_needed(linter, (("effect", 6),), slice(6, 7), ("future", 2), "Percent")


def _check_ranges(linter: Linter) -> None:
    """Has rules/core/faults.lp judge an instance of each atom that a rule can give."""
    instances: dict[Function, list[tuple[Rule, Row, int]]] = defaultdict(list)
    for rule in dict.fromkeys(linter.makers(*_VALUE_AT)):
        as_written = [(fill_atom(head, {}), ALWAYS) for head in rule.heads() if signature(head) in _VALUE_AT]
        for shape, level in (*as_written, *linter.derived(rule, *_VALUE_AT)):
            if level >= LIKELY:
                instances[replace_in(shape, _instance)].append((rule, shape, level))
    grounding = Grounding()
    ranges = [each for each in core_steps("faults") if each.rule.heads()[0][:2] == ("_oat_fault", 1)]
    grounding.run(Stage("Decide", ranges), instances)
    messages = {atom: message for _, _, message, atom in grounding.atoms("_oat_fault", 3)}
    for atom in filter(messages.get, instances):
        cause, _, advice = messages[atom].partition(": ")
        for rule, shape, level in instances[atom]:
            value = _split(shape)[1]
            hint = advice + "; are the arguments in the right order?" * (type(value) is not int)
            if not linter.is_blamed(rule):
                linter.report(rule, f"{written(shape)}: {cause}", hint, written(value), level == ALWAYS)


def _instance(part: Term) -> Term | None:
    """A value that a hole allows: 0 if it can, since that is in every range."""
    return None if type(part) is not Var else "" if meet(part, 0) is None else 0


def _split(atom: Row) -> tuple[Row, Term]:
    """What an atom gives a value to, and that value."""
    n = _VALUE_AT[signature(atom)]
    return (*atom[:n], *atom[n + 1 :]), atom[n]


def _check_twice(linter: Linter, predicate: Signature) -> None:
    def tell(rule: Rule, atom: Function, other: Rule, value: Term, fault: bool) -> None:
        if not linter.is_blamed(rule) and not linter.is_blamed(other):
            cause = (
                f"{written(atom)}: {_TWICE[predicate][0]}: it also has {written(value)}, from {place(other)}"
            )
            linter.report(rule, cause, _TWICE[predicate][1], fault=fault)

    interpreter = linter.interpreter
    alike = (("effect", 5), predicate) if predicate == ("effect", 6) else (predicate,)
    rules = [rule for each in alike for rule in interpreter.makers.get(each, ()) if rule.is_plain]
    sure: dict[Term, tuple[Term, Rule]] = {}
    varying = [rule for rule in rules if rule not in interpreter.fixed and not rule.library]
    for rule in [
        *sorted((r for r in rules if r in interpreter.fixed), key=lambda r: not r.library),
        *varying,
    ]:
        for atom, level in interpreter.derived(rule):
            key, value = _split(atom)
            known = sure.get(key) or (sure.get(key[:5]) if len(key) == 6 else None)
            if known and level >= LIKELY and type(value) is int and value != known[0]:
                is_certain = level == ALWAYS or (is_ground(rule.heads()[0]) and _is_monotone(rule))
                tell(rule, atom, known[1], known[0], is_certain)
            elif level == ALWAYS:
                sure.setdefault(key, (value, rule))
    by_reason: dict[object, list[Rule]] = defaultdict(list)
    for rule in varying:
        key, value = _split(rule.heads()[0])
        if type(value) is int and any(level > DEAD for _, level in interpreter.derived(rule)):
            by_reason[next(words(key[4]), None) if key[0] == "effect" else None].append(rule)
    for group in by_reason.values():
        for first, second in combinations(group[:_MAX_PAIRED], 2):
            (one, value), (other, again) = _split(first.heads()[0]), _split(second.heads()[0])
            size = min(len(one), len(other))
            ones, others = [Atom(one[:size]), *first.body], [Atom(other[:size]), *second.body]
            if value != again and (implies(ones, others) or implies(others, ones)):
                tell(second, second.heads()[0], first, value, _is_monotone(first) and _is_monotone(second))


def _is_monotone(rule: Rule) -> bool:
    return all(isinstance(each, Comparison) or is_positive(each) for each in rule.body)


def _check_futures(linter: Linter) -> None:
    """Futures with the same body hold together. Each such group must be part of some ensemble of 100."""
    rules = linter.interpreter.makers.get(("future", 2), [])
    if "future" in linter.unknown or any(linter.is_blamed(r) or r.library or not r.is_plain for r in rules):
        return
    groups: dict[frozenset[str], tuple[Rule, set[Row]]] = {}
    for rule in rules:
        atoms = linter.interpreter.fixed.get(rule, [fill_atom(rule.heads()[0], {})])
        if not all(map(is_ground, atoms)):
            return
        body = frozenset(() if rule in linter.interpreter.fixed else map(str, rule.body))
        if atoms:
            groups[body] = rule, {*atoms, *groups.get(body, (rule, ()))[1]}
    if len(groups) > _MAX_GROUPS:
        return
    sound: set[frozenset[str]] = set()
    for size in range(1, len(groups) + 1):
        for chosen in combinations(groups, size):
            held = frozenset().union(*chosen)
            together = set().union(*(atoms for body, (_, atoms) in groups.items() if body <= held))
            if sum(atom[2] for atom in together) == 100 and len({atom[1] for atom in together}) == len(
                together
            ):
                sound.update(body for body in groups if body <= held)
    unsound = [body for body in groups if body not in sound]
    for body in list(filter(None, unsound)) or unsound:
        together = set().union(*(atoms for each, (_, atoms) in groups.items() if each <= body))
        cause = f"the futures sum to {sum(atom[2] for atom in together)}, not 100"
        shares = listed(f"{written(atom[1])} {atom[2]}" for atom in sorted(together, key=written))
        linter.report(groups[body][0], cause, f"change their percentages, which are {shares}", fault=True)


def _check_needed(
    linter: Linter, needers: tuple[Signature, ...], cell: slice, needed: Signature, value: str
) -> None:
    """Each cell that a rule names must be one that `needed` can have."""
    pool = ShapeIndex(("", *shape[1:-1]) for shape in linter.interpreter.shapes(needed))
    lacking: dict[Function, list[tuple[Rule, bool]]] = defaultdict(list)
    for rule in linter.makers(*needers):
        found = [
            (("", *shape[cell]), level) for shape, level in linter.derived(rule, *needers) if level > DEAD
        ]
        missed = [(each, level) for each, level in found if each not in pool]
        never = len(missed) == len(found)
        for each, level in missed if not linter.is_blamed(rule) else ():
            if never or level >= LIKELY:
                lacking[each].append((rule, never or level == ALWAYS))
                break
    used = ShapeIndex(
        ("", *shape[cell]) for each in needers for shape in linter.interpreter.shapes(each) if lacking
    )
    told: set[object] = set()
    for missing, rules in lacking.items():
        slip = _misspelt_cell(missing, list(pool.shapes))
        if (slip[:2] if slip else missing) in told:
            continue
        told.add(slip[:2] if slip else missing)
        blamed, fault = rules[0][0], any(certain for _, certain in rules)
        cause = f"there is no {written((needed[0], *missing[1:], (value,)))} for this {needers[0][0]}"
        if not slip:
            advice = "add one" + ("; weight 0 ignores the effect" if needed[0] == "attachment" else "")
            linter.report(blamed, cause, advice, fault=fault)
            continue
        wrong, meant, near = slip
        giver = next(
            (r for r in linter.makers(needed) if fill_atom(r.heads()[0], {})[1:-1] == near[1:]), None
        )
        if giver and near not in used and len({rule.line for rule, _ in rules}) > 1:
            cause = cause.replace(" this ", " the ") + f" at {place(blamed)}"
            linter.report(giver, cause, f"did you mean {written(wrong)}?", next(words(meant)), fault)
        else:
            advice = f"did you mean {written(meant)}" + (f", as at {place(giver)}?" if giver else "?")
            linter.report(blamed, cause, advice, next(words(wrong)), fault)


def _misspelt_cell(cell: Function, cells: list[Function]) -> tuple[Term, Term, Function] | None:
    """The word in a cell that is a slip, the word that was meant, and the cell that has it."""
    for n, wrong in enumerate(cell[1:], 1):
        blank = (cell[0], *cell[1:n], UNKNOWN, *cell[n + 1 :])
        near = {next(words(c[n])): c for c in cells if is_word(c[n]) and meet(blank, c) is not None}
        if is_word(wrong):
            word = next(words(wrong))
            if meant := word if word in near else likely_typo(word, near):
                return wrong, near[meant][n], near[meant]
    return None
