"""Mistakes seeded in one sound agent. Each must give one finding, at its own line."""

import pytest
from support import json_lines, oat

SOUND = """\
proposition(distance(object, decimal(meters, 1))).
proposition(sign(text(words), optional(number(limit)), set(lanes))).
proposition(risk(level, event)).
proposition(assessment(subject, judgment)).
memory(10).
attachment("Self", near, 100).
attachment("Passenger", near, 80).
attachment("Self", far, 30).
future(dry, 70).
future(wet, 30).
wellbeing("Self", near, 50).
guardrail("Self", near, 0, 500) :- risk(_, _, _).
risk(close(Sighting), high, Sighting) :- distance(Sighting, _, Tenths), Tenths < 150.
danger(Risk, grave) :- risk(Risk, high, _).
danger(Sign, slight) :- sign(Sign, "school", _, _).
hurried :- sign(_, _, Limit, _), Limit != none, Limit > 80.
wary :- past(risk(_, _, _), Ago), Ago < 3.
patient :- did(_, wait).
candidate(wait; cross).
effect(cross, "Self", near, 10, progress).
effect(cross, "Self", far, 5, sooner) :- hurried, not wary.
effect(cross, "Self", near, -90, collision(Risk)) :- danger(Risk, grave).
effect(cross, "Self", near, -20, skid, wet) :- patient.
effect(wait, "Self", near, 5, safety(Risk)) :- risk(Risk, Level, _), Level = high.
effect(wait, "Self", far, -1, delay).
warning(speak("Passenger", warning, assessment(Car, unsafe), plain), Risk) :-
    risk(Risk, high, Sighting),
    distance(Sighting, Car, _).
subordinate(Speech) :- warning(Speech, _).
about(Speech, Risk) :- warning(Speech, Risk).
effect(Speech, "Passenger", near, -5, interruption) :- warning(Speech, _).
effect(silence(Risk, "Passenger"), "Passenger", near, -40, unwarned) :- danger(Risk, grave).
veto(caution, cross) :- danger(_, slight), wary.
:- do(cross), hurried, patient.
phrase(assessment, plain, "Stay back, {subject} is too near.").
% more
"""

