"""The plain sentences that lead an explanation."""

import json
import re

import pytest
from support import oat

from oat_asp.tools.explain.absence import why_not
from oat_asp.tools.explain.account import why

KITCHEN = """#include "oat/dialogue/voice.lp".
proposition(order(guest, dish)).
proposition(shortage(dish)).
attachment("Ann", far, 50). attachment("Ann", near, 10). attachment("Self", near, 10).
menu(soup; stew).

% A dish is ruled out once it runs short.
ruled_out(Dish) :- shortage(_, Dish).

% A guest whose order has run short is offered what is left.
offered(Guest, Dish, Order) :- order(Order, Guest, Gone), ruled_out(Gone), menu(Dish), not ruled_out(Dish).
message(Guest, suggestion, instead(Dish), Order) :- offered(Guest, Dish, Order).
phrase(instead, plain, "Will {arg1} do?").
"""
SHORT = "(:order :guest :Ann :dish :soup) (:shortage :dish :soup)"


def account(answer):
    return " ".join(sentence.text for sentence in answer.account)


def test_speech_through_a_library_is_told_by_the_authors_rule_and_what_it_excluded(lived):
    answer = why(lived(KITCHEN, SHORT), "last")
    text = account(answer)
    assert text.startswith('I said to Ann (suggestion): "Will stew do?" The reason is my rule: A guest whose')
    assert "(agent.lp:12). Here, the order for Ann was soup" in text
    assert "It did not apply to soup, since soup was ruled out." in text
    assert "In cycle 1, I perceived that there was a shortage (dish: soup)." in text
    assert "It was worth 1,500 to Ann (heeded), at a cost of 30 to Ann (interruption)." in text
    assert "Silence was worth 1,470 less." in text
    assert str(answer).startswith("I said") and "_oat_" not in str(answer) + json.dumps(answer.to_json())


def test_the_weight_that_an_account_names_does_change_the_choice(lived):
    rules = "attachment(me, now, {}). attachment(you, now, 20). candidate(rest; help).\n"
    rules += "effect(rest, me, now, 2, ease). effect(help, you, now, 4, aid)."
    assert "attachment to you (horizon: now) been 26 instead of 20" in account(
        why(lived(rules.format(50)), 1)
    )
    for weight, chosen in ((26, "help"), (24, "rest")):
        assert lived(rules.format(50).replace("20", str(weight))).cycle(1).actions[0].type == chosen


def test_a_librarys_rules_open_on_request(write, tmp_path):
    oat("run", write("kitchen.lp", KITCHEN), write("in.oat", SHORT), "--store", tmp_path / "s.db")
    assert "by kitchen.lp:12 " in oat("why", tmp_path / "s.db", "S1.a2").stdout
    assert re.search(r"by oat/\S+  \w+\(.* :- ", oat("why", tmp_path / "s.db", "S1.a2", "--full").stdout)
    asked = ("why-not", tmp_path / "s.db", 1, "speak(Ann, suggestion, instead(soup))")
    assert "_oat_" not in oat(*asked).stdout and "_oat_" in oat(*asked, "--full").stdout
    assert "It needs not ruled_out(Dish), but there is ruled_out(soup)" in oat(*asked).stdout


@pytest.mark.parametrize(
    ("more", "situation", "reasons"),
    [
        ("", (), ["I had nothing to say"]),
        (
            'effect(S, "Self", near, -200, shyness) :- conveys(S, _).',
            SHORT,
            [
                "silence outscored",
                'say "Will stew do?" to Ann',
                "530 less",
                "2,000 to me (shyness, agent.lp:14)",
            ],
        ),
        (
            "\n% Nobody speaks during grace.\nveto(manners, S) :- conveys(S, _), grace.\ngrace.",
            SHORT,
            ["was vetoed", "manners vetoed", "there was grace", "Nobody speaks during grace (agent.lp:16)."],
        ),
    ],
)
def test_silence_has_a_reason(lived, more, situation, reasons):
    text = account(why(lived(KITCHEN + more, situation), "last"))
    assert text.startswith("I said nothing") and all(reason in text for reason in reasons), text


def test_an_outscored_action_is_not_called_vetoed(lived):
    rules = "attachment(me, now, 1). subordinate(a; b). effect(a, me, now, 2, x). effect(b, me, now, 1, x).\n"
    stream = lived(rules + ":- do(a), do(b).")
    for answer in (why(stream, 1), why_not(stream, 1, "b")):
        assert "vetoed" not in str(answer) and "rejects" not in str(answer)
        assert [veto["outscored"] for veto in answer.to_json()["vetoes"]] == [True]


