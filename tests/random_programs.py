"""Random programs with arithmetic in every position, and an oracle for them in unbounded integers.

Each piece of a program is its text and a function that evaluates it, so the oracle shares nothing with the
product or with clingo. A value that left 32 bits, or had no definition, is `Suspect`. The oracle runs twice:
strictly for the answer, and then letting every test of a suspect value pass, to see if a fault is justified.
"""

import operator
import random
from itertools import count

import clingo

from oat_asp import Agent, Fault

SMALL = [-7, -2, -1, 0, 1, 2, 3, 5, 12]
LARGE = [46341, -46341, 65536, 2**30, -(2**30), 2**30 + 1, 2**31 - 1, 1 - 2**31, 1_500_000_000]
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
HEADER = """proposition(v(number(n))). proposition(out(number(level), number(n))).
attachment("Self", now, 1). #const two = 2.
p0(N) :- v(_, N).
out(out(1, N), 1, N) :- p1(N). out(out(2, N), 2, N) :- p2(N).
candidate(go(N)) :- p0(N). effect(go(N), "Self", now, 1, worth) :- p0(N).
subordinate(keep). effect(keep, "Self", now, 9, worth).
"""


class Suspect(int):
    """An exact value that clingo cannot have reached, or with `undefined` a stand-in for none."""

    undefined = False


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


BINARY = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "\\": lambda a, b: a - b * quotient(a, b),
    "&": operator.and_,
    "?": operator.or_,
    "^": operator.xor,
}
UNARY = {"-({})": operator.neg, "~({})": operator.invert, "|{}|": abs, "({})**2": lambda a: a * a}


def compute(function, *operands):
    try:
        value, undefined = function(*map(int, operands)), False
    except ZeroDivisionError:
        value, undefined = 0, True
    if undefined or not -(2**31) <= value < 2**31 or any(type(each) is Suspect for each in operands):
        value = Suspect(value)
        value.undefined = undefined or any(getattr(each, "undefined", False) for each in operands)
    return value


