"""From clingo's syntax tree to `Rule` trees. Clingo is imported on first use, in the solver process."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from attrs import evolve

from oat_asp.asp.arithmetic import negated
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule
from oat_asp.asp.terms import Op, Term, Var, read_term
from oat_asp.errors import Fault

if TYPE_CHECKING:
    from clingo.ast import AST

# Clingo's enumerations, in the order of their values.
_UNARY = ("-", "~", "|")
_BINARY = ("^", "?", "&", "+", "-", "*", "/", "\\", "**")
_RELATIONS = (">", "<", "<=", ">=", "!=", "=")
_FUNCTIONS = ("#count", "#sum", "#sum+", "#min", "#max")
_FALSE = Comparison((("#false",),))


def parse_statements(text: str, messages: list[str] | None = None) -> list[AST]:
    """The statements of a program. On a syntax error it adds clingo's `messages` and raises RuntimeError."""
    from clingo.ast import parse_string

    statements: list[AST] = []
    told = [] if messages is None else messages
    parse_string(text, statements.append, logger=lambda _, message: told.append(message))
    return statements[1:]


def parse_rule(text: str) -> Rule:
    """A generated rule, which counts as a library's."""
    return Rule(*_parsed(text), library=True)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> tuple[tuple[Literal, ...], tuple[Literal, ...]]:
    return to_head_and_body(parse_statements(text)[0])


def to_head_and_body(statement: AST) -> tuple[tuple[Literal, ...], tuple[Literal, ...]]:
    """The parts of a rule with no pools, or of a directive, which derives nothing unless it is `#external`.

    A head that derives nothing, such as `X < 3`, is denied in the body of a constraint.
    """
    kind = statement.ast_type.name
    body = () if kind == "ShowSignature" else tuple(map(_literal, statement.body))
    if kind != "Rule":
        return ((_simple(statement.atom, 0),) if kind == "External" else ()), body
    node = statement.head
    if node.ast_type.name == "Disjunction":
        return tuple(_literal(each if len(each.condition) else each.literal) for each in node.elements), body
    head = _literal(node)
    if isinstance(head, Comparison) or (isinstance(head, Atom) and head.nots):
        return (), body if head == _FALSE else (*body, evolve(head, nots=head.nots % 2 + 1))
    return (head,), body


# Reading a node's attributes is slow, and printing it quick. So each distinct node is read once.
_terms: dict[str, Term] = {}
_literals: dict[str, Literal] = {}
_KEPT = 50_000


def to_term(node: AST) -> Term:
    if (found := _terms.get(text := str(node))) is None:
        if len(_terms) > _KEPT:
            _terms.clear()
            _literals.clear()
        found = _terms[text] = _new_term(node, text)
    return found


def _new_term(node: AST, text: str) -> Term:
    match node.ast_type.name:
        case "Variable":
            return Var(text)
        case "SymbolicTerm":
            return read_term(text)
        case "Function":
            inner = tuple(map(to_term, node.arguments))
            return Op(f"@{node.name}", inner) if text[0] == "@" else (node.name, *inner)
        case "UnaryOperation":
            operator, operand = _UNARY[node.operator_type], to_term(node.argument)
            return negated(operand) if operator == "-" else Op(operator, (operand,))
        case "BinaryOperation":
            return Op(_BINARY[node.operator_type], (to_term(node.left), to_term(node.right)))
        case "Interval":
            return Op("..", (to_term(node.left), to_term(node.right)))
    raise Fault(f"{text} is a pool, which cannot stand here")


def _literal(node: AST) -> Literal:
    if (found := _literals.get(text := str(node))) is None:
        found = _literals[text] = _new_literal(node)
    return found


def _new_literal(node: AST) -> Literal:
    kind, nots = node.ast_type.name, 0
    if kind == "ConditionalLiteral":
        return _element(node)
    if kind == "Literal":
        node, nots = node.atom, node.sign
        kind = node.ast_type.name
    if not kind.endswith("Aggregate"):
        return _simple(node, nots)
    left, right = node.left_guard, node.right_guard
    return Aggregate(
        "" if kind == "Aggregate" else _FUNCTIONS[node.function],
        tuple(map(_element, node.elements)),
        None if left is None else (to_term(left.term), _RELATIONS[left.comparison]),
        None if right is None else (_RELATIONS[right.comparison], to_term(right.term)),
        nots,
    )


def _simple(node: AST, nots: int) -> Atom | Comparison:
    match node.ast_type.name:
        case "SymbolicAtom":
            atom = to_term(node.symbol)
            assert isinstance(atom, tuple)
            return Atom(atom, nots)
        case "Comparison":
            guards = list(node.guards)
            sides = (to_term(each.term) for each in (node, *guards))
            return Comparison(tuple(sides), tuple(_RELATIONS[each.comparison] for each in guards), nots)
        case "BooleanConstant":
            return Comparison((("#true" if node.value else "#false",),), (), nots)
    raise Fault("theory atoms are not supported")


def _element(node: AST) -> Element:
    kind = node.ast_type.name
    key = () if kind == "ConditionalLiteral" else tuple(map(to_term, node.terms))
    if kind == "HeadAggregateElement":
        return evolve(_element(node.condition), terms=key)
    own = None if kind == "BodyAggregateElement" else _simple(node.literal.atom, node.literal.sign)
    return Element(key, own, tuple(_simple(each.atom, each.sign) for each in node.condition))
