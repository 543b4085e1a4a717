"""Forms, on the manual's example."""

import pytest
from support import blocks
from talker import Talker

from oat_asp import Agent

RULES = blocks("docs/forms.md", "prolog")[0]
WORDS = """
parcel: (send|post) [{size}] parcel [to {city}]
size=small: small
size=large: large | big
size=huge: huge
city=paris: paris
city=rome: rome
"""


class Clerk(Talker):
    def say(self, line, speaker="Ann"):
        return self.step([{"@type": "speech_act", "speaker": speaker, "utterance": line}])


@pytest.fixture
def clerk(tmp_path):
    (tmp_path / "post.lp").write_text(RULES + '#include "oat/dialogue.lp".')
    (tmp_path / "post.words").write_text(WORDS)
    with Agent(tmp_path) as agent:
        yield Clerk(agent)


def test_it_asks_until_each_value_is_allowed_and_acts_once_on_the_last_read_back(clerk):
    assert clerk.say("send a parcel") == ["Where to?"]
    for evasion in ("no", "atlantis", "anywhere but in paris", "hmm, let me check"):
        clerk.say(evasion)
        assert not clerk.standing("form_entry"), evasion
    assert clerk.say("paris please") == ["Small or large?"]
    assert clerk.say("huge") == [
        "Sorry, huge is not possible. I can offer large and small.",
        "Small or large?",
    ]
    assert clerk.say("big") == ["Shall I send a large parcel to paris?"]
    assert clerk.say("no") == ["What should I change?"]
    assert clerk.say("rome, thanks") == ["Shall I send a large parcel to rome?"]
    assert clerk.say("actually make that small") == ["Shall I send a small parcel to rome?"]
    assert clerk.say("yes, send a large parcel") == ["Shall I send a large parcel to rome?"]
    assert clerk.say("small") == ["Shall I send a small parcel to rome?"]
    assert clerk.deeds == []
    clerk.say("yes")
    assert (clerk.decision.primary["arg1"], clerk.decision.primary["arg2"]) == ("small", "rome")
    clerk.say("yes")
    assert clerk.deeds == ["send"] and not clerk.standing("form") and not clerk.standing("form_entry")


def test_a_yes_counts_only_from_its_speaker_for_the_present_values_and_in_time(clerk):
    clerk.say("send a small parcel to paris")
    first = clerk.speech[-1][1]
    assert clerk.say("send a parcel to rome", "Bob") == ["Small or large?"]
    clerk.hear("accept", f":none :in_response_to .{first.id}", "Bob")
    clerk.say("make it large")
    clerk.hear("accept", f":none :in_response_to .{first.id}", "Ann")
    clerk.wait(1, every=4000)
    clerk.say("yes")
    assert clerk.deeds == [] and not clerk.standing("form")


def test_a_role_for_a_name_or_a_number_takes_no_other_text(tmp_path):
    rules = RULES.replace("parcel(city, size)", "parcel(city, size, optional(number(kilos)))")
    rules = rules.replace("parcel(_, _)", "parcel(_, _, _)") + 'form_role(parcel, 3, kilos, "How heavy?").'
    (tmp_path / "post.lp").write_text(rules)
    (tmp_path / "post.words").write_text("parcel: send [{size}] parcel [of {kilos} kilos] [to {city}]")
    with Agent(tmp_path) as agent:
        clerk = Clerk(agent)
        clerk.say("send a small parcel")
        assert clerk.say("anywhere but Rome") == ["Which city do you mean?"]
        assert clerk.say("New York, thanks") == ["How heavy?"]
        assert clerk.say("a few")[0].startswith('I cannot read "a few" as one number.')
        assert clerk.say("actually make that 3") == ["Shall I send a small parcel to new york?"]
        clerk.say("Yes, send the parcel")
        assert clerk.deeds == ["send"]
