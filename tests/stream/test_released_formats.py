"""Stores as each released format wrote them. A sample is never edited: a new format adds a folder."""

import sqlite3
from contextlib import closing

import pytest
from support import ROOT, oat

from oat_asp import Society
from oat_asp.service.delivery.ledger import Ledger


@pytest.fixture(params=sorted(ROOT.glob("tests/stores/format*")), ids=lambda folder: folder.name)
def sample(request):
    return request.param


@pytest.fixture
def store(sample, tmp_path):
    for dump in sample.glob("*.sql"):
        with closing(sqlite3.connect(tmp_path / dump.stem)) as database:
            database.executescript(dump.read_text(encoding="utf-8"))
    return tmp_path


def test_a_stream_reads_whole(sample, store):
    printed = oat("stream", store / "Keeper.db", "--format", "oat").stdout
    assert printed == (sample / "Keeper.oat").read_text(encoding="utf-8")


def test_its_stored_rules_still_explain_and_replay_it(store):
    assert "keeper.lp:9" in oat("why", store / "Keeper.db", "S1.a2").stdout
    assert "wasteful" in oat("why-not", store / "Keeper.db", 1, "drain").stdout
    assert "2 cycles replayed: every decision is the same." in oat("replay", store).stdout


def test_a_society_goes_on_with_its_mail_and_what_stands(sample, store):
    with Society(sample, store) as society:
        decision = society.step().decisions["Keeper"]
        said = [message.type for _, message in society.transcript()]
    assert (decision.cycle, decision.primary.type) == (3, "refill")
    assert said == ["warning", "question", "assertion"]
    assert decision.speech[0]["about"] == [{"@id": "S1.e1"}]


def test_an_outbox_keeps_its_origin_and_each_webhook_its_place(store):
    for kept in range(2):
        with closing(Ledger(store / "society.outbox", [], (2, 0))) as ledger:
            assert (ledger.origin, ledger.reached) == ("0123456789abcdef0123456789abcdef", {"Owner": (1, 0)})
            assert len(ledger.parcels) == kept
            ledger.add("Owner", None, {"delivery": str(kept)})
            ledger.save()
