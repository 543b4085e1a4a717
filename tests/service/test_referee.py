"""A person and a program, neither with rules, under a refereed protocol over HTTP."""

import json

import pytest

MANIFEST = """
protocols = ["three_phase", "cfa"]
[members.Operator]
person = true
[members.Coder]
program = true
[members.Tester]
program = true
"""
NAMES = ("Operator", "Coder", "Tester")
DETAILS = [
    {"steps": ["test", "edit", "test"], "dry": True, "owner": None, "ratio": 0.25, "": {"@type": "x"}},
    [3, 1, 3, [], {}],
    {"@type": "move_payload", "digest": "d", "json": "1"},
    {"@id": "S1.f1"},
    False,
    2**40,
    "none",
    "Self",
    "",
    "tab\t, NUL \0 and \ud83d",
    '+ "é" \\\n' * 2**17,
]


class Member:
    def __init__(self, served, name):
        self.served, self.headers = served, {"Authorization": f"Bearer {name}-0123456789abcdef"}

    def get(self, path):
        return self.served.ok(path, headers=self.headers)

    def post(self, path, **body):
        headers = self.headers | {"Content-Type": "application/json"}
        return self.served.post(path, content=json.dumps(body), headers=headers)

    def move(self, name, task, **rest):
        response = self.post("/moves", name=name, task=task, **rest)
        assert response.status_code == 200, response.text
        return response.json()

    def open(self, task):
        return {move["name"]: move for move in self.get("/moves") if move["task"] == task}


@pytest.fixture(scope="module")
def members(serve_for_all, tmp_path_factory):
    folder = tmp_path_factory.mktemp("refereed")
    (folder / "society.toml").write_text(MANIFEST)
    (folder / "tokens.toml").write_text("".join(f'{name} = "{name}-0123456789abcdef"\n' for name in NAMES))
    served = serve_for_all(folder, "--tokens", folder / "tokens.toml")
    return [Member(served, name) for name in NAMES]


def test_work_goes_through_each_gate_with_one_commitment(members):
    operator, coder, _ = members
    task = "Fix the login bug in auth.py"
    operator.move("commission", task, to="Coder")
    coder.move("propose", task, detail="Users can log in")
    operator.move("approve", task)
    coder.move("propose", task, detail=["edit", "test"], deadline=600)
    gate = operator.open(task)["approve"]
    assert (gate["gate"], gate["approves"], gate["deadline"]) == ("planning", ["edit", "test"], 600)
    operator.move("approve", task)
    (owed,) = coder.get("/commitments")
    assert (owed["debtor"], owed["creditor"], owed["conditions"]["terms"]) == (
        "Coder",
        "Operator",
        ["edit", "test"],
    )

    coder.move("submit", task, detail="the diff")
    assert operator.open(task)["approve"]["approves"] == "the diff"
    operator.move("approve", task)
    assert [each["status"] for each in coder.get("/commitments?settled=true")] == ["kept"]
    assert operator.open(task) == coder.open(task) == {}


def test_an_illegal_move_changes_nothing_by_any_route(members):
    operator, coder, tester = members
    operator.move("commission", "audit", to="Coder")
    coder.move("propose", "audit", detail="all of it")
    before, shown = operator.get("/speech"), operator.open("audit")
    refused = [
        coder.post("/moves", name="submit", task="audit"),
        coder.post("/moves", id=shown["approve"]["id"]),
        coder.post("/speech", to="Operator", type="submit", content="audit"),
        coder.post("/speech", to="Operator", type="approve", content=shown["approve"]["content"]),
        tester.post("/speech", to="Coder", type="approve", content=shown["approve"]["content"]),
        operator.post("/moves", name="commission", task="audit", to="Coder"),
    ]
    assert [each.status_code for each in refused] == [409] * len(refused)
    assert "audit stands at intent_gate" in refused[0].text
    assert (operator.get("/speech"), operator.open("audit")) == (before, shown)


def test_a_stale_approval_cannot_pass_a_newer_proposal(members):
    operator, coder, _ = members
    operator.move("commission", "tidy", to="Coder")
    first = coder.move("propose", "tidy", detail="rename a file")
    shown = operator.open("tidy")["approve"]
    operator.move("refine", "tidy")
    second = coder.move("propose", "tidy", detail="delete everything")
    stale = [
        operator.post("/moves", id=shown["id"]),
        operator.post("/speech", to="Coder", type="approve", content=shown["content"]),
        operator.post("/speech", to="Coder", type="approve", content="tidy", in_response_to=first["id"]),
    ]
    assert [each.status_code for each in stale] == [409] * 3
    assert operator.post(
        "/speech", to="Coder", type="approve", content="tidy", in_response_to=second["id"]
    ).is_success
    assert coder.open("tidy")["propose"]["state"] == "planning"


def test_a_bare_name_does_not_agree_to_terms_that_replaced_those_shown(members):
    _, coder, tester = members
    tester.move("request", "clean", to="Coder", detail="one file")
    assert coder.open("clean")["promise"]["approves"] == "one file"
    tester.move("withdraw", "clean")
    tester.move("request", "clean", to="Coder", detail="the whole disk")
    for _ in range(2):
        refused = coder.post("/moves", name="promise", task="clean")
        assert refused.status_code == 409 and "the whole disk" in refused.text
    coder.open("clean")
    coder.move("promise", "clean")


def test_any_detail_comes_back_as_it_was_sent(members):
    _, coder, tester = members
    tester.move("request", "port", to="Coder")
    for turn, detail in enumerate(DETAILS):
        mover, hearer = (coder, tester) if turn % 2 == 0 else (tester, coder)
        made = mover.move("counter", "port", detail=detail)
        heard = next(each for each in hearer.get("/speech")["messages"] if each["id"] == made["id"])
        agreeing = hearer.open("port")["promise" if hearer is coder else "accept"]
        assert repr(heard["content"]["detail"]) == repr(agreeing["approves"]) == repr(detail)
        assert 0 < len(heard["utterance"]) < 400
