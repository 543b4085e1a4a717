import pytest
from support import oat

KETTLE = """
proposition(water(decimal(degrees, 1))).
proposition(order(drink)).
proposition(goal(drink)).
proposition(ready(drink)).
standing(goal).
attachment("Self", now, 100). attachment("Cook", now, 50).
goal(wanted(Act), Drink) :- speech_act(Act, _, request, order(Drink), _).
candidate(heat) :- goal(_, _), water(_, Tenths), Tenths < 950.
effect(heat, "Self", now, 10, progress).
candidate(speak("Cook", report, ready(Drink), plain)) :- goal(_, Drink), water(_, Tenths), Tenths >= 950.
about(speak("Cook", report, ready(Drink), plain), Goal) :- goal(Goal, Drink).
effect(speak("Cook", report, ready(Drink), plain), "Cook", now, 10, served) :- goal(_, Drink).
ended(Goal) :- goal(Goal, _), speech_act(_, _, thanks, _, Report), Report != none.
veto(dry, heat) :- action_result(_, _, failed, _).
candidate(descale) :- action_result(_, _, succeeded, 42).
effect(descale, "Self", now, 20, clean).
candidate(sleep) :- goal(Goal, _), age(Goal, Seconds), Seconds >= 600.
effect(sleep, "Self", now, 30, rest).
:- do(sleep), goal(_, coffee).
phrase(ready, plain, "Your {drink} is 100% ready.").
"""
TEA = "hear Cook request order(tea)\n"
COLD, HOT = "given (:water :degrees 20)\n", 'given [{"@type": "water", "degrees": 99.5}]\n'


@pytest.fixture
def play(write):
    def play(script, *options, rules=KETTLE):
        write("kettle/kettle.lp", rules)
        return oat("test", write("kettle/kettle.scenario", script).parent, *options)

    return play


@pytest.mark.parametrize(
    ("steps", "true", "false"),
    [
        (TEA + COLD, "did heat", "did sleep"),
        (TEA + COLD, "silent", "not silent to Cook"),
        (TEA + COLD, "score 1000", "score 999.5"),
        (TEA + COLD, "noted water(degrees: 20.0)", "noted water(21)"),
        (TEA + COLD, "standing goal(tea) once", "standing goal(coffee)"),
        (TEA + HOT, 'said to Cook report ready(tea) "100% READY"', 'said "coffee"'),
        (TEA + HOT, "said about goal(drink: tea) manner plain", "said about water"),
        (TEA + HOT, "said (:ready :drink :tea) once", "said report twice"),
        (TEA + HOT, "did speak(Cook, _, ready(_))", "silent"),
        (TEA + HOT + "reply Cook thanks\nwait\n", "not standing goal", "standing goal"),
        (TEA + HOT + "hear Cook thanks\nwait\n", "standing goal", "not standing goal"),
        ('stub heat fails "dry"\n' + TEA + COLD + COLD, "vetoed heat by dry", "vetoed heat by ungrounded"),
        ("stub heat returns 42\n" + TEA + COLD + COLD, "did descale", "did heat"),
        (TEA + "wait 599 seconds\n", "not did sleep", "did sleep"),
        (TEA + "wait 12 minutes every minute\n", "did sleep 3 times", "did sleep once"),
        (TEA + "after 10 minutes\n" + COLD, "did sleep", "did heat"),
        ("at 2030-01-01T09:00\n" + TEA + "at 2030-01-01T09:11\n" + COLD, "did sleep", "did heat"),
        ("hear Cook request order(coffee)\nwait 1 hour\n", "vetoed sleep by kettle.lp:20", "did sleep"),
        ("facts veto(all, silence).\nwait\n", "blocked", "did silence"),
    ],
)
def test_an_expectation_passes_only_when_it_is_so(play, steps, true, false):
    result = play(f"scenario yes\n{steps}{true}\nscenario no\n{steps}{false}\n", "--no-coverage")
    assert result.exit_code == 1
    assert result.stdout.startswith("FAIL no\n"), result.output
    assert result.stdout.endswith("1 passed, 1 failed\n")


