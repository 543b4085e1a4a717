"""An agent and a stream for each session."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import oat

RULES = """

attachment("Self", now, 10).
reply(speak(Who, inform, count(N), plain), Id) :-
    speech_act(Id, Who, ping, _, _), N = #count { Old : past(speech_act(Old, _, ping, _, _), _) }.
reply(speak(Who, inform, reminder, plain), Id) :-
    past(speech_act(Id, Who, remind, Seconds, _), _), age(Id, Age), Age >= Seconds,
    not did(_, speak(_, _, reminder, _)).
candidate(Speech) :- reply(Speech, _).
about(Speech, Id) :- reply(Speech, Id).
effect(Speech, "Self", now, 1, answered) :- reply(Speech, _).
phrase(count, plain, "{arg1} before").
"""
NAMES = [
    "ada@example.com",
    "Ada@example.com",
    "ada+x@example.com",
    "../../etc/passwd",
    "名前 /?&#",
    "x" * 1000,
]


def ping(served, session, **options):
    body = {"sender": "User", "type": "ping"}
    said = served.ok("/speech", body, params={"session": session, "wait": 0}, **options)
    return [reply["utterance"] for reply in said["replies"]]


def open_sessions(served):
    return float(served.get("/metrics").text.split("\noat_open_sessions ")[1].split()[0])


def test_each_session_keeps_its_own_memory_through_eviction_idleness_and_a_kill(serve, write, tmp_path):
    options = write("agent.lp", RULES), "--sessions", "--store", tmp_path / "s", "--open-sessions", 4
    served = serve(*options, "--idle", 1)
    for turn in range(2):
        assert [ping(served, name) for name in NAMES] == [[f"{turn} before"]] * len(NAMES)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(ping, [served] * 4, ["new"] * 4)) == [[f"{n} before"] for n in range(4)]
    served.until(lambda: open_sessions(served) == 0)
    key = {"Idempotency-Key": "k"}
    assert ping(served, NAMES[0], headers=key) == ping(served, NAMES[1], headers=key) == ["2 before"]
    assert ping(served, NAMES[0]) == ["3 before"]
    assert oat("backup", tmp_path / "s", tmp_path / "copy").exit_code == 0
    assert len(list((tmp_path / "copy").rglob("*.db"))) == len(NAMES) + 1
    served.stop(signal.SIGKILL)

    served = serve(*options)
    assert ping(served, NAMES[0], headers=key) == ["2 before"]
    assert len(served.ok("/speech", params={"session": NAMES[3]})["messages"]) == 4
    assert "1 before" in oat("stream", served.ok("/status", params={"session": NAMES[4]})["store"]).stdout
    for query in ("", "?session=", "?session=a&session=b", "?session=%FF"):
        assert served.get(f"/speech{query}").status_code == 422

    write("agent.lp", RULES + "broken(")
    assert (ping(served, "later"), served.post("/reload").status_code) == (["0 before"], 422)
    write("agent.lp", RULES.replace("before", "so far"))
    assert served.post("/reload").status_code == 200
    assert [ping(served, name) for name in (NAMES[0], "later", NAMES[5])] == [
        ["4 so far"],
        ["1 so far"],
        ["2 so far"],
    ]
    assert served.stop() == 0


def test_a_token_reaches_only_its_own_session(serve, write):
    tokens = """
    User = { token = "ada-ada-ada-ada-ada", may = ["speak", "inspect"], session = "ada@example.com" }
    Bob = "bob-bob-bob-bob-bob"
    Desk = { token = "desk-desk-desk-desk", may = ["inspect", "sessions"] }
    """
    served = serve(write("agent.lp", RULES), "--sessions", "--tokens", write("tokens.toml", tokens))
    ada, bob, desk = (
        {"Authorization": f"Bearer {t}"}
        for t in ("ada-" * 4 + "ada", "bob-" * 4 + "bob", "desk-" * 3 + "desk")
    )
    assert ping(served, "ada@example.com", headers=ada) == ["0 before"]
    assert served.ok("/speech", headers=bob)["messages"] == []
    assert len(served.ok("/speech?session=ada%40example.com", headers=desk)["messages"]) == 2
    for path in ("/speech", "/events", "/why", "/inspection", "/status", "/approvals", "/outbox"):
        assert served.get(f"{path}?session=Bob", headers=ada).status_code == 403


@pytest.mark.parametrize("kill", [False, True])
def test_a_session_that_is_put_away_still_keeps_time_and_delivers(serve, write, receiver, tmp_path, kill):
    options = (
        "--sessions",
        "--store",
        tmp_path / "s",
        "--tick",
        0.2,
        "--idle",
        0,
        "--webhook",
        f"User={receiver.url}",
    )
    served = serve(write("agent.lp", RULES), *options)
    served.ok("/speech?session=ada", {"sender": "User", "type": "remind", "content": 3})
    if kill:
        served.stop(signal.SIGKILL)
        served = serve(tmp_path / "agent.lp", *options)
    else:
        served.until(lambda: open_sessions(served) == 0)
    [delivered] = served.until(receiver.taken)
    assert (delivered["session"], delivered["content"]) == ("ada", "reminder")


def test_a_message_waits_for_a_late_reply(serve, write):
    served = serve(write("agent.lp", RULES), "--tick", 0.1)
    said = served.ok("/speech?wait=30", {"sender": "User", "type": "remind", "content": 1})
    assert [each["content"] for each in said["replies"]] == ["reminder"]
    assert served.ok("/speech?wait=0.1", {"sender": "User", "type": "hum"})["replies"] == []
    assert "--sessions" in served.get("/speech?session=ada").text
