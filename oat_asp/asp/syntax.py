"""Rules as light Python trees, read from the one-line form in which clingo prints them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from attrs import evolve, frozen

from oat_asp.asp.terms import STRING, Op, Term, Var, show, unquote

_TOKEN = re.compile(rf"{STRING}|#sum\+|[#@]?[\w']+|:-|\.\.|\*\*|[<>!]=|\S")
_RELATIONS = {"<", "<=", ">", ">=", "=", "!="}
_OPERATORS = {"+", "-", "*", "/", "\\", "**", "&", "?", "^", ".."}
_FUNCTIONS = {"#count", "#sum", "#sum+", "#min", "#max"}
_VARIABLE = re.compile(r"_$|[_']*[A-Z]")


@frozen
class Atom:
    """A predicate in a rule, under `nots` negations."""

    term: Term
    nots: int = 0

    def __str__(self) -> str:
        return "not " * self.nots + show(self.term)


@frozen
class Test:
    """A comparison such as `X < 3`, or `#true` or `#false` as a lone term."""

    terms: tuple[Term, ...]
    relations: tuple[str, ...] = ()
    nots: int = 0

    def __str__(self) -> str:
        rest = zip(self.relations, self.terms[1:], strict=True)
        return "not " * self.nots + show(self.terms[0]) + "".join(f" {op} {show(t)}" for op, t in rest)


@frozen
class Element:
    """`literal : condition`, alone or inside an aggregate, where `terms` is its tuple."""

    terms: tuple[Term, ...]
    literal: Atom | Test | None
    condition: tuple[Atom | Test, ...]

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


Literal = Atom | Test | Element | Aggregate


@frozen(eq=False)
class Rule:
    """One rule with no pools. `part` is base, observe or act; `label` names it as a critic."""

    head: tuple[Literal, ...]
    body: tuple[Literal, ...] = ()
    file: str = ""
    line: int = 0
    label: str = ""
    part: str = "base"
    library: bool = False

    def __str__(self) -> str:
        head = "; ".join(map(str, self.head)) or "#false"
        return f"{head} :- {'; '.join(map(str, self.body))}." if self.body else f"{head}."

    @property
    def is_plain(self) -> bool:
        """Whether the head is one atom, so that the rule chooses nothing."""
        return len(self.head) == 1 and isinstance(self.head[0], Atom)

    @property
    def is_fact(self) -> bool:
        return self.is_plain and not self.body

    def heads(self) -> list[Term]:
        """The atoms that this rule can derive."""
        found: list[Literal | None] = []
        for literal in self.head:
            inner = literal.elements if isinstance(literal, Aggregate) else (literal,)
            found += [part.literal if isinstance(part, Element) else part for part in inner]
        return [atom.term for atom in found if isinstance(atom, Atom) and not atom.nots]

    def reads(self) -> Iterator[tuple[Term, bool]]:
        """Each atom that this rule reads, and whether the rule needs it true in order to fire."""
        for literal in self.body:
            if isinstance(literal, Atom):
                yield literal.term, not literal.nots
            else:
                yield from ((atom.term, False) for atom in atoms(literal))
        for literal in self.head:
            for element in literal.elements if isinstance(literal, Aggregate) else (literal,):
                if isinstance(element, Element):
                    yield from ((atom.term, False) for atom in element.condition if isinstance(atom, Atom))

    def mapped(self, read: Callable[[Term], Term], head: Callable[[Term], Term] | None = None) -> Rule:
        """This rule with the atoms that it reads, and those that it derives, replaced."""
        heads = tuple(_mapped(literal, head or (lambda term: term), read) for literal in self.head)
        return evolve(self, head=heads, body=tuple(_mapped(literal, read, read) for literal in self.body))


def simple_literals(literal: Literal) -> Iterator[Atom | Test]:
    """The atoms and comparisons in a literal, at any depth."""
    if isinstance(literal, Aggregate):
        for element in literal.elements:
            yield from simple_literals(element)
    elif isinstance(literal, Element):
        yield from filter(None, (literal.literal, *literal.condition))
    else:
        yield literal


def atoms(literal: Literal) -> Iterator[Atom]:
    return (part for part in simple_literals(literal) if isinstance(part, Atom))


def terms(literal: Literal) -> Iterator[Term]:
    """The outermost terms in a literal, at any depth."""
    if isinstance(literal, Atom):
        yield from literal.term[1:]
    elif isinstance(literal, Test):
        yield from literal.terms
    elif isinstance(literal, Element):
        yield from literal.terms
        for inner in simple_literals(literal):
            yield from terms(inner)
    else:
        yield from literal.left[:1] if literal.left else ()
        yield from literal.right[1:] if literal.right else ()
        for element in literal.elements:
            yield from terms(element)


def _mapped(literal: Term, main: Callable[[Term], Term], condition: Callable[[Term], Term]) -> Term:
    if isinstance(literal, Atom):
        return Atom(main(literal.term), literal.nots)
    if isinstance(literal, Element):
        inner = tuple(_mapped(part, condition, condition) for part in literal.condition)
        return Element(literal.terms, _mapped(literal.literal, main, condition), inner)
    if isinstance(literal, Aggregate):
        return evolve(literal, elements=tuple(_mapped(part, main, condition) for part in literal.elements))
    return literal


class Parser:
    """Reads clingo's printed form, in which every operation is bracketed and `;` separates literals."""

    def __init__(self, text: str, constants: Mapping[str, Term] | None = None) -> None:
        self.tokens = [*_TOKEN.findall(text), ""][::-1]
        self.constants = constants or {}

    def rule(self) -> tuple[tuple[Literal, ...], tuple[Literal, ...]]:
        """The head and body. A head that derives nothing is moved into the body of a constraint."""
        head = self._literals(head=True)
        body = self._literals(head=False) if self._take(":-") else ()
        only = head[0]
        if len(head) == 1 and (isinstance(only, Test) or (isinstance(only, Atom) and only.nots)):
            denial = () if only == Test((("#false",),)) else (evolve(only, nots=only.nots % 2 + 1),)
            return (), (*body, *denial)
        return head, body

    def term(self, as_atom: bool = False) -> Term:
        token = self.tokens.pop()
        if token in ("-", "~"):
            inner = self.term(as_atom)
            if token == "-" and type(inner) is int:
                return -inner
            named = token == "-" and type(inner) is tuple and inner[0][:1] not in ("", "-", "#")
            return ("-" + inner[0], *inner[1:]) if named else Op(token, (inner,))
        if token == "|":
            inner = self.term()
            self.tokens.pop()
            return Op("|", (inner,))
        if token == "(":
            return self._bracketed()
        if token[0] == '"':
            return unquote(token)
        if token[0].isdigit():
            return int(token)
        if _VARIABLE.match(token):
            return Var(token)
        arguments = self._arguments() if self._take("(") else ()
        if token[0] == "@":
            return Op(token, arguments)
        if arguments or (as_atom and self.tokens[-1] not in _RELATIONS):
            return (token, *arguments)
        return self.constants.get(token, (token,))

    def _take(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def _arguments(self) -> tuple[Term, ...]:
        found = []
        while not self._take(")"):
            found.append(self.term())
            self._take(",")
        return tuple(found)

    def _bracketed(self) -> Term:
        if self._take(")"):
            return ("",)
        first = self.term()
        if self.tokens[-1] in _OPERATORS:
            first = Op(self.tokens.pop(), (first, self.term()))
        if self._take(")"):
            return first
        self.tokens.pop()
        return ("", first, *self._arguments())

    def _literals(self, head: bool) -> tuple[Literal, ...]:
        found: list[Literal] = []
        while not found or self._take(";"):
            literal = self._literal(head)
            found.append(Element((), literal, self._condition()) if self._take(":") else literal)
        return tuple(found)

    def _at_aggregate(self) -> bool:
        return self.tokens[-1] == "{" or self.tokens[-1] in _FUNCTIONS

    def _literal(self, head: bool = False) -> Term:
        nots = 0
        while self._take("not"):
            nots += 1
        if self._at_aggregate():
            return self._aggregate(None, nots, head)
        found, relations = [self.term(as_atom=True)], []
        while self.tokens[-1] in _RELATIONS:
            relations.append(self.tokens.pop())
            if self._at_aggregate():
                return self._aggregate((found[0], relations[0]), nots, head)
            found.append(self.term())
        if relations or found[0][0].startswith("#"):
            return Test(tuple(found), tuple(relations), nots)
        return Atom(found[0], nots)

    def _condition(self) -> tuple[Atom | Test, ...]:
        found: list[Atom | Test] = []
        while self.tokens[-1] not in (";", "}", ".", ":-") and (not found or self._take(",")):
            found.append(self._literal())
        return tuple(found)

    def _aggregate(self, left: tuple[Term, str] | None, nots: int, head: bool) -> Aggregate:
        function = "" if self.tokens[-1] == "{" else self.tokens.pop()
        self.tokens.pop()
        elements = []
        while not self._take("}"):
            key = []
            while function and self.tokens[-1] not in (":", ";", "}"):
                key.append(self.term())
                self._take(",")
            literal = self._literal() if not function or (head and self._take(":")) else None
            elements.append(Element(tuple(key), literal, self._condition() if self._take(":") else ()))
            self._take(";")
        right = (self.tokens.pop(), self.term()) if self.tokens[-1] in _RELATIONS else None
        return Aggregate(function, tuple(elements), left, right, nots)


def made(text: str, like: Rule | None = None) -> Rule:
    """A generated rule, written in clingo's printed form and placed where `like` is."""
    head, body = Parser(text).rule()
    return evolve(like, head=head, body=body) if like else Rule(head, body, library=True)