def test_a_file_as_saved_on_windows_with_comments_and_a_common_opening(play):
    script = f"\ufeff% Tea.\n{TEA}\nScenario: one\n"
    script += "\tGiven\n\t\t(:water ;; cold\n\n\t\t:degrees 20)\n\t\tdid heat % so\n"
    assert play(script.replace("\n", "\r\n")).exit_code == 0


def test_rules_that_never_fired_are_listed(play):
    result = play(f"scenario one\n{TEA}{COLD}did heat")
    idle = [int(line.split(":")[1]) for line in result.stdout.splitlines() if "never fired" in line]
    assert idle == [11, 14, 15, 16, 18, 20]
    assert result.exit_code == 0
    assert play(f"scenario one\n{TEA}{COLD}did heat", "--strict").exit_code == 1


def test_real_effectors_never_run_and_sensors_do(play, write, tmp_path):
    write(
        "kettle/agent.py",
        "def setup(agent):\n"
        "    agent.add_sensor(lambda _: [{'@type': 'water', 'degrees': 20}])\n"
        f"    agent.add_effector('heat', lambda _: open({str(tmp_path / 'ran')!r}, 'w').close())\n",
    )
    assert play(f"{TEA}did heat\nwait\nnoted action_result(status: succeeded)").exit_code == 0
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("", "no scenario ran"),
        ("scenario a\nwait", ":1: this scenario expects nothing"),
        ("scenario a\nwait\nsiad report", ":3: unknown statement siad; did you mean said?"),
        ("scenario a\ngiven (:water\n  :degrees 1x)\ndid heat", ":3: "),
        ("scenario a\nwait 5 parsecs\nsilent", ":2: expected a unit"),
        ("scenario a\nwait 999999 cycles\nsilent", ":2: a wait takes from 1 to 100,000"),
        ("scenario a\nwait\ndid heat(", ":3: expected a value"),
        ("scenario a\nwait\ndid " + "f(" * 500, ":3: "),
        ("scenario a\nnot did heat", "no cycle has run"),
        ("scenario a\nwait\nnot did haet", "could never fail, since haet"),
        ("scenario a\nwait\nsilent to Cok", "did you mean Cook?"),
        ("scenario a\nfacts veto(all, silence).\nwait\nsilent", "was blocked by all"),
        ("scenario a\n\nfacts p(1.5).\nwait\nsilent", "kettle.scenario:3: 1.5 is a float"),
        ("scenario a\ninput gone.csv\nsilent", "gone.csv: cannot read"),
        ("scenario a\nreply Cook thanks\nsilent", "nothing to reply to"),
        ("scenario a\ngiven (:water :degrees :hot)\nsilent", "kettle.scenario:2: "),
        ('scenario a\nwait\nsaid "\x1b[2J"', "\\u001b[2J"),
    ],
)
def test_a_test_that_cannot_mean_anything_fails(play, script, message):
    result = play(script)
    assert result.exit_code == 1
    assert message in result.output


def test_a_society_is_played_member_by_member(write):
    write("cafe/kettle.lp", KETTLE)
    write("cafe/society.toml", '[members.Cook]\nperson = true\n[members.Kettle]\nagent = "kettle.lp"\n')
    script = f"""
        scenario together
        Cook says to Kettle request order(tea)
        Kettle {HOT}
        run
        Kettle said to Cook report ready(tea) once
        Cook replies to Kettle thanks
        wait 2 cycles
        not standing goal

        scenario typed, and with facts
        Kettle facts effect(sleep, "Cook", now, -100, noise).
        Cook types "request (:order :drink :tea)"
        wait
        wait 20 minutes
        Kettle standing goal(tea)
        Kettle not did sleep

        scenario alone
        agent kettle.lp
        {TEA}{COLD}did heat
    """
    result = oat("test", write("cafe/tests/cafe.scenario", script).parent.parent)
    assert result.exit_code == 0, result.output
    assert "3 passed" in result.stdout
