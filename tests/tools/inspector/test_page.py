"""The inspector's page, in Chromium."""

import json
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


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page with the network off. An error in it, or a request from it, fails the test."""
    context, troubles = browser.new_context(offline=True), []

    def visit(html):
        (file := tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab = context.new_page()
        tab.on("pageerror", troubles.append)
        tab.on("console", troubles.append)
        tab.on("request", lambda request: request.url == file.as_uri() or troubles.append(request.url))
        tab.goto(file.as_uri())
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
    expect(tab.locator(".rule").last).to_contain_text("risk(too_near(Sighting)")
    expect(tab.locator(".rival .number")).to_have_text(["100", "−2,700", "−3,200"])
    tab.go_back()
    expect(tab.locator(".step .id")).to_have_text(["S2.a1"])

    tab.click("#tab-timeline")
    expect(tab.locator(".turn").nth(1).locator(".phase")).to_contain_text(
        ["12.5", "risk", "wait", "too near"]
    )
    tab.fill("#search", "METERS 40")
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
    tab = visit(page(Inspector({"Self": lived(PARROT, heard)}, "</title><b>x").data()))
    expect(tab.locator(".message bdi")).to_have_text([SHOWN, SHOWN])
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
    expect(tab.locator(".step").first).to_contain_text("commitment(")


def test_a_script_can_refresh_the_data_and_fill_the_panel(visit, lived):
    stream = lived("", *["(:tick)"] * 5)
    inspector = Inspector({"Self": stream})
    script = """const {panel, element, update} = oatInspector;
        panel.append(element('button', {onclick: () => update(fresh)}, 'go'));"""
    tab = visit(page(inspector.data(last=1), f"const fresh = {json.dumps(inspector.data())}; {script}"))
    tab.locator(".chip", has_text="tick").click()
    tab.click("#panel button")
    expect(tab.locator(".step .id")).to_have_text(["S1.f1"])
    tab.get_by_text("5 quiet cycles").click()
    expect(tab.locator(".cycle")).to_have_count(5)
