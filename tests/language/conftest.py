import pytest

DESK = """
#include "oat/reasons.lp".
proposition(restart(system)).
proposition(job(what, because)).
proposition(done(what)).
standing(job).
attachment("User", near, 80).

job(job(Heard), restart(System), Heard) :- interpretation(Heard, _, request, _, restart(System)).
say(promise, What, Job) :- job(Job, What, _), interpretation(_, _, request, _, What).
say(report, done(What), Job) :- job(Job, What, _), age(Job, Seconds), Seconds >= 2.
ended(Job) :- say(report, _, Job).

subordinate(speak("User", Type, Content, plain)) :- say(Type, Content, _).
about(speak("User", Type, Content, plain), Job) :- say(Type, Content, Job).
effect(speak("User", Type, Content, plain), "User", near, 5, informed) :- say(Type, Content, _).
phrase(restart, plain, "Rebooting {system}.").
phrase(done, plain, "{what.system} is back.").
phrase(job, reason, "I had to restart {what.system}").
"""

DESK_WORDS = """
restart: (restart|bounce) {system}
system=Web: web server
system=Mail: mail server
"""


@pytest.fixture
def desk(write, monkeypatch):
    """The folder of a small agent that restarts servers, and reports two seconds later."""
    monkeypatch.delenv("OAT_MODEL_URL", raising=False)
    write("desk/desk.words", DESK_WORDS)
    return write("desk/desk.lp", DESK).parent


@pytest.fixture
def tell():
    """Says words to an agent. Gives that cycle's propositions by type, and what the agent said."""

    def tell(agent, words, time=None, speaker="User"):
        decision = agent.step({"@type": "speech_act", "speaker": speaker, "utterance": words}, time)
        lifted = {each.type: each for each in decision.propositions}
        return lifted, [speech["utterance"] for speech in decision.speech]

    return tell
