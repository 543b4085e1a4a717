"""The dependency graph of rules, and its strongly connected components."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from attrs import frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Signature, signature, unify
from oat_asp.stream.chains import walk


@frozen(eq=False)
class Dependency:
    """`producer` can derive `atom`, which `consumer` reads; `positive` if it needs it true."""

    producer: Rule
    consumer: Rule
    atom: Function
    positive: bool


Passable = Callable[[Dependency], bool]


class Graph:
    """Dependencies between rules, by whether a head can match an atom that is read."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.inputs: dict[Rule, list[Dependency]] = {rule: [] for rule in rules}
        self.outputs: dict[Rule, list[Dependency]] = {rule: [] for rule in rules}
        heads: dict[Signature, list[tuple[Function, Rule]]] = defaultdict(list)
        for rule in rules:
            for head in rule.heads():
                heads[signature(head)].append((head, rule))
        for rule in rules:
            for atom, positive in rule.reads():
                for head, producer in heads.get(signature(atom), ()):
                    if unify(head, atom):
                        edge = Dependency(producer, rule, atom, positive)
                        self.inputs[rule].append(edge)
                        self.outputs[producer].append(edge)

    def after(self, start: Iterable[Rule], through: Passable = lambda edge: True) -> set[Rule]:
        """These rules and all that depend on them."""
        return set(walk(start, lambda rule: (e.consumer for e in self.outputs[rule] if through(e))))

    def before(self, start: Iterable[Rule], through: Passable = lambda edge: True) -> set[Rule]:
        """These rules and all that they depend on."""
        return set(walk(start, lambda rule: (e.producer for e in self.inputs[rule] if through(e))))

    def guessing(self) -> list[Rule]:
        """The rules that grounding alone may not settle: choices, and loops through negation."""
        group = {rule: n for n, members in enumerate(self.components()) for rule in members}

        def guesses(rule: Rule) -> bool:
            return any(
                not edge.positive and group[edge.producer] == group[rule] for edge in self.inputs[rule]
            )

        return [rule for rule in self.rules if rule.head and (not rule.is_plain or guesses(rule))]

    def components(self) -> list[list[Rule]]:
        """The groups of rules that depend on each other, each after all those that it reads."""
        finished: list[Rule] = []
        unseen = dict.fromkeys(reversed(self.rules))
        while unseen:
            start = unseen.popitem()[0]
            path = [(start, iter(self.outputs[start]))]
            while path:
                rule = next((edge.consumer for edge in path[-1][1] if edge.consumer in unseen), None)
                if rule is None:
                    finished.append(path.pop()[0])
                else:
                    del unseen[rule]
                    path.append((rule, iter(self.outputs[rule])))
        left = {rule: place for place, rule in enumerate(self.rules)}
        found = []
        for rule in reversed(finished):
            if rule in left:
                found.append(
                    sorted(self.before([rule], lambda edge: edge.producer in left), key=left.__getitem__)
                )
                for member in found[-1]:
                    del left[member]
        return found
