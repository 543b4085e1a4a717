"""One cycle, up to its choice, as a single program for stock clingo."""

from __future__ import annotations

from collections.abc import Iterable

from oat_asp.asp.syntax import Atom, Rule
from oat_asp.asp.terms import Function, Var, name_of, show, signature
from oat_asp.shipped import RULES
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.solve import CycleSolve
from oat_asp.solver.stage import Stage


def export(program: Program, problem: Problem, consult: Consult) -> str:
    cycle = CycleSolve(program, problem, consult).weighed()
    facts, observe = _observe_apart(program, problem.atoms)
    sections = {
        "Percepts and internal sensing": facts,
        "Facts, and Observe": observe,
        "Orient": _texts(program.orient),
        "Chains that meet in the stream": cycle.chain_facts,
        "Decide: the author's critics": _texts(program.options, program.weigh, program.choose),
    }
    parts = [f"%%% {title}\n{text}\n" for title, text in sections.items() if text]
    core = [(RULES / "core" / f"{name}.lp").read_text("utf-8") for name in _CORE]
    core = [
        "\n".join(x for x in text.split("\n") if not x.startswith(("#show _", "#heuristic"))) for text in core
    ]
    stages = (program.observe, program.orient, program.options, program.weigh, program.choose)
    read = {each for stage in stages for step in stage.whole.steps for each in step.rule.uses()}
    read |= {(_observed(name), arity) for name, arity in read & program.orient.whole.gives}
    defined = " ".join(f"#defined {name}/{arity}." for name, arity in sorted(read))
    return "\n".join([*parts, *core, f"%%% Predicates that may have no atoms\n{defined}\n"])


_CORE = ("options", "critics", "score", "choose", "export")


def _texts(*stages: Stage) -> str:
    return "\n".join(each.text for stage in stages for each in stage.whole.steps if not each.quiet)


def _observed(name: str) -> str:
    return f"-_oat_observed_{name[1:]}" if name.startswith("-") else f"_oat_observed_{name}"


def _observe_apart(program: Program, facts: Iterable[Function]) -> tuple[str, str]:
    """Observe must not see what Orient derives, so it gets its own copy of the predicates that they share."""
    rules = [each.rule for each in program.observe.whole.steps]
    shared = {signature(atom) for rule in rules for atom, _ in rule.reads()} & program.orient.whole.gives

    def apart(atom: Function) -> Function:
        return (_observed(name_of(atom)), *atom[1:]) if signature(atom) in shared else atom

    general: list[Function] = [
        (name, *(Var(f"X{n}") for n in range(arity))) for name, arity in sorted(shared)
    ]
    bridges = [Rule((Atom(atom),), (Atom(apart(atom)),)) for atom in general]
    given = "\n".join(f"{show(apart(atom))}." for atom in facts)
    return given, "\n".join(map(str, [*(rule.mapped(apart, apart) for rule in rules), *bridges]))
