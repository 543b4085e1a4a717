import shutil
from contextlib import suppress
from itertools import count

import pytest

from oat_asp import Proposition, Situation
from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.parser import parse_value
from oat_asp.notation.values import Ref, Symbol
from oat_asp.runtime.quarantine import Quarantine
from oat_asp.runtime.society.feeds import Feed
from oat_asp.runtime.society.message_log import MessageLog
from oat_asp.runtime.society.messages import Speech
from oat_asp.runtime.society.resident import Resident
from oat_asp.runtime.society.society import Society

LOAN = "(:loan :item :saw :lender :Lender :borrower :Self)"


def said(society):
    return [message for _, message in society.transcript()]


def heard(society, name):
    return [entry.proposition for _, entry in society.residents[name].stream.of_type("speech_act")]


def finished(folder, store=None, **options):
    with Society(folder, store, **options) as society:
        list(society.run())
        return said(society), heard(society, "Asker"), heard(society, "Lender")


def edit(folder, old, new):
    manifest = folder / "society.toml"
    manifest.write_text(manifest.read_text().replace(old, new))


def interrupt(patch, owner, method, calls):
    """Has these calls of a method, counted from 0, end in Ctrl-C once they have done their work."""
    original, numbers = getattr(owner, method), count()

    def interrupted(*arguments, **options):
        result = original(*arguments, **options)
        if next(numbers) in calls:
            raise KeyboardInterrupt
        return result

    patch.setattr(owner, method, interrupted)


def test_one_members_act_is_anothers_percept(lending):
    messages, _, _ = finished(lending)
    assert [(each.time, each.sender, each.type) for each in messages] == [
        (0, "Asker", "request"),
        (1, "Asker", "request"),
        (1, "Lender", "promise"),
        (2, "Asker", "request"),
        (2, "Asker", "thanks"),
        (2, "Lender", "promise"),
        (3, "Asker", "thanks"),
        (3, "Lender", "welcome"),
        (4, "Lender", "welcome"),
    ]
    assert str(messages[0]) == "Asker to Lender (request): Lender, may Asker have the saw?"


def test_names_are_swapped_and_ids_stay_private(lending):
    messages, asker, lender = finished(lending)
    loan = lender[0].get("content")
    assert (loan.get("lender"), loan.get("borrower")) == (Symbol("Self"), Symbol("Asker"))
    assert loan["reason"].startswith("Asker#")
    assert lender[0].get("about") is None
    assert not any("S1." in str(each.to_json()) for each in messages)
    assert asker[0].get("content").get("reason") == Ref("S1.f1")
    assert asker[0].get("in_response_to") == Ref("S1.a2")


@pytest.mark.parametrize("stop", [1, 2, 3, 6, 9])
@pytest.mark.parametrize("victim", [(Resident, "cycle"), (MessageLog, "add")])
def test_a_crash_anywhere_resumes_to_the_same_run(lending, tmp_path, monkeypatch, victim, stop):
    expected = finished(lending)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt(patch, *victim, {stop - 1})
        finished(lending, tmp_path / "store", sync=False)
    assert finished(lending, tmp_path / "store", sync=False) == expected


def test_each_member_cycles_at_its_own_rate(lending):
    edit(lending, 'agent = "lender.lp"', 'agent = "lender.lp"\nevery = 5')
    messages, _, _ = finished(lending)
    assert [each.time for each in messages if each.sender == "Lender"] == [5, 5, 10, 10]


def test_input_with_a_time_waits_for_it(lending):
    (lending / "wishes.jsonl").write_text('{"time": 7, "propositions": [{"@type": "wish", "item": "saw"}]}')
    assert [each.time for each in finished(lending)[0]] == [7, 8, 9, 10]


def test_a_carrier_can_delay_and_double(lending):
    _, _, lender = finished(lending, carry=lambda message: [2, 4] if message.type == "request" else [0])
    requests = [each["content"]["item"] for each in lender if each["type"] == "request"]
    assert requests == ["saw", "axe", "saw", "yacht", "axe", "yacht"]


def test_a_persons_speech_is_durable_and_said_once_for_a_key(lending, tmp_path):
    speech = Speech("lender", "request", parse_value(LOAN))
    with Society(lending, tmp_path / "store") as society:
        first = society.speak("Guest", speech, key="k")
    with Society(lending, tmp_path / "store") as society:
        assert society.speak("Guest", speech, key="k") == first
        list(society.run())
        own = [message for _, message in society.transcript(member="Guest")]
    assert [(each.type, each.in_response_to) for each in own] == [("request", None), ("promise", first.id)]


