"""One step of a search, and the scenario statements that play it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from attrs import evolve, frozen

from oat_asp.asp.terms import Term
from oat_asp.conversations.moves import Move
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.notation.printer import to_text
from oat_asp.solver.schema import Schema
from oat_asp.stream.record import OpenTerm


@frozen
class Step:
    """A cycle, or a society's tick, `wait` seconds after the last. Each percept is for a named agent.

    `move` is a person's statement before it. The effectors in `failing` fail in it, and what each member in
    `delays` says arrives so many ticks late.
    """

    wait: int = 1
    percepts: tuple[tuple[str, Term], ...] = ()
    move: str = ""
    failing: frozenset[str] = frozenset()
    delays: tuple[tuple[str, int], ...] = ()


def statements(step: Step, failing: frozenset[str], schemas: Mapping[str, Schema]) -> Iterator[str]:
    """`failing` are the effectors that failed in the step before."""
    for name in sorted(step.failing ^ failing):
        yield f"stub {name}" + " fails" * (name in step.failing)
    yield from (f"{member} delays {ticks}" for member, ticks in step.delays)
    if step.move:
        yield step.move
    if step.wait != 1:
        yield f"after {step.wait} seconds"
    for member, percepts in groupby(sorted(step.percepts, key=lambda each: each[0]), lambda each: each[0]):
        values = _from_terms(schemas[member])
        yield f"{member} given {' '.join(to_text(values.proposition(each)) for _, each in percepts)}".strip()
    if not step.percepts or "" not in schemas:
        yield "wait"


def script(steps: Iterable[Step], schemas: Mapping[str, Schema]) -> list[str]:
    """The statements of a whole run, with each run of empty cycles as one.

    A move that goes through a referee is optional, so that the scenario passes once that refuses it.
    """
    lines: list[str] = []
    failing: frozenset[str] = frozenset()
    for step in steps:
        is_refereed = step.move and step.move.split()[3] not in schemas
        move = step.move.replace(" says ", " may say ", 1) if is_refereed else step.move
        lines += statements(evolve(step, move=move), failing, schemas)
        failing = step.failing
    runs = ((line, len(list(same))) for line, same in groupby(lines))
    return [
        each
        for line, count in runs
        for each in ([f"wait {count} cycles"] if line == "wait" and count > 1 else [line] * count)
    ]


def move_statements(moves: Sequence[Move], tasks: Sequence[Term], details: Sequence[Term]) -> dict[str, Move]:
    """A statement for each way to make each move."""
    values = _from_terms(Schema())
    alike = Counter((move.member, move.to, move.name, move.task) for move in moves)
    found = {}
    for move in moves:
        shown = move if alike[move.member, move.to, move.name, move.task] > 1 else evolve(move, place=())
        for task in map(values.value, tasks) if move.task is None else [None]:
            for detail in [*[None] * (not move.needs_detail), *map(values.value, details)]:
                content = to_text(shown.content_with(detail, None, task))
                found[f"{move.member} says to {move.to} {move.name} {content}"] = move
    return found


def _from_terms(schema: Schema) -> FromTerms:
    """In a role that is a set, a plain tuple stands for its members."""

    def members(term: OpenTerm) -> Sequence[OpenTerm] | None:
        return term[1:] if type(term) is tuple and not term[0] else None

    return FromTerms(schema, members)
