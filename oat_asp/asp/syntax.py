"""Rules as small immutable trees, with the one way to walk them and the one way to rebuild them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar, cast

from attrs import evolve, frozen

from oat_asp.asp.terms import Function, Signature, Term, show, signature, subterms
from oat_asp.errors import Fault

# The relation that holds when the two sides change places.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}

# A file and a line.
Place: TypeAlias = tuple[str, int]


@frozen
class Atom:
    """A predicate in a rule, under `nots` negations."""

    term: Function
    nots: int = 0

    def __str__(self) -> str:
        return "not " * self.nots + show(self.term)


@frozen
class Comparison:
    """A comparison such as `X < 3`, or `#true` or `#false` as a lone term."""

    terms: tuple[Term, ...]
    relations: tuple[str, ...] = ()
    nots: int = 0

    def __str__(self) -> str:
        rest = zip(self.relations, self.terms[1:], strict=True)
        return "not " * self.nots + show(self.terms[0]) + "".join(f" {op} {show(t)}" for op, t in rest)

    @property
    def pairs(self) -> list[tuple[Term, str, Term]]:
        """Each link of a chain such as `0 < X < 3`, as (left, relation, right)."""
        return list(zip(self.terms, self.relations, self.terms[1:], strict=False))


@frozen
class Element:
    """`literal : condition`, alone or inside an aggregate, where `terms` is its tuple."""

    terms: tuple[Term, ...]
    literal: Atom | Comparison | None
    condition: tuple[Atom | Comparison, ...]

    def __str__(self) -> str:
        parts = [
            ",".join(map(show, self.terms)),
            str(self.literal or ""),
            ", ".join(map(str, self.condition)),
        ]
        return ": ".join(filter(None, parts)) if self.terms or self.literal else f": {parts[2]}"


@frozen
class Aggregate:
    """`left function { elements } right`. A choice has no function."""

    function: str
    elements: tuple[Element, ...]
    left: tuple[Term, str] | None = None
    right: tuple[str, Term] | None = None
    nots: int = 0

    def __str__(self) -> str:
        left = f"{show(self.left[0])} {self.left[1]} " if self.left else ""
        right = f" {self.right[0]} {show(self.right[1])}" if self.right else ""
        return f"{'not ' * self.nots}{left}{self.function}{{ {'; '.join(map(str, self.elements))} }}{right}"

    @property
    def bounds(self) -> list[tuple[str, Term]]:
        """Both guards, each in the form `aggregate relation term`."""
        left = [(MIRRORED[self.left[1]], self.left[0])] if self.left else []
        return [*left, self.right] if self.right else left


Literal: TypeAlias = Atom | Comparison | Element | Aggregate
AnyLiteral = TypeVar("AnyLiteral", bound=Literal)


@frozen(eq=False)
class Table:
    """Many ground facts of one predicate, each with its line, and their `text` on one line."""

    lines: dict[Function, int]
    text: str


@frozen(eq=False)
class Rule:
    """One rule with no pools. `part` is base, observe or act; `label` names it as a critic.

    `inputs` are the variables that it orders, and that input may give something other than a number.
    A rule with a `table` stands for all its facts, and its head has `_` for each argument.
    """

    head: tuple[Literal, ...]
    body: tuple[Literal, ...] = ()
    file: str = ""
    line: int = 0
    label: str = ""
    part: str = "base"
    library: bool = False
    inputs: frozenset[str] = frozenset()
    table: Table | None = None

    def __str__(self) -> str:
        if self.table:
            return self.table.text
        head = "; ".join(map(str, self.head)) or "#false"
        return f"{head} :- {'; '.join(map(str, self.body))}." if self.body else f"{head}."

    @property
    def is_plain(self) -> bool:
        """Whether the head is one atom, so that the rule chooses nothing."""
        return len(self.head) == 1 and isinstance(self.head[0], Atom)

    @property
    def is_fact(self) -> bool:
        return self.is_plain and not self.body

    @property
    def literals(self) -> tuple[Literal, ...]:
        return (*self.head, *self.body)

    @property
    def place(self) -> Place:
        return self.file, self.line

    def fault(self, cause: str) -> Fault:
        """A fault at this rule."""
        return Fault(cause, self.file, self.line)

    def line_of(self, atom: Function) -> int:
        """Where this rule derives an atom."""
        return self.table.lines.get(atom, self.line) if self.table else self.line

    def derivations(self) -> Iterator[tuple[Function, tuple[Literal, ...]]]:
        """Each atom that this rule can derive, with the literals that it needs."""
        for part in elements(*self.head):
            if isinstance(part.literal, Atom) and not part.literal.nots:
                yield part.literal.term, (*self.body, *part.condition)

    def heads(self) -> list[Function]:
        """The atoms that this rule can derive."""
        if len(self.head) == 1 and isinstance(self.head[0], Atom):
            return [self.head[0].term]
        return [atom for atom, _ in self.derivations()]

    def reads(self) -> Iterator[tuple[Function, bool]]:
        """Each atom that this rule reads, and whether the rule needs it true in order to fire."""
        for literal in self.body:
            if isinstance(literal, Atom):
                yield literal.term, not literal.nots
            else:
                yield from ((atom.term, False) for atom in atoms(literal))
        if not self.is_plain:
            yield from (
                (atom.term, False) for part in elements(*self.head) for atom in atoms(*part.condition)
            )

    def derives(self) -> set[Signature]:
        """The predicates of the atoms that this rule can derive."""
        return set(map(signature, self.heads()))

    def uses(self) -> set[Signature]:
        """The predicates of the atoms that this rule reads."""
        return {signature(atom) for atom, _ in self.reads()}

    def subterms(self) -> Iterator[Term]:
        """Every term in the rule's arguments and comparisons, at any depth."""
        return (part for term in terms(*self.literals) for part in subterms(term))

    def mapped(
        self,
        read: Callable[[Function], Function] | None = None,
        head: Callable[[Function], Function] | None = None,
    ) -> Rule:
        """This rule with the atoms that it reads, and those that it derives, replaced."""
        heads = tuple(rebuilt(each, atom=head or _same, condition=read or _same) for each in self.head)
        if self.table and head and heads != self.head:
            lines = {head(atom): line for atom, line in self.table.lines.items()}
            return evolve(self, head=heads, table=Table(lines, "".join(f"{show(atom)}." for atom in lines)))
        return evolve(self, head=heads, body=tuple(rebuilt(each, atom=read or _same) for each in self.body))


