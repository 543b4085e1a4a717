"""Python source for terms: building, comparing and matching them as clingo does.

A rule's constants enter the source through `repr` and its variables by number, so no text of a rule is code.
Arithmetic on anything but a number raises TypeError, and a result beyond 32 bits raises `Unsupported`.
"""

from __future__ import annotations

from functools import lru_cache
from operator import itemgetter
from typing import Any

from oat_asp.asp.arithmetic import divide, extreme, ordered, power, remainder
from oat_asp.asp.terms import ANY, LARGEST, Function, Op, Term, Var, order, subterms
from oat_asp.errors import Fault
from oat_asp.solver.datalog.budget import Unsupported
from oat_asp.solver.datalog.lasting import age_at, row_name
from oat_asp.solver.datalog.table import Indexer
from oat_asp.solver.functions import apply

# Python compares numbers up to this size more quickly.
_QUICK = 2**30 - 1
_BINARY = {
    "+": "{} + {}",
    "-": "{} - {}",
    "*": "+{} * +{}",
    "/": "divide({}, {})",
    "\\": "remainder({}, {})",
    "**": "power({}, {})",
    "&": "{} & {}",
    "?": "{} | {}",
    "^": "{} ^ {}",
}
_UNARY = {"-": "-{}", "~": "~{}", "|": "abs({})"}
# The operations that `lasting.py` brings in, on values that are not clingo's numbers.
_UNCHECKED = {"#next": "{} + 1", "#age": "age({}, {})"}


def _call(name: str, *arguments: Term) -> Term:
    try:
        return apply(name, *arguments)
    except Fault:
        raise Unsupported("a function that has no value") from None


_NAMES = {
    "call": _call,
    "age": age_at,
    "Unsupported": Unsupported,
    "divide": divide,
    "remainder": remainder,
    "power": power,
    "ordered": ordered,
    "extreme": extreme,
    "order": order,
    "itemgetter": itemgetter,
}


