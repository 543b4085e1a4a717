"""A served society, in which callers hold roles under tokens."""

import pytest

TOKENS = """
Operator = "operator-0123456789"
Stranger = "stranger-0123456789"
Admin = { token = "admin-0123456789ab", may = ["speak", "perceive"] }
Keeper = { token = "keeper-0123456789a", may = ["perceive", "inspect", "reload"] }
"""
OPERATOR, STRANGER, ADMIN, KEEPER = (
    {"Authorization": "Bearer " + line.split('"')[1]} for line in TOKENS.strip().splitlines()
)
WORKER = """
#include "oat/protocols/cfa.lp".
attachment("Self", now, 10).
subordinate(Speech) :- option(Speech, _, promise).
effect(Speech, "Self", now, 10, helpful) :- option(Speech, _, promise).
subordinate(Speech) :- repair(Speech, _, _).
effect(Speech, "Self", now, 10, helpful) :- repair(Speech, _, _).
"""


@pytest.fixture(scope="module")
def team(serve_for_all, tmp_path_factory):
    tokens = tmp_path_factory.mktemp("tokens") / "tokens.toml"
    tokens.write_bytes(b"\xef\xbb\xbf" + TOKENS.replace("\n", "\r\n").encode())
    return serve_for_all("team", "--tokens", tokens)


def test_a_person_takes_a_commission_through_its_first_gate(team):
    def waiting(name):
        return next((m for m in team.ok("/moves", headers=OPERATOR) if m["name"] == name), None)

    opening, key = {"name": "commission", "task": "migration"}, OPERATOR | {"Idempotency-Key": "1"}
    made = team.ok("/moves", opening, headers=key)
    assert team.ok("/moves", opening, headers=key) == made
    assert team.post("/moves", json=opening | {"task": "other"}, headers=key).status_code == 422

    answer = team.until(lambda: waiting("answer"))
    assert "needs a detail" in team.post("/moves", json={"id": answer["id"]}, headers=OPERATOR).text
    team.ok("/speech", {"to": "Lead", "utterance": "answer half an hour at most"}, headers=OPERATOR)
    gate = team.until(lambda: waiting("approve"))
    assert gate["gate"] and gate["waiting"]
    team.ok("/speech", {"to": "Lead", "utterance": "Fine, once finance signs"}, headers=OPERATOR)
    team.until(lambda: "with no conditions?" in team.get("/speech", headers=OPERATOR).text)
    assert waiting("approve")["id"] == gate["id"]
    team.ok("/moves", {"id": gate["id"]}, headers=OPERATOR)
    assert team.post("/moves", json={"id": gate["id"]}, headers=OPERATOR).status_code == 409

    said = team.ok("/speech", headers=OPERATOR)["messages"]
    own = [each["type"] for each in said if each["sender"] == "Operator"]
    assert own == ["commission", "", "", "approve"]
    proposal = next(each for each in said if each["type"] == "propose")
    assert "propose" in team.ok("/why", params={"id": proposal["id"]}, headers=KEEPER)["text"]
    assert team.ok("/speech", headers=STRANGER)["messages"] == []
    assert team.events(1, headers=OPERATOR)[0][1]["id"] == made["id"]


