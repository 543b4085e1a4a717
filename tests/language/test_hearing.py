import json

import pytest
from support import json_lines, oat

from oat_asp import Agent
from oat_asp.errors import Fault


@pytest.fixture
def agent(desk):
    with Agent(desk) as agent:
        yield agent


def test_words_become_a_speech_act_an_interpretation_and_a_time(agent, tell):
    lifted, said = tell(agent, "pls bounce the web server by noon, it's urgent", "2030-01-07T09:00:00")
    content = {"@type": "restart", "system": "Web"}
    act, heard, time = lifted["speech_act"], lifted["interpretation"], lifted["time_said"]
    assert (act["type"], act["content"]) == ("request", content)
    assert [heard[role] for role in ("of", "type", "urgency", "content", "source")] == [
        *({"@id": act.id}, "request", "high", content, "grammar")
    ]
    assert (time["seconds"], time["words"], time["at"]) == (3 * 3600, "by noon", "2030-01-07T12:00:00")
    assert said == ["Rebooting Web."]


def test_a_phrase_serves_for_hearing(agent, tell):
    assert tell(agent, "could you reboot mail")[1] == ["Rebooting Mail."]


def test_what_is_unclear_is_a_need_and_a_question_asked_once(agent, tell):
    lifted, said = tell(agent, "Restart it")
    assert lifted["need"]["because"] == {"@id": lifted["interpretation"].id}
    assert "job" not in lifted
    assert said == ["Which system do you mean: Web or Mail?"]
    assert not any(agent.step().speech for _ in range(120))
    lifted, said = tell(agent, "the mail one")
    assert lifted["speech_act"]["in_response_to"] == {"@id": "S1.a2"}
    assert said == ["Rebooting Mail."]


def test_one_word_is_clarified_like_many(agent, tell):
    assert tell(agent, "frobnicate")[0]["need"]["content"]["said"] == "frobnicate"


def test_a_question_is_open_only_to_its_hearer(agent, tell):
    tell(agent, "Restart it")
    assert "job" not in tell(agent, "the mail one", speaker="Visitor")[0]


def test_an_open_question_outlives_the_process(desk, tmp_path, tell):
    with Agent(desk, tmp_path / "desk.db") as agent:
        tell(agent, "Restart it")
    with Agent(desk, tmp_path / "desk.db") as agent:
        assert tell(agent, "web")[1] == ["Rebooting Web."]


@pytest.mark.parametrize(
    ("facts", "asks"),
    [
        ("", True),
        ("understood(Act) :- speech_act(Act, _, _, _, _).", False),
        ('effect(S, "User", near, -20, bother) :- subordinate(S), S = speak(_, question, _, _).', False),
    ],
)
def test_whether_to_ask_is_for_the_rules_and_scores(desk, tell, facts, asks):
    with Agent(desk, facts=facts) as agent:
        lifted, said = tell(agent, "Polish the brass")
    assert lifted["need"]["content"]["problem"] == "unknown"
    assert bool(said) == asks


@pytest.mark.parametrize("words", ["Why did you say that?", "why?", "What makes you say so"])
def test_the_agent_gives_its_reason_from_the_chain_even_beyond_memory(desk, tell, words):
    with Agent(desk, facts="memory(3).") as agent:
        tell(agent, "Please restart the web server")
        for _ in range(10):
            agent.step()
        assert tell(agent, words)[1] == [
            "I said that because I had to restart Web, which goes back to this: "
            'you said "Please restart the web server".'
        ]


def test_there_is_no_reason_for_what_was_never_said(agent, tell):
    assert tell(agent, "why did you say that")[1] == ["There is nothing yet that I said."]


def test_the_reason_for_a_deed(agent_of, tell):
    agent = agent_of("""
        #include "oat/reasons.lp".
        proposition(smoke(room)). attachment("User", near, 50).
        candidate(vent(Room)) :- smoke(_, Room).
        about(vent(Room), Id) :- smoke(Id, Room).
        effect(vent(Room), "User", near, 9, air) :- smoke(_, Room).
        phrase(smoke, reason, "there was smoke in the {room}").
    """)
    agent.step("(:smoke :room :kitchen)")
    assert tell(agent, "Why did you do that?")[1] == ["I did that because there was smoke in the kitchen."]


def test_an_agent_with_no_library_hears_the_force(agent_of, tell):
    agent = agent_of("""
        attachment("Self", near, 1). candidate(bow). proposition(need(number(litres))).
        effect(bow, "Self", near, 1, manners) :- speech_act(_, _, (greeting; question), _, _).
    """)
    assert "bow" in tell(agent, "Good morning!")[0]
    lifted, _ = tell(agent, "Is it raining?")
    assert "bow" in lifted and "need" not in lifted


def test_a_type_or_an_interpretation_in_the_input_stands(agent):
    typed = agent.step('(:speech_act :speaker :User :type :warning :utterance "restart web")')
    assert "interpretation" not in [each.type for each in typed.propositions]
    given = agent.step("""
        (:speech_act (:as .sa1) :speaker :User :utterance "You know what to do")
        (:interpretation :of .sa1 :type :request :urgency :high :content (:restart :system :Mail))
    """)
    assert [each.type for each in given.propositions].count("interpretation") == 1
    assert given.speech[0]["utterance"] == "Rebooting Mail."


def test_words_make_the_moves_of_a_protocol(agent_of, tell):
    agent = agent_of("""
        #include "oat/protocols/cfa.lp".
        attachment("User", near, 50).
        effect(Speech, "User", near, 5, service) :- option(Speech, _, (promise; report)).
    """)
    assert "promise" in tell(agent, "Could you paint the shed?")[1][0]
    assert "done" in agent.step().speech[0]["utterance"]
    assert tell(agent, "Lovely, thanks!")[0]["speech_act"]["type"] == "satisfy"


def test_an_oversized_utterance_is_refused_with_its_place_and_changes_nothing(desk, write, tmp_path):
    acts = [[{"@type": "speech_act", "speaker": "User", "utterance": text}] for text in ("hi", "a " * 1001)]
    file = write("talk.jsonl", "\n".join(map(json.dumps, acts)))
    result = oat("run", desk, file, "--store", tmp_path / "desk.db")
    assert result.exit_code == 1
    assert f"{file}:2: the utterance is longer than the limit of 2,000 characters" in result.stderr
    stored = json_lines(oat("stream", tmp_path / "desk.db", "--format", "json").stdout)
    assert [each["type"] for each in stored if each["@type"] == "interpretation"] == ["greeting"]


def test_a_mistake_in_the_patterns_stops_the_agent_at_load(desk, write):
    write("desk/more.words", "restrat: kick {system}")
    with pytest.raises(Fault, match=r"more.words:1: restrat is not a declared type; did you mean restart\?"):
        Agent(desk)


def test_a_reason_leaves_out_what_another_person_asked(desk, tell):
    with Agent(desk, facts='attachment("Bob", near, 80).') as agent:
        tell(agent, "restart the web server", speaker="Bob")
        assert (
            tell(agent, "why did you say that?")[1][0]
            == "I said that for a reason that concerns someone else."
        )
