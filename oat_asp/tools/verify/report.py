"""A verdict as text or as JSON. The text is a scenario file, in which all else is a comment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import show
from oat_asp.errors import Fault
from oat_asp.tools.scenarios.runner import play
from oat_asp.tools.scenarios.script import SUFFIX, Scenario, read_statement
from oat_asp.tools.verify.margins import Edge, Margin
from oat_asp.tools.verify.verdict import Verification
from oat_asp.tools.verify.world import Breakage

_MOST_REASONS = 40


def _what(breakage: Breakage) -> str:
    who = f" for {breakage.member}" * bool(breakage.member)
    return {
        "violated": f"{breakage.name} is violated{who}",
        "blocked": f"a cycle is blocked{who} by {breakage.name}",
        "fault": f"a cycle faults: {Fault(breakage.name, breakage.file, breakage.line)}",
    }[breakage.kind]


def _statements(verdict: Verification, breakage: Breakage) -> list[str]:
    last = "not violated" if breakage.kind == "violated" else "not blocked"
    return [*verdict.statements, f"{breakage.member} {last}".strip()]


def _scenario(verdict: Verification, breakage: Breakage) -> list[str]:
    title = {"violated": f"never {breakage.name}", "blocked": "is never blocked", "fault": "never faults"}
    return [f"scenario {title[breakage.kind]}", *(f"  {each}" for each in _statements(verdict, breakage))]


def _reasons(verdict: Verification, breakage: Breakage) -> list[str]:
    """What `oat test` says of the scenario, played on a fresh agent."""
    file = Path(f"counterexample{SUFFIX}")
    statements = tuple(
        read_statement(each, file, n) for n, each in enumerate(_statements(verdict, breakage), 2)
    )
    failure = play(Scenario("", file, 1, statements), verdict.subject.path)
    if failure is None:
        return ["This did not happen again on a fresh agent. Does a sensor read the clock, or chance?"]
    return [] if breakage.kind == "fault" else list(failure.reasons[:_MOST_REASONS])


def _name(rule: Rule) -> str:
    return show(rule.heads()[0][1])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _last_line(verdict: Verification) -> str:
    search, limits = verdict.search, verdict.search.limits
    bounds = f"of up to {_count(limits.cycles, 'cycle')} of up to {_count(limits.percepts, 'percept')}"
    outcome = "a violation" if search.found else "no violation"
    ran = _count(verdict.cycles, "cycle")
    if search.is_sampled:
        return f"Sampled {_count(search.runs, 'run')} {bounds}, with seed {limits.seed}: {outcome} in {ran}."
    return f"Exhaustive search of runs {bounds}: {outcome} in {_count(search.states, 'state')} and {ran}."


def _edge(edge: Edge, step: int) -> str:
    return f"; at {edge.weight + step}, {_what(edge.beyond)}" if edge.beyond else ""


def _findings(verdict: Verification) -> Iterator[str]:
    """What a search that found nothing shows, and what it does not."""
    doubted = {(each.file, each.line) for each in verdict.doubts}
    for rule in verdict.properties:
        unmet = "".join(f", and {show(each)} never held" for each in verdict.unmet[rule][:1])
        if rule in verdict.idle:
            cause = f"{_name(rule)} never came into play{unmet}, so it is untested"
            yield str(rule.fault(f"{cause}; widen the input or the bounds"))
        elif (rule.file, rule.line) not in doubted:
            yield f"{_name(rule)}: never violated{unmet}"
    if not verdict.properties:
        yield "There are no properties, so only faults and blocked cycles were looked for."
    if verdict.subject.guessed:
        yield "Input was made up from the declared types and the constants in the rules."
    if verdict.search.is_sampled and verdict.search.depth:
        yield f"All runs of up to {_count(verdict.search.depth, 'cycle')} were tried first."


def _margin(margin: Margin) -> str:
    span = f"{margin.low.weight} to {margin.high.weight}" + " (sampled)" * (not margin.exhaustive)
    weight = f"{margin.member} attachment({margin.cell}, {margin.weight})".strip()
    return f"{weight} may be {span}{_edge(margin.low, -1)}{_edge(margin.high, 1)}"


def lines_of(verdict: Verification, margins: Sequence[Margin] = ()) -> Iterator[str]:
    notes = [f"{Fault(each.cause, each.file, each.line)}; {each.advice}" for each in verdict.doubts]
    if verdict.search.found:
        breakage = verdict.search.found.breakage
        place = f", by {breakage.file}:{breakage.line}" * (breakage.kind == "violated")
        yield f"% Found: {_what(breakage)}{place}"
        yield from _scenario(verdict, breakage)
        yield ""
        notes += _reasons(verdict, breakage)
    else:
        notes += [*dict.fromkeys(_findings(verdict)), *map(_margin, margins)]
    yield from (f"% {line}".rstrip() for note in (*notes, _last_line(verdict)) for line in note.split("\n"))


def to_json(verdict: Verification, margins: Sequence[Margin] = ()) -> dict[str, Any]:
    search, limits = verdict.search, verdict.search.limits
    found = None
    if search.found:
        breakage = search.found.breakage
        scenario = "\n".join(_scenario(verdict, breakage)) + "\n"
        found = breakage._asdict() | {"scenario": scenario, "reasons": _reasons(verdict, breakage)}
    return {
        "passed": verdict.passed,
        "search": "sampled" if search.is_sampled else "exhaustive",
        "bounds": {"cycles": limits.cycles, "percepts": limits.percepts, "seed": limits.seed},
        "counts": {
            "cycles": verdict.cycles,
            "states": search.states,
            "runs": search.runs,
            "depth": search.depth,
        },
        "counterexample": found,
        "properties": [
            {"name": _name(rule), "file": rule.file, "line": rule.line, "idle": rule in verdict.idle}
            for rule in verdict.properties
        ],
        "warnings": [{"file": each.file, "line": each.line, "cause": each.cause} for each in verdict.doubts],
        "weights": [each._asdict() | {"low": each.low.weight, "high": each.high.weight} for each in margins],
    }