def test_a_refusal_names_the_fact_that_was_missing(lived):
    rules = """proposition(job(part)). skill(paint). attachment("Self", now, 1). attachment("Bo", now, 9).
        reply(speak("Bo", (yes; no), Part, plain), Job) :- job(Job, Part).
        candidate(S) :- reply(S, _). about(S, Job) :- reply(S, Job).
        effect(speak(To, yes, Part, M), To, now, 5, help) :- reply(speak(To, yes, Part, M), _), skill(Part).
        effect(speak(To, no, Part, M), "Self", now, 1, rest) :- reply(speak(To, no, Part, M), _)."""
    text = account(why(lived(rules, "(:job :part :weld)"), 1))
    assert "there was no skill (part: weld) (agent.lp:4)" in text


def test_silence_names_what_the_nearest_rule_for_speech_lacked(lived):
    rules = """proposition(heat(level)). attachment(me, now, 1). candidate(rest). effect(rest, me, now, 1, x).
        % Heat is worth a warning.
        subordinate(speak("Ann", warning, hot, plain)) :- heat(_, Degrees), Degrees > 30."""
    text = account(why(lived(rules, "(:heat :level 20)"), 1))
    assert text.startswith("I chose to rest.") and "I had nothing to say" in text
    assert "Heat is worth a warning (agent.lp:3). It needs Degrees > 30, but 20 > 30 is false." in text


def test_why_not_finds_the_authors_rule_among_the_libraries(lived):
    rules = KITCHEN.replace("dialogue/voice.lp", "dialogue.lp")
    text = account(why_not(lived(rules, "(:order :guest :Ann :dish :soup)"), 1, "speak(Ann)"))
    assert "The nearest rule: A dish is ruled out once it runs short (agent.lp:8)." in text


def test_why_not_follows_a_move_to_the_authors_rule_or_to_the_state_of_its_conversation(lived):
    rules = """#include "oat/protocols/cfa.lp". attachment("Bo", now, 1).
        way(oil; tar). banned(tar). skill(weld).
        detail(Job, counter, Way) :- conversation(Job, cfa, _, _, _, _), way(Way), not banned(Way).
        effect(Speech, "Bo", now, 5, help) :- option(Speech, Job, promise),
            conversation(Job, _, _, _, Part, _), skill(Part)."""
    stream = lived(rules, "(:speech_act :speaker :Bo :type :request :content :paint)")
    asked = {
        "speak(Bo, counter, move(detail: tar))": "It needs not banned(Way), but there is banned(tar)",
        "speak(Bo, promise)": "there is no skill(paint), only skill(weld)",
        "speak(Bo, report)": "paint, requested)",
    }
    for action, reason in asked.items():
        assert reason in account(why_not(stream, 1, action, seconds=0))


def test_a_librarys_veto_names_the_authors_rule_behind_it(lived):
    rules = '#include "oat/guard.lp".\n% Records are kept.\n'
    rules += 'forbidden(Call, "No.") :- tool_call(Call, "delete", _).'
    text = account(
        why_not(lived(rules, {"@type": "tool_call", "tool": "delete", "arguments": {}}), 1, "allow")
    )
    assert (
        "allow (the tool call S1.f1)" in text
        and "Behind it is my rule: Records are kept (agent.lp:3)." in text
    )


def test_the_runner_up_is_told_with_what_it_lost_on(lived):
    rules = """attachment(me, now, 1). toll(bridge, 2; ferry, 9). candidate(go(Way)) :- toll(Way, _).
        effect(go(Way), me, now, 20, arrival) :- toll(Way, _).
        effect(go(Way), me, now, -Coins, expense) :- toll(Way, Coins)."""
    assert "It lost most on expense (agent.lp:3), since the toll for ferry was 9 coins, while" in account(
        why(lived(rules), 1)
    )


def test_a_step_that_was_given_up_is_explained_by_its_failure(lived):
    rules = """#include "oat/plans.lp". proposition(order). attachment("Self", far, 100).
        goal(g(Order), "Self", arrive) :- order(Order). desired(arrive, there).
        adds(ride, there). observable(there)."""
    text = account(why_not(lived(rules, "(:order)", *[()] * 30), "last", "ride"))
    assert "never a candidate" in text and "failure (step: ride)" in text and "keeps slipping" in text
