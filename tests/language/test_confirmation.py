"""Nothing is done on a reading that leaves words over."""

import random

import pytest
from attrs import evolve
from support import oat

from oat_asp import Agent
from oat_asp.cycle.agent import loop_of
from oat_asp.language.heard import Spoken
from oat_asp.language.replies import Listener
from oat_asp.language.utterance import Utterance
from oat_asp.notation.parser import parse_value
from oat_asp.shipped import EXAMPLES
from tests.language.listening import NOW, choose_move, rules

GATE = ["approve", "refine", "reject", "withdraw"]
SIGNED = Spoken("S1.a1", 1, "question", parse_value("(:whether :subject :approved)"), "Is it approved?")
APPROVALS = ["yes", "Looks good to me", "Sure, go ahead", "That's right, thanks", "I approve this plan", "ok"]
REQUESTS = [
    "Please migrate the data",
    "Could you deploy the release by Friday?",
    "fix the mail server right away",
    "The website is down, can you take a look?",
]


@pytest.fixture(scope="module")
def assistant():
    with Agent(EXAMPLES / "assistant") as agent:
        return Listener(loop_of(agent).extension("hearing").words, rules(), NOW)


def passes(line):
    heard = choose_move(line, GATE)
    return heard is not None and heard.type == "approve" and heard.doubt is None


def says_yes(assistant, line):
    acts = evolve(assistant, spoken=[SIGNED]).hear(Utterance.read(line))
    return any(act.type == "accept" or act.is_known and act.content.type == "approved" for act in acts)


def starts(assistant, line):
    acts = assistant.hear(Utterance.read(line))
    return any(act.type == "request" and act.is_known and act.content.type != "negation" for act in acts)


def with_unknown_words(line, chance):
    words = line.split()
    for _ in range(chance.randint(1, 3)):
        made_up = "".join(chance.choice("bdfgkmpvz") + chance.choice("aiou") for _ in range(3))
        words.insert(
            chance.randint(0, len(words)), chance.choice(["{}", "{},", "({})", "- {}"]).format(made_up)
        )
    return " ".join(words)


def test_unknown_words_in_an_approval_or_a_request_stop_it(assistant):
    assert all(passes(line) and says_yes(assistant, line) for line in APPROVALS)
    assert all(starts(assistant, line) for line in REQUESTS)
    chance = random.Random(11)
    approvals = [with_unknown_words(line, chance) for line in APPROVALS * 15]
    requests = [with_unknown_words(line, chance) for line in REQUESTS * 25]
    assert [line for line in approvals if passes(line) or says_yes(assistant, line)] == []
    assert [line for line in requests if starts(assistant, line)] == []


def test_a_hedge_is_no_yes(assistant):
    hedges = """No, that's fine | Fine once finance signs | sure, next week | approve? | Yeah, right
        approve, but only the first step | Go ahead with plan B | Good morning | I will approve it | okay...
        I expect it was approved | it will be approved | It is approved tomorrow | I'm good, thanks | ok 🤔"""
    lines = [line.strip() for row in hedges.splitlines() for line in row.split("|")]
    assert [line for line in lines if passes(line) or says_yes(assistant, line)] == []


@pytest.mark.parametrize(
    "lines",
    [
        "Wow, great | Great. Just great. | Sure, sure | Yeah, like that will work | Sure ;)",
        '\'Approved\' | Nice "plan" | "Looks good"',
        "Good start | Please correct | Team approved it",
        "Yes, got it | Okay, I have read it | Uh huh | I need that",
    ],
    ids=["irony", "quotation", "words of a yes in other roles", "acknowledgment"],
)
def test_what_only_resembles_a_yes_passes_no_gate(lines):
    assert [line for line in lines.split(" | ") if passes(line)] == []


def test_a_yes_may_take_many_forms():
    lines = """All good from my side | Got it, go ahead | You heard me right | That meets our needs, thanks
        I see no issues with it | Yes sir that would suit us nicely | It has my approval | Okay start"""
    assert [line for row in lines.splitlines() for line in row.split("|") if not passes(line)] == []


