"""Runs the searches in turn, and gathers what they show."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, show
from oat_asp.errors import Fault
from oat_asp.solver.graph import Graph
from oat_asp.solver.lint.findings import Finding
from oat_asp.solver.properties.triggers import needed_atoms, speaker_of
from oat_asp.solver.properties.vocabulary import INPUT
from oat_asp.tools.verify.exhaustive import search_all
from oat_asp.tools.verify.sampling import sample
from oat_asp.tools.verify.search import Limits, Search
from oat_asp.tools.verify.shrinking import shrink
from oat_asp.tools.verify.steps import script
from oat_asp.tools.verify.subject import Subject
from oat_asp.tools.verify.world import Breakage, World


@frozen
class Verification:
    """`idle` are the properties that never came into play, and `doubts` what `oat check` finds in them.

    `unmet` are the atoms of each that never held. If one is a person's speech, the property is idle too.
    `statements` play the counterexample, if there is one.
    """

    subject: Subject
    search: Search
    cycles: int
    properties: list[Rule]
    idle: list[Rule]
    unmet: dict[Rule, list[Function]]
    doubts: list[Finding]
    statements: list[str]

    @property
    def passed(self) -> bool:
        return not (self.search.found or self.idle or self.doubts)


def explore(world: World, search: Search) -> None:
    """Searches every run if that fits the time, and else a sample. Guessed input is always a sample.

    Raises Fault if an exhaustive search was asked for and cannot be made.
    """
    kind, guessed = search.limits.kind, world.subject.guessed
    if kind != "sampled" and not guessed and search_all(world, search):
        return
    if kind == "exhaustive" and guessed:
        raise Fault("an exhaustive search needs the input stated, with may_perceive or may_request")
    if kind == "exhaustive":
        raise Fault("there are too many runs to search them all; narrow the input, --cycles or --percepts")
    sample(world, search)


def verify(
    subject: Subject, limits: Limits, progress: Callable[[float], None] = lambda share: None
) -> Verification:
    with World(subject) as world:
        doubts = _doubts(world)
        explore(world, search := Search(limits, progress))
        cycles, statements = world.cycles, []
        if search.found:
            search.found = shrink(world, search.found)
            statements = [*_set_up(world, search.found.breakage), *script(search.found.steps, world.schemas)]
        rules = [] if search.found else world.properties
        unmet = {
            rule: [atom for atom in needed_atoms(rule) if not _held(rule, show(atom), world)]
            for rule in rules
        }
        people = set(world.runtime.persons)
        idle = [r for r in rules if not _held(r, INPUT, world) or people & set(map(speaker_of, unmet[r]))]
        return Verification(subject, search, cycles, world.properties, idle, unmet, doubts, statements)


def _held(rule: Rule, side: str, world: World) -> bool:
    return (rule.file, rule.line, side) in world.in_play


def _doubts(world: World) -> list[Finding]:
    """A file that several members share may suit only some, so a suspicion must hold for them all."""
    found = []
    for monitor in world.monitors.values():
        for finding in monitor.properties.findings:
            if finding.fault:
                raise finding.as_fault()
            sharers = [
                each.properties for each in world.monitors.values() if finding.file in each.properties.texts
            ]
            if finding not in found and all(finding in each.findings for each in sharers):
                found.append(finding)
    return found


def _set_up(world: World, breakage: Breakage) -> list[str]:
    """The stubs, and the broken property with its helpers, so that the scenario stands alone."""
    rules: list[Rule] = []
    if breakage.kind == "violated":
        properties = world.monitors[breakage.member].properties
        broken = [
            rule for rule in properties.rules if (rule.file, rule.line) == (breakage.file, breakage.line)
        ]
        needed = Graph([*properties.helpers, *broken]).before(broken)
        rules = [rule for rule in (*properties.helpers, *broken) if rule in needed]
    stated = [f"{breakage.member} property {rule}".strip() for rule in rules]
    return [*stated, *(f"stub {name}" for name in world.subject.stubs)]
