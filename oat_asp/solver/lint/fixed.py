"""The part of a program that no input can change, worked out exactly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from attrs import evolve

from oat_asp.asp.syntax import Atom, Place, Rule
from oat_asp.asp.terms import Row, Signature, is_ground, read_atom, signature
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.stage import block, step
from oat_asp.stream.chains import walk

_MAX_ATOMS = 1000


def fixed_atoms(
    rules: Sequence[Rule], is_open: Callable[[Signature], bool], guesses: set[Place]
) -> tuple[dict[Rule, list[Row]], set[Signature]]:
    """What each rule that reads nothing from input derives, and the predicates that input can change.

    A rule that derives very many atoms counts as one that input can change.
    """
    readers: dict[Signature, list[Rule]] = defaultdict(list)
    for rule in rules:
        for each in rule.uses():
            readers[each].append(rule)
    waiting = [rule for each in readers if is_open(each) for rule in readers[each]]
    waiting += [
        rule
        for rule in rules
        if rule.table
        or not rule.is_fact
        and (not rule.is_plain or rule.part != "base" or rule.place in guesses)
    ]
    varying = set(walk(waiting, lambda rule: [reader for each in rule.derives() for reader in readers[each]]))
    changed = {each for rule in varying for each in rule.derives()}
    fixed = [rule for rule in rules if rule not in varying]
    found = {rule: rule.heads() if rule.is_fact and is_ground(rule.heads()[0]) else [] for rule in fixed}
    for rule, atoms in _ground([rule for rule in fixed if not found[rule]], found):
        found[rule] = atoms
        if len(atoms) > _MAX_ATOMS:
            del found[rule]
            changed.add(signature(atoms[0]))
    return found, changed


def _ground(rules: list[Rule], found: dict[Rule, list[Row]]) -> Iterator[tuple[Rule, list[Row]]]:
    """The atoms of each rule, up to one more than is worth keeping."""
    if not rules:
        return
    read = {signature(atom) for rule in rules for atom, _ in rule.reads()}
    facts = [rule for rule, atoms in found.items() if atoms and signature(atoms[0]) in read]
    traces = [evolve(rule, head=(Atom((f"_oat_by_{n}", rule.heads()[0])),)) for n, rule in enumerate(rules)]
    feeding = [rule for rule in rules if signature(rule.heads()[0]) in read]
    grounding = Grounding()
    grounding.ground(block(map(step, [*facts, *feeding, *traces])))
    for n, rule in enumerate(rules):
        atoms = islice(grounding.control.symbolic_atoms.by_signature(f"_oat_by_{n}", 1), _MAX_ATOMS + 1)
        yield rule, [read_atom(str(atom.symbol.arguments[0])) for atom in atoms]
