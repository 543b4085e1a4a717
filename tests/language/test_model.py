import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import oat

from oat_asp import Agent
from oat_asp.errors import Fault

pytest.importorskip("httpx")

UNKNOWN = "the inbox thing is wedged again"
ASKED = f'I am not sure about "{UNKNOWN}". Do you mean: restart Mail?'
READING = {"type": "request", "urgency": "high", "content": {"@type": "restart", "system": "Mail"}}


def completion(content=None, **message):
    content = json.dumps(content) if isinstance(content, dict | list) else content
    return 200, json.dumps({"choices": [{"message": {"content": content, **message}}]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers.get("Authorization"), body))
        if self.server.reply is None:
            self.server.released.wait(10)
            return
        self.send_response(self.server.reply[0])
        self.end_headers()
        self.wfile.write(self.server.reply[1])

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    """A mock on loopback that gives its `reply` to every request, or with None never answers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.reply, server.released = [], completion(READING), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def agent_with(desk, model, write):
    def agent_with(settings=""):
        write("desk/settings.toml", f'[language_model]\nurl = "{model.url}"\nmodel = "tiny"\n{settings}')
        return Agent(desk)

    return agent_with


def test_the_model_reads_what_the_grammar_cannot_and_is_marked_as_the_source(
    agent_with, model, tell, monkeypatch
):
    monkeypatch.setenv("OAT_MODEL_KEY", "secret")
    with agent_with() as agent:
        assert tell(agent, "restart the web server")[0]["interpretation"]["source"] == "grammar"
        assert not model.requests
        lifted, said = tell(agent, UNKNOWN)
        assert (lifted["speech_act"]["type"], lifted["partial_reading"]["model"]) == ("unclear", "tiny")
        assert said == [ASKED]
        lifted, said = tell(agent, "yes")
    heard = lifted["interpretation"]
    assert {role: heard[role] for role in READING} == READING
    assert (heard["source"], heard["model"], said) == ("model", "tiny", ["Rebooting Mail.", "Web is back."])
    ((path, key, body),) = model.requests
    assert (path, key, body["messages"][-1]["content"]) == ("/v1/chat/completions", "Bearer secret", UNKNOWN)


def test_rules_can_distrust_the_model(desk, model, tell, monkeypatch):
    monkeypatch.setenv("OAT_MODEL_URL", model.url)
    with Agent(desk, facts="veto(hearsay, Speech) :- subordinate(Speech), by_model(_).") as agent:
        tell(agent, UNKNOWN)
        assert tell(agent, "yes")[1] == []
        assert "Rebooting Web." in tell(agent, "restart web")[1]


def test_the_address_may_come_from_the_environment(desk, model, tell, monkeypatch):
    monkeypatch.setenv("OAT_MODEL_URL", model.url)
    with Agent(desk) as agent:
        assert tell(agent, UNKNOWN)[1] == [ASKED]


@pytest.mark.parametrize(("mode", "force"), [("unclear", "question"), ("always", "unclear")])
def test_a_force_that_the_grammar_found_stands_unless_the_model_always_interprets(
    agent_with, tell, mode, force
):
    with agent_with(f'interpret = "{mode}"') as agent:
        assert tell(agent, "Is the inbox thing wedged?")[0]["interpretation"]["type"] == force


def test_the_model_does_not_settle_an_ambiguity(agent_with, model, tell):
    with agent_with('interpret = "always"') as agent:
        assert tell(agent, "restart it")[1] == ["Which system do you mean: Web or Mail?"]
    assert not model.requests


def content(**roles):
    return completion({**READING, "content": {"@type": "restart", **roles}})


FAILURES = {
    "did not answer within 0.2 s": None,
    "its server answered 500": (500, b""),
    "answered 400: Unknown model": (400, b'{"error": {"message": "Unknown model"}}'),
    "ran out of its 4,000 tokens": (200, b'{"choices": [{"message": {}, "finish_reason": "length"}]}'),
    "is not a chat completion": (200, b"<html>"),
    "longer than 100,000 bytes": (200, b" " * 101_000),
    "it refused: I cannot": completion(refusal="I cannot"),
    "is not JSON": completion("I'm sorry, I can't help with that."),
    "is not a JSON object": completion([1]),
    "is no known act": completion({**READING, "type": "approve"}),
    "speak is not a declared type": completion({**READING, "content": {"@type": "speak"}}),
    "restart has no role force": content(force=True),
    "Payroll cannot be the system": content(system="Payroll"),
}


@pytest.mark.parametrize("cause", FAILURES)
def test_a_failure_leaves_the_agent_on_its_grammar(agent_with, model, cause):
    model.reply = FAILURES[cause]
    with agent_with("" if model.reply else "timeout = 0.2") as agent:
        decision = agent.step({"@type": "speech_act", "speaker": "User", "utterance": UNKNOWN})
    assert cause in decision.warnings[0]
    assert decision.speech[0]["utterance"].startswith("I did not understand")


def objects(schema):
    if schema.get("type") == "object":
        yield schema
    for inner in [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]:
        yield from objects(inner)


@pytest.mark.parametrize(("setting", "sent"), [("", {}), ("temperature = 0", {"temperature": 0})])
def test_the_request_suits_a_reasoning_model_and_has_a_strict_schema(agent_with, model, tell, setting, sent):
    with agent_with(setting) as agent:
        tell(agent, UNKNOWN)
    body = model.requests[0][2]
    asked = body.pop("response_format")["json_schema"]
    assert body == {"model": "tiny", "max_completion_tokens": 4000, "messages": body["messages"], **sent}
    closed = [set(each["required"]) == set(each["properties"]) for each in objects(asked["schema"])]
    assert (asked["strict"], closed) == (True, [True, True])


def test_a_servers_reason_never_shows_the_key(agent_with, model, monkeypatch):
    monkeypatch.setenv("OAT_MODEL_KEY", "secret")
    model.reply = 401, b"secret is\n\x1b[2Jwrong"
    with agent_with() as agent:
        (warning,) = agent.step({"@type": "speech_act", "speaker": "User", "utterance": UNKNOWN}).warnings
    assert "401: ... is" in warning and "secret" not in warning and warning.isprintable()


def test_a_model_that_is_down_is_left_alone_for_a_while(agent_with, model, tell):
    model.reply = 503, b""
    with agent_with() as agent:
        tell(agent, UNKNOWN)
        tell(agent, UNKNOWN)
    assert len(model.requests) == 1


@pytest.mark.parametrize(("item", "source"), [("blue pens", "model"), ("gold bars", "grammar")])
def test_a_free_name_must_have_been_said(agent_of, model, tell, monkeypatch, item, source):
    monkeypatch.setenv("OAT_MODEL_URL", model.url)
    model.reply = completion({"type": "request", "content": {"@type": "order", "item": item, "count": 3}})
    agent = agent_of("proposition(order(item, number(count))).")
    lifted = tell(agent, "we could do with three blue pens")[0]
    assert ("partial_reading" in lifted) == (source == "model")


def test_a_reflection_is_perceived_next_cycle_and_quiet_cycles_cost_nothing(agent_with, model, tell):
    model.reply = completion("I was greeted. And so on.")
    with agent_with("reflect = true") as agent:
        act = tell(agent, "hello")[0]["speech_act"]
        later = [each for _ in range(4) for each in agent.step().propositions if each.type == "reflection"]
    assert [(each["content"], each["source"]) for each in later] == [("I was greeted.", "model")]
    assert {"@id": act.id} in later[0]["about"]
    assert len(model.requests) == 1
    assert "I took that as a greeting." in model.requests[0][2]["messages"][-1]["content"]


@pytest.mark.parametrize("reply", ["(:speech_act :speaker :User)", '{"thought": 1}', "Long " * 100])
def test_a_reflection_must_be_one_short_sentence(agent_with, model, tell, reply):
    model.reply = completion(reply)
    with agent_with("reflect = true") as agent:
        tell(agent, "hello")
        decision = agent.step()
    assert "its reflection is" in decision.warnings[0]
    assert "reflection" not in {each.type for each in decision.propositions}


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("timout = 3", "no setting 'timout'"),
        ("timeout = 0", "timeout must be"),
        ("reflect = 1", "true or false"),
    ],
)
def test_a_wrong_setting_is_a_fault(agent_with, setting, cause):
    with pytest.raises(Fault, match=f"settings.toml: .*{cause}"):
        agent_with(setting)


def test_the_model_is_shown_plain_examples_and_may_give_a_value_that_a_pattern_fixes(
    desk, write, model, tell
):
    write("desk/settings.toml", f'[language_model]\nurl = "{model.url}"')
    write(
        "desk/moods.words",
        "mood state=busy: [so] (i am (busy|away)|busy here) | hush\nmood state=free: i am back",
    )
    model.reply = completion({"type": "assertion", "content": {"@type": "mood", "state": "busy"}})
    with Agent(desk, facts="proposition(mood(state)).") as agent:
        tell(agent, "up to my ears")
        heard = tell(agent, "yes")[0]["interpretation"]
    assert (heard["source"], heard["content"]) == ("model", {"@type": "mood", "state": "busy"})
    shown = model.requests[0][2]["messages"][0]["content"]
    assert (
        '<busy | free>} is for words like: "so i am busy" (state: busy); "i am back" (state: free)' in shown
    )


def test_replay_uses_what_the_model_said_and_does_not_ask_it_again(desk, write, model, tell, tmp_path):
    write("desk/settings.toml", f'[language_model]\nurl = "{model.url}"\nreflect = true')
    with Agent(desk, tmp_path / "desk.db") as agent:
        assert tell(agent, UNKNOWN)[1] == [ASKED]
        agent.step()
    asked = len(model.requests)
    assert oat("replay", tmp_path / "desk.db").exit_code == 0
    assert len(model.requests) == asked == 2