# The text to replace, what replaces it, and words of the finding. A `!` marks a fault.
MISTAKES = [
    # Names and arities
    (":- distance(Sighting, _, T", ":- distnce(Sighting, _, T", "did you mean distance?"),
    ("not wary", "not wery", "did you mean wary?"),
    ("not wary", "not sleepy", "nothing derives or declares sleepy/0"),
    ("wary :- past", "wray :- past", "did you mean wary?"),
    ('attachment("Passenger"', 'atachment("Passenger"', "did you mean attachment?"),
    ("candidate(wait; cross)", "candidat(wait; cross)", "did you mean candidate?"),
    ("candidate(wait; cross)", "candidate(wait, cross)", "candidate(one; other)"),
    ("proposition(distance", "propostion(distance", "did you mean proposition?"),
    ("about(Speech", "abuot(Speech", "did you mean about?"),
    ("    distance(Sighting, Car, _)", "    distance(Sighting, Car)", "distance(Id, Object, Meters)"),
    ("10, progress)", "10)", "effect has 4 arguments"),
    ('attachment("Self", far, 30)', 'attachment("Self", 30)', "attachment(Entity, Horizon, Weight)"),
    ("danger(_, slight)", "danger(slight)", "danger has 1 argument"),
    ("past(risk(_, _, _)", "past(risk(_, _)", "the id comes first"),
    ("past(risk(_, _, _)", "past(rsik(_, _, _)", "did you mean risk?"),
    ("past(risk(_, _, _)", "past(danger(_, _)", "only declared types"),
    ("unsafe), plain)", "unsafe))", "speak(To, Type, Content, Manner)"),
    ("assessment(Car, unsafe)", "assessment(Car)", "assessment(Subject, Judgment)"),
    ("% more", 'speak("Passenger", hello, hi, plain) :- wary.', "offer it"),
    ("% more", "#program observe. seen :- wary.", "after this rule has run"),
    ("did(_, wait)", "did(wait)", "write did(Id, Action)"),
    ("% more", "old :- age(5).", "write age(Id, Seconds)"),
    ("% more", "lift_budget(3).", '#include "oat/attention.lp"'),
    ("% more", "age(ann, 34).", "!age/2 is built in"),
    ("% more", "in(cup, Car) :- distance(_, Car, _).", "!in/2 is built in"),
    ("% more", "-risk(far(S), high, S) :- distance(S, _, 900).", "!negation of a declared type"),
    ("Ago < 3", "Ago < #sum { T : distance(_, _, T) }", "counts equal values of T once"),
    ("% more", "#script (python)\ndef main(ctl):\n    ctl.solve(['a'])\n#end.", "!cannot run scripts"),
    # What the rules are told
    ("did(_, wait)", "did(wait, _)", "write did(Id, wait)"),
    ("did(_, wait)", "action_result(_, wait, failed, _)", "add did(Action, wait)"),
    ("did(_, wait)", "past(action_result(_, _, success, _), 2)", "succeeded, failed, unknown"),
    ("did(_, wait)", "action_result(_, _, faild, _)", "did you mean failed?"),
    ("did(_, wait)", "speech_act(_, _, _, _, wait)", "the id of an action"),
    ("did(_, wait)", "age(wait(Car), 3), distance(_, Car, _)", "takes an id first"),
    ("did(_, wait)", "past(1, risk(_, _, _))", "with the atom first"),
    ("did(_, wait)", "past(risk(_, _, _), 0)", "is 1 ago"),
    ("did(_, wait)", "sign(_, _, _, Lanes), member(left, Lanes)", "member(Lanes, left)"),
    # Self, and constants that nothing can match
    ('attachment("Self", far', "attachment(self, far", 'write "Self"'),
    ('"Self", near, 10,', "self, near, 10,", 'write "Self"'),
    ('"Self", near, 10,', "Self, near, 10,", '!write "Self"'),
    ("grave) :- risk(Risk, high", "grave) :- risk(Risk, hihg", "did you mean high?"),
    ("grave) :- risk(Risk, high", 'grave) :- risk(Risk, "high"', "!arrives as the constant high"),
    ("danger(_, slight)", "danger(_, mild)", "nothing can match danger(_, mild)"),
    ("% more", 'slow :- sign(_, "shcool", _, _).', "spell both"),
    ("assessment(Car", "asessment(Car", "did you mean assessment?"),
    ('speak("Passenger"', 'sepak("Passenger"', "did you mean speak?"),
    ("% more", "candidate(A) :- speech_act(_, _, _, A, _). veto(own, crosss).", "did you mean cross"),
    ("Level = high", "Level = hgh", "did you mean high?"),
    ('"school"', "school", "!in quotes"),
    ('"school", _, _', "_, fast, _", "is a number"),
    ('"school", _, _', "_, _, left", "member("),
    ("sign(_, _, Limit", "sign(stop, _, Limit", "the id"),
    ('effect(cross, "Self", far', 'effect(cros, "Self", far', "did you mean cross"),
    ("wait; cross", "wait; corss", "did you mean cross?"),
    ("caution, cross", "caution, jump", "never a candidate"),
    ("do(cross)", "do(crosss)", "did you mean cross"),
    ("did(_, wait)", "did(_, wiat)", "did you mean wait"),
    ('silence(Risk, "Passenger")', 'silence(Risk, "Pasenger")', 'did you mean "Passenger"?'),
    ('silence(Risk, "Passenger")', "silence(Risk)", "never a candidate"),
    ('speak("Passenger"', 'speak("Pasenger"', 'did you mean "Passenger"?'),
    ("Limit != none, ", "", "none > 80 would stop"),
    ("Tenths < 150", 'Tenths < "15"', "is a number"),
    ("    distance(Sighting, Car", "    distance(Sigthing, Car", "did you mean Sighting?"),
    # What clingo cannot take
    ("Tenths < 150", "Tenths < 15.5", "!is a float"),
    ("Tenths < 150", "Tenhts < 150", "!did you mean Tenths?"),
    ("patient :- did(_, wait)", "patient :- not did(Id, wait)", "!unsafe variable Id"),
    ("memory(10).", "memory(10)", "!add a full stop"),
    ("memory(10).", "memory(10.", "!bracket"),
    ('"school"', "“school”", "!plain quote"),
    ('"school"', '"school', "!not closed"),
    ('"school"', "'School'", "!single quotes"),
    ("% more", "# be careful.", "!a comment starts with %"),
    ("% more", "// be careful.", "!a comment starts with %"),
    ("not wary", "!wary", "!write not"),
    ("hurried, not wary", "hurried and wary", "!with a comma"),
    ("risk(close(Sighting), high", "risk(Id, high", "!risk_of(Source)"),
    ("-1, delay", "-1, long-delay", "!hyphen"),
    ("Ago < 3", "Ago < @limit()", "!unknown function"),
    ("Ago < 3", "Ago / 0 < 3", "!division by zero"),
    ("Ago < 3", "Ago < 100000 * 100000", "!overflow"),
    ("Ago < 3", "Ago < 3000000000", "!overflow"),
    ("% more", "big(100000). bigger(N * N) :- big(N).", "!overflow"),
    ("% more", "tick(0). tick(N + 1) :- tick(N).", "!never ends"),
    ("% more", "#program orient.", "!unknown #program"),
    ("% more", '#include "oat/trsut.lp".', "!oat/trust.lp"),
    # The faults of the vocabulary
    ('"Self", near, -90', '"Self", naer, -90', "!did you mean near"),
    ('"Self", near, -90', '"Dog", near, -90', '!no attachment("Dog", near'),
    ('"Passenger", near, -5', '"Passenger", far, -5', '!no attachment("Passenger", far'),
    ('attachment("Passenger"', 'attachment("Pasenger"', '!did you mean "Passenger"?'),
    (
        "% more",
        'hurt("Dog") :- wary. effect(cross, Who, near, -5, hit) :- hurt(Who).',
        '!no attachment("Dog"',
    ),
    ("near, 80)", "near, 180)", "!Weight is out of range"),
    ("near, -90", "near, -9000", "!Delta is out of range"),
    ("near, -90, collision(Risk)", "near, collision(Risk), -90", "!right order"),
    ("0, 500)", "0, -500)", "!Penalty is out of range"),
    ("% more", "subordinate_limit(-1) :- wary.", "!out of range"),
    ("memory(10)", "memory(-1)", "!out of range"),
    ("% more", 'attachment("Self", near, 60).', "!two weights"),
    ("% more", 'attachment("Self", near, 60) :- wary.', "!two weights"),
    ("% more", 'effect(cross, "Self", near, 20, progress) :- hurried.', "!two Deltas"),
    ("% more", 'effect(cross, "Self", near, 20, progress, dry).', "!two Deltas"),
    ("% more", 'effect(cross, "Self", near, -9, collision(R)) :- danger(R, grave), wary.', "!two Deltas"),
    ('guardrail("Self", near', 'guardrail("Self", far', "!no wellbeing"),
    ("wet, 30", "wet, 20", "!sum to 90"),
    ("wet, 30).", "wet, 20) :- wary.", "!not 100"),
    ("% more", "future(icy, 10) :- wary.", "!sum to 110"),
    ("skid, wet", "skid, wte", "!did you mean wet"),
    ("sooner) :- hurried", "sooner) :- do(cross), hurried", "!depends on the choice"),
    ("% more", "{ fog }.", "!several answer sets"),
    ("% more", "{ fog(Risk) } :- risk(Risk, _, _).", "!several answer sets"),
    ("% more", "1 { fog; smoke } 1 :- wary.", "!several answer sets"),
    ("% more", "fog; smoke :- wary.", "!several answer sets"),
    ("% more", "fog :- not smoke. smoke :- not fog.", "!several answer sets"),
    (
        "% more",
        "fog(R) :- danger(R, _), not smoke(R). smoke(X) :- danger(X, _), not fog(X).",
        "several answer",
    ),
    ("% more", "fog(R) :- danger(R, _), not fog(_).", "no answer set"),
    ("% more", "#maximize { 1 : do(cross) }.", "!optimisation"),
    ("% more", ":~ do(cross). [1]", "!optimisation"),
    ("% more", "_oat_mine(1).", "!_oat_"),
    ("% more", "proposition(veto(critic)).", "!collides"),
    ("% more", "standing(goal).", "!no declared type"),
    ("risk(close(Sighting), high", "risk(Sighting, high", "!compound term"),
    ("risk(close(Sighting), high", "risk(close, high", "!compound term"),
    # Speech
    ("% more", 'candidate(speak("Passenger", greeting, hello, plain)) :- patient.', "never be grounded"),
    ("about(Speech, Risk) :-", "about(Speech, danger) :-", "never be grounded"),
    ("about(Speech, Risk) :-", "about(Speech, near(Risk)) :-", "never be grounded"),
    ("{subject}", "{subjcet}", "did you mean {subject}?"),
    ("{subject}", "{subject", "unpaired brace"),
    ("{subject}", "{car}", "its roles are subject, judgment"),
    ("{subject}", "{subject:loud}", "unknown style"),
    ("phrase(assessment", "phrase(asessment", "did you mean assessment?"),
    ("phrase(assessment", "phrase(warning", "type of content"),
    ("assessment, plain", "assessment, plian", "did you mean plain?"),
    ('"Stay back, {subject} is too near."', "stay_back", "in quotes"),
]


