"""`oat protocol`."""

import json

import pytest
from puppets import PUPPET, Puppet, play
from support import json_lines, oat, oat_json, refusal

from oat_asp.shipped import shipped_protocols

REVIEW = """
transition(review, start, author, offer, reading).
transition(review, reading, reviewer, sign, signed).
transition(review, signed, author, merge, merged).
gate(review, sign_off, 1, reviewer).
passes(review, reading, sign, sign_off).
success(review, merged).
"""


def test_the_shipped_protocols_have_no_flaws():
    assert shipped_protocols() == ["cfa", "contract_net", "three_phase"]
    for name in shipped_protocols():
        result = oat("protocol", name)
        assert result.exit_code == 0 and result.stdout.endswith("no flaws\n")


def test_a_crossing_comes_with_its_trace_and_its_result():
    lines = oat("protocol", "cfa").stdout.splitlines()
    place = lines.index("  in promised, after requester request, performer promise")
    assert lines[place + 1] == "    withdraw against report, revoke -> withdrawn"


@pytest.mark.parametrize(
    "more, expected",
    [
        ("transition(review, lost, author, find, merged).", {"unreachable": None}),
        ("transition(review, signed, author, park, parked).", {"dead_end": "offer sign park"}),
        ("transition(review, (reading; arguing), author, argue, arguing).", {"endless": "offer argue"}),
        ("transition(review, reading, author, force, merged).", {"ungated": "offer force"}),
        ("requires(review, reading, sign_off).", {"ungated": "offer"}),
        ("voids(review, merge, sign_off).", {"ungated": "offer sign merge"}),
        ("transition(review, reading, author, sign, signed).", {"trespass": "offer"}),
        ("transition(review, signed, author, amend, reading).", {"stale_approval": "offer sign amend"}),
        ("transition(review, signed, author, amend, reading). voids(review, amend, sign_off).", {}),
        ("transition(review, signed, author, merge, signed).", {"two_outcomes": None}),
        ("transition(review, merged, author, undo, signed).", {"after_end": None}),
        ("transition(review, signed, editor, merge, merged).", {"roles": None}),
        ("owes(review, singed, author).", {"unknown": None}),
    ],
)
def test_each_flaw_is_found_with_a_shortest_trace(write, more, expected):
    result = oat("protocol", write("review.lp", REVIEW + more), "--format", "json")
    (protocol,) = json_lines(result.stdout)
    traces = {
        flaw["kind"]: flaw["trace"] and " ".join(s["move"] for s in flaw["trace"])
        for flaw in protocol["flaws"]
    }
    assert (traces, result.exit_code) == (expected, 1 if expected else 0)


def test_a_long_trace_is_found_whole(write):
    chain = "transition(p, start, a, go, 0). transition(p, N, b, on, N + 1) :- N = 0..39."
    (protocol,) = oat_json("protocol", write("chain.lp", chain))
    assert [(flaw["kind"], len(flaw["trace"])) for flaw in protocol["flaws"]] == [("dead_end", 41)]


def test_a_users_protocol_runs_as_it_is_written(agent_of):
    rules = '#include "oat/protocol.lp".' + REVIEW + PUPPET
    author, reviewer = Puppet("Author", agent_of(rules)), Puppet("Reviewer", agent_of(rules))
    play(author, reviewer, "offer", "sign", "merge")
    assert author.conversation().state == reviewer.conversation().state == "merged"
    assert author.decision.speech[0]["utterance"] == "I merge job."


def test_names_stay_text_in_a_drawing(write):
    name = json.dumps('a"; --> <b>\n')
    file = write("review.lp", REVIEW.replace("signed", name))
    assert oat("protocol", file, "--format", "mermaid").stdout.splitlines() == [
        "stateDiagram-v2",
        '    state "reading" as s1',
        '    state "a#34;#59; #45;#45;#62; #60;b#62;#92;n" as s2',
        '    state "merged" as s3',
        "    [*] --> s1 : author offer",
        "    s1 --> s2 : reviewer sign (passes sign_off)",
        "    s2 --> s3 : author merge",
        "    s3 --> [*]",
    ]
    edge = r'"reading" -> "a\"; --> <b>\\n" [label="reviewer sign (passes sign_off)", style=bold];'
    assert edge in oat("protocol", file, "--format", "dot").stdout


def test_mistakes_in_the_request_are_named(write):
    two = write("two.lp", REVIEW + REVIEW.replace("(review", "(audit"))
    assert oat("protocol", two, "--only", "audit").stdout.startswith("audit: author and reviewer")
    for arguments, cause in [
        (["three-phase"], "did you mean three_phase?"),
        ([write("empty.lp", "sunny.")], "defines no protocol"),
        ([write("broken.lp", "sunny.\ntransition(a, b")], "broken.lp:2"),
        ([write("huge.lp", "transition(p, start, a, 1..1001, end).")], "more than 1000 transitions"),
        ([two, "--format", "mermaid"], "choose from audit, review"),
        ([two, "--only", "vote"], "no protocol here is named vote"),
    ]:
        assert cause in refusal("protocol", *arguments)
