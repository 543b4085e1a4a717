import json
import shutil

import pytest
from support import oat

from oat_asp.errors import Fault
from oat_asp.shipped import EXAMPLES
from oat_asp.tools.explain.absence import why_not
from oat_asp.tools.explain.account import why

WATCH = """proposition(ping(n)).
attachment(me, now, 10).
"""


def steps(answer):
    return [
        (node["via"], node["id"], node["rule"] and node["rule"]["line"]) for node in answer.to_json()["chain"]
    ]


def line_of(text, start):
    return next(n for n, line in enumerate(text.splitlines(), 1) if line.startswith(start))


def test_the_chain_comes_from_the_stored_rules_after_the_files_are_gone(tmp_path):
    folder = shutil.copytree(EXAMPLES / "crossing", tmp_path / "driver")
    rules = (folder / "crossing.lp").read_text()
    oat("run", folder, folder / "sample.oat", "--store", tmp_path / "s.db")
    shutil.rmtree(folder)
    found = json.loads(oat("why", tmp_path / "s.db", "S1.a2", "--format", "json").stdout)
    assert [(node["id"], node["rule"] and node["rule"]["line"]) for node in found["chain"]] == [
        ("S1.a2", line_of(rules, "subordinate(")),
        ("S1.e1", line_of(rules, "risk(")),
        ("S1.f1", None),
    ]
    assert [found[name]["score"] for name in ("chosen", "runner_up", "silence")] == [100, -2700, -3200]
    text = oat("why", tmp_path / "s.db", "S1.a2").stdout
    assert f"by crossing.lp:{line_of(rules, 'risk(')}  risk(too_near(Sighting)" in text
    assert "distance(object: Car#1212, meters: 12.5)  [perceived]" in text


def test_each_cycle_is_explained_by_its_own_revision(write, tmp_path):
    for padding in ("", "\n\n"):
        rules = write("a.lp", f"{padding}candidate(go). attachment(me, now, 1). effect(go, me, now, 1, x).")
        oat("run", rules, write("in.jsonl", "[]\n"), "--store", tmp_path / "s.db")
    assert "by a.lp:1 " in oat("why", tmp_path / "s.db", "S1.a1").stdout
    assert "by a.lp:3 " in oat("why", tmp_path / "s.db", "S2.a1").stdout


def test_the_rule_is_the_one_that_fired_and_what_it_read_is_shown(lived):
    rules = f"""{WATCH}proposition(alarm(level)).
        alarm(a(1), high) :- ping(_, loud).
        alarm(a(1), high) :- noisy.
        noisy :- #count {{ P : past(ping(P, soft), _) }} >= 2.
        candidate(duck) :- alarm(_, high).
        effect(duck, me, now, 1, safe)."""
    stream = lived(rules, "(:ping :n :soft)", "(:ping :n :soft)", ())
    assert steps(why(stream, "S3.a1")) == [
        (None, "S3.a1", 7),
        ("read", "S3.e1", 5),
        ("read", "S1.f1", None),
        ("read", "S2.f1", None),
    ]


def test_an_atom_is_not_explained_by_a_rule_that_needs_it(lived):
    rules = f"{WATCH}proposition(p(x)).\np(n(1), a) :- q.\nq :- p(_, a).\np(n(1), a) :- ping(_, _)."
    assert steps(why(lived(rules, "(:ping :n 1)"), "e1")) == [(None, "S1.e1", 6), ("read", "S1.f1", None)]


def test_a_rule_is_judged_by_what_its_own_phase_saw(lived):
    rules = f"""{WATCH}proposition(note(x)).
        candidate(go). effect(go, me, now, 1, x).
        #program observe.
        note(n(1), early) :- ping(_, _), not busy.
        #program base.
        busy :- ping(_, _).
        #program act.
        note(n(2), late) :- do(go)."""
    stream = lived(rules, "(:ping :n 1)")
    assert [steps(why(stream, id))[0][2] for id in ("e1", "e2")] == [6, 10]


def test_scores_are_split_by_entity_horizon_and_future(lived):
    rules = """attachment(me, now, 10). attachment("Dog", far, 2).
        future(dry, 75). future(wet, 25).
        wellbeing(me, now, 0). guardrail(me, now, 0, 40).
        candidate(walk; stay).
        effect(walk, "Dog", far, 30, fun). effect(walk, me, now, -2, soaked, wet).
        effect(stay, me, now, 1, rest).
        veto(restless, silence)."""
    answer = why(lived(rules), "last")
    found = answer.to_json()
    parts = [
        (p["entity"], p["horizon"], p["future"], p["points"], p["rule"]["line"])
        for p in found["chosen"]["parts"]
    ]
    assert parts == [("Dog", "far", None, 60, 5), ("me", "now", "wet", -5, 5), ("me", "now", "wet", -10, 3)]
    assert (found["runner_up"]["score"], found["silence"]["allowed"]) == (10, False)
    assert [(veto["critic"], veto["rule"]["line"]) for veto in found["vetoes"]] == [("restless", 7)]
    assert "me, now, if wet (25%), guardrail" in str(answer)


