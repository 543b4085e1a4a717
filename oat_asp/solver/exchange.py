"""What passes between an agent and the solver process. Nothing here needs clingo."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeAlias

from attrs import define, field, frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Row, Signature, Term, show, signature
from oat_asp.solver.schema import Schema

# Term, Entity, Horizon, Delta, Because, Weight, Future and Percent. Future is None for every future.
ScorePart: TypeAlias = tuple[Term, Term, Term, int, Term, int, "Term | None", int]
# Entity, Horizon, Floor, Penalty, Future and Percent.
BreachPart: TypeAlias = tuple[Term, Term, int, int, Term, int]


@frozen
class Reach:
    """Rules ask about what fits a `did` or `past` atom until it is `limit` seconds old, or so many cycles."""

    pattern: Function
    limit: float
    in_cycles: bool = False


@frozen
class Senses:
    """The predicates that rules read, with their `past(Atom, Ago)` and `did(_, Action)` patterns.

    Unless the rules `browse`, they reach a proposition's context only through an id that they hold.
    """

    read: frozenset[Signature]
    past: tuple[tuple[Term, Term], ...]
    did: tuple[Term, ...]
    browses: bool
    reaches: tuple[Reach, ...]


@frozen(slots=False)
class Outline:
    """What the cycle needs to know of the rules. `derivers` derive declared types or set members."""

    schema: Schema
    senses: Senses
    derivers: list[Rule]

    @cached_property
    def built_sets(self) -> list[Term]:
        """The handles in the heads of the rules that derive `member`."""
        return [
            head[1] for rule in self.derivers for head in rule.heads() if signature(head) == ("member", 2)
        ]


@frozen(slots=False)
class Problem:
    """One cycle's facts.

    The search may take `budget` seconds, and must end `deadline` seconds after the solver starts.
    `options` is how many rejected options to report. Without `fast`, no shortcut is taken.
    """

    atoms: tuple[Function, ...]
    budget: float = 2.0
    deadline: float | None = None
    options: int = 5
    fast: bool = True

    @property
    def facts(self) -> str:
        """The atoms as text, one a line."""
        return "".join([f"{show(atom)}.\n" for atom in self.atoms])


@frozen
class Chains:
    """A question that only the stream can answer: which chains meet, and what a decision would rest on.

    `replies` pairs an action with the act that it answers, and `grounds` with what it is about.
    `becauses` pairs a candidate with the Because of each of its effects.
    """

    replies: list[tuple[Term, Term]]
    grounds: list[tuple[Term, Term]]
    becauses: list[tuple[Term, Term]]
    derived: list[Function]
    members: list[tuple[Term, Term]]
    same: list[tuple[Term, Term]]
    unlifted: list[Term]


Consult = Callable[[Chains], str]


@define(slots=False)
class Answer:
    """What the rules made of one cycle. Values are in hundredths, and `primary` is None when blocked.

    `derived` pairs a phase with an atom. `effects` and `breaches` are those of the chosen bundle.
    `atoms` holds the arguments of the rest of the report, by predicate. `same` has the id of the standing
    proposition that each name derived again.
    """

    primary: Term | None = None
    subordinates: list[Term] = field(factory=list)
    optimal: bool = True
    options: list[tuple[Term, int]] = field(factory=list)
    vetoes: list[tuple[Term, Term]] = field(factory=list)
    derived: list[tuple[str, Function]] = field(factory=list)
    effects: list[ScorePart] = field(factory=list)
    breaches: list[BreachPart] = field(factory=list)
    atoms: dict[str, list[Row]] = field(factory=dict)
    same: Mapping[Term, Term] = field(factory=dict)
    reports: list[Function] = field(factory=list)
    timings: dict[str, float] = field(factory=dict)
