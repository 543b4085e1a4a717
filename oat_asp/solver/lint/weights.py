"""Faults in what Decide is given: values out of range, two values for one thing, and missing cells."""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations

from oat_asp.asp.syntax import Atom, Rule, Test
from oat_asp.asp.terms import LARGEST, Signature, Term, signature
from oat_asp.solver.lint.abstract_interpreter import ALWAYS, DEAD, LIKELY
from oat_asp.solver.lint.abstract_terms import (
    ANY,
    Pool,
    Shape,
    fill,
    is_ground,
    is_word,
    meet,
    words,
    written,
)
from oat_asp.solver.lint.subject import EFFECTS, Subject, listed, place
from oat_asp.solver.lint.subsumption import implies
from oat_asp.spelling import likely_typo

_BILLION = 10**9
# For each predicate, the place, name and bounds of its numbers. They are those of rules/core/faults.lp.
_RANGES = {
    ("attachment", 3): [(3, "Weight", 0, 100)],
    ("effect", 5): [(4, "Delta", -1000, 1000)],
    ("effect", 6): [(4, "Delta", -1000, 1000)],
    ("future", 2): [(2, "Percent", 0, 100)],
    ("wellbeing", 3): [(3, "Level", -_BILLION, _BILLION)],
    ("guardrail", 4): [(3, "Floor", -_BILLION, _BILLION), (4, "Penalty", 0, 10**7)],
    ("subordinate_limit", 1): [(1, "limit", 0, LARGEST)],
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


def check_weights(subject: Subject) -> None:
    for predicate in _RANGES:
        for rule in subject.makers(predicate):
            if not subject.is_blamed(rule):
                _check_range(subject, rule, predicate)
    for predicate in _TWICE:
        _check_twice(subject, predicate)
    _check_futures(subject)
    _check_needed(subject, EFFECTS, slice(2, 4), ("attachment", 3), "Weight")
    _check_needed(subject, (("guardrail", 4),), slice(1, 3), ("wellbeing", 3), "Level")
    _check_needed(subject, (("effect", 6),), slice(6, 7), ("future", 2), "Percent")


def _check_range(subject: Subject, rule: Rule, predicate: Signature) -> None:
    literal = [(fill(head, {}), ALWAYS) for head in rule.heads() if signature(head) == predicate]
    for shape, level in (*literal, *subject.derived(rule, predicate)):
        for n, name, low, high in _RANGES[predicate] if level >= LIKELY else ():
            value = shape[n]
            if not low <= value <= high if type(value) is int else meet(value, 0) is None:
                cause = f"{written(shape)}: the {name} is out of range"
                advice = f"it must be a whole number from {low} to {high}"
                advice += "" if type(value) is int else "; are the arguments in the right order?"
                subject.report(rule, cause, advice, written(value), fault=level == ALWAYS)
                return


def _split(atom: Term) -> tuple[Term, Term]:
    """What an atom gives a value to, and that value."""
    n = _RANGES[signature(atom)][0][0]
    return (*atom[:n], *atom[n + 1 :]), atom[n]


def _check_twice(subject: Subject, predicate: Signature) -> None:
    def tell(rule: Rule, atom: Term, other: Rule, value: Term, fault: bool) -> None:
        if not subject.is_blamed(rule) and not subject.is_blamed(other):
            cause = (
                f"{written(atom)}: {_TWICE[predicate][0]}: it also has {written(value)}, from {place(other)}"
            )
            subject.report(rule, cause, _TWICE[predicate][1], fault=fault)

    possible = subject.possible
    alike = (("effect", 5), predicate) if predicate == ("effect", 6) else (predicate,)
    rules = [rule for each in alike for rule in possible.makers.get(each, ()) if rule.is_plain]
    sure: dict[Term, tuple[Term, Rule]] = {}
    varying = [rule for rule in rules if rule not in possible.fixed and not rule.library]
    for rule in [*sorted((r for r in rules if r in possible.fixed), key=lambda r: not r.library), *varying]:
        for atom, level in possible.derived(rule):
            key, value = _split(atom)
            known = sure.get(key) or (sure.get(key[:5]) if len(key) == 6 else None)
            if known and level >= LIKELY and type(value) is int and value != known[0]:
                is_certain = level == ALWAYS or (is_ground(rule.heads()[0]) and _is_positive(rule))
                tell(rule, atom, known[1], known[0], is_certain)
            elif level == ALWAYS:
                sure.setdefault(key, (value, rule))
    by_reason: dict[object, list[Rule]] = defaultdict(list)
    for rule in varying:
        key, value = _split(rule.heads()[0])
        if type(value) is int and any(level > DEAD for _, level in possible.derived(rule)):
            by_reason[next(words(key[4]), None) if key[0] == "effect" else None].append(rule)
    for group in by_reason.values():
        for first, second in combinations(group[:_MAX_PAIRED], 2):
            (one, value), (other, again) = _split(first.heads()[0]), _split(second.heads()[0])
            size = min(len(one), len(other))
            ones, others = [Atom(one[:size]), *first.body], [Atom(other[:size]), *second.body]
            if value != again and (implies(ones, others) or implies(others, ones)):
                tell(second, second.heads()[0], first, value, _is_positive(first) and _is_positive(second))


def _is_positive(rule: Rule) -> bool:
    return all(isinstance(each, Test) or (isinstance(each, Atom) and not each.nots) for each in rule.body)


def _check_futures(subject: Subject) -> None:
    """Futures with the same body hold together. Each such group must be part of some ensemble of 100."""
    rules = subject.possible.makers.get(("future", 2), [])
    if "future" in subject.unknown or any(subject.is_blamed(r) or r.library or not r.is_plain for r in rules):
        return
    groups: dict[frozenset[str], tuple[Rule, set[Term]]] = {}
    for rule in rules:
        atoms = subject.possible.fixed.get(rule, [fill(rule.heads()[0], {})])
        if not all(map(is_ground, atoms)):
            return
        body = frozenset(() if rule in subject.possible.fixed else map(str, rule.body))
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
        subject.report(groups[body][0], cause, f"change their percentages, which are {shares}", fault=True)


def _check_needed(
    subject: Subject, needers: tuple[Signature, ...], cell: slice, needed: Signature, value: str
) -> None:
    """Each cell that a rule names must be one that `needed` can have."""
    pool = Pool(("", *shape[1:-1]) for shape in subject.possible.shapes(needed))
    lacking: dict[Shape, list[tuple[Rule, bool]]] = defaultdict(list)
    for rule in subject.makers(*needers):
        found = [
            (("", *shape[cell]), level) for shape, level in subject.derived(rule, *needers) if level > DEAD
        ]
        missed = [(each, level) for each, level in found if each not in pool]
        never = len(missed) == len(found)
        for each, level in missed if not subject.is_blamed(rule) else ():
            if never or level >= LIKELY:
                lacking[each].append((rule, never or level == ALWAYS))
                break
    used = Pool(("", *shape[cell]) for each in needers for shape in subject.possible.shapes(each) if lacking)
    told: set[object] = set()
    for missing, rules in lacking.items():
        slip = _slip(missing, list(pool.shapes))
        if (slip[:2] if slip else missing) in told:
            continue
        told.add(slip[:2] if slip else missing)
        blamed, fault = rules[0][0], any(certain for _, certain in rules)
        cause = f"there is no {written((needed[0], *missing[1:], (value,)))} for this {needers[0][0]}"
        if not slip:
            advice = "add one" + ("; weight 0 ignores the effect" if needed[0] == "attachment" else "")
            subject.report(blamed, cause, advice, fault=fault)
            continue
        wrong, meant, near = slip
        giver = next((r for r in subject.makers(needed) if fill(r.heads()[0], {})[1:-1] == near[1:]), None)
        if giver and near not in used and len({rule.line for rule, _ in rules}) > 1:
            cause = cause.replace(" this ", " the ") + f" at {place(blamed)}"
            subject.report(giver, cause, f"did you mean {written(wrong)}?", next(words(meant)), fault)
        else:
            advice = f"did you mean {written(meant)}" + (f", as at {place(giver)}?" if giver else "?")
            subject.report(blamed, cause, advice, next(words(wrong)), fault)


def _slip(cell: Shape, cells: list[Shape]) -> tuple[Shape, Shape, Shape] | None:
    """The word in a cell that is a slip, the word that was meant, and the cell that has it."""
    for n, wrong in enumerate(cell[1:], 1):
        blank = (*cell[:n], ANY, *cell[n + 1 :])
        near = {next(words(c[n])): c for c in cells if is_word(c[n]) and meet(blank, c) is not None}
        if is_word(wrong):
            word = next(words(wrong))
            if meant := word if word in near else likely_typo(word, near):
                return wrong, near[meant][n], near[meant]
    return None
