"""The live inspector, in Chromium."""

from tools.inspector.test_page import browser, expect, pytestmark  # noqa: F401

TOKEN = "operator-0123456789"
WORDS = "<b>ten</b> minutes"


def test_a_person_signs_in_and_passes_one_gate(serve, write, browser):  # noqa: F811
    tokens = write("tokens.toml", f'Operator = {{ token = "{TOKEN}", may = ["speak", "inspect"] }}')
    team, tab, errors = serve("team", "--tokens", tokens), browser.new_page(), []
    tab.on("pageerror", errors.append)
    tab.goto(str(team.base_url))
    tab.get_by_label("Token").fill(TOKEN)
    tab.keyboard.press("Enter")
    tab.get_by_label("Task").fill("migration")
    tab.get_by_role("button", name="commission").click()
    tab.get_by_label("Detail").fill(WORDS)
    tab.keyboard.press("Enter")

    waiting = tab.locator("#moves .waiting")
    expect(waiting).to_contain_text("the intent gate waits", timeout=30_000)
    expect(waiting).to_contain_text(f"given: {WORDS}")
    tab.locator(".message", has_text="how much downtime").click()
    rule = tab.locator("#detail details").first
    rule.locator("summary").click()
    waiting.get_by_role("button", name="approve").dblclick()
    expect(waiting).to_contain_text("the planning gate waits", timeout=30_000)
    expect(tab.locator(".message", has_text="live_copy")).to_be_visible()
    expect(rule).to_have_attribute("open", "")

    said = team.ok("/speech", headers={"Authorization": f"Bearer {TOKEN}"})["messages"]
    assert [each["type"] for each in said if each["to"] == "Lead"] == ["commission", "answer", "approve"]
    assert errors == []
