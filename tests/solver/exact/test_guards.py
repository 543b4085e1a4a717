"""Each position of a term, and each way to order input, gives the exact result or a fault on both paths."""

import pytest
from support import oat, stock_choice

from oat_asp import Fault

HEAD = """proposition(v(value)). attachment("Self", now, 1). n(N) :- v(_, N).
candidate(is(X)) :- out(X). effect(A, "Self", now, 1, x) :- candidate(A).
"""


@pytest.fixture(params=[True, False], ids=["fast", "plain"])
def result(request, agent_of):
    def result(rule, *values):
        percepts = [{"@type": "v", "value": value} for value in values]
        return agent_of(HEAD + rule, fast=request.param).step(percepts).primary.get("arg1")

    return result


@pytest.mark.parametrize(
    ("rule", "of_three"),
    [
        ("out(1) :- n(N), #sum { 5 : n(_) ; 1, x } < N * 100.", 1),
        ("out(X * 100) :- n(X + 1).", 200),
        ("out(X) :- n(N), X = Y = N, Y * X > 0.", 3),
        ("out(S * 100) :- 0 < #sum { N, I : v(I, N) } = S.", 300),
        ("out(|-N - 1|) :- n(N).", 4),
        ("out(X) :- n(X - 5).", 8),
        ("out(X) :- n(N), X = N..N + 1, X > N.", 4),
        ("out(N) :- n(N), N * 2 >= M : n(M).", 3),
        ("1 { out(N * 2) : n(N) } 1 :- n(_).", 6),
        ("out(N) :- n(N). subordinate(b). :- do(is(N)), do(b), N + N < 0.", 3),
        ("out(N) :- n(N).\n#program act. later(N + 1) :- do(is(N)).", 3),
    ],
)
def test_an_overflow_is_a_fault_and_a_small_number_is_exact(result, rule, of_three):
    assert result(rule, 3) == of_three
    with pytest.raises(Fault, match=f"agent.lp:{3 + rule.count(chr(10))}: overflow"):
        result(rule, 2**31 - 1)


@pytest.mark.parametrize(
    ("rule", "values", "expected"),
    [
        ("out(N) :- n(N), T = N + 1, T <= M + 1 : n(M).", (5, 2), 2),
        ("out(N) :- n(N), #sum { Free * 2 : n(N) }.", (5,), 5),
        ("out(S) :- S = #sum+ { N : n(N) }.", (5, -3), 5),
        ("out(S) :- S = #sum { N : n(N) }.", (2**31 - 2, 1), 2**31 - 1),
        ("out(N + 1) :- n(N), N != none.", (None, 4), 5),
        ("out(10 / N) :- n(N), N != 0.", (0, 5), 2),
        ("out(S) :- n(N), S = #sum { 10 / M : n(M) }, f(N + 1) = f(2 * N - 4). out(7) :- n(0).", (0,), 7),
        ("out(N) :- n(N). :- X = #min { N : do(is(N)) }, X + 1 < 3.", (1, 2), 2),
        ("out(N) :- n(N), N < (), N > 50.", ("unavailable", 20, 60), 60),
        ("out(N) :- n(N), N > 50, N != unavailable.", ("unavailable", 60), 60),
        ("out(N) :- n(N), N < 50.", (None, 20), 20),
        ('out(1) :- n(N), n(M), N < M, "" <= N.', ("a b", "c d"), 1),
        ("out(1) :- rank(A), rank(B), A < B. rank(1; top).", (), 1),
    ],
)
def test_valid_clingo_gives_its_own_answer(result, rule, values, expected):
    assert result(rule, *values) == expected


@pytest.mark.parametrize("value", ["unavailable", "7", "n/a", None, ""])
@pytest.mark.parametrize(
    "rule",
    [
        "out(1) :- n(N), N > 50.",
        "out(1) :- n(N), not N <= 50.",
        "out(1) :- n(N), limit(L), L < N. limit(50).",
        "out(1) :- n(N), (N, 1) > (50, 0).",
        "out(1) :- #max { N : n(N) } > 50.",
        "out(1) :- n(N), #count { I : v(I, _) } < N.",
        "out(1) :- N >= 20 : n(N).",
        "out(1) :- held(box(N)), N > 50. held(box(N)) :- n(N).",
        "out(N) :- n(N). :- do(is(N)), N > 50.",
    ],
)
def test_input_that_is_no_number_is_not_ordered_against_one(result, rule, value):
    with pytest.raises(Fault, match="agent.lp:3: .* is not a number"):
        result(rule, 20, value)


def test_a_cell_of_a_table_is_input_too(write, agent_of):
    write("agent0/limits.csv", "room,limit\nhall,20\nlab,n/a\n")
    rules = '#include "oat/data.lp". table("limits.csv", cap(room, limit)). out(R) :- cap(R, L), n(N), N < L.'
    with pytest.raises(Fault, match='"n/a" is not a number'):
        agent_of(HEAD + rules).step({"@type": "v", "value": 99})


def test_an_export_has_no_guards_in_it(write):
    rules = write("a.lp", HEAD + "out(N) :- n(N), T = N + 1, T <= M + 1 : n(M).")
    given = write("in.jsonl", '[{"@type": "v", "value": 5}, {"@type": "v", "value": 2}]')
    assert "do(is(2))" in stock_choice(oat("export", rules, given).stdout)
