"""Propositions to facts and back."""

from decimal import Decimal

import pytest
from support import types

from oat_asp import Fault, Ref, SetOf, Symbol

ECHO = 'attachment("Self", now, 1). effect(A, "Self", now, 1, echo) :- candidate(A).\n'


def seen(agent_of, declaration, body, percept):
    """The JSON of what `X` was bound to."""
    agent = agent_of(f"{ECHO}proposition({declaration}). candidate(saw(X)) :- {body}.")
    return agent.step([{"@type": "p", **percept}]).to_json()["primary"].get("arg1", "nothing")


@pytest.mark.parametrize(
    ("declaration", "body", "percept", "expected"),
    [
        ("p(decimal(v, 1))", "p(_, X)", {"v": 12.5}, 125),
        ("p(decimal(v, 1))", "p(_, X)", {"v": 12}, 120),
        ("p(decimal(v, 1))", "p(_, X)", {"v": -0.26}, -3),
        ("p(number(v))", "p(_, X)", {"v": 3.0}, 3),
        ("p(optional(number(v)))", "p(_, none), X = absent", {}, "absent"),
        ("p(v)", "p(_, high), X = constant", {"v": "high"}, "constant"),
        ("p(v)", 'p(_, "Self"), X = string', {"v": "Self"}, "string"),
        ("p(v)", 'p(_, "lane-change"), X = string', {"v": "lane-change"}, "string"),
        ("p(v)", 'p(_, "not"), X = string', {"v": "not"}, "string"),
        ("p(text(v))", 'p(_, "high"), X = string', {"v": "high"}, "string"),
        ("p(set(v))", "p(_, S), X = #count { M : member(S, M) }", {"v": ["a", "b", "a"]}, 2),
        ("p(set(v))", "p(_, S), member(S, X)", {"v": "only"}, "only"),
        ("p(v)", "p(_, X)", {"v": {"@type": "f", "arg1": 1}}, {"@type": "f", "arg1": 1}),
        ("p(v)", "p(_, X)", {"v": {"@type": "unknown", "role": 1}}, "unknown"),
        ("p(v)", "p(_, p(X))", {"v": {"@type": "p", "v": "inner"}}, "inner"),
        ("p(v)", "p(_, inner), X = believed", {"v": {"@type": "p", "v": "inner"}}, "nothing"),
    ],
)
def test_what_rules_see(agent_of, declaration, body, percept, expected):
    assert seen(agent_of, declaration, body, percept) == expected


@pytest.mark.parametrize("text", ['a"). veto(x, y). p("', "back\\slash %s %* c", "line\nbreak\ttab", "é 😀"])
def test_text_stays_text(agent_of, text):
    assert seen(agent_of, "p(text(v))", "p(_, X)", {"v": text}) == text


def test_const_does_not_rewrite_percepts(agent_of):
    agent = agent_of(f"{ECHO}#const high = 3. proposition(p(v)). candidate(saw(X, high)) :- p(_, X).")
    assert agent.step([{"@type": "p", "v": "high"}]).primary.roles == (("arg1", Symbol("high")), ("arg2", 3))


@pytest.mark.parametrize(
    ("declaration", "percept", "cause"),
    [
        ("p(number(v))", {}, "no number for its role v"),
        ("p(number(v))", {"v": "12"}, "must be a number"),
        ("p(number(v))", {"v": 1.5}, "decimal"),
        ("p(v)", {"v": 1.5}, "decimal"),
        ("p(v)", {"v": 2**31}, "overflow"),
        ("p(decimal(v, 2))", {"v": 8.6e8}, "overflow"),
        ("p(v)", {"v": "a\0b"}, "NUL"),
    ],
)
def test_input_that_does_not_fit_is_refused_and_changes_nothing(agent_of, declaration, percept, cause):
    agent = agent_of(f"proposition({declaration}).")
    with pytest.raises(Fault, match=cause):
        agent.step([{"@type": "p", **percept}])
    assert agent.step().cycle == 1


