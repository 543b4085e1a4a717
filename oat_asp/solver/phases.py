"""Places each rule in Observe, Orient, Decide or Act."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import name_of, signature, unify
from oat_asp.solver.graph import Dependency, Graph
from oat_asp.solver.schema import Schema
from oat_asp.solver.vocabulary import CHOICE, WEIGHED


@frozen
class Phases:
    """Rules by phase. `critics` are constraints, and `trial` the Decide rules that they or vetoes read."""

    facts: list[Rule]
    observe: list[Rule]
    orient: list[Rule]
    decide: list[Rule]
    act: list[Rule]
    critics: list[Rule]
    trial: list[Rule]


def place(rules: Sequence[Rule], schema: Schema) -> Phases:
    facts = [rule for rule in rules if rule.is_fact]
    others = [rule for rule in rules if not rule.is_fact]
    observe, act = ([r for r in others if r.part == part and r.head] for part in ("observe", "act"))
    base = [rule for rule in others if rule.part == "base" or not rule.head]
    _check_parts(rules, observe, act, base)
    graph = Graph(base)
    chosen = _dependent(graph, schema, [*facts, *observe])

    # A constraint that prunes Orient's own guesses stays there. Any other is a critic.
    sure = [rule for rule in base if rule not in chosen]
    guessed = graph.after(Graph(sure).guessing())
    critics = [rule for rule in base if not rule.head and (rule in chosen or rule not in guessed)]
    vetoes = [rule for rule in chosen if ("veto", 2) in rule.derives()]
    bounded = Graph([rule for rule in base if rule in chosen]).guessing()
    feeding = graph.before([*critics, *vetoes, *bounded])
    decide = [rule for rule in base if rule in chosen and rule.head]
    orient = [rule for rule in sure if rule not in critics]
    return Phases(facts, observe, orient, decide, act, critics, [rule for rule in decide if rule in feeding])


def _weighed(rule: Rule) -> str | None:
    return next((name_of(head) for head in rule.heads() if signature(head) in WEIGHED), None)


def _dependent(graph: Graph, schema: Schema, early: list[Rule]) -> set[Rule]:
    """The rules that depend on the choice.

    What Decide weighs may read a declared type that Decide also derives, if the type stands or has an
    earlier source: it then sees only those earlier propositions. The same goes for the members of sets.
    """
    seeds = [rule for rule in graph.rules if rule.uses() & CHOICE]
    reached = graph.after(seeds)
    weighed = [rule for rule in graph.rules if _weighed(rule)]
    sure = [*early, *(rule for rule in graph.rules if rule not in reached)]
    earlier = [head for rule in sure for head in rule.heads() if schema.declares(head)]

    def has_earlier(edge: Dependency) -> bool:
        if signature(edge.atom) == ("member", 2):
            return True
        declared = schema.declares(edge.atom)
        return schema.stands(edge.atom) or (declared and any(unify(head, edge.atom) for head in earlier))

    bound = graph.after(seeds, lambda edge: not has_earlier(edge))
    for rule in weighed:
        if rule in bound:
            raise rule.fault(
                f"this {_weighed(rule)} depends on the choice (do/1 or primary/1), which is made from it; "
                "use did/2 for earlier cycles, subordinate/2 to tie actions together, or a constraint"
            )
    return reached - graph.before(weighed, lambda edge: edge.producer not in bound)


def _check_parts(rules: Sequence[Rule], observe: list[Rule], act: list[Rule], base: list[Rule]) -> None:
    for rule in rules:
        for head in rule.heads():
            if signature(head) in CHOICE:
                cause = f"only Decide derives {head[0]}/1; offer a candidate, or force it with a constraint"
                raise rule.fault(cause)
    for rule in observe:
        if rule.uses() & CHOICE:
            raise rule.fault("a rule in #program observe runs before the choice; use did/2")
    for rule in act:
        if name := _weighed(rule) or next((head[0] for head in rule.heads() if head[0] == "veto"), None):
            cause = f"this {name} is in #program act, so it depends on the choice; put it under #program base"
            raise rule.fault(cause)
    late = {signature(head) for rule in act for head in rule.heads()}
    late -= {signature(head) for rule in rules if rule.is_fact or rule.part != "act" for head in rule.heads()}
    for rule in base:
        if rule.part == "act" and rule.uses() & late:
            raise rule.fault(
                "this constraint reads what Act derives, after the choice; derive that under #program base"
            )
