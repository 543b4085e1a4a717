"""Compiles an agent's rule files into the stages of a cycle."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Signature, signature
from oat_asp.solver.core import core_steps
from oat_asp.solver.critics import critic_rules
from oat_asp.solver.exchange import Outline
from oat_asp.solver.flow import Flow, with_inputs
from oat_asp.solver.functions import with_tests
from oat_asp.solver.graph import Graph
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.identity import derived_types, give_context, keep_identity, latest_rules, name_rules
from oat_asp.solver.phases import Phases, place
from oat_asp.solver.reader import read_rules
from oat_asp.solver.schema import Schema, read_schema
from oat_asp.solver.senses import read_senses
from oat_asp.solver.source import Source
from oat_asp.solver.stage import Stage, block, step
from oat_asp.solver.vocabulary import CHOICE, SENSED, SETTINGS


@frozen(eq=False)
class Program:
    """An agent's `rules` as they were written, and the stages in which a cycle grounds them, in order."""

    rules: list[Rule]
    defined: set[Signature]
    outline: Outline
    phases: Phases
    observe: Stage
    orient: Stage
    options: Stage
    weigh: Stage
    choose: Stage
    decide: Stage
    act: Stage
    report: Stage


def outline_of(program: Program) -> Outline:
    return program.outline


def compile_program(sources: Sequence[Source]) -> Program:
    rules, defined = read_rules(sources)
    included = {source.name for source in sources}
    if "oat/data.lp" in included:
        _check_objects(rules)
        rules = with_tests(rules)
    Grounding().ground(block(step(rule) for rule in rules if not rule.table), check_only=True)
    _check_names(rules)
    schema = _schema(rules)
    if "oat/beliefs.lp" in included:
        rules = [*rules, *latest_rules(rules, schema)]
    rules = with_inputs(rules, Flow(rules, schema))
    phases = place(give_context(rules, schema), schema)
    single, joint = critic_rules(phases)
    early = [*phases.facts, *phases.observe]
    read = {signature(atom) for rule in rules for atom, _ in rule.reads()}
    needed = [rule for rule in early if not rule.is_fact or signature(rule.heads()[0]) not in SETTINGS - read]
    names = name_rules([*early, *phases.orient], schema)
    trial = Graph(phases.decide)
    guessed = {each for rule in trial.after(trial.guessing()) for each in rule.derives()}
    pruning = [critic for critic in phases.critics if critic.uses() & guessed]
    derivers = [rule for rule in rules if any(schema.declares(h) or h[0] == "member" for h in rule.heads())]
    return Program(
        rules,
        defined,
        Outline(schema, read_senses(rules, phases, schema), derivers),
        phases,
        observe=_stage("Observe", needed, schema),
        orient=_stage("Orient", phases.orient, schema),
        options=Stage("Decide", [*core_steps("options"), *map(step, names)]),
        weigh=Stage("Decide", [*core_steps("faults", "critics", "score"), *map(step, single)]),
        choose=Stage("Decide", [*core_steps("choose"), *map(step, joint)]),
        decide=_stage("Decide", [*phases.decide, *pruning], schema),
        act=_stage("Act", phases.act, schema),
        report=Stage("Act", core_steps("report")),
    )


def _check_names(rules: Sequence[Rule]) -> None:
    """A shipped library must keep clear of the core's own predicates."""
    core = block(core_steps("options", "critics", "score", "choose", "report")).gives
    for rule in rules:
        for head in rule.heads() if rule.library else ():
            if signature(head) in core:
                raise rule.fault(f"{head[0]}/{len(head) - 1} belongs to the core rules")


def _check_objects(rules: Sequence[Rule]) -> None:
    """Once it was stored, a term called `object` could not be told from a JSON object."""
    for rule in rules:
        if any(type(term) is tuple and len(term) > 1 and term[0] == "object" for term in rule.subterms()):
            raise rule.fault(
                "with oat/data.lp, `object` stands for a JSON object; give this term another name"
            )


def _stage(name: str, rules: Sequence[Rule], schema: Schema) -> Stage:
    grounded = keep_identity(rules, schema)
    derives = [(kind, len(schema.types[kind]) + 1) for kind in derived_types(rules, schema)]
    guesses = Graph([rule for rule in grounded if not rule.is_fact]).guessing()
    return Stage(name, [*map(step, grounded)], guesses, derives)


def _schema(rules: Sequence[Rule]) -> Schema:
    """Grounds just the rules behind `proposition`, `standing` and `memory`."""
    wanted = set(SETTINGS)
    size = 0
    while size != len(wanted):
        size = len(wanted)
        cone = [rule for rule in rules if rule.derives() & wanted]
        wanted.update(signature(atom) for rule in cone for atom, _ in rule.reads())
    grounding = Grounding()
    grounding.ground(block(map(step, cone)))

    def where(atom: Function) -> tuple[str, int]:
        rule = grounding.source(atom, cone) or cone[0]
        return rule.place

    schema = read_schema([atom for each in sorted(SETTINGS) for atom in grounding.atoms(*each)], where)
    for rule in cone:
        for atom, _ in rule.reads():
            if schema.declares(atom) or signature(atom) in (SENSED | CHOICE) - {("member", 2)}:
                raise rule.fault(
                    f"proposition, standing and memory are fixed at load, so they cannot depend on {atom[0]}"
                )
    return schema
