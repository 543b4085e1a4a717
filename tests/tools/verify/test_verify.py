"""`oat verify` as an author uses it."""

import json

import pytest
from support import oat

BOILER = """proposition(pressure(number(bar))). attachment("Operator", now, 10).
alarm(speak("Operator", warning, high, plain), Id) :- pressure(Id, Bar), Bar > %s.
candidate(Speech) :- alarm(Speech, _). about(Speech, Id) :- alarm(Speech, Id).
effect(Speech, "Operator", now, 5, told) :- alarm(Speech, _).
"""
UNWARNED = 'violated(unwarned) :- pressure(_, Bar), Bar > 8, not do(speak("Operator", warning, _, _)).\n'
SHORT = ("--cycles", 3, "--percepts", 1)


@pytest.fixture
def verify(write):
    def verify(rules, properties, *options):
        if properties:
            write("a/a.verify", properties)
        return oat("verify", write("a/a.lp", rules), *(options or SHORT))

    return verify


@pytest.fixture
def replay(write):
    """The exit code of `oat test` on what was printed, with other rules and no .verify file."""

    def replay(result, rules):
        write("b/b.scenario", result.stdout)
        return oat("test", write("b/b.lp", rules), "--no-coverage").exit_code

    return replay


def steps(result):
    lines = [line.strip() for line in result.stdout.splitlines() if line.startswith("  ")]
    return [line for line in lines if "property " not in line][:-1]


def test_a_property_that_holds_is_shown_to(verify):
    result = verify(BOILER % 8, "may_perceive(pressure(0..20)).\n" + UNWARNED)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[-1].startswith(
        "% Exhaustive search of runs of up to 3 cycles of up to 1"
    )


def test_a_counterexample_has_its_reason_and_fails_until_the_rules_are_mended(verify, replay):
    result = verify(BOILER % 9, "may_perceive(pressure(0..20)).\n" + UNWARNED)
    assert (result.exit_code, steps(result)) == (1, ["given (:pressure :bar 9)"])
    assert "9 > 9" in result.stdout
    assert (replay(result, BOILER % 9), replay(result, BOILER % 8)) == (1, 0)


def test_a_space_that_does_not_fit_is_sampled_at_its_boundaries_and_shrunk(verify):
    properties = "may_perceive(pressure(0..2000000000)).\n" + UNWARNED.replace("> 8", "> 70000")
    result = verify(BOILER % 70001, properties, "--seed", 3)
    assert steps(result) == ["given (:pressure :bar 70001)"]
    last = verify(BOILER % 70000, properties, "--runs", 20).stdout.splitlines()[-1]
    assert last.startswith("% Sampled 20 runs") and "no violation" in last


def test_a_property_sees_the_history_that_the_agent_forgets(verify, replay):
    forgetful = BOILER % "8, not did(_, speak(_, _, _, _))" + "memory(2)."
    nags = "violated(nags) :- do(speak(_, _, _, _)), did(Id, speak(_, _, _, _)), age(Id, S), S < 600."
    result = verify(forgetful, f"may_perceive(pressure(9)). {nags}", "--percepts", 1)
    assert steps(result) == ["given (:pressure :bar 9)", "wait 2 cycles", "given (:pressure :bar 9)"]
    assert (replay(result, forgetful), replay(result, forgetful + "memory(9).")) == (1, 0)


def test_a_property_can_speak_of_time(verify):
    late = "violated(late) :- past(pressure(Id, 9), _), age(Id, S), S > 60, not did(_, speak(_, _, _, _))."
    assert (
        steps(verify(BOILER % 9, f"may_perceive(pressure(9)). may_wait(1; 61). {late}"))[1]
        == "after 61 seconds"
    )


