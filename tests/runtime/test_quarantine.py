import json

import pytest
from support import oat_json

from tests.support import json_lines, oat, piped

BAKER = """
proposition(cake(number(slices), number(guests))).
attachment("Self", now, 1).
candidate(serve(Slices / Guests)) :- cake(_, Slices, Guests).
candidate(regret(Number)) :- input_set_aside(_, Number, _, _).
subordinate(A) :- candidate(A).
effect(A, "Self", now, 1, manners) :- candidate(A).
#include "oat/set_aside.lp".
"""
LIBRARIAN = """
proposition(loan(book, number(weeks))).
proposition(returned(book)).
standing(loan).
attachment("Self", now, 1).
ended(Loan) :- loan(Loan, Book, _), returned(_, Book).
candidate(remind(Book, 52 / Weeks)) :- loan(Loan, Book, Weeks), past(loan(Loan, _, _), _).
effect(A, "Self", now, 1, order) :- candidate(A).
"""
CASHIER = """
proposition(bill(number(sum), number(diners))).
attachment("Self", now, 1).
reply(speak(Who, answer, each(S / D), plain), Act) :- speech_act(Act, Who, ask, bill(S, D), _).
candidate(S) :- reply(S, _).
about(S, Act) :- reply(S, Act).
effect(S, "Self", now, 1, service) :- reply(S, _).
"""


def cake(guests):
    return json.dumps({"@type": "cake", "slices": 12, "guests": guests}) + "\n"


def loan(book, weeks):
    return json.dumps({"@type": "loan", "book": book, "weeks": weeks}) + "\n"


def deeds(result):
    """Each action but silence, as its type and values."""
    actions = [a for cycle in json_lines(result.stdout) for a in (cycle["primary"], *cycle["subordinates"])]
    found = [tuple(value for role, value in each.items() if role != "@id") for each in actions]
    return [each for each in found if each[0] != "silence"]


def waiting(store):
    return oat_json("set-aside", store)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "kept.db"


def run_piped(agent, store, text):
    with piped(text) as path:
        return oat("run", agent, path, "--store", store, "--format", "json")


@pytest.mark.parametrize("poison", [cake(0), cake("many"), cake(2**40), "{oops\n"])
def test_a_pipe_goes_on_and_the_agent_perceives_what_it_missed(write, store, poison):
    result = run_piped(write("baker.lp", BAKER), store, cake(3) + poison + cake(6))
    assert sorted(deeds(result)) == [("regret", 1), ("serve", 2), ("serve", 4)]
    assert result.exit_code == 1 and "set aside as number 1" in result.stderr
    assert [each["number"] for each in waiting(store)] == [1]


def test_a_file_stops_at_its_first_fault(write, store):
    cakes = write("cakes.jsonl", cake(3) + cake(0) + cake(6))
    result = oat("run", write("baker.lp", BAKER), cakes, "--store", store, "--format", "json")
    assert (deeds(result), result.exit_code, waiting(store)) == ([("serve", 4)], 1, [])


def test_it_runs_once_when_the_rules_are_mended(write, store):
    baker = write("baker.lp", BAKER)
    run_piped(baker, store, cake(0) + "[]\n")
    retry = ("run", baker, "--store", store, "--retry", "all", "--format", "json")
    assert "stays set aside" in oat(*retry).stderr
    write("baker.lp", BAKER.replace("/ Guests", "/ (Guests + 1)"))
    assert deeds(oat(*retry)) == [("serve", 12)]
    assert (deeds(oat(*retry)), waiting(store)) == ([], [])


def test_it_can_be_given_up(write, store):
    run_piped(write("baker.lp", BAKER), store, cake(0) + cake("x"))
    assert oat("set-aside", store, "--discard", 1).exit_code == 0
    assert [each["input"]["propositions"][0]["guests"] for each in waiting(store)] == ["x"]


