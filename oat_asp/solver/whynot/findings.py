"""What the solver process finds out for `oat why` and `oat why-not`. Terms are as the rules saw them."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from attrs import field, frozen

from oat_asp.asp.syntax import Literal
from oat_asp.asp.terms import Function, Row, Signature, Term
from oat_asp.solver.exchange import Answer
from oat_asp.stream.record import Breach, Effect

# The primary, then the subordinates.
Actions: TypeAlias = tuple[Term, ...]


class Premise(NamedTuple):
    """One literal of a rule that fired, with its values.

    `kind` is `holds` or `absent` for an atom, and `test` for a comparison, whose `term` is the relation
    and its two sides. `variables` has the rule's name for each argument that is a variable, or else "".
    It is `alone` if it is the one case that the condition of a literal such as `done(X) : task(X)` had.
    """

    kind: str
    term: Function
    variables: tuple[str, ...]
    alone: bool = False


class Origin(NamedTuple):
    """The rule that gave an atom, and the ids or names of the propositions that it read to do so.

    `excluded` are other atoms that an author's rule would have given, each with the atom that a `not` met.
    """

    file: str
    line: int
    reads: tuple[Term, ...] = ()
    premises: tuple[Premise, ...] = ()
    excluded: tuple[tuple[Function, Premise], ...] = ()


class Objection(NamedTuple):
    """A critic, and the action that it rejects if it names one. A built-in critic has no origin."""

    critic: Term
    action: Term | None
    origin: Origin | None


@frozen
class CycleSurvey:
    """A cycle run again. `options` includes the ways of not acting."""

    answer: Answer
    options: list[Term]
    origins: dict[Function, Origin]
    vetoes: list[Objection]


@frozen
class KnownNames:
    """The words of the rules: each function with its arities, the strings, and the variables.

    `labels` has the variable that most often stands at each place of each predicate, the author's first.
    `negated` are the predicates that some rule reads under a `not`, and `phrases` those stated as facts.
    """

    arities: dict[str, set[int]]
    strings: set[str]
    variables: set[str]
    labels: dict[tuple[Signature, int], str]
    negated: set[Signature]
    phrases: list[Row]


@frozen
class Sheet:
    """A bundle with the parts of its score."""

    actions: Actions
    parts: list[Effect | Breach]
    optimal: bool = True

    @property
    def hundredths(self) -> int:
        return sum(part.hundredths for part in self.parts)

    def slope(self, cell: tuple[Term, Term]) -> int:
        """What the score gains for each point of the weight of this entity and horizon."""
        return sum(p.delta * p.percent for p in self.parts if isinstance(p, Effect) and p[1:3] == cell)


class Flip(NamedTuple):
    """A change of one attachment weight, with which `sheet` is the better bundle."""

    entity: Term
    horizon: Term
    weight: int
    changed: int
    sheet: Sheet


@frozen
class Rivals:
    """The best bundle without the action, the best with other primaries, and doing nothing at all.

    `speech` is the best bundle that says something aloud, if nothing was said.
    `possible` are the actions that a critic rejected in some bundles but not in all.
    """

    runner_up: Sheet | None
    others: list[Sheet]
    silence: Sheet
    silence_allowed: bool
    speech: Sheet | None = None
    possible: list[Term] = field(factory=list)


@frozen
class Contest:
    """How the wanted actions fare.

    `sheet` is the best bundle with one of them. If there are `minimal_critics`, they allow no such bundle,
    and `sheet` is the best with all critics waived. `exhaustive` says that no smaller flip or set exists.
    """

    sheet: Sheet | None
    minimal_critics: list[Objection] = field(factory=list)
    flip: Flip | None = None
    exhaustive: bool = True
    done: bool = False


@frozen
class FailedLiteral:
    """A rule that could have given `wanted`, and the literal at which it stopped.

    `held` are the literals before it and `instance` the literal itself, with the values of one attempt.
    `present` are atoms that make a `not` fail, or that resemble a missing atom. `value` is an aggregate's.
    `giver` is the rule behind the first of them that makes a `not` fail. `later` names the phase that
    derives the atom too late, and `deeper` says why the atom is missing.
    """

    wanted: Function
    file: str
    line: int
    held: tuple[Literal, ...]
    literal: Literal
    instance: Literal
    present: tuple[Function, ...] = ()
    value: Term | None = None
    giver: Origin | None = None
    later: str = ""
    deeper: FailedLiteral | None = None

    @property
    def deepest(self) -> FailedLiteral:
        return self.deeper.deepest if self.deeper else self