@pytest.mark.parametrize(
    ("rule", "found"),
    [
        ("share(90 / (B - 12)) :- pressure(_, B), 0 < B < 99.", "a division by zero"),
        ("big(B * 2) :- pressure(_, B).", "overflow"),
        (":- pressure(_, 77), primary(_).", "is blocked by a.lp:5"),
    ],
)
def test_with_no_file_it_hunts_for_poison(verify, replay, rule, found):
    result = verify(BOILER % 8 + rule, "")
    assert (result.exit_code, len(steps(result))) == (1, 1) and found in result.stdout.splitlines()[0]
    assert (replay(result, BOILER % 8 + rule), replay(result, BOILER % 8)) == (1, 0)


def test_effectors_may_fail(verify, replay):
    rules = "candidate(pump). attachment(a, b, 1)."
    rules += "effect(pump, a, b, 1, x) :- not action_result(_, _, failed, _)."
    result = verify(rules, "violated(stops) :- not do(pump).")
    assert steps(result) == ["stub pump", "stub pump fails", "wait", "stub pump", "wait"]
    assert replay(result, rules) == 1


def test_sensors_run_and_real_effectors_do_not(write):
    setup = """def setup(agent):
    seen = []
    agent.add_sensor(lambda s: seen.extend(s.propositions) or [{"@type": "pressure", "bar": 5 * len(seen)}])
    agent.add_effector("speak", lambda action: exit(3))"""
    write("a/agent.py", setup)
    write("a/any.verify", "may_perceive(puff).\n" + UNWARNED)
    result = oat("verify", write("a/a.lp", BOILER % 10 + "proposition(puff).").parent, *SHORT)
    assert steps(result) == ["given (:puff)"] * 2


@pytest.mark.parametrize(
    ("properties", "told"),
    [
        ("may_perceive(pressure(0..8)).\n" + UNWARNED, "a.verify:2: unwarned never came into play"),
        ("may_perceive(pressure(9)).\nviolated(x) :- presure(_, _).", "did you mean pressure?"),
        ("may_perceive(presure(9)).", "a.verify:1: presure(9) is of no declared type"),
        ("may_perceive(pressure(1, 9)).", "a percept has no id here"),
        ("may_perceive(pressure(high)).", "is a number"),
        ("may_wait(-1).", "whole numbers from 0"),
        ("may_perceive(pressure(9..1)).", "gives nothing"),
        ("\n:- do(silence).", "a.verify:2: a property chooses and forbids nothing"),
        ("may_perceive(pressure(0)). violated(x) :- pressure(_, B), 9 / B > 1.", "a.verify:1: undefined"),
        ("may_percieve(pressure(9)).", "did you mean may_perceive/1?"),
        ("may_perceive(pressure(9), 2).", "nothing reads may_perceive/2"),
        ("may_perceive(pressure(9)). wrong(x) :- pressure(_, 9).", "a property is written violated(name)"),
        ("candidate(go).", "belongs to the agent"),
        ("violated(x) :- pressure(_ _).", "a.verify:1: syntax error"),
    ],
)
def test_a_property_that_tests_nothing_does_not_pass(verify, properties, told):
    result = verify(BOILER % 8, properties, *SHORT, "--runs", 3)
    assert result.exit_code == 1 and told in result.output


def test_it_says_how_far_each_weight_may_move(verify):
    rules = BOILER % 8 + 'attachment("Self", now, 4). effect(S, "Self", now, -6, toil) :- alarm(S, _).'
    options = "--cycles", 1, "--percepts", 1, "--seconds", 2, "--weights", "--format", "json"
    result = verify(rules, "may_perceive(pressure(9)).\n" + UNWARNED, *options)
    spans = {each["cell"]: (each["low"], each["high"]) for each in json.loads(result.stdout)["weights"]}
    assert spans == {'"Operator", now': (5, 100), '"Self", now': (0, 8)}