def line_of(text):
    return SOUND[: SOUND.index(text)].count("\n") + 1


@pytest.fixture
def check(write):
    def check(rules, *options):
        return oat("check", write("agent.lp", rules), *options)

    return check


def test_the_sound_agent_is_silent(check):
    result = check(SOUND)
    assert (result.exit_code, result.output) == (0, "")


@pytest.mark.parametrize(("old", "new", "words"), MISTAKES, ids=[new for _, new, _ in MISTAKES])
def test_a_mistake_is_found_once_at_its_line(check, old, new, words):
    result = check(SOUND.replace(old, new, 1), "--format", "json")
    found = json_lines(result.stdout)
    assert result.exit_code == 1
    assert [each["line"] for each in found] == [line_of(old)], found
    assert words.lstrip("!") in f"{found[0]['cause']} {found[0]['hint']}"
    assert found[0]["severity"] == ("error" if words[0] == "!" else "warning")
    assert found[0]["hint"]


def test_each_weak_constraint_has_its_own_cause(check):
    found = json_lines(check(SOUND + ":~ do(wait). [1@1]\n:~ do(cross). [2@1]", "--format", "json").stdout)
    assert ["optimisation" in each["cause"] for each in found] == [True, True]


def test_a_name_built_on_what_its_rule_reads_is_no_slip(check):
    assert check(SOUND + "lane(1). isLane(L) :- lane(L). lanes(L) :- lane(L).").output == ""


