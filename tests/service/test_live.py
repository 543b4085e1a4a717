"""The live page, in Chromium, at the size of a desktop and of a phone."""

import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import oat
from tools.inspector.test_page import browser, expect, pytestmark, violations  # noqa: F401

TOKEN = "operator-0123456789"
SIGNED = {"headers": {"Authorization": f"Bearer {TOKEN}"}}
WORDS = "<b>ten</b> minutes"
SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 375, "height": 667}}

expect.set_options(timeout=30_000)
at_each_size = pytest.mark.parametrize("size", SIZES)


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a service's page. An error in its script fails the test."""
    tabs, errors = [], []

    def visit(served, size="desktop", fragment=""):
        tabs.append(tab := browser.new_page(viewport=SIZES[size]))
        tab.on("pageerror", errors.append)
        tab.goto(f"{served.base_url}/{fragment}")
        return tab

    yield visit
    for tab in tabs:
        tab.close()
    assert errors == []


def hurry(team, gate, proposal=None):
    """Cycles the members of `team` without waiting for the clock, until the Operator is at this gate."""

    def arrived():
        for member in ("Lead", "Admin", "Developer"):
            team.ok(f"/situations?member={member}", [])
        return any(
            move["gate"] == gate and proposal in (None, move["approves"]) for move in team.ok("/moves")
        )

    team.until(arrived)


def approve(tab, gate, proposal):
    """Passes a gate from the keyboard, once its proposal and its button are both in view."""
    card = tab.locator(".card.waiting", has_text=f"{gate} gate").filter(has_text=proposal)
    button = card.get_by_role("button", name="Approve", exact=True)
    expect(button).to_be_enabled()
    expect(button).to_be_in_viewport()
    expect(card.locator("h2")).to_be_in_viewport()
    assert tab.evaluate("document.querySelector('main').scrollWidth <= innerWidth")
    button.focus()
    tab.keyboard.press("Enter")
    expect(card).to_have_count(0)


@at_each_size
def test_a_person_passes_every_gate_of_team(serve, visit, size):
    team = serve("team")
    tab = visit(team, size)
    expect(tab.locator(".known")).to_contain_text("migration")
    tab.get_by_label("A new task for Lead").fill("migrate the database" if size == "phone" else "Migration")
    tab.get_by_role("button", name="Commission").click()
    tab.get_by_label("Your answer").fill(WORDS)
    tab.keyboard.press("Enter")
    expect(tab.locator(".card.waiting h2", has_text="Intent gate")).to_be_focused()
    approve(tab, "Intent", WORDS)
    approve(tab, "Planning", "live_copy")
    hurry(team, "planning", "dump_and_restore")
    expect(tab.locator(".card.waiting del")).to_have_text("-live_copy")
    assert violations(tab) == []
    approve(tab, "Planning", "dump_and_restore")
    hurry(team, "execution")
    approve(tab, "Execution", "I have done")
    expect(tab.get_by_text("Nothing waits for you")).to_be_focused()
    said = [each["type"] for each in team.ok("/speech")["messages"] if each["sender"] == "Operator"]
    assert said[1:] == ["answer", *["approve"] * 4]

    tab.click("#tab-conversation")
    tab.locator(".message", has_text="We must plan").click()
    expect(tab.locator(".account")).to_contain_text("Admin gave up")
    expect(tab.locator(".rule").first).to_contain_text("lead.lp:")
    assert violations(tab) == [] and "_oat_" not in tab.inner_text("body")


@at_each_size
def test_a_person_passes_every_gate_of_review_and_allows_a_tool_call(serve, visit, size, tmp_path):
    review = serve("review", "--store", tmp_path / "s")
    tokens = tomllib.loads((tmp_path / "s" / "tokens.toml").read_text())
    coder = {"headers": {"Authorization": f"Bearer {tokens['Coder']['token']}"}}

    def bring(name, detail):
        review.until(lambda: name in [each["name"] for each in review.ok("/moves", **coder)])
        review.ok("/moves", {"name": name, "detail": detail}, **coder)

    tab = visit(review, size)
    tab.get_by_label("Token").fill(tokens["Operator"]["token"])
    tab.keyboard.press("Enter")
    tab.get_by_label("A new task for Coder").fill("Greet each user by name")
    tab.keyboard.press("Enter")
    bring("propose", f"Say hello in {WORDS}")
    approve(tab, "Intent", WORDS)
    bring("propose", {"files": ["a.py"], "steps": "Read the name.\nPrint it."})
    tab.get_by_label("Your comment").fill("Test it too")
    tab.get_by_role("button", name="Refine").click()
    bring("propose", {"files": ["a.py"], "steps": "Read the name.\nPrint it.\nTest it."})
    expect(tab.locator(".card.waiting ins")).to_have_text("+Test it.")
    approve(tab, "Planning", "a.py")

    with ThreadPoolExecutor() as pool:
        call = {
            "tool": "delete_file",
            "arguments": {"path": "<i>old</i>.py"},
            "reason": "It cannot be undone.",
        }
        asked = pool.submit(review.ok, "/approvals", call | {"wait": 50}, **coder)
        expect(tab.locator(".for-call")).to_contain_text("<i>old</i>.py")
        tab.get_by_role("button", name="Allow").click()
        assert asked.result() == {"allow": True, "by": "Operator", "reason": ""}

    added = "".join(f"+print({n}, '{'<script>' * 12}')\n" for n in range(120))
    bring("submit", {"diff": f"--- a/a.py\n+++ b/a.py\n@@ -1 +1,120 @@\n-pass\n{added}"})
    expect(tab.locator(".proposal ins")).to_have_count(120)
    assert violations(tab) == []
    approve(tab, "Execution", "print(119")
    said = [
        each["type"] for each in review.ok("/speech", **coder)["messages"] if each["sender"] == "Operator"
    ]
    assert said == ["commission", "approve", "refine", "approve", "approve"]
    assert review.ok("/conversations", **coder) == []