class RandomProgram:
    """A literal's function takes a binding and gives those that extend it. The key "!" marks a fault."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self._names = (f"X{n}" for n in count())
        self.rules = [(level, *self.rule(level)) for level in (1, 1, 2)]
        self.critic = self.constraint()
        self.text = HEADER + "\n".join([*(text for _, text, _ in self.rules), self.critic[0]])

    def pick(self, *options):
        return self.random.choice(options)

    def values(self):
        return self.random.sample(SMALL, self.pick(1, 2, 3)) + self.random.sample(
            LARGE, self.pick(0, 0, 0, 1)
        )

    def expected(self, values, lenient):
        """The derived (level, number) pairs, the number chosen, and whether anything was at fault."""
        self.lenient, self.atoms, at_fault = lenient, {0: set(values), 1: set(), 2: set()}, False
        for level, _, derive in self.rules:
            for binding, value in derive():
                at_fault |= "!" in binding or type(value) is Suspect
                if value is not None and not getattr(value, "undefined", False):
                    self.atoms[level].add(int(value))
        objections = list(self.critic[1]({}))
        allowed = set(values) - {each["Go"] for each in objections}
        derived = {(level, n) for level in (1, 2) for n in self.atoms[level]}
        return derived, min(allowed, default=None), at_fault or any("!" in each for each in objections)

    def term(self, names, depth=2):
        name = self.pick(*names)
        if not depth or self.random.random() < 0.3:
            return name, lambda binding: binding[name]
        text, left = self.term(names, depth - 1)
        if self.random.random() < 0.25:
            form = self.pick(*UNARY)
            return form.format(text), lambda binding: compute(UNARY[form], left(binding))
        sign = self.pick("+", "+", "-", "-", "*", "*", *BINARY)
        constant, number = self.pick(("two", 2), ("3", 3), ("1", 1), ("1000", 1000), ("(-5)", -5))
        other, right = self.term(names, depth - 1) if self.pick(0, 1) else (constant, lambda _: number)
        return f"({text}{sign}{other})", lambda binding: compute(BINARY[sign], left(binding), right(binding))

    def passing(self, binding, values, holds):
        """The binding, if a test of these values passes."""
        if any(type(each) is Suspect for each in values) and self.lenient:
            return [binding | {"!": True}]
        return [binding] if holds and not any(getattr(each, "undefined", False) for each in values) else []

    def assigned(self, binding, **values):
        return self.passing(binding | values, values.values(), True)

    def simple_test(self, names, level):
        (one, left), (other, right), (third, last) = (self.term(names) for _ in range(3))
        relation, source, nots = self.pick(*RELATIONS), self.random.randrange(level), self.pick(0, 0, 1, 2)
        text, terms, holds = self.pick(
            (f"{one} {relation} {other}", (left, right), RELATIONS[relation]),
            (f"{one} <= {other} <= {third}", (left, right, last), lambda a, b, c: a <= b <= c),
            (f"f({one}, 1) != f({other}, 1)", (left, right), operator.ne),
            (f"p{source}({one})", (left,), lambda a: a in self.atoms[source]),
        )

        def test(binding):
            values = [each(binding) for each in terms]
            return self.passing(binding, values, holds(*values) != (nots == 1))

        return "not " * nots + text, test

    def condition(self, names, level):
        """Literals that bind one local variable, and that variable."""
        local, source = next(self._names), self.random.randrange(level)
        parts = [(f"p{source}({local})", lambda b: [b | {local: n} for n in self.atoms[source]])]
        parts += [self.simple_test([*names, local], level) for _ in range(self.pick(0, 0, 1))]
        return *self.joined(parts, ", "), local

    def aggregate(self, names, level):
        """A `#min` or a `#max` always has an element, so that its value is a number."""
        text, instances, local = self.condition(names, level)
        weight, weigh = self.term([local, local, *names], 1)
        function, total = self.pick(
            ("#sum", sum),
            ("#sum", sum),
            ("#sum+", lambda weights: sum(each for each in weights if each > 0)),
            ("#count", len),
            ("#min", min),
            ("#max", max),
        )

        def value(binding):
            found = [(weigh(each), "!" in each) for each in instances(binding)]
            result = compute(lambda: total([1, *(w for w, _ in found if not getattr(w, "undefined", False))]))
            is_suspect = self.lenient and any(marked or type(w) is Suspect for w, marked in found)
            return Suspect(result) if is_suspect else result

        return f"{function} {{ {weight}, {local} : {text}; 1, always }}", value

    def test(self, names, level):
        kind = self.pick("simple", "simple", "aggregate", "all", "count")
        if kind == "simple":
            return self.simple_test(names, level)
        bound, limit = self.term(names)
        relation, nots = self.pick(*RELATIONS), self.pick(0, 0, 1)
        if kind == "aggregate":
            text, value = self.aggregate(names, level)
        else:
            text, instances, local = self.condition(names, level)
            if kind == "all":
                return self.for_all(text, instances, self.simple_test([local, *names], level))
            text = f"{{ p0({local}) : {text} }}"

            def value(binding):
                found = [each for each in instances(binding) if each[local] in self.atoms[0]]
                return (Suspect if any("!" in each for each in instances(binding)) else int)(len(found))

        def test(binding):
            values = limit(binding), value(binding)
            return self.passing(binding, values, RELATIONS[relation](*values) != bool(nots))

        return f"{'not ' * nots}{bound} {relation} {text}", test

    def for_all(self, condition, instances, literal):
        def test(binding):
            found = [literal[1](each) for each in instances(binding)]
            marked = any("!" in each for each in (*instances(binding), *(b for bs in found for b in bs)))
            return self.passing(binding, [Suspect()] * marked, all(found))

        return f"{literal[0]} : {condition}", test

    def binder(self, names, level):
        """A literal that binds a new variable, which joins `names`."""
        new, spare, source = next(self._names), next(self._names), self.random.randrange(level)
        (text, value), (total, totalled) = self.term(names), self.aggregate(names, level)
        factor, offset = self.pick(1, 1, 2, -1), self.pick(1, -3, 1000)
        old = self.pick(*names)

        def solved(binding, target):
            unknown = compute(quotient, compute(operator.sub, target, offset), factor)
            again = compute(operator.add, compute(operator.mul, factor, unknown), offset)
            return self.assigned(binding, **{new: unknown, spare: again}) if again == target else []

        def span(binding):
            low = compute(BINARY["\\"], value(binding), 3)
            return [
                each
                for n in range(low, 3)
                for each in self.passing(binding | {new: type(low)(n)}, [low], True)
            ]

        names.append(new)
        return self.pick(
            (f"p{source}({new})", lambda b: [b | {new: n} for n in self.atoms[source]]),
            (f"{new} = {text}", lambda b: self.assigned(b, **{new: value(b)})),
            (f"{spare} = {new} = {text}", lambda b: self.assigned(b, **{new: value(b)})),
            (f"({new}, 1) = ({text}, 1)", lambda b: self.assigned(b, **{new: value(b)})),
            (f"{new} = ({text}; 4)", lambda b: [*self.assigned(b, **{new: value(b)}), b | {new: 4}]),
            (f"{new} = ({text}\\3)..two", span),
            (f"0 < {new} < 3", lambda b: [b | {new: 1}, b | {new: 2}]),
            (f"{new} = {total}", lambda b: self.assigned(b, **{new: totalled(b)})),
            (
                f"0 < {total} = {new}",
                lambda b: self.passing(b | {new: totalled(b)}, [totalled(b)], totalled(b) > 0),
            ),
            (
                f"p{source}({factor}*{new}+{offset})",
                lambda b: [each for n in self.atoms[source] for each in solved(b, n)],
            ),
            (f"{factor}*{new}+{offset} = {old}", lambda b: solved(b, b[old])),
        )

    def joined(self, parts, separator):
        """The literals are evaluated in this order, and written in any."""

        def instances(binding):
            found = [binding]
            for _, extend in parts:
                found = [new for old in found for new in extend(old)]
            return found

        return separator.join(text for text, _ in self.random.sample(parts, len(parts))), instances

    def body(self, names, level, first):
        parts = [first, *(self.binder(names, level) for _ in range(self.pick(0, 1, 1, 2)))]
        return self.joined([*parts, *(self.test(names, level) for _ in range(self.pick(0, 1, 1)))], "; ")

    def rule(self, level):
        names, source = [next(self._names)], self.random.randrange(level)
        first = f"p{source}({names[0]})", lambda b: [b | {names[0]: n} for n in self.atoms[source]]
        body, instances = self.body(names, level, first)
        text, value = self.term(names)
        head = f"p{level}({text})"
        head = self.pick(*[head] * 9, f"1 {{ {head} }} 1", f"#sum {{ 2 : {head} : p{source}(_) }} >= 1")
        return f"{head} :- {body}.", lambda: [(each, value(each)) for each in instances({})]

    def constraint(self):
        chosen = self.pick("do(go(Go))", "primary(go(Go))", "do(go(Go)); do(keep)")
        names, first = ["Go"], (chosen, lambda b: [b | {"Go": n} for n in self.atoms[0]])
        if self.pick(0, 1):
            return "", lambda _: []
        body, instances = self.body(names, 3, first)
        return f":- {body}.", instances


def by_stock_clingo(program, values):
    """What Orient derives. Stock clingo is given no choice to judge."""
    control = clingo.Control(["--warn=none"])
    control.add("base", [], program.text + "".join(f"v({n},{value})." for n, value in enumerate(values)))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        atoms = [atom for atom in models.model().symbols(atoms=True) if atom.match("out", 3)]
        return {(atom.arguments[1].number, atom.arguments[2].number) for atom in atoms}


def by_agent(agent, values):
    try:
        decision = agent.step([{"@type": "v", "n": value} for value in values])
    except Fault as fault:
        return fault.cause, fault.line
    derived = [each for each in decision.propositions if each.type == "out"]
    return {(each["level"], each["n"]) for each in derived}, decision.primary.get("arg1")


def verdicts(seed, folder, inputs=3):
    """For each input to one program: "exact", the kind of a true fault, or what went wrong."""
    program, file = RandomProgram(seed), folder / "random.lp"
    file.write_text(program.text)
    with Agent(file) as fast, Agent(file, fast=False) as plain:
        for values in [program.values() for _ in range(inputs)]:
            found = by_agent(plain, values)
            *answer, at_fault = program.expected(values, lenient=False)
            if found != by_agent(fast, values):
                yield f"the paths differ: seed {seed}, {values}"
            elif type(found[0]) is str:
                kind = next((each for each in ("overflow", "division by zero") if each in found[0]), None)
                is_true = kind and program.expected(values, lenient=True)[2]
                yield kind if is_true else f"a false fault: seed {seed}, {values}, {found}"
            elif at_fault or list(found) != answer or found[0] != by_stock_clingo(program, values):
                yield f"a wrong answer: seed {seed}, {values}, {found}, not {answer}"
            else:
                yield "exact"
