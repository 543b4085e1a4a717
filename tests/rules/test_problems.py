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


def test_a_constraint_written_as_an_odd_loop_is_named(solved):
    rules = "picked(why(P), P) :- in_conflict(_, P)."
    assert solved("{ a }.\nf :- a, not f.\n:- not a.", rules)[1] == ["pack.lp:2", "pack.lp:3"]


def test_a_problem_that_only_its_facts_bound_is_solved(solved):
    problem = "n(0). n(N + 1) :- n(N), not item(n, N, 4). #show. #show N : n(N)."
    assert solved(problem)[1] == [0, 1, 2, 3]


WALK = """#include <incmode>.
at(0, 0).
#program step(t).
1 { go(1..2, t) } 1.  at(P + D, t) :- at(P, t - 1), go(D, t).
#program check(t).
:- query(t), item(n, Far, _), not at(2 * Far, t).
#show go/2.
"""


@pytest.mark.parametrize(
    ("constants", "status", "steps"),
    [("", "optimal", 3), ("#const imin = 6.", "optimal", 5), ("#const imax = 3.", "unsatisfiable", 0)],
)
def test_an_incremental_encoding_takes_steps_as_in_clingo(solved, constants, status, steps):
    solution, picked, _ = solved(WALK + constants)
    assert (solution["status"], len(picked)) == (status, steps)


@pytest.mark.parametrize(
    ("problem", "hint"),
    [
        (PACK + ":- tkae(n).", "did you mean take?"),
        (PACK + ":- take(N), item(N, 9).", "did you mean item/3?"),
        (PACK + "#show N : heavy(N).", "derive given(pack, ...)"),
    ],
)
def test_check_warns_of_an_atom_that_never_holds(write, problem, hint):
    write("agent/problems/pack.lp", problem)
    told = oat("check", write("agent/agent.lp", AGENT).parent).output
    assert "pack.lp:6: warning: nothing derives or gives" in told and hint in told


def test_check_is_silent_on_atoms_that_are_given_declared_or_included(write):
    write("agent/problems/limits.lp", ":- take(N), banned(N), wet. #defined banned/1. #external wet.")
    write("agent/problems/pack.lp", PACK + '#include "limits.lp".')
    assert oat("check", write("agent/agent.lp", AGENT).parent).output == ""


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
        ("#theory t { n { }; &a/0 : n, any }.\n&a { x }.", "", "pack.lp:2: error: theory atoms"),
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