def test_a_card_shows_its_own_proposal_and_a_stale_one_approves_nothing(serve, visit, write):
    team = serve("team", "--tokens", write("tokens.toml", f'Operator = "{TOKEN}"'))

    def move(**chosen):
        team.until(lambda: chosen["name"] in [each["name"] for each in team.ok("/moves", **SIGNED)])
        team.ok("/moves", chosen, **SIGNED)

    move(name="commission", task="migration", detail="quickly")
    move(name="commission", task="migration")
    team.until(lambda: "repair" in [each["type"] for each in team.ok("/speech", **SIGNED)["messages"]])
    tab = visit(team)
    tab.get_by_label("Token").fill(TOKEN)
    tab.keyboard.press("Enter")
    expect(tab.locator(".card.waiting blockquote")).to_contain_text("given: quickly")

    held = []
    tab.route("**/inspection/waiting?*", lambda route: held.append(route))
    team.until(lambda: tab.wait_for_timeout(50) or held)
    move(name="approve")
    team.until(lambda: team.ok("/moves", **SIGNED)[0]["gate"] == "planning")
    tab.get_by_role("button", name="Approve", exact=True).click()
    expect(tab.locator(".outcome")).to_contain_text("no longer open")
    assert team.ok("/moves", **SIGNED)[0]["gate"] == "planning"
    tab.unroute_all(behavior="ignoreErrors")
    tab.click("#tab-conversation")
    expect(tab.locator("#view")).to_contain_text("may not inspect")


@at_each_size
def test_a_person_acknowledges_a_warning(serve, visit, size):
    oncall = serve("oncall")
    labels = {"alertname": "DiskFull", "severity": "critical", "instance": "db-1"}
    alert = {"status": "firing", "labels": labels, "annotations": {"summary": "<img src=x> is 98% full"}}
    oncall.ok("/alertmanager", {"alerts": [alert]})
    tab = visit(oncall, size)
    card = tab.locator(".card.waiting")
    expect(card).to_contain_text("<img src=x> is 98% full")
    expect(card.locator("h2")).to_contain_text(re.compile(r"\b20\d\d\b.*\d:\d\d"))
    assert violations(tab) == []
    card.get_by_role("button", name="Acknowledge").click()
    expect(card).to_have_count(0)
    warning, acknowledgment, *_ = oncall.ok("/speech")["messages"]
    assert (acknowledgment["type"], acknowledgment["in_response_to"]) == ("acknowledgment", warning["id"])
    tab.get_by_label("Say anything").fill("why did you say that?")
    tab.keyboard.press("Enter")
    expect(tab.locator("#recent")).to_contain_text("I said that because")
    assert tab.locator("img").count() == 0


def test_what_lies_before_the_latest_cycles_is_loaded_and_a_selection_is_kept(serve, visit, write, tmp_path):
    near = '[{"@type": "distance", "object": "Car#1", "meters": 3}]\n'
    oat("run", "crossing", write("in.jsonl", near + "[]\n" * 2005), "--store", tmp_path / "s.db")
    crossing = serve("crossing", "--store", tmp_path / "s.db")
    tab = visit(crossing, fragment="#Self/S1.a2")
    expect(tab.locator(".account")).to_contain_text("Car#1 is too near")
    expect(tab.locator(".message[aria-pressed=true]")).to_be_in_viewport()

    tab.locator(".party").first.select_text()
    crossing.ok("/situations", [{"@type": "distance", "object": "Car#2", "meters": 3}])
    expect(tab.locator("#paused")).to_be_visible()
    tab.evaluate("getSelection().removeAllRanges()")
    expect(tab.locator(".message")).to_have_count(2)

    tab.click("#tab-timeline")
    tab.fill("#first", "2")
    tab.fill("#last", "3")
    expect(tab.locator(".cycle b")).to_have_text(["2", "3"])