def test_a_weight_may_break_a_property_between_two_that_do_not(verify):
    rules = """attachment(a, b, 0). candidate(low; middle; high).
        effect(middle, a, b, 10, x). effect(high, a, b, 20, x). gain(low, 45; middle, 30).
        attachment(c, d, 1) :- tick(_). effect(A, c, d, G, y) :- gain(A, G), tick(_). proposition(tick)."""
    options = "--search", "exhaustive", "--cycles", 1, "--percepts", 1, "--weights"
    found = verify(rules, "may_perceive(tick). violated(halfway) :- do(middle).", *options).stdout
    assert "attachment(a, b, 0) may be 0 to 1; at 2, halfway is violated" in found


def test_a_search_that_is_named_is_made_or_refused(verify):
    properties = "may_perceive(pressure(0..20)).\n" + UNWARNED
    assert "Sampled 30 runs" in verify(BOILER % 8, properties, "--search", "sampled", "--runs", 30).stdout
    wide = verify(BOILER % 8, properties.replace("20", "2000000"), "--search", "exhaustive")
    assert wide.exit_code == 1 and "too many runs" in wide.stderr


def test_with_no_file_a_person_in_a_society_says_what_the_rules_listen_for(write):
    write("s/clerk.lp", "proposition(split(number(n))). share(9 / N) :- speech_act(_, _, ask, split(N), _).")
    manifest = write("s/society.toml", '[members.Ann]\nperson = true\n[members.Clerk]\nagent = "clerk.lp"')
    result = oat("verify", manifest.parent, "--cycles", 2)
    assert steps(result)[0] == "Clerk given (:speech_act :speaker :Ann :type :ask :content (:split :n 0))"
    assert oat("test", write("s/found.scenario", result.stdout)).exit_code == 1


RELAY = """proposition(switch(state)). attachment(a, b, 1).
tell(speak("Lamp", inform, State, plain), Id) :- switch(Id, State).
candidate(S) :- tell(S, _). about(S, Id) :- tell(S, Id). effect(S, a, b, 1, x) :- tell(S, _).
"""
LAMP = "candidate(set(State)) :- speech_act(_, _, _, State, _)."


def test_a_society_may_deliver_out_of_order(write):
    write("s/relay.lp", RELAY)
    write("s/lamp.lp", LAMP)
    write("s/relay.verify", "may_perceive(switch(on)).")
    write("s/lamp.verify", "violated(at_once) :- #count { Id : speech_act(Id, _, _, _, _) } > 1.")
    folder = write(
        "s/society.toml", '[members.Relay]\nagent = "relay.lp"\n[members.Lamp]\nagent = "lamp.lp"'
    ).parent
    result = oat("verify", folder, "--cycles", 5, "--percepts", 1)
    assert "Relay delays 2" in steps(result)
    assert oat("test", write("s/found.scenario", result.stdout)).exit_code == 1


def test_a_society_is_searched_through_the_moves_that_are_open(tmp_path):
    folder = tmp_path / "work"
    oat("new", folder, "--from", "review")
    with (folder / "roles.lp").open("a") as rules:
        rules.write("transition(three_phase, framing, team, begin, executing).")
    result = oat("verify", folder, "--cycles", 3, "--seconds", 600)
    assert [line.split()[5] for line in steps(result) if " say " in line] == ["commission", "begin"]
    oat("new", mended := tmp_path / "mended", "--from", "review")
    for each, code in ((folder, 1), (mended, 0)):
        (each / "found.scenario").write_text(result.stdout)
        assert oat("test", each / "found.scenario", "--no-coverage").exit_code == code


def test_a_property_about_a_move_that_no_person_makes_does_not_pass(write):
    write("s/cook.lp", '#include "oat/protocols/cfa.lp". attachment("Boss", far, 1).')
    write("s/cook.verify", 'may_request(soup). violated(x) :- transcript(_, "Boss", _, cancel), do(silence).')
    manifest = write("s/society.toml", '[members.Boss]\nperson = true\n[members.Cook]\nagent = "cook.lp"')
    result = oat("verify", manifest.parent, "--search", "exhaustive", "--cycles", 1)
    assert result.exit_code == 1 and "x never came into play" in result.stdout
