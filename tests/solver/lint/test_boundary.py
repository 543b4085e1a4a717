"""A value that is written in another form than input arrives in stops loading."""

import pytest
from support import oat

from oat_asp import Fault

HEAD = """#include "oat/data.lp".
proposition(call(tool, text(user), number(size), set(flags), data)). attachment("Self", now, 1).
candidate(run(Tool)) :- call(_, Tool, _, _, _, _). effect(A, "Self", now, 1, use) :- candidate(A).
tool(T) :- call(_, T, _, _, _, _). user(U) :- call(_, _, U, _, _, _). size(S) :- call(_, _, _, S, _, _).
"""
CALL = {
    "@type": "call",
    "tool": "wipe",
    "user": "root",
    "size": 7,
    "flags": ["force"],
    "data": {"mode": "raw"},
}
VETO = "veto(policy, run(T)) :- tool(T), "


@pytest.mark.parametrize(
    ("rule", "wrong", "right"),
    [
        (VETO + 'denied(T). denied(%s; "Bash").', '"wipe"', "wipe"),
        (VETO + "not allowed(T). allowed(read). allowed(X) :- tool(X), X != %s.", '"wipe"', "wipe"),
        (VETO + "T = %s.", '"wipe"', "wipe"),
        (VETO + "#count { 1 : tool(%s) } > 0.", '"wipe"', "wipe"),
        ("veto(policy, run(%s)).", '"wipe"', "wipe"),
        ("veto(policy, run(T)) :- denied(T). denied(%s).", '"wipe"', "wipe"),
        ("veto(policy, A) :- denied(A). denied(run(%s)).", '"wipe"', "wipe"),
        (":- do(run(T)), risk(T, high). risk(%s, high).", '"wipe"', "wipe"),
        (VETO + "user(U), admin(U). admin(%s).", "root", '"root"'),
        (VETO + "size(%s).", '"7"', "7"),
        (VETO + "call(_, _, _, _, F, _), member(F, %s).", '"force"', "force"),
        (VETO + "call(_, _, _, _, _, D), field(D, %s, raw).", '"mode"', "mode"),
        (VETO + "call(_, _, _, _, _, D), field(D, mode, M), bad(M). bad(%s).", '"raw"', "raw"),
        (VETO + "user(U), @lower(U) = %s.", '"root"', "root"),
        (VETO + "denied(T). denied(%s)." + " denied(x)." * 1000, '"wipe"', "wipe"),
    ],
    ids=lambda value: value[-50:],
)
def test_the_wrong_form_stops_loading_and_the_right_one_matches(agent_of, rule, wrong, right):
    with pytest.raises(Fault, match=f"agent.lp:5: {wrong}.* can never match .* arrives as the \\w+ {right};"):
        agent_of(HEAD + rule % wrong)
    assert agent_of(HEAD + rule % right).step(CALL).primary.type == "silence"


@pytest.mark.parametrize("rule", ["denied(wipe).", "denied(T) :- call(_, T, _, _, F, _), member(F, force)."])
def test_a_word_in_quotes_does_not_get_past_a_constant(agent_of, rule):
    call = '(:call :tool "wipe" :size 1 :flags [:set "force"])'
    assert agent_of(f"{HEAD}{VETO}denied(T). {rule}").step(call).primary.type == "silence"


def test_a_text_role_cannot_be_joined_with_a_plain_one(agent_of):
    with pytest.raises(Fault, match="user of call is text and the role tool of call is not"):
        agent_of(HEAD + VETO + "user(T).")


@pytest.mark.parametrize(
    "rule",
    [
        'denied("wipe"; wipe).',
        "denied(wipe). subordinate(log(usage; U)) :- user(U). about(log(U), I) :- call(I, _, U, _, _, _).",
        'denied(T) :- label(T, _). label(wipe, "erase").',
        'denied(T) :- tool(T), @text(T) = "wipe".',
        'denied(wipe) :- mode("safe"). mode(M) :- tool(M). mode("safe").',
        'denied(T) :- named(tool, T). named(tool, wipe). named(user, "root").',
        'denied(wipe) :- user(U), not rank(U, _), rank(other, R), R < 5. rank("admin", 9; other, 1).',
    ],
)
def test_a_string_that_has_a_use_is_accepted(agent_of, rule):
    assert agent_of(f"{HEAD}{VETO}denied(T). {rule}").step(CALL).primary.type == "silence"


def test_scenarios_stop_at_it_too(write):
    write("a/a.scenario", "scenario one\n  wait\n  silent\n")
    result = oat("test", write("a/a.lp", HEAD + 'veto(policy, run("wipe")).').parent)
    assert result.exit_code == 1 and "can never match" in result.output
