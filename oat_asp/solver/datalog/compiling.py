"""Prepares a program for the Datalog engine. This runs in the solver process, where clingo parses rules."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from attrs import evolve, frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Signature, name_of, signature
from oat_asp.solver.datalog.folding import fold_effects
from oat_asp.solver.datalog.lasting import Rewriter
from oat_asp.solver.datalog.layout import Layout, LayoutBuilder
from oat_asp.solver.datalog.relevance import SHIFT, relevance_rules, screen_rules, trial_rules
from oat_asp.solver.datalog.totals import keep_totals
from oat_asp.solver.phases import Phases
from oat_asp.solver.program import Program
from oat_asp.solver.stage import Stage
from oat_asp.solver.vocabulary import SENSED

_STAGES = ("observe", "orient", "options", "weigh", "choose", "decide", "act", "report")


@frozen(eq=False)
class Compiled:
    """`program` has stages without their rules, and `layers` the number of each in the layout.

    `choose` judges one bundle, and `listing` gathers the facts for a search. `limits` are those of `#aged`.
    `denied` are the predicates with a classical negation.
    """

    program: Program
    layout: Layout
    layers: dict[Stage, int]
    listing: Stage
    limits: set[int]
    denied: list[Signature]


@lru_cache(maxsize=32)
def compile_for_engine(program: Program) -> Compiled:
    stages: dict[str, Stage] = {name: getattr(program, name) for name in _STAGES}
    rules = {
        name: [each.rule for each in stage.whole.steps if SHIFT not in each.gives]
        for name, stage in stages.items()
    }
    gives = frozenset().union(*(stage.whole.gives for stage in stages.values()))
    rewriter = Rewriter([rule for each in rules.values() for rule in each], program.outline.schema)
    rules["weigh"] += screen_rules(program.choose)
    rules["choose"], rules["listing"] = trial_rules(program.choose), relevance_rules(program.choose)

    def is_sensed(atom: Function) -> bool:
        own = name_of(atom).startswith(("#", "_oat_")) and signature(atom) not in derived
        return own or signature(atom) in SENSED or program.outline.schema.declares(atom)

    accepts = {
        "observe": is_sensed,
        "weigh": _named("_oat_meets", "_oat_reasoned"),
        "choose": _named("_oat_primary", "_oat_chosen_subordinate"),
        "listing": _named("_oat_listed"),
        "decide": _named("do", "primary", "_oat_held"),
    }
    rules = {name: _lasting(each, rewriter) for name, each in rules.items()}
    rules |= {name: keep_totals(rules[name], program.outline.schema) for name in ("observe", "orient", "act")}
    rules = fold_effects(rules)
    derived = gives.union(signature(head) for each in rules.values() for r in each for head in r.heads())
    bare = {name: Stage(each.name, [], derives=each.derives) for name, each in stages.items()}
    listing = Stage("Decide", [])
    builder, layers = LayoutBuilder(), {}
    for name in (*_STAGES[:5], "listing", *_STAGES[5:]):
        layer = builder.add(rules[name], accepts.get(name, _named()), private=name in ("choose", "listing"))
        layers[bare.get(name, listing)] = layer
    stub = evolve(program, rules=[], defined=set(), phases=Phases([], [], [], [], [], [], []), **bare)  # type: ignore[arg-type]
    denied = sorted(each for each in gives if each[0].startswith("-"))
    return Compiled(stub, builder.layout, layers, listing, rewriter.limits, denied)


def _named(*names: str) -> Callable[[Function], bool]:
    return lambda atom: atom[0] in names


def _lasting(rules: list[Rule], rewriter: Rewriter) -> list[Rule]:
    rewriter.added.clear()
    found = [rule if rule.is_fact else rewriter.rewritten(rule) for rule in rules]
    return [*filter(None, found), *rewriter.added.values()]