@pytest.mark.parametrize(
    ("path", "body", "token", "status"),
    [
        ("/speech", None, {}, 401),
        ("/metrics", None, {"Authorization": "Bearer operator-012345678"}, 401),
        ("/health", None, {}, 200),
        ("/speech", {"sender": "Operator", "to": "Lead", "type": "greeting"}, STRANGER, 403),
        ("/speech", {"to": "Lead", "type": "greeting"}, STRANGER, 404),
        ("/speech", {"sender": "Lead", "to": "Admin", "type": "greeting"}, OPERATOR, 403),
        ("/speech", {"to": "Lead", "type": "greeting"}, ADMIN, 403),
        ("/speech", {"to": "Nobody", "type": "greeting"}, OPERATOR, 404),
        ("/speech", {"to": "Lead", "type": "greeting", "content": {"@id": "S1.f1"}}, OPERATOR, 422),
        ("/moves", {"sender": "Operator", "name": "approve"}, STRANGER, 403),
        ("/moves?member=Operator", None, STRANGER, 403),
        ("/events?member=Lead", None, OPERATOR, 403),
        ("/commitments?member=Lead", None, OPERATOR, 403),
        ("/why?member=Lead", None, OPERATOR, 403),
        ("/inspection", None, OPERATOR, 403),
        ("/reload", {}, OPERATOR, 403),
        ("/situations?member=Lead", [], OPERATOR, 403),
        ("/situations?member=Lead", [], ADMIN, 403),
        ("/situations", [], ADMIN, 200),
        ("/situations", [{"@type": "speech_act", "speaker": "Lead", "type": "request"}], ADMIN, 403),
        ("/situations?member=Lead", [{"@type": "speech_act", "speaker": "Operator"}], KEEPER, 403),
        ("/situations", [], KEEPER, 422),
        ("/situations?member=Operator", [], KEEPER, 404),
    ],
)
def test_a_token_does_only_what_is_its_own(team, path, body, token, status):
    response = team.request("GET" if body is None else "POST", path, json=body, headers=token)
    assert response.status_code == status, response.text
    assert not [m for m in team.ok("/speech", headers=KEEPER)["messages"] if m["type"] == "greeting"]


def test_a_members_cycle_is_made_once_for_a_key(team):
    key = KEEPER | {"Idempotency-Key": "1"}
    first, again = (team.ok("/situations?member=Developer", [{"@type": "noise"}], headers=key) for _ in "12")
    assert first == again


@pytest.mark.parametrize("society", [False, True])
def test_a_deadline_comes_due_with_no_further_request(serve, write, tmp_path, society):
    agent = write("worker.lp", WORKER)
    manifest = write(
        "society.toml", '[members.Operator]\nperson = true\n[members.Worker]\nagent = "worker.lp"'
    )
    arguments = [*([manifest] if society else [agent, "--tick", 0.2]), "--store", tmp_path / "store"]
    served, hearer = serve(*arguments), "Worker" if society else "Self"
    request = {
        "sender": "Operator",
        "type": "request",
        "content": {"@type": "move", "task": "paint", "deadline": 1},
    }
    message = served.ok("/speech", request, headers={"Idempotency-Key": "k"})
    [owed] = served.until(lambda: [c for c in served.ok("/commitments") if c["status"] == "overdue"])
    assert (owed["debtor"], owed["creditor"], owed["conditions"]) == (hearer, "Operator", "paint")
    assert served.stop() == 0

    served = serve(*arguments)
    assert served.ok("/speech", request, headers={"Idempotency-Key": "k"}) == message
    assert served.post("/moves", json={"sender": "Operator", "name": "satisfy"}).status_code == 409
    served.ok("/speech", {"sender": "Operator", "type": "satisfy", "content": "paint"})
    served.until(lambda: [m for m in served.ok("/speech")["messages"] if m["type"] == "repair"])
    served.ok("/moves", {"sender": "Operator", "name": "withdraw"})
    served.until(lambda: not served.ok("/commitments"))
    assert served.ok("/commitments?settled=true")[0]["status"] == "released"


def test_a_conversation_for_action_from_before_the_first_cycle_to_its_end(serve, write):
    served = serve(write("worker.lp", WORKER.replace("promise", "(promise; report)")))
    assert [move["name"] for move in served.ok("/moves?member=Ann")] == ["request"]
    assert served.cycles() == 0
    served.ok("/moves", {"sender": "Ann", "name": "request", "task": "paint the shed", "deadline": 60})
    assert served.post("/moves", json={"sender": "Ann", "name": "satisfy"}).status_code == 409
    served.ok("/situations", [])
    served.ok("/moves", {"sender": "Ann", "name": "satisfy"})
    served.ok("/situations", [])
    said = [each["type"] for each in served.ok("/speech")["messages"]]
    assert said == ["request", "promise", "report", "satisfy"]
    assert [each["status"] for each in served.ok("/commitments?settled=true")] == ["kept"]
