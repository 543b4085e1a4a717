"""The referee's ledger: deadlines, trust, restarts, and protocols of the author's own."""

import pytest
from support import oat

from oat_asp import Fault, Society, Speech
from oat_asp.conversations.commitments import commitments
from oat_asp.conversations.moves import conversations
from oat_asp.notation.parser import parse_value

MEMBERS = "[members.Ann]\nperson = true\n[members.Bot]\nprogram = true\n"
SIGN_OFF = """
#include "oat/protocol.lp".
transition(sign_off, start, author, offer, reading).
transition(sign_off, reading, author, amend, reading).
transition(sign_off, reading, reviewer, sign, signed).
success(sign_off, signed).
sets_terms(sign_off, (offer; amend)).
gate(sign_off, signature, 1, reviewer).
passes(sign_off, reading, sign, signature).
appointed(sign_off, author, "Bot").
"""


def manifest(folder, protocol, members=MEMBERS):
    (folder / "society.toml").write_text(f'protocols = ["{protocol}"]\n{members}')
    return folder


def move(to, name, roles=""):
    return Speech(to, name, parse_value(f"(:move :task :paint {roles})"))


def test_a_missed_deadline_is_told_once_and_costs_trust_across_a_restart(tmp_path):
    with Society(manifest(tmp_path, "cfa"), tmp_path / "store") as society:
        society.speak("Ann", move("Bot", "request", ":deadline 5"))
        society.speak("Bot", move("Ann", "promise"))
    with Society(tmp_path, tmp_path / "store") as society:
        told = [(each.to, each.utterance) for tick in society.run(12) for each in tick.messages]
        words = "Bot has missed the deadline agreed with Ann for paint."
        assert sorted(told) == [("Ann", words), ("Bot", words)]
        ledger = society.resident("Referee").stream
        assert [each.status for each in commitments({"Referee": ledger})] == ["overdue"]
        ratings = [entry.proposition for _, entry in ledger.of_type("reputation") if entry.kind == "derived"]
        assert [(each["party"], each["level"]) for each in ratings] == [("Bot", 20)]


def test_a_signature_is_for_the_text_that_was_shown(tmp_path):
    (tmp_path / "sign.lp").write_text(SIGN_OFF)
    with Society(manifest(tmp_path, "sign.lp")) as society:
        assert society.moves("Ann") == []
        society.speak("Bot", move("Ann", "offer", ':detail "first draft"'))
        (shown,) = society.moves("Ann")
        society.speak("Bot", move("Ann", "amend", ':detail "second draft"'))
        with pytest.raises(Fault, match="earlier turn"):
            society.speak("Ann", Speech("Bot", "sign", shown.content))
        society.speak("Ann", Speech("Bot", "sign"))
        assert society.moves("Ann") == []
        (closed,) = conversations({"Referee": society.resident("Referee").stream}, closed=True)
        assert closed.approvals == {"signature": "second draft"}


@pytest.mark.parametrize(
    ("protocol", "members", "cause"),
    [
        ("three_phases", MEMBERS, "did you mean three_phase"),
        ("cfa", MEMBERS + "[members.referee]\nperson = true", "rename that member"),
        ("cfa", MEMBERS + "person = true", "has no setting 'program'"),
    ],
)
def test_a_faulty_manifest_names_its_cause(tmp_path, protocol, members, cause):
    with pytest.raises(Fault, match=cause):
        Society(manifest(tmp_path, protocol, members))


def test_the_console_shows_in_full_what_a_person_would_approve(tmp_path):
    (tmp_path / "sign.lp").write_text(SIGN_OFF)
    with Society(manifest(tmp_path, "sign.lp"), tmp_path / "store") as society:
        text = "preamble\\n" * 300 + "the catch"
        society.speak("Bot", move("Ann", "offer", f':detail "{text}"'))
    assert "| the catch" in oat("run", tmp_path, "-", "--store", tmp_path / "store", input="").stderr