class Code:
    """A function being written. Its body is nested loops, in which `continue` rejects an instance.

    If it `orders_input`, ordering a number against anything else raises TypeError too.
    """

    def __init__(self, parameters: str, orders_input: bool = False) -> None:
        self.orders_input = orders_input
        self.lines = [f"def run({parameters}):"]
        self.depth = 1
        self.bound: dict[str, str] = {}
        self.indexers: list[Indexer] = []
        self._numbers: set[str] = set()
        self._names = 0

    def function(self, **more: object) -> Any:
        names: dict[str, Any] = {**_NAMES, **more, "indexers": self.indexers}
        exec(_compiled("\n".join(self.lines)), names)  # noqa: S102
        return names["run"]

    def line(self, text: str) -> None:
        self.lines.append(" " * self.depth + text)

    def first(self, text: str) -> None:
        self.lines.insert(1, f" {text}")

    def before(self, expression: str) -> str:
        """A name for a value that is worked out once, ahead of every loop."""
        self.first(f"{(name := self.name())} = {expression}")
        return name

    def loop(self, target: str, source: str) -> None:
        self.line(f"for {target} in {source}:")
        self.depth += 1

    def scan(self, target: str, source: str) -> None:
        """A loop that is likely to be long, whose steps are taken from the budget at once."""
        self.spend(f"len({(source := self.let(source))})")
        self.loop(target, source)

    def probe(self, target: str, source: str) -> None:
        """A loop that is likely to be short, whose steps are taken one by one."""
        self.loop(target, source)
        self.spend("1")

    def spend(self, steps: str) -> None:
        self.line(f"if (left := left - {steps}) < 0: left = budget.more(left)")

    def require(self, condition: str) -> None:
        self.line(f"if not ({condition}): continue")

    def name(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def let(self, expression: str) -> str:
        if expression.isidentifier():
            return expression
        self.line(f"{(name := self.name())} = {expression}")
        return name

    def number(self, expression: str) -> str:
        """A name for the result of arithmetic, which must be within clingo's range."""
        name = self.name()
        self.line(f"if not -{_QUICK} < ({name} := {expression}) < {_QUICK} and abs({name}) > {LARGEST}:")
        self.line(" raise Unsupported('overflow')")
        self._numbers.add(name)
        return name

    def knows(self, term: Term) -> bool:
        """Whether every variable in the term has a value."""
        return all(part.name in self.bound for part in subterms(term) if type(part) is Var)

    def value(self, term: Term) -> str:
        if type(term) is Var:
            if term.name not in self.bound:
                raise Unsupported("a variable that only clingo can bind")
            return self.bound[term.name]
        if type(term) is tuple:
            return f"({row_name(term)!r}, {', '.join(map(self.value, term[1:]))})"
        if type(term) is Op:
            if term.operator[0] == "@":
                self.spend("10")
                return self.let(f"call({term.operator[1:]!r}, {', '.join(map(self.value, term.arguments))})")
            if term.operator in _UNCHECKED:
                name = self.let(_UNCHECKED[term.operator].format(*map(self.value, term.arguments)))
                self._numbers.add(name)
                return name
            form = (_BINARY if len(term.arguments) == 2 else _UNARY).get(term.operator)
            if form is None:
                raise Unsupported("an interval")
            return self.number(form.format(*map(self.value, term.arguments)))
        if type(term) is int:
            self._numbers.add(f"({term})")
        return f"({term!r})"

    def comparison(self, left: str, relation: str, right: str, denied: bool = False) -> str:
        if relation in ("=", "!="):
            return f"{left} {'==' if relation == '=' else '!='} {right}"
        left, right = (side if side in self._numbers else self.let(side) for side in (left, right))
        numeric = " and ".join(f"type({side}) is int" for side in (left, right) if side not in self._numbers)
        plain = f"{left} {relation} {right}"
        general = f"order({left}) {relation} order({right})"
        if self.orders_input:
            general = f"ordered({left}, {relation!r}, {right}, {denied})"
        return f"({plain} if {numeric} else {general})" if numeric else plain

    def match(self, pattern: Term, expression: str) -> None:
        """Goes on only where the value fits the pattern, with the pattern's variables bound."""
        if self.knows(pattern):
            self.require(f"{expression} == {self.value(pattern)}")
        elif type(pattern) is Var:
            if pattern != ANY:
                self.bound[pattern.name] = self.let(expression)
        elif type(pattern) is tuple:
            whole = self.let(expression)
            self.require(
                f"type({whole}) is tuple and {whole}[0] == {pattern[0]!r} and len({whole}) == {len(pattern)}"
            )
            self.match_arguments(pattern, whole)
        else:
            raise Unsupported("arithmetic that only clingo can invert")

    def match_arguments(self, pattern: Function, whole: str) -> None:
        for place, argument in enumerate(pattern[1:], 1):
            self.match(argument, f"{whole}[{place}]")

    def target(self, pattern: Term) -> str:
        """A loop target that takes apart an atom known to fit, and binds the variables that are new."""
        if type(pattern) is Var and pattern != ANY and pattern.name not in self.bound:
            return self.bound.setdefault(pattern.name, self.name())
        if type(pattern) is not tuple:
            return "_"
        parts = [self.target(argument) for argument in pattern[1:]]
        return f"(_, {', '.join(parts)})" if set(parts) - {"_"} else "_"


@lru_cache(maxsize=4096)
def _compiled(source: str) -> Any:
    try:
        return compile(source, "<rule>", "exec")
    except SyntaxError:
        raise Unsupported("more nested loops than Python allows") from None


def key_of(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


@lru_cache(maxsize=4096)
def indexer(pattern: Function, keys: tuple[str, ...]) -> Indexer:
    """A function that files the atoms which fit a pattern under the values of some of its variables."""
    code = Code("rows, index")
    code.loop("row", "rows")
    code.match_arguments(pattern, "row")
    code.line(f"index[{key_of([code.bound[name] for name in keys])}].append(row)")
    made: Indexer = code.function()
    return made