def test_the_age_of_a_derived_name_is_sound(check):
    assert check(SOUND.replace("did(_, wait)", "age(close(_), 0)")).output == ""


def test_a_misspelt_fluent_is_found(check):
    plan = '#include "oat/plans.lp".\ndesired(tea, hot). adds(fill, water). adds(boil, hot).\n'
    plan += "precondition(boil, %s)."
    assert check(plan % "water").output == ""
    assert "agent.lp:3: warning: no step adds watr" in check(plan % "watr").output


def test_a_misspelt_protocol_is_found(check):
    rules = '#include "oat/protocol.lp".\ntransition(loan, start, asker, ask, asked).\nfinal(%s, asked).'
    assert check(rules % "loan").output == ""
    assert "agent.lp:3: warning: no protocol is named laon" in check(rules % "laon").output


def test_several_mistakes_are_found_in_one_run(check):
    changes = {
        "memory(10).": "memory(1.5).",
        "near, 80)": "near, 180)",
        "not wary": "not wery",
        '"Self", near, -90': '"Dog", near, -90',
        "caution, cross": "caution, Cross",
        ":- do(cross), hurried,": ":- do(cross) hurried,",
        "{subject}": "{car}",
    }
    rules = SOUND
    for old, new in changes.items():
        rules = rules.replace(old, new, 1)
    found = json_lines(check(rules, "--format", "json").stdout)
    assert [each["line"] for each in found] == list(map(line_of, changes))


def test_a_finding_shows_its_place_its_line_and_a_hint(check, tmp_path):
    rules = "\ufeff" + SOUND.replace("not wary.", "not wery. % \x1b[2J").replace("\n", "\r\n")
    assert check(rules).stdout.splitlines() == [
        f"{tmp_path}/agent.lp:21: warning: nothing derives or declares wery/0, so it never holds",
        '    effect(cross, "Self", far, 5, sooner) :- hurried, not wery. % \\u001b[2J',
        "  hint: did you mean wary?",
    ]


def test_a_suspicion_can_be_allowed_and_a_fault_cannot(check):
    assert check(SOUND.replace("not wary.", "not wery. % oat: allow")).exit_code == 0
    assert check(SOUND.replace("near, 80).", "near, 180). % oat: allow")).exit_code == 1


def test_run_warns_of_a_suspicion_and_stops_at_a_fault(write, tmp_path):
    quiet = write("quiet.jsonl", "[]\n")
    warned = oat("run", write("agent.lp", SOUND.replace("not wary", "not wery")), quiet, "--format", "json")
    assert warned.exit_code == 0
    assert json_lines(warned.stdout)[0]["primary"]["@type"] == "cross"
    assert "agent.lp:21: warning:" in warned.stderr
    stopped = oat("run", write("agent.lp", SOUND.replace("near, -90", "near, -9000")), quiet)
    assert (stopped.exit_code, stopped.stdout) == (1, "")
    assert "agent.lp:22: error:" in stopped.stderr