@pytest.mark.parametrize(
    ("reply", "is_yes"),
    [
        ("Yes, restart it", True),
        ("Sure, go ahead and bounce it please", True),
        ("Yes, restarted it", False),
        ("Yes, restart it later", False),
        ("Don't restart it", False),
        ("Yes, wipe it", False),
    ],
)
def test_a_yes_may_repeat_the_verb_of_the_question(desk, tell, reply, is_yes):
    with Agent(desk) as agent:
        tell(agent, "restart the web server gently")
        assert (tell(agent, reply)[1] == ["Rebooting Web."]) == is_yes


@pytest.mark.parametrize(
    ("reply", "promise"),
    [("Yes, fix the website", "I'll fix the website."), ("Yes, fix the mail", "I'll fix the mail server.")],
)
def test_a_yes_that_leads_into_an_order_is_that_order(tell, reply, promise):
    with Agent(EXAMPLES / "assistant") as agent:
        tell(agent, "fix the website gently")
        assert tell(agent, reply)[1] == [promise]


def test_a_mention_is_no_request(assistant):
    mentions = """suspend the migration | revert the deployment | how do you deploy? | send Ann the report
        remind me to fix the website | we need to deploy some day | the website was down | deploy it yesterday
        You have to migrate the data? | Deploy the release. Actually, cancel the deployment
        fix the databse | I need to fix the website | I'd like to write a report on sales | Release deployed
        "Deploy the release" | push out the release by a week | make sure the website is down
        the website is down tomorrow | the website is down as planned | the website crashed yesterday
        write a report on sales lol | get the migration off | write a report on sales in case Ann asks
        the website is down, no need to fix it"""
    lines = [line.strip() for row in mentions.splitlines() for line in row.split("|")]
    assert [line for line in lines if starts(assistant, line)] == []


@pytest.mark.parametrize(
    ("line", "force"),
    [("stop the wretched migration", "request"), ("no way, not on my watch", "decline")],
)
def test_stopping_and_refusing_need_no_confirming(assistant, line, force):
    (act,) = assistant.hear(Utterance.read(line))
    assert (act.type, act.guesses) == (force, ())


def test_a_yes_completes_the_guess_with_its_time_and_urgency(desk, tell):
    with Agent(desk) as agent:
        lifted, said = tell(agent, "restart the web server gently within an hour, urgently", time=0)
        assert said == ['I am not sure about "gently". Do you want me to restart Web within an hour?']
        assert (lifted["speech_act"]["type"], lifted["partial_reading"]["leftover"]) == ("unclear", "gently")
        assert tell(agent, "hmm, let me think", time=10)[1] == []
        lifted, said = tell(agent, "yes please", time=60)
    assert (said, lifted["time_said"]["seconds"]) == (["Rebooting Web."], 3540)
    assert lifted["interpretation"]["urgency"] == "high"


def test_a_no_drops_the_guess_and_a_hedged_yes_is_asked_about_again(desk, tell):
    with Agent(desk) as agent:
        tell(agent, "restart the web server gently")
        assert tell(agent, "yes, if Ann agrees")[1][0].endswith("restart Web?")
        assert tell(agent, "no")[1] == ["All right, I won't act on that."]
        assert tell(agent, "yes")[1] != ["Rebooting Web."]


def test_a_typo_is_checked(desk, tell):
    with Agent(desk) as agent:
        assert tell(agent, "restart the mail sevrer")[1][0].startswith('I am not sure about "sevrer"')
        assert tell(agent, "retsart mail")[1] == ['I am not sure about "retsart". Do you mean: restart Mail?']


HASTY = """
candidate(Content) :- partial_reading(_, _, request, Content, _).
about(Content, Guess) :- partial_reading(Guess, _, request, Content, _).
effect(Content, "User", near, 50, haste) :- partial_reading(_, _, request, Content, _).
"""