def test_a_blocked_cycle_names_its_critics(lived):
    text = str(why(lived("candidate(go).\n:- do(go).\n:- primary(silence)."), 1))
    assert "blocked" in text and "agent.lp:2 rejects go" in text and ":- primary(silence)." in text


def test_a_loop_is_shown_once(lived):
    stream = lived("", "(:a (:as .x) :next .y) (:b (:as .y) :next .x :also .gone)")
    answer = why(stream, "x")
    assert [(n["id"], n["again"]) for n in answer.to_json()["chain"]] == [
        ("S1.x", False),
        ("S1.y", False),
        ("S1.x", True),
    ]
    assert "a loop" in str(answer) and "gone is not in the stream" in str(answer)


def test_a_long_chain_is_folded_but_its_end_is_named_and_it_can_be_opened(lived):
    links = " ".join(f"(:link (:as .k{n}) :from .k{n - 1})" for n in range(1, 1200))
    stream = lived("", f"(:origin (:as .k0)) {links}")
    short = why(stream, "k100")
    assert len(short.lines()) < 40 and "it reaches S1.k0  origin" in str(short)
    assert "over 500 more" in str(why(stream, "k1199"))
    whole = why(stream, "k1199", depth=2000, limit=2000)
    assert json.loads(json.dumps(whole.to_json()))["chain"][-1]["id"] == "S1.k0"
    assert max(map(len, whole.lines())) < 140


def test_a_wide_chain_is_cut_at_the_limit(lived):
    items = " ".join(f"(:item (:as .k{n}))" for n in range(300))
    stream = lived("", f"{items} (:all (:as .top) :of [:set {' '.join(f'.k{n}' for n in range(300))}])")
    answer = why(stream, "top", limit=10)
    assert len(answer.to_json()["chain"]) == 10 and "291 more links from S1.top" in str(answer)


def test_an_unlifted_percept_does_not_upset_the_rerun(lived):
    rules = f"""{WATCH}proposition(echo(of)).
        unlifted(P) :- ping(P, _).
        candidate(go) :- echo(_, P), ping(P, _).
        effect(go, me, now, 1, x)."""
    answer = why(lived(rules, "(:ping (:as .p) :n 1) (:echo (:as .q) :of .p)"), "a1")
    assert steps(answer) == [(None, "S1.a1", 5), ("read", "S1.q", None)] and not answer.notes


def test_control_characters_stay_text(lived):
    percept = {
        "@type": "speech_act",
        "speaker": "Ann",
        "type": "assertion",
        "utterance": "a\x1b[2J\r\nb\u202e",
    }
    text = str(why(lived("", percept), "f1"))
    assert '"a\\u001b[2J\\r\\nb\\u202e"' in text and "\x1b" not in text


@pytest.mark.parametrize(
    ("id", "hint"),
    [
        ("S1.a9", "cycle 1 has S1.d1, S1.a1"),
        ("7", "cycles 1 to 1"),
        ("9" * 30, "cycles 1 to 1"),
        ("\udc80", "no proposition"),
    ],
)
def test_an_unknown_id_says_what_there_is(lived, id, hint):
    with pytest.raises(Fault, match=hint):
        why(lived(""), id)


def test_a_bundle_that_was_not_proved_best_is_explained_as_it_was_recorded(lived):
    rules = """proposition(note(of)). attachment(me, now, 1). candidate(a; b).
        effect(a, me, now, 1, x). effect(b, me, now, 2, x).
        note(n(1), first) :- do(a).
        note(n(1), second) :- do(b)."""
    stream, worse = lived(rules), lived(rules + "veto(no, b).")
    cycle = worse.cycle(1)
    cycle.revision, cycle.vetoes, cycle.optimal = stream.cycle(1).revision, [], False
    worse.add_revision(cycle.revision, *stream.revision(cycle.revision))
    answer = why(worse, "e1")
    assert steps(answer) == [(None, "S1.e1", 3)] and "not proved best" in str(answer)
    assert "not reached before the search ran out of time" in str(why_not(worse, 1, "b"))
