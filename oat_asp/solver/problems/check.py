"""Mistakes in a problem, and in what the agent gives it. Nothing is grounded, as that may need the facts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from oat_asp.asp.terms import Signature, Term, signature
from oat_asp.solver.lint.findings import Finding
from oat_asp.solver.problems.encoding import Encoding, base_rules
from oat_asp.solver.problems.overflow import with_overflow_checks
from oat_asp.solver.program import Program
from oat_asp.spelling import likely_typo, suggestion

_DEFINED = re.compile(r"#defined\s*(-?\w+)\s*/\s*(\d+)")


def check_problems(program: Program, encodings: dict[str, Encoding], folder: str) -> list[Finding]:
    """Suspicions about the problems. Raises Fault for a mistake in one, or in a name that is given to one."""
    for encoding in encodings.values():
        encoding.load()
        with_overflow_checks(encoding)
    _check_names(program, encodings, folder)
    given = [head[1:] for rule in program.rules for head in rule.heads() if signature(head) == ("given", 2)]
    found: list[Finding] = []
    for name, encoding in encodings.items():
        facts = [fact for to, fact in given if to in (name, (name,)) or not isinstance(to, str | tuple)]
        # A file that another includes is judged as a part of that one.
        included = any(encoding.sources[0].path == s.path for e in encodings.values() for s in e.sources[1:])
        if not included and not encoding.is_incremental:
            found += _never_true(name, encoding, facts)
    return found


def _check_names(program: Program, encodings: dict[str, Encoding], folder: str) -> None:
    words = {name: set(re.findall(r"\w+", encoding.text)) for name, encoding in encodings.items()}
    for rule in program.rules:
        for head in rule.heads():
            match head:
                case ("given" | "time_limit" | "solver_option", (str(name),), _) | (
                    "candidate" | "subordinate",
                    ("solve", (str(name),)),
                    *_,
                ) if name not in encodings:
                    cause = f"there is no file {folder}/{name}.lp{suggestion(name, encodings)}"
                    raise rule.fault(cause)
                case ("given", (str(name),), (str(fact), *_)) if fact not in words[name]:
                    if meant := likely_typo(fact, words[name]):
                        cause = f"the problem {name} never reads {fact}; did you mean {meant}?"
                        raise rule.fault(cause)


def _never_true(problem: str, encoding: Encoding, facts: list[Term]) -> Iterator[Finding]:
    """Each predicate that the problem reads, and that is neither derived nor given, as clingo would tell."""
    if not all(type(fact) is tuple for fact in facts):
        return
    rules = base_rules(encoding)
    known: set[Signature] = {signature(fact) for fact in facts if type(fact) is tuple}
    known |= {(name, int(arity)) for name, arity in _DEFINED.findall(encoding.text)}
    known = known.union(*(rule.derives() for rule in rules))
    for rule in rules:
        for name, arity in sorted(rule.uses() - known):
            source, line = encoding.place(rule.line)
            namesakes = sorted(f"{other}/{count}" for other, count in known if other == name)
            meant = namesakes[0] if namesakes else likely_typo(name, [other for other, _ in known])
            advice = f"derive given({problem}, ...), or write #defined {name}/{arity}. if it may be absent"
            cause = f"nothing derives or gives {name}/{arity}, so it never holds"
            yield Finding(source.path, line, cause, f"did you mean {meant}?" if meant else advice)