def elements(*literals: Literal) -> Iterator[Element]:
    """The elements of each aggregate. Any other literal is one element, with a condition if it has one."""
    for literal in literals:
        if isinstance(literal, Aggregate):
            yield from literal.elements
        else:
            yield literal if isinstance(literal, Element) else Element((), literal, ())


def walk(*literals: Literal) -> Iterator[Literal]:
    """These literals and all those inside them."""
    for literal in literals:
        yield literal
        if isinstance(literal, Aggregate):
            yield from walk(*literal.elements)
        elif isinstance(literal, Element):
            yield from filter(None, (literal.literal, *literal.condition))


def atoms(*literals: Literal) -> Iterator[Atom]:
    return (part for part in walk(*literals) if isinstance(part, Atom))


def positive(literals: Iterable[Literal]) -> list[Function]:
    """The atoms among these literals that are not under `not`. It does not look inside aggregates."""
    return [each.term for each in literals if isinstance(each, Atom) and not each.nots]


def own_terms(literal: Literal) -> tuple[Term, ...]:
    """An atom's arguments, a comparison's sides, an element's tuple or an aggregate's guards."""
    if isinstance(literal, Aggregate):
        return tuple(term for _, term in literal.bounds)
    return literal.term[1:] if isinstance(literal, Atom) else literal.terms


def terms(*literals: Literal) -> Iterator[Term]:
    """The outermost terms in these literals, at any depth."""
    return (term for part in walk(*literals) for term in own_terms(part))


_Value = TypeVar("_Value")


def _same(value: _Value) -> _Value:
    return value


def rebuilt(
    literal: AnyLiteral,
    term: Callable[[Term], Term] = _same,
    atom: Callable[[Function], Function] = _same,
    condition: Callable[[Function], Function] | None = None,
) -> AnyLiteral:
    """The literal with `term` applied to each outermost term, and then `atom` to each atom.

    `condition`, if given, takes the place of `atom` in the conditions of elements.
    """
    made: Literal
    if isinstance(literal, Atom):
        made = Atom(atom((literal.term[0], *map(term, literal.term[1:]))), literal.nots)
    elif isinstance(literal, Comparison):
        made = Comparison(tuple(map(term, literal.terms)), literal.relations, literal.nots)
    elif isinstance(literal, Element):
        made = Element(
            tuple(map(term, literal.terms)),
            literal.literal and rebuilt(literal.literal, term, atom),
            tuple(rebuilt(each, term, condition or atom) for each in literal.condition),
        )
    else:
        made = Aggregate(
            literal.function,
            tuple(rebuilt(each, term, atom, condition) for each in literal.elements),
            literal.left and (term(literal.left[0]), literal.left[1]),
            literal.right and (literal.right[0], term(literal.right[1])),
            literal.nots,
        )
    return cast(AnyLiteral, made)
