"""The examples in docs/protocols.md and docs/commitments.md."""

import re

from support import ROOT, blocks, oat


def page(name):
    """A page's text, its blocks of rules, and its first speech act."""
    text = (ROOT / "docs" / name).read_text()
    return text, blocks(f"docs/{name}", "prolog"), re.search(r"`(\(:speech_act.*?)`", text)[1]


def test_the_painter_promises_only_to_paint(agent_of):
    _, (rules, _), request = page("protocols.md")
    agent = agent_of(rules)
    assert agent.step(request).primary["utterance"] == "I promise to do paint."
    assert agent.step(request.replace("paint", "sing")).primary["type"] == "decline"


def test_the_review_protocol_is_sound_only_with_its_voiding(write):
    text, (_, rules), _ = page("protocols.md")
    assert oat("protocol", write("review.lp", rules)).exit_code == 0
    flawed = oat("protocol", write("review.lp", re.sub(r"voids.*", "", rules)))
    assert re.search(r"flaw: .*", text)[0] in flawed.stdout


def test_the_buyer_turns_from_the_farm_after_a_breach(agent_of):
    _, (rules,), promise = page("commitments.md")
    agent = agent_of(rules)
    agent.step(promise)
    assert [agent.step(time=time).primary["arg1"] for time in (60, 61, 62)] == ["Farm", "Farm", "Market"]
