"""One served agent: cycles, retries, speech, explanations and refusals."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families
from support import json_lines, oat

JSON = {"Content-Type": "application/json"}


def car(meters, name="Car#1"):
    return [{"@type": "distance", "object": name, "meters": meters}]


@pytest.fixture(scope="module")
def crossing(serve_for_all):
    return serve_for_all("crossing", "--max-body", 10_000)


def test_answers_are_what_run_prints_and_outlive_a_kill(serve, write, tmp_path):
    lines = [{"time": 5, "propositions": car(12.5)}, {"time": "2027-01-01T08:00:00", "propositions": car(40)}]
    file = write("input.jsonl", "\n".join(map(json.dumps, lines)))
    printed = json_lines(oat("run", "crossing", file, "--format", "json").stdout)

    def post_all(served):
        return [
            served.post("/situations", json=x, headers={"Idempotency-Key": str(n)})
            for n, x in enumerate(lines)
        ]

    first = serve("crossing", "--store", tmp_path / "s.db")
    assert [each.json() for each in post_all(first)] == printed
    first.stop(signal.SIGKILL)

    second = serve("crossing", "--store", tmp_path / "s.db")
    again = post_all(second)
    assert [each.json() for each in again] == printed
    assert all(each.headers["Idempotent-Replayed"] == "true" for each in again)
    assert second.ok("/situations", [])["cycle"] == 3
    with second.stream("GET", "/events") as events:
        assert second.stop() == 0
        assert "too near" in events.read().decode()
    assert [file.name for file in tmp_path.glob("s.db*")] == ["s.db"]


def test_simultaneous_retries_make_one_cycle(crossing):
    before, key = crossing.cycles(), {"Idempotency-Key": "together"}
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: crossing.ok("/situations", car(3), headers=key), range(8)))
    assert {each["cycle"] for each in answers} == {before + 1}
    other = crossing.post("/situations", json=car(4), headers=key)
    assert (other.status_code, crossing.cycles()) == (422, before + 1)
    assert "another request" in other.text


def test_a_refused_request_leaves_its_key_free(crossing):
    key = {"Idempotency-Key": "mended"}
    assert crossing.post("/situations", json=car("far"), headers=key).status_code == 422
    assert crossing.ok("/situations", car(40), headers=key)["primary"]["@type"] == "cross"


def test_input_with_no_time_takes_the_clock_and_speech_goes_on_from_the_last(serve):
    served = serve("crossing")
    assert served.ok("/situations", [])["time"] == pytest.approx(time.time(), abs=60)
    greeting = {"sender": "Passenger", "type": "greeting"}
    served.ok("/situations", {"time": 99})
    assert served.ok("/speech", greeting)["time"] == pytest.approx(time.time(), abs=60)
    served.ok("/situations", {"time": 100})
    assert 100 <= served.ok("/speech", greeting)["time"] < 160
    assert served.ok("/situations", [])["time"] == pytest.approx(time.time(), abs=60)
    assert "off the clock" in served.log
    assert served.stop(signal.SIGINT) == 0


def test_a_line_as_an_editor_saves_it_is_taken(crossing):
    body = b"\xef\xbb\xbf" + json.dumps(car(40), indent=1).replace("\n", "\r\n").encode() + b"\r\n"
    response = crossing.post(
        "/situations", content=body, headers={"Content-Type": "Application/JSON; charset=utf-8"}
    )
    assert response.json()["score"] == 1000


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/situations", b"", 400, "empty"),
        ("/situations", b"[{", 400, "not valid JSON"),
        ("/situations", b"[]\n[]", 400, "not valid JSON"),
        ("/situations", b'["\xff"]', 400, "UTF-8"),
        ("/situations", b"[" * 5000, 400, "nested"),
        ("/situations", b"7", 422, "expected an array"),
        ("/situations", b'[{"meters": 1}]', 422, "@type"),
        ("/situations", b'[{"@type": "distance"}]', 422, "no number for its role meters"),
        ("/situations", b'[{"@type": "distance", "meters": 1e12}]', 422, "overflow"),
        ("/situations", b'[{"@type": "distance", "meters": NaN}]', 422, "not a number"),
        ("/situations", b'[{"@type": "x", "y": "\\ud800"}]', 422, "surrogate"),
        ("/situations", b'[{"@type": "x", "@id": "a"}, {"@type": "x", "@id": "a"}]', 422, "the id a"),
        ("/situations", b'{"time": "soon"}', 422, "as a time"),
        ("/situations", b" " * 10_001, 413, "10,000 bytes"),
        ("/situations", [b" " * 6000] * 2, 413, "10,000 bytes"),
        ("/situations?member=Nobody", b"[]", 404, "Nobody"),
        ("/situations?membre=Self", b"[]", 422, "membre"),
        ("/situation", b"[]", 404, "no route"),
        ("/health", b"[]", 405, "GET"),
        ("/alertmanager", b'{"alerts": []}', 422, "declare no `alert`"),
        ("/speech", b"[]", 422, "expected an object"),
        ("/speech", b'{"type": "greeting"}', 422, "who speaks"),
        ("/speech", b'{"sender": "User"}', 422, "needs a"),
        ("/speech", b'{"sender": "Self", "type": "greeting"}', 403, "only its rules"),
        ("/speech", b'{"sender": "User", "type": "a b"}', 422, "one word"),
        ("/speech", b'{"sender": "User", "type": "greeting", "to": "Bob"}', 404, "Bob"),
        ("/speech", b'{"sender": "User", "type": "greeting", "in_response_to": "S0.x"}', 422, "no message"),
        ("/speech", b'{"sender": "User", "words": "hello"}', 422, "no field"),
        ("/moves", b'{"sender": "User", "name": "accept"}', 409, "not open"),
        ("/moves", b'{"sender": "User", "name": "request", "deadline": true}', 422, "whole number"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_with_its_cause_and_changes_nothing(crossing, path, body, status, cause):
    before = crossing.cycles()
    response = crossing.post(path, content=body, headers=JSON)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert crossing.cycles() == before


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (JSON | {"Origin": "https://other.example"}, 403),
        (JSON | {"Origin": "http://127.0.0.1:1"}, 403),
        (JSON | {"Origin": "null"}, 403),
        (JSON | {"Sec-Fetch-Site": "same-site"}, 403),
        (JSON | {"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        (JSON | {"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Content-Type": "text/plain; application/json"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ({}, 415),
    ],
)
def test_another_sites_page_cannot_drive_it(crossing, headers, status):
    before = crossing.cycles()
    response = crossing.post("/situations", content=b"[]", headers=headers)
    assert (response.status_code, crossing.cycles()) == (status, before)
    assert "access-control-allow-origin" not in response.headers


def test_its_own_page_can(crossing):
    own = {"Origin": str(crossing.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    assert crossing.ok("/situations", [], headers=own)["optimal"]
    assert crossing.ok("/health", headers={"Host": "[::1]:80"}) == {"status": "ok"}
    assert crossing.get("/speech", headers={"Host": "rebound.example"}).status_code == 403


def test_events_resume_after_a_break_with_none_lost_or_repeated(crossing):
    with crossing.stream("GET", "/events?after=now") as response:
        start = next(line[4:] for line in response.iter_lines() if line.startswith("id: "))
    crossing.ok("/situations", car(5, "A") + car(6, "B"))
    [(position, first)] = crossing.events(1, headers={"Last-Event-ID": start})
    with ThreadPoolExecutor(1) as pool:
        rest = pool.submit(crossing.events, 2, "/events?after=0", headers={"Last-Event-ID": position})
        time.sleep(0.2)
        crossing.ok("/situations", car(7, "C"))
    messages = [first, *(message for _, message in rest.result())]
    assert [each["content"]["subject"] for each in messages] == ["A", "B", "C"]
    assert crossing.ok(f"/speech?after={start}") == {"messages": messages, "next": messages[-1]["position"]}
    assert crossing.get("/events?after=99999").status_code == 409
    assert crossing.get("/events?after=x").status_code == 422


def test_speech_is_paged(crossing):
    after = crossing.ok("/speech?after=now")["next"]
    cycles = [crossing.ok("/situations", car(5)) for _ in range(210)]
    assert cycles[0]["time"] < cycles[100]["time"] < cycles[-1]["time"]
    said = [cycle["subordinates"][0]["@id"] for cycle in cycles]
    assert said == [f"S{cycle['cycle']}.a2" for cycle in cycles]
    read = []
    while (page := crossing.ok(f"/speech?after={after}"))["next"] != after:
        assert len(read) < len(said)
        assert len(page["messages"]) < len(said)
        read, after = read + page["messages"], page["next"]
    assert [each["id"] for each in read] == said


def test_why_and_why_not(crossing):
    warning = crossing.ok("/situations", car(12.5))["subordinates"][0]["@id"]
    assert "distance" in crossing.ok(f"/why?id={warning}")["text"]
    assert crossing.ok("/why-not?action=cross")["verdict"] == "outscored"
    assert crossing.get("/why?id=S0.a9").status_code == 404
    assert crossing.get("/why?depth=-1").status_code == 422
    assert crossing.get("/why-not?action=cross((").status_code == 422


def test_the_inspector_gives_only_new_cycles_and_cannot_be_framed(serve):
    served = serve("crossing")
    for meters in (5, 40):
        served.ok("/situations", car(meters))
    [member] = served.ok("/inspection?known=1")["members"]
    assert [cycle["number"] for cycle in member["cycles"]] == [2]
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    page = served.get("/", headers=link)
    assert (page.status_code, page.headers["X-Frame-Options"], "Car#1" in page.text) == (200, "DENY", False)
    assert served.get("/inspection", headers=link).status_code == 403


def test_metrics_count_cycles_and_refusals(crossing):
    crossing.ok("/situations", [])
    crossing.post("/situations", json=7)
    families = text_string_to_metric_families(crossing.get("/metrics").text)
    samples = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert samples["oat_cycles_total", "Self"] == samples["oat_cycle_seconds_count",] == crossing.cycles()
    assert samples["oat_requests_total", "/situations", "422"] >= 1


def test_the_description_covers_each_route_and_its_links_hold(crossing):
    described = crossing.ok("/openapi.json")
    for path, operations in described["paths"].items():
        allowed = crossing.request("DELETE", path).headers["Allow"]
        assert allowed.lower().split(", ") == list(operations)
    linked = {part.partition('"')[0] for part in json.dumps(described).split("#/components/schemas/")[1:]}
    assert linked == set(described["components"]["schemas"])