def test_a_standing_proposition_that_faults_later_is_hidden_until_the_rules_are_mended(write, store):
    librarian = write("librarian.lp", LIBRARIAN)
    result = run_piped(librarian, store, loan("emma", 0) + loan("ulysses", 4) + "[]\n")
    assert deeds(result) == [("remind", "ulysses", 13)]
    assert [each["hidden"] for each in waiting(store)] == [["S1.f1"]]
    assert "every decision is the same" in oat("replay", store).stdout
    assert "ulysses" in oat("why", store, "S3.a1").stdout
    write("librarian.lp", LIBRARIAN.replace("/ Weeks", "/ (Weeks + 1)") + "subordinate(A) :- candidate(A).")
    mended = oat("run", librarian, "--store", store, "--retry", 1, "--format", "json")
    assert ("remind", "emma", 52) in deeds(mended)


def test_what_was_cancelled_while_it_was_hidden_does_not_come_back(write, store):
    librarian = write("librarian.lp", LIBRARIAN)
    run_piped(librarian, store, loan("emma", 0) + '[]\n{"@type": "returned", "book": "emma"}\n')
    write("librarian.lp", LIBRARIAN.replace("/ Weeks", "/ (Weeks + 1)"))
    mended = oat(
        "run", librarian, write("idle.jsonl", "[]"), "--store", store, "--retry", 1, "--format", "json"
    )
    assert (deeds(mended), waiting(store)) == ([], []) and "later input has ended it" in mended.stderr


def test_the_result_of_an_effector_cannot_jam_the_agent(write, store):
    rules = BAKER + "candidate(tip(10 / Left)) :- action_result(_, _, succeeded, Left)."
    write(
        "baker/agent.py",
        "def setup(agent):\n    agent.add_effector('serve', lambda action: action['arg1'] - 4)",
    )
    baker = write("baker/baker.lp", rules).parent
    result = run_piped(baker, store, cake(3) + cake(2) + "[]\n")
    assert sorted(deeds(result)) == [("regret", 1), ("serve", 4), ("serve", 6), ("tip", 5)]
    assert "every decision is the same" in oat("replay", store).stdout
    write("baker/baker.lp", rules.replace("/ Left", "/ (Left + 1)"))
    assert deeds(oat("run", baker, "--store", store, "--retry", 1, "--format", "json")) == [("tip", 10)]


def test_nor_can_the_notice_that_something_was_set_aside(write, store):
    baker = write("baker.lp", BAKER.replace("regret(Number)", "regret(1 / (Number - 1))"))
    assert deeds(run_piped(baker, store, cake(0) + cake(3) + cake(4))) == [("serve", 4), ("serve", 3)]
    assert len(waiting(store)) == 1


def test_a_member_tells_the_sender_and_goes_on(write, tmp_path):
    write("cashier.lp", CASHIER)
    society = write("society.toml", '[members.Kim]\nperson = true\n[members.Cashier]\nagent = "cashier.lp"\n')
    lines = ":ask (:bill :sum 60 :diners 0)\n:ask (:bill :sum 60 :diners 4)\n"
    result = oat("run", society, write("kim.txt", lines), "--store", tmp_path / "work")
    said = [line for line in result.stdout.splitlines() if line.startswith("Cashier to Kim")]
    assert "set it aside as number 1" in said[0] and "each (15)" in said[1]
    assert [(each["member"], each["sender"]) for each in waiting(tmp_path / "work")] == [("Cashier", "Kim")]
    write("cashier.lp", CASHIER.replace("S / D", "S / (D + 1)"))
    assert "each (60)" in oat("run", society, "--store", tmp_path / "work", "--retry", "Cashier:1").stdout


def test_speech_that_is_too_deep_for_the_post_goes_without_its_content(write, tmp_path):
    rules = """
    #include "oat/data.lp".
    proposition(form(body)).
    attachment("Self", now, 1).
    candidate(speak("B", inform, in(a(sealed(box(Body)))), plain)) :- form(_, Body).
    about(S, Form) :- candidate(S), form(Form, _).
    effect(S, "Self", now, 1, duty) :- candidate(S).
    """
    write("clerk.lp", rules)
    society = write("society.toml", '[members.A]\nagent = "clerk.lp"\n[members.B]\nagent = "clerk.lp"\n')
    forms = "".join('{"@type": "form", "body": ' + '{"k": ' * n + "1" + "}" * (n + 1) + "\n" for n in (62, 0))
    result = oat("run", society, write("forms.jsonl", forms), "--store", tmp_path / "work")
    assert "without its content" in result.stderr and "box (1)" in result.stdout
    assert [each["member"] for each in waiting(tmp_path / "work")] == ["A"]