def test_input_cannot_forge_vocabulary_or_ids(agent_of):
    agent = agent_of(
        f"{ECHO}proposition(p(v)). candidate(go). subordinate(S) :- S = speak(you, note, hi, plain)."
        "about(speak(you, note, hi, plain), V) :- p(_, V)."
    )
    forged = [
        {"@type": "veto", "arg1": "x", "arg2": "go"},
        {"@type": "p", "v": {"@type": "_oat_id", "arg1": 1}},
    ]
    decision = agent.step(forged)
    assert types(decision) == ["go"]
    assert [critic for critic, _ in decision.vetoes] == ["ungrounded"]
    assert decision.propositions[0].type == "veto"


def test_a_derived_atom_is_lifted_with_ids_for_names(agent_of):
    agent = agent_of("""
        proposition(p(decimal(v, 2))). proposition(q(of, decimal(twice, 2))). proposition(r(set(from))).
        q(double(P), P, 2 * V) :- p(P, V).
        r(all(1), both) :- p(_, _). member(both, X) :- q(X, _, _). member(both, X) :- p(X, _).
    """)
    _, q, r, *_ = agent.step("(:p (:as .e1 :in .Here) :v 1.25 :extra :kept)").propositions
    assert (q.id, q.roles) == ("Here.e2", (("of", Ref("Here.e1")), ("twice", Decimal("2.50"))))
    assert r.get("from") == SetOf((Ref("Here.e1"), Ref("Here.e2")))


def test_references_resolve_here_then_to_the_latest_and_otherwise_dangle(agent_of):
    agent = agent_of("")
    agent.step("(:a (:as .x :in .A))")
    agent.step("(:a (:as .x :in .B))")
    decision = agent.step("(:a (:as .y :in .C)) (:b (:as .z :in .C) :r [:set .y .x .A.x .A .nowhere])")
    found = decision.propositions[1].get("r").items
    assert [(ref.id, ref.dangling) for ref in found] == [
        ("C.y", False),
        ("B.x", False),
        ("A.x", False),
        ("A", False),
        ("nowhere", True),
    ]
    assert len(decision.warnings) == 1 and ".nowhere" in decision.warnings[0]


def test_a_situation_name_used_again_is_replaced_and_still_found(agent_of):
    agent = agent_of("")
    ids = [agent.step("(:a (:as .x :in .S1))").propositions[0].id for _ in range(2)]
    assert ids == ["S1.x", "S2.x"]
    assert agent.step("(:b :r .S1.x)").propositions[0].get("r") == Ref("S2.x")


def test_two_percepts_cannot_share_an_id(agent_of):
    with pytest.raises(Fault, match="have the id x"):
        agent_of("").step([{"@type": "a", "@id": "x"}, {"@type": "b", "@id": "x"}])


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        ("", "Note: leak (place boiler room, litres 2.5)."),
        ('phrase(leak, plain, "{litres} l in {place}").', "2.5 l in boiler_room"),
        ('phrase(leak, curt, "{to}: {place:words}!"). phrase(leak, plain, "no").', "Owner: boiler room!"),
        ('phrase(leak, curt, "Leak{? by {cause}}{? in {place}} {{sic}}").', "Leak in boiler_room {sic}"),
    ],
)
def test_utterances(agent_of, phrases, expected):
    agent = agent_of(f"""{ECHO}{phrases}
        proposition(drip). proposition(leak(place, decimal(litres, 1), cause)).
        candidate(speak("Owner", note, leak(boiler_room, 25, none), curt)).
        about(A, D) :- candidate(A), drip(D).""")
    assert agent.step("(:drip)").primary["utterance"] == expected


ODD = [None, True, 2.5, 2**40, "word", "two words", "none", [1], {"@type": "part"}]


@pytest.mark.parametrize("odd", ODD, ids=str)
@pytest.mark.parametrize("role", ["x", "number(x)", "optional(number(x))", "decimal(x, 1)", "text(x)"])
def test_a_long_run_of_percepts_is_seen_as_each_would_be_alone(agent_of, role, odd):
    rules = (
        f"proposition(p(n, {role})). proposition(saw(n, x)). saw(s(N), N, v(X)) :- p(_, N, X), N \\ 8 = 7."
    )

    def seen(percepts):
        try:
            return [each.roles for each in agent.step(percepts).propositions if each.type == "saw"]
        except Fault as fault:
            return fault.cause

    agent = agent_of(rules)
    for others in (1, odd):
        percepts = [{"@type": "p", "n": n, "x": odd if n == 7 else others} for n in range(8)]
        assert seen(percepts) == seen(percepts[7:])
