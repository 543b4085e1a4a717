"""The generated joins against clingo's own grounder, on random programs that use the whole language."""

import random
from contextlib import suppress
from functools import cache

import clingo
import pytest

from oat_asp.asp.terms import read_term, show
from oat_asp.solver.datalog import recursion, units
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.layout import LayoutBuilder
from oat_asp.solver.datalog.network import Network, grouped
from oat_asp.solver.datalog.table import Output
from oat_asp.solver.reader import read_rules
from oat_asp.solver.source import Source

VALUES = [
    "-7",
    "-1",
    "0",
    "1",
    "2",
    "3",
    "a",
    "b",
    '"a"',
    '"é"',
    "f(1)",
    "f(a)",
    "g(1,2)",
    "(1,a)",
    "-a",
    "#sup",
]
RELATIONS = ["<", "<=", ">", ">=", "=", "!="]


class Writer:
    """p0..p2 are given and hold any terms; n is given and holds numbers; each later pN has its own rules."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *options):
        return self.random.choice(options)

    def facts(self):
        found = [f"p{self.pick(0, 1, 2)}({self.pick(*VALUES)},{self.pick(*VALUES[:8])})" for _ in range(14)]
        return found + [
            f"n({self.pick(*VALUES[:8])},{self.pick(*VALUES[:6])})" for _ in range(self.pick(0, 3, 6))
        ]

    def atom(self, level, names):
        def argument():
            name = self.pick(*names)
            return self.pick(name, name, name, name, "_", f"f({name})", f"({name},_)", self.pick(*VALUES))

        return f"p{self.random.randrange(level)}({argument()},{argument()})"

    def arithmetic(self):
        operator = self.pick("+", "-", "*", "&", "?", "^")
        return self.pick(
            f"N{operator}{self.pick('N', '2', '-3')}", "N/2", "N\\-3", "7/(2*N+1)", "N**2", "|N|", "-N", "~N"
        )

    def aggregate(self, level):
        function, key = self.pick(
            ("#count", "L"), ("#sum", "M,L"), ("#sum", "M"), ("#min", "L"), ("#max", "L,M")
        )
        condition = self.pick("n(L,M)", "n(L,M), not " + self.atom(level, "LX"), f"n(_,M), p{level - 1}(L,X)")
        return f"{function} {{ {key} : {condition}{self.pick('', '; 1,one', '; K : n(_,K), K = 0..2')} }}"

    def extra(self, level):
        relation = self.pick(*RELATIONS)
        return self.pick(
            self.atom(level, "XYZ"),
            self.atom(level, "XYN"),
            f"{self.pick('not', 'not not')} {self.atom(level, 'XY')}",
            f"{self.pick('', 'not')} X {relation} {self.pick('Y', 'N', *VALUES)}",
            f"not 0 <= X {relation} Y",
            f"{self.arithmetic()} {relation} Y",
            f"{self.pick('', 'not')} n(_,{self.arithmetic()})",
            f"{self.pick('', 'not')} {self.pick('X = 0..N', 'n(_,1..2)')}",
            f"{self.pick('f(_)', '(Q,_)', 'g(Q,2)')} = X",
            f"{self.pick('', 'not')} {self.aggregate(level)} {relation} {self.pick('N', '1', 'X')}",
            f"1 {{ p{level - 1}(L,M) : n(L,M); p0(X,K) }} {self.pick('2', '')}",
            f"{self.pick(f'p{level - 1}(L,Y)', 'L < X', 'not p0(L,_)')} : n(L,N)",
        )

    def rule(self, level):
        body = [f"p{self.random.randrange(level)}(X,Y)", "n(_,N)"]
        body += [self.extra(level) for _ in range(self.pick(0, 1, 1, 2))]
        second = self.pick("Y", "N", "f(Y)", "1..N", self.arithmetic(), "T", "T")
        if second == "T":
            body.append(f"T = {self.aggregate(level)}")
        self.random.shuffle(body)
        return f"p{level}(X,{second}) :- {'; '.join(body)}."

    def program(self):
        rules = [self.rule(level) for level in (3, 3, 4, 4, 5, 5)]
        rules.append(
            self.pick("p4(X,Z) :- p4(X,Y), p4(Y,Z).", "p3(Y,X) :- p3(X,Y), not p0(X,_).", "p5(1,(2;3)).")
        )
        rules.append("p6(A,B) :- p3(K,A), p3(K,B), A != B.")
        self.random.shuffle(rules)
        return "\n".join(rules)


def by_clingo(text):
    messages = []
    control = clingo.Control(["--warn=no-atom-undefined"], lambda _, message: messages.append(message))
    control.add("base", [], text)
    control.ground([("base", [])])
    found = set()
    control.solve(on_model=lambda model: found.update(map(str, model.symbols(atoms=True))))
    return found, messages


@cache
def layout_of(text):
    builder = LayoutBuilder()
    builder.add(read_rules([Source("test.lp", "test.lp", text)])[0], lambda atom: True)
    return builder.layout


def network_of(text):
    return Network(layout_of(text))


def by_network(network, facts):
    network.inlets[0].give(grouped(map(read_term, facts)))
    network.run(0, Budget(100_000, 60))
    tables = (network.table((name, 2), 0, given=True) for name in ("n", *(f"p{n}" for n in range(7))))
    return {show(atom) for table in tables for atom in table.rows}


def test_random_programs_give_the_atoms_that_clingo_grounds(seeds=range(120)):
    derived = compared = 0
    for seed in seeds:
        writer = Writer(seed)
        text = writer.program()
        network, facts = network_of(text), writer.facts()
        for _ in range(3):
            expected, _ = by_clingo(text + "".join(f"{fact}." for fact in facts))
            with suppress(Unsupported):
                assert by_network(network, facts) == expected, (seed, text)
                derived += len(expected) - len(set(facts))
                compared += 1
            facts = writer.pick(writer.facts(), facts[1:], facts[:-1])
    assert derived > 20 * len(seeds) and compared > 0.95 * 3 * len(seeds)


def test_atoms_that_are_kept_by_their_changes_are_those_of_a_fresh_start(monkeypatch, seeds=range(40)):
    """The tables are larger and change a little, so that rules follow the changes."""
    monkeypatch.setattr(units, "LIGHT", 0)
    monkeypatch.setattr(recursion, "LIGHT", 0)
    followed, settle = [], Output.settle
    monkeypatch.setattr(Output, "settle", lambda *given: followed.append(settle(*given)))
    for seed in seeds:
        writer = Writer(seed)
        text, pool = writer.program(), [fact for _ in range(12) for fact in writer.facts()]
        pool = sorted({fact for fact in pool if fact[0] == "p"}) + pool[-3:] + ["n(1,2)", "n(a,1)", "n(2,2)"]
        network, facts = network_of(text), set(pool[::2])
        for _ in range(12):
            facts ^= set(writer.random.sample(pool, writer.pick(1, 1, 2, 5)))
            with suppress(Unsupported):
                assert by_network(network, facts) == by_network(network_of(text), facts), (seed, text)
    assert len(followed) > 3 * len(seeds)


RECURSIONS = [
    "p3(X,Y) :- p0(X,Y). p3(X,Z) :- p3(X,Y), p0(Y,Z).",
    "p3(X,Y) :- p0(X,Y). p3(X,Z) :- p3(X,Y), p3(Y,Z), not p1(Y,_).",
    "p3(X,0) :- p1(X,_). p4(Y,N+1) :- p3(X,N), p0(X,Y), N < 4. p3(Y,N) :- p4(X,N), p0(Y,X). p3(7,2).",
    "p3(X,X) :- p1(X,_). p3(R,Z) :- p3(R,X), p0(X,Y), p0(Y,Z). p0(X,X) :- p3(_,X).",
]


@pytest.mark.parametrize("text", RECURSIONS)
def test_a_recursion_follows_edges_that_come_and_go(text, seeds=range(2)):
    for seed in seeds:
        rng, network = random.Random(seed), network_of(text)
        pool = [f"p0({n},{n // 8 * 8 + rng.randrange(8)})" for n in [*range(96)] * 2]
        pool += [f"p1({n},0)" for n in range(0, 96, 4)]
        facts = set(rng.sample(pool, 140))
        for _ in range(40):
            facts ^= set(rng.sample(pool, rng.choice([1, 1, 3])))
            assert by_network(network, facts) == by_network(network_of(text), facts), seed


@pytest.mark.parametrize(
    "rule",
    [
        "p3(X,Y+1) :- p0(X,Y).",
        "p3(X,Y*2) :- p0(X,Y).",
        "p3(X,Y+Y) :- p0(X,Y).",
        "p3(X,1/(X-1)) :- p0(X,_).",
        "p3(X,(X+1)*2147483647) :- p0(X,_).",
        "p3(X,S) :- p0(X,_), S = #sum { Y : p0(_,Y) }.",
        "p3(X,@f(X)) :- p0(X,_).",
        "{ p3(X,Y) } :- p0(X,Y).",
        "p3(X,Y) :- p0(X,Y), not p4(X,Y). p4(X,Y) :- p0(X,Y), not p3(X,Y).",
        "p3(X,Y) :- p0(X,Y). p3(X+1,Y) :- p3(X,Y).",
        "p3(X,Y) :- p0(X,Y). p3(f(X),Y) :- p3(X,Y).",
    ],
)
def test_faults_guesses_and_runaways_are_left_to_clingo(rule):
    network = network_of(rule)
    for _ in range(2):
        with pytest.raises(Unsupported):
            by_network(network, ["p0(1,none)"])
    assert by_network(network, ["p1(1,2)"]) == {"p1(1,2)"}


def test_text_in_a_rule_stays_text():
    text = r'"\"); import os #\n{0}\\"'
    assert by_network(network_of(f"p3(X',{text}) :- p0(X',{text})."), [f"p0(1,{text})"]) >= {f"p3(1,{text})"}
