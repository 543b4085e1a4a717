import pytest

from oat_asp.language.words import Words
from tests.language.listening import choose_move

GATE = ["approve", "refine", "reject", "replan", "reframe", "withdraw"]

AT_A_GATE = {
    "approve": """
        yes | ok | Looks good | lgtm | Sure, go ahead | That's exactly what I meant | Yep, that's right
        Great work, thanks! | Approved. Let me know when it's done. | Looks good, go ahead and build it
        ship it | fine by me | I'm happy with that | Perfect | Sounds right to me, please proceed
        Go ahead and start | yeah that's the idea | That's it | I approve | approve | approve it
        Good plan. Get to work. | Thanks, this is great | love it | Nice, carry on | 👍
        All good, let me know if you need anything | I like the plan | You have my blessing
        No objections | no changes needed, go ahead | That captures it | that's what I want | Spot on
        Exactly | The plan is fine | Alright, let's do it | I'm satisfied, we're done here
        Looks great to me, thank you! | You got it right | okay go | This is good | I accept the work
        good enough | That'll do nicely | Yes, that's what I had in mind. Go on to planning.
        I sign off on this | the work looks good, accepted
        Can't see any problems, go for it | Not bad, go ahead | please go ahead
        OK, try that one then | Give it a go | I can't see why not | Perfect, we're done here
        ok thanks | Great, thank you very much | Right, good plan | okay then | Cool, that works for me
        Approved, I can't wait | Great, let me know when it's done
    """,
    "refine": """
        Make it cheaper | Looks good but add a rollback step | Not quite, I want it in blue
        That's too expensive | No, add tests first | Could you tighten the scope a bit?
        needs more detail | Try again | refine: cheaper | You forgot the docs
        Close, but it's missing the budget | I'd like a shorter version | Hmm, not what I meant
        Please rework the second step | I don't like it | can we do it with fewer people?
        Not yet, make it cheaper
        It should also cover mobile | I'd rather you did the docs first | This isn't good enough
        Don't ship it yet, add tests first | Almost. Change the colour. | this needs changes
        That seems too risky, have you got anything else? | Okay, use the old server
    """,
    "reject": """
        I reject this | No way | Absolutely not | Rejected. | I don't approve | reject
        I can't approve this | thumbs down | No, I don't want this at all
    """,
    "withdraw": """
        Stop | Never mind | Forget it | Cancel the whole thing | I don't need it anymore | Call it off
        let's drop the project
    """,
    "replan": """
        Go back to the plan | Let's go back to planning | back to the drawing board | We need a new plan
    """,
    "reframe": """
        Let's rethink the goal | We're solving the wrong problem | start over
    """,
    "a doubt": """
        no | Approved, add a rollback step | Yes, if it stays under budget
        Looks good but the budget worries me | Fine as long as Sam agrees | Okay, use that one
        I approve of the goal, not this plan | yes to the goal, no to the plan
        Yes, live copy is fine | ok so the budget is 50k | great, another outage | No, that's fine
    """,
    "no move": """
        Hold on | Give me a minute
        What does it cost? | Is it good? | thanks | hello | I'm not sure | Hmm, let me think
        I don't think it looks good | Should I approve? | I'll approve it tomorrow
        It's not okay | I wouldn't say it looks good | Not approved yet?
        Is it too risky? | yeah I'm not sure | ok let me think | ok, give me a minute | right, I see
        sure, I'll look at it later | hold off | not now | not yet | yes, maybe
        wait, don't do it yet | ok, I need to ask my boss first | Don't ship it yet | ok hang on
    """,
}


def outcome(line, moves, words=None):
    heard = choose_move(line, moves, words)
    return "no move" if heard is None else "a doubt" if heard.doubt else heard.type


@pytest.mark.parametrize("expected", AT_A_GATE)
def test_everyday_words_at_a_gate(expected):
    lines = [line.strip() for row in AT_A_GATE[expected].strip().splitlines() for line in row.split("|")]
    assert {line: outcome(line, GATE) for line in lines} == dict.fromkeys(lines, expected)


@pytest.mark.parametrize(
    ("line", "moves", "expected"),
    [
        ("Sure", ["promise", "counter", "decline"], "promise"),
        ("I'll have it by Friday", ["promise", "counter", "decline"], "promise"),
        ("How about Tuesday?", ["promise", "counter", "decline"], "counter"),
        ("no", ["promise", "counter", "decline"], "decline"),
        ("It's done", ["report", "revoke"], "report"),
        ("I can't do it after all", ["report", "revoke"], "revoke"),
        ("Thanks!", ["satisfy", "rework", "withdraw"], "satisfy"),
        ("Thanks, but you missed a page", ["satisfy", "rework", "withdraw"], "rework"),
        ("an hour or so?", ["answer", "withdraw"], "answer"),
        ("Why an hour?", ["answer", "withdraw"], "no move"),
        ("the blue one", ["answer", "withdraw"], "answer"),
        ("Could you plan the launch?", ["commission"], "commission"),
        ("ratify", ["ratify", "table"], "ratify"),
        ("Looks good", ["withdraw"], "no move"),
    ],
)
def test_words_make_only_a_move_that_is_open(line, moves, expected):
    assert outcome(line, moves) == expected


def test_a_move_keeps_its_detail():
    assert choose_move("refine: half the cost", GATE).content.get("text") == "half the cost"
    assert choose_move("Make it cheaper", GATE).content.get("text") == "Make it cheaper"
    assert choose_move("Looks good", GATE).content is None


def test_to_counter_with_a_time_alone_sets_no_other_terms():
    heard = choose_move("how about 5 minutes?", ["accept", "counter"])
    assert (heard.type, heard.content, heard.time.seconds) == ("counter", None, 300)


def test_to_cancel_a_known_task_withdraws_it(tmp_path):
    (tmp_path / "lead.words").write_text("launch: launch")
    assert outcome("Cancel the launch", GATE, Words.read(tmp_path)) == "withdraw"
    assert outcome("Don't launch yet", GATE, Words.read(tmp_path)) == "no move"


def test_an_author_gives_words_to_a_move(tmp_path):
    (tmp_path / "board.words").write_text("as ratify: so ordered | carried")
    words = Words.read(tmp_path)
    assert outcome("Very well, so ordered.", ["ratify", "table"], words) == "ratify"
    assert outcome("Not carried", ["ratify", "table"], words) == "no move"
