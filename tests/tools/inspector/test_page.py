"""The inspector's page, in Chromium."""

import shutil

import pytest
from support import oat

from oat_asp.tools.inspector.collector import Inspector
from oat_asp.tools.inspector.html import page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="there is no chromium on PATH; on Debian, apt-get install chromium"
)
playwright = pytest.importorskip(
    "playwright.sync_api", reason="playwright is not installed; it is in the test extra"
)
expect = playwright.expect
Axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="it is in the test extra").Axe

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = '</script><img src=x onerror="window.ran=1"><!-- $style &amp; \x1b[31m\u202e'
SHOWN = '</script><img src=x onerror="window.ran=1"><!-- $style &amp; \\u001b[31m\\u202e'
PARROT = """attachment(me, now, 1).
echo(speak(Who, reply, said(What), plain), Act) :- speech_act(Act, Who, _, What, _).
candidate(Speech) :- echo(Speech, _). about(Speech, Act) :- echo(Speech, Act).
effect(Speech, me, now, 1, "<b>bold</b>") :- echo(Speech, _).
phrase(said, plain, "{arg1}").
"""


def violations(tab):
    """What axe-core finds serious or worse."""
    found = Axe().run(tab, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page with the network off. An error in it, or a request from it, fails the test."""
    context, troubles = browser.new_context(offline=True), []

    def visit(html, fragment=""):
        (file := tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab = context.new_page()
        tab.on("pageerror", troubles.append)
        tab.on("console", troubles.append)
        tab.on(
            "request", lambda request: request.url.startswith(file.as_uri()) or troubles.append(request.url)
        )
        tab.goto(file.as_uri() + fragment)
        return tab

    yield visit
    context.close()
    assert troubles == []


def test_a_click_on_an_utterance_shows_its_chain_and_each_view_draws(visit, tmp_path):
    oat("run", "crossing", "--store", tmp_path / "s.db")
    tab = visit(oat("inspect", tmp_path / "s.db", "-o", "-").stdout)
    tab.locator(".deed", has_text="cross").click()
    expect(tab.locator(".step")).to_have_count(1)
    tab.locator(".message", has_text="too near").click()
    expect(tab.locator(".step .id")).to_have_text(["S1.a2", "S1.e1", "S1.f1"])
    expect(tab.locator(".account")).to_contain_text("A warning rests on a risk")
    assert violations(tab) == []
    expect(tab.locator(".rule").last).to_contain_text("risk(too_near(Sighting)")
    expect(tab.locator(".rival .number")).to_have_text(["100", "−2,700", "−3,200"])
    tab.go_back()
    expect(tab.locator(".step .id")).to_have_text(["S2.a1"])

    tab.click("#tab-timeline")
    expect(tab.locator(".turn").nth(1).locator(".phase")).to_contain_text(
        ["12.5", "risk", "wait", "too near"]
    )
    tab.fill("#search", "METERS 40.0")
    expect(tab.locator(".cycle b")).to_have_text(["2"])
    tab.fill("#search", "(")
    tab.fill("#last", "1")
    expect(tab.locator(".cycle b")).to_have_text(["1"])
    tab.click("#tab-scores")
    tab.locator("circle").click()
    expect(tab.locator(".step .id").first).to_have_text("S1.d1")


def test_markup_and_control_characters_stay_text(visit, lived):
    heard = {
        "@type": "speech_act",
        "speaker": "<i>Ann</i>",
        "type": "assertion",
        "content": MARKUP,
        "utterance": MARKUP,
    }
    tab = visit(page(Inspector({"Self": lived(PARROT, heard)}, "</title><b>x").whole()))
    expect(tab.locator(".message .words")).to_have_text([SHOWN, SHOWN])
    expect(tab.locator(".party")).to_have_text(["<i>Ann</i>", "Self"])
    expect(tab.locator(".sheet")).to_contain_text("<b>bold</b>")
    tab.fill("#search", "<img")
    for name in ("conversation", "timeline", "scores", "commitments"):
        tab.click(f"#tab-{name}")
        assert tab.locator("img").count() == 0
    assert tab.evaluate("window.ran") is None and tab.title().startswith("</title><b>x")


def test_a_society_has_one_arrow_a_message_and_chains_lead_between_members(visit, tmp_path):
    transcript = oat("run", "team", "--store", tmp_path / "s").stdout
    tab = visit(oat("inspect", tmp_path / "s", "-o", "-", "--seconds", 0).stdout)
    spoken = [
        line.partition(" (")[2].partition("):")[0]
        for line in transcript.splitlines()
        if "): " in line and line[0] != " "
    ]
    expect(tab.locator(".message .force")).to_have_text(spoken)
    tab.locator(".message", has=tab.locator(".force", has_text="promise")).first.click()
    tab.get_by_role("button", name="Why Lead said it").first.click()
    expect(tab.locator("#detail h2").first).to_contain_text("Lead, cycle")
    tab.click("#tab-commitments")
    owed = oat("commitments", tmp_path / "s", "--all").stdout.splitlines()
    expect(tab.locator(".terms")).to_have_text(owed)
    tab.locator(".accounts button").first.click()
    expect(tab.locator(".step").first).to_contain_text("Lead")


def test_a_link_or_a_search_hit_is_scrolled_into_view_and_scores_are_searched(visit, lived):
    said = [
        {"@type": "speech_act", "speaker": "Ann", "type": "note", "content": f"word{n}"} for n in range(160)
    ]
    tab = visit(page(Inspector({"Self": lived(PARROT, *said)}).whole(seconds=0)), "#Self/S158.a1")
    expect(tab.locator(".message[aria-pressed=true]")).to_be_in_viewport()
    expect(tab.locator(".account")).to_contain_text('I said to Ann (reply): "word157"')
    tab.fill("#search", "word80")
    tab.locator(".message").last.click()
    tab.fill("#search", "")
    expect(tab.locator(".message[aria-pressed=true]")).to_be_in_viewport()
    tab.fill("#search", "bold")
    expect(tab.locator("#tab-conversation .count")).to_have_text("160")


def test_a_quiet_cycle_has_a_reason_and_what_the_page_lacks_is_named(visit, lived):
    stream = lived("", *[{"@type": "tick"}] * 6)
    tab = visit(page(Inspector({"Self": stream}).whole(3, 4)))
    tab.locator(".cycle").first.click()
    expect(tab.locator(".account")).to_contain_text("I had nothing to say")
    tab.fill("#last", "2")
    expect(tab.locator("#view")).to_contain_text("does not hold all of that range")
    tab.evaluate("location.hash = 'Self/S1.d1'")
    expect(tab.locator("#detail")).to_contain_text("does not hold Self/S1.d1")