@pytest.mark.parametrize(
    ("name", "speech", "cause"),
    [
        ("Asker", Speech("Lender", "thanks"), "only its rules speak"),
        ("Guest", Speech("Lendr", "thanks"), "not a member"),
        ("Guest", Speech("Lender", "thanks", Ref("S1.f1")), "ids are private"),
        ("Guest", Speech("Lender", "offer", parse_value("(:parcel :grams :many)")), "must be a number"),
        ("Guest", Speech("Lender", "thanks", utterance="a\0b"), "NUL"),
        ("Guest", Speech("Lender", "", utterance="la " * 1000), "2,000"),
    ],
)
def test_bad_speech_is_refused_and_leaves_no_trace(lending, name, speech, cause):
    with Society(lending) as society:
        with pytest.raises(Fault, match=cause):
            society.speak(name, speech)
        assert society.transcript() == []


def test_content_that_does_not_fit_cannot_stop_its_hearer(lending):
    rules = lending / "asker.lp"
    rules.write_text(
        rules.read_text().replace('loan(Item, To, "Self", Wish)', "parcel(Item)")
        + "proposition(parcel(grams))."
    )
    with Society(lending) as society:
        warnings = [each for tick in society.run() for each in tick.decisions["Lender"].warnings]
        assert "must be a number" in warnings[0]
        assert heard(society, "Lender")[0]["unreadable"] == {"@type": "parcel", "grams": "saw"}


def test_one_member_can_be_stepped_alone(lending):
    wish = situation_from_json([{"@type": "wish", "item": "axe"}])
    with Society(lending) as society:
        assert list(society.step_one("Asker", wish).decisions) == ["Asker"]
        assert society.step_one("Lender").messages[0].utterance == "The axe is yours."
        assert len(said(society)) == 2


def test_a_busy_society_stops_at_its_limit(lending):
    (lending / "society.toml").write_text('limit = 4\n[members.Asker]\nagent = "tick.lp"')
    rules = 'attachment("Self", near, 1). candidate(tick) :- not did(_, tick). memory(1).'
    (lending / "tick.lp").write_text(rules + ' effect(tick, "Self", near, 1, fun).')
    with Society(lending) as society:
        assert len(list(society.run())) == 4
        assert not society.quiet


def test_a_store_has_one_run_at_a_time(lending, tmp_path):
    with Society(lending, tmp_path / "store"), pytest.raises(Fault, match="another writer"):
        Society(lending, tmp_path / "store")


@pytest.mark.parametrize(("lost", "cause"), [("Asker.db", "missing cycles"), ("society.post", "is missing")])
def test_a_store_with_a_part_missing_is_refused(lending, tmp_path, lost, cause):
    finished(lending, tmp_path / "whole")
    shutil.copytree(tmp_path / "whole", tmp_path / "part", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(Fault, match=cause):
        Society(lending, tmp_path / "part")


def test_only_rules_that_ask_are_told_who_is_there(lending):
    with Society(lending) as society:
        asker, lender = (each.loop.solver.sources[-1].text for each in society.residents.values())
    assert asker.split() == ['society_member("Lender",', "agent).", 'society_member("Guest",', "person)."]
    assert lender.strip() == "owns(saw; axe)."


@pytest.mark.parametrize(
    ("owner", "method"),
    [(Resident, "cycle"), (Quarantine, "cycle"), (Feed, "advance"), (MessageLog, "due"), (MessageLog, "add")],
)
def test_ctrl_c_anywhere_in_a_tick_loses_and_doubles_nothing(lending, monkeypatch, owner, method):
    def conversation(interrupts):

        with monkeypatch.context() as patch, Society(lending) as society:
            interrupt(patch, owner, method, interrupts)
            society.perceive("Lender", Situation((Proposition("parcel", (("grams", 5),)),)))
            for _ in range(12):
                with suppress(KeyboardInterrupt):
                    society.step()
            parcels = len(list(society.residents["Lender"].agent.history("parcel")))
            return parcels, [(each.sender, each.type, each.time) for _, each in society.transcript()]

    assert conversation({0, 1, 3}) == conversation(())


def test_a_closed_society_refuses_to_go_on(lending):
    with Society(lending) as society:
        society.step()
    with pytest.raises(Fault, match="this society is closed"):
        society.step()
