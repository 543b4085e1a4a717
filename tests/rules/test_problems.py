import pytest
from support import oat

from oat_asp import Agent, Fault

AGENT = """
#include "oat/problems.lp".
proposition(item(name, number(weight), number(worth))).
proposition(picked(what)).
attachment("Self", near, 10).
candidate(solve(pack)) :- item(_, _, _, _).
effect(solve(pack), "Self", near, 5, tidy) :- item(_, _, _, _).
given(pack, item(Name, Weight, Worth)) :- item(_, Name, Weight, Worth).
picked(got(Atom), Atom) :- shown(_, Atom).
"""
PACK = """#const n = 5.
{ take(Name) : item(Name, _, _) }.
:- #sum { Weight, Name : take(Name), item(Name, Weight, _) } > n.
#maximize { Worth, Name : take(Name), item(Name, _, Worth) }.
#show take/1.
"""
ITEMS = "(:item :name :n :weight 3 :worth 4) (:item :name :Tent :weight 4 :worth 6)"
ITEMS += ' (:item :name "tin cup" :weight 2 :worth 3)'


@pytest.fixture
def solved(write):
    """The solution, what was picked, and the decision in which they were perceived."""

    def solve(problem=PACK, rules="", items=ITEMS, store=None):
        write("agent/problems/pack.lp", problem)
        with Agent(write("agent/agent.lp", AGENT + rules).parent, store) as agent:
            assert agent.step(items).primary.type == "solve"
            decision = agent.step()
        [solution] = (each for each in decision.propositions if each.type == "solution")
        picked = [each["what"] for each in decision.propositions if each.type == "picked"]
        return solution, picked, decision

    return solve


def taken(picked):
    return {each["arg1"] for each in picked}


@pytest.mark.parametrize("saved", [PACK, "\ufeff% Größe\n" + PACK.replace("\n", "\r\n")])
def test_the_optimum_is_perceived_and_no_constant_rewrites_a_fact(solved, saved):
    solution, picked, _ = solved(saved)
    assert (solution["status"], solution["cost"], taken(picked)) == ("optimal", -7, {"n", "tin cup"})


def test_an_undefined_operation_drops_its_instance_as_in_clingo(solved):
    assert solved(PACK + "odd(N + 1) :- item(N, _, _).")[0]["status"] == "optimal"


def test_options_reach_clingo(solved):
    _, picked, _ = solved(rules='solver_option(pack, "-c n=4 --opt-strategy=bb").')
    assert taken(picked) == {"Tent"}


def test_the_cost_is_that_of_the_highest_priority_or_zero(solved):
    assert solved(PACK + ":~ not take(n). [2@3] :~ take(n). [3@3]")[0]["cost"] == 2
    solution, picked, _ = solved("done. #show done/0.")
    assert (solution["status"], solution["cost"], picked) == ("optimal", 0, ["done"])


def test_ids_pass_through_a_problem(solved):
    rules = "given(pack, seen(Id)) :- item(Id, n, _, _)."
    assert solved("#show kept(Id) : seen(Id). #show.", rules)[1][0]["arg1"] == {"@id": "S1.f1"}


def test_an_unsatisfiable_problem_names_a_smallest_conflict(solved):
    problem = "{ a; b; c }.\n:- not a.\n:- a, not b.\n:- b.\n2 { x; y } 2.\n:- x.\n:- c.\n"
    solution, picked, _ = solved(problem, "picked(why(P), P) :- in_conflict(_, P).")
    assert (solution["status"], picked) == ("unsatisfiable", ["pack.lp:5", "pack.lp:6"])


def test_the_best_answer_in_the_time_limit_is_found_not_optimal(solved):
    pigeons = (
        "{ in(P, 1..13) } 1 :- P = 1..14. :- in(P, H), in(Q, H), P < Q. out(P) :- P = 1..14, not in(P, _)."
    )
    solution, _, _ = solved(pigeons + "#minimize { 1, P : out(P) }. #show.", "time_limit(pack, 1).")
    assert (solution["status"], solution["cost"]) == ("found", 1)


@pytest.mark.parametrize(
    ("problem", "rules", "cause"),
    [
        (PACK, 'solver_option(pack, "--nonsense").', "nonsense"),
        (PACK, "time_limit(pack, soon).", "whole number of seconds"),
        (PACK, "given(pack, 7).", "not an atom"),
        (":~ X = 1..3. [2000000000, X]", "", "overflow"),
        (PACK + ":~ take(N), item(N, W, _). [W * 1000000000, N]", "", "pack.lp:6: overflow"),
    ],
)
def test_what_cannot_be_solved_is_perceived_with_its_cause(solved, problem, rules, cause):
    solution, _, decision = solved(problem, rules)
    assert solution["status"] == "unknown"
    assert cause in solution["error"] and cause in decision.warnings[0]


@pytest.mark.parametrize(
    ("problem", "rules", "message"),
    [
        ("a.\nb :- c(.", "", "pack.lp:2"),
        ("a.\n\np(X) :- a.", "", "pack.lp:3: error: unsafe variable X"),
        (PACK, "given(pakc, a).", "did you mean pack?"),
        (PACK, "given(pack, iten(a, 1, 1)).", "did you mean item?"),
    ],
)
def test_a_mistake_is_found_at_load_and_by_check(write, problem, rules, message):
    write("agent/problems/pack.lp", problem)
    folder = write("agent/agent.lp", AGENT + rules).parent
    assert message in oat("check", folder).output
    with pytest.raises(Fault):
        Agent(folder)


def test_replay_needs_no_problem_file(solved, tmp_path):
    solved(store=tmp_path / "a.db")
    (tmp_path / "agent/problems/pack.lp").unlink()
    assert oat("replay", tmp_path / "a.db").exit_code == 0
