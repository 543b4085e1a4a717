"""Details that rules know only by their digest."""

from oat_asp.conversations.payloads import carried
from oat_asp.notation.values import Symbol
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.society.messages import Speech

ECHO = """
#include "oat/protocols/three_phase.lp".
attachment("Self", near, 10).
detail(Thread, propose, Terms) :- agreed_terms(Thread, Terms, _).
effect(Speech, "Self", near, 1, progress) :- option(Speech, _, propose).
"""


def test_an_agent_passes_on_whole_what_its_rules_cannot_hold(write):
    brief = {"title": "Tidy up", "steps": ["test", "edit", "test"], "dry": True}
    with AgentRuntime(str(write("echo.lp", ECHO)), None) as runtime:
        (opening,) = runtime.moves("Ann")
        content = opening.content_with(carried(brief, ()), task=Symbol("chore"))
        runtime.speak("Ann", Speech("Self", "commission", content))
        proposal = runtime.transcript((0, 0))[-1][1].to_json()
        (gate,) = [move.to_json() for move in runtime.moves("Ann") if move.gate]
    assert proposal["content"]["detail"] == gate["approves"] == brief
    assert proposal["utterance"] == "For chore I propose Tidy up (with steps, dry)."