@pytest.mark.parametrize(
    ("more", "done", "critics"),
    [("", "silence", ["unconfirmed"]), ('safe_on_a_guess(restart("Web")).', "restart", [])],
)
def test_the_critic_vetoes_a_deed_that_rests_on_a_guess(desk, more, done, critics):
    with Agent(desk, facts=HASTY + more) as agent:
        decision = agent.step({"@type": "speech_act", "speaker": "User", "utterance": "restart web gently"})
    assert (decision.primary.type, [critic for critic, _ in decision.vetoes]) == (done, critics)


INDIRECT = """
proposition(note(what, because)). proposition(chore(what, because)). standing(chore).
note(note(Guess), Content, Guess) :- partial_reading(Guess, _, request, Content, _).
note(note(Act), Content, Act) :- speech_act(Act, _, request, Content, _).
chore(chore(Note), Content, Note) :- note(Note, Content, _).
candidate(Content) :- chore(_, Content, _).
about(Content, Chore) :- chore(Chore, Content, _).
effect(Content, "User", near, 50, haste) :- chore(_, Content, _).
ended(Chore) :- chore(Chore, _, Note), note(Note, _, Act), speech_act(Act, _, request, _, _).
"""


def test_the_critic_follows_a_chain_back_to_a_guess_in_later_cycles_too(desk):
    with Agent(desk, facts=INDIRECT) as agent:
        words = {"@type": "speech_act", "speaker": "User", "utterance": "restart web gently"}
        decisions = [agent.step(words), *(agent.step() for _ in range(4))]
        assert [[critic for critic, _ in each.vetoes] for each in decisions] == [["unconfirmed"]] * 5
        assert agent.step(words | {"utterance": "restart the mail server"}).primary["system"] == "Mail"


def test_an_agent_without_the_library_sees_no_request(write):
    write("bare/bare.words", "wipe: wipe [disk]")
    rules = """proposition(wipe). attachment("User", near, 100).
        candidate(go) :- speech_act(_, _, request, wipe, _). effect(go, "User", near, 5, asked)."""
    with Agent(write("bare/bare.lp", rules).parent) as agent:
        lines = [
            "pretend to wipe the disk",
            "wipe the disk after 11pm",
            "I need you to wipe the disk at 11pm",
            "wipe the disk",
        ]
        done = [agent.step({"@type": "speech_act", "speaker": "User", "utterance": line}) for line in lines]
    assert [decision.primary.type for decision in done] == ["silence", "silence", "silence", "go"]


def test_at_a_gate_the_person_is_asked_and_only_a_plain_yes_passes():
    lines = ["migrate", "hmm, let me ask ops", "none", "yes", "Fine once finance signs", "no", "ok", "no"]
    lines += ["1. on staging only", "yes", "/quit"]
    result = oat("chat", "team", input="\n".join(lines))
    said = result.stdout.splitlines()
    made = [line.removeprefix("Operator to Lead ") for line in said if line.startswith("Operator to Lead (")]
    assert made == ["(commission): migrate", "(answer): none", "(approve): yes", "(approve): yes"]
    assert sum("Do you approve this as it stands" in line for line in said) == 3
    assert result.exit_code == 0


def test_an_agent_that_hears_the_words_itself_holds_its_gate(tell):
    with Agent(EXAMPLES / "team" / "lead.lp") as lead:
        lead.step()
        lines = ["migrate the data", "an hour", "yes", "Go ahead on the test box", "approve or what", "yes"]
        heard = []
        for line in lines:
            heard.append(tell(lead, line, speaker="Operator")[0]["speech_act"]["type"])
            lead.step()
    assert heard == ["commission", "answer", "approve", "unclear", "unclear", "approve"]


def test_a_mere_yes_to_a_choice_passes_no_gate_and_a_full_approval_does():
    lines = ["migrate", "an hour", "no", "absolutely", "ok", "Sounds good, go ahead", "/quit"]
    said = oat("chat", "team", input="\n".join(lines)).stdout
    assert said.count("Do you mean refine or reject?") == 3
    assert said.count("Operator to Lead (approve)") == 1
