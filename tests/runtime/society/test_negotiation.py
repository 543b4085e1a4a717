import json
import shutil

import pytest
from attrs import evolve
from click.testing import CliRunner
from support import oat

from bench.negotiation import Scenario, main, negotiate, random_scenarios, traders
from oat_asp.errors import Fault
from oat_asp.notation.parser import parse_value
from oat_asp.runtime.society.manifest import Member, read_manifest
from oat_asp.runtime.society.messages import Speech
from oat_asp.runtime.society.society import Society
from oat_asp.shipped import EXAMPLES

FACTS = "matter(camp). good(food, 3). good(wood, 3). worth(food, 5). worth(wood, 3). walk_away(8)."


@pytest.fixture(scope="module")
def pair():
    with traders() as society:
        yield society


def against_a_person(facts=FACTS, agent=EXAMPLES / "bargain" / "trader.lp", store=None):
    members = {"Trader": Member("Trader", agent, facts), "Rival": Member("Rival")}
    return Society(evolve(read_manifest("bargain"), members=members, quiet=1, sync=False), store)


def reply(society, force, content=None):
    society.speak("Rival", Speech("Trader", force, content and parse_value(content)))
    said = [message for tick in society.run() for message in tick.messages]
    return said[-1] if said else None


def keeps(food, wood):
    return f"(:split :mine [:set (:lot :good :food :units {food}) (:lot :good :wood :units {wood})])"


def points(message):
    lots = message.to_json()["content"]["mine"]
    return sum(lot["units"] * {"food": 5, "wood": 3}[lot["good"]] for lot in lots if lot != "nothing")


def outcome(society, name="Trader"):
    return [entry.proposition for _, entry in society.residents[name].stream.of_type("deal", "no_deal")]


def test_the_shipped_society_trades_rope_for_rations():
    lines = oat("run", "bargain").stdout.splitlines()
    assert lines[-1] == (
        "Surveyors to Climbers (accept): "
        "Agreed: I take 2 fuel and 10 rations, and you take 4 fuel and 4 rope."
    )
    assert all("(offer)" in line for line in lines[:-1])


@pytest.mark.parametrize(
    "scenario",
    [
        Scenario([3, 3, 3], [3, 4, 5], [4, 3, 5], 5),
        Scenario([2, 0, 4], [0, 9, 1], [5, 9, 0], 1),
        Scenario([1, 2, 3], [0, 0, 0], [1, 1, 1], 0),
        Scenario([0, 0, 0], [1, 1, 1], [1, 1, 1], 0),
        Scenario([1], [4], [4], 0),
        Scenario([40, 25, 60], [900, 20, 400], [100, 700, 410], 9000),
        *(scenario for _, scenario in random_scenarios(3, 3, 5, 9, seed=3)),
    ],
)
def test_deals_are_optimal_and_above_walking_away(pair, scenario):
    units, acts = negotiate(pair, scenario)
    assert scenario.points(units) in scenario.frontier()
    assert min(scenario.points(units)) >= scenario.walk_away
    assert acts <= 20


@pytest.mark.parametrize(("floor", "acts"), [(3, 20), (5, 1)])
def test_there_is_no_deal_where_none_beats_walking_away(pair, floor, acts):
    assert negotiate(pair, Scenario([1], [4], [4], floor)) == (None, acts)


def test_the_largest_stakes_do_not_overflow(pair):
    units, _ = negotiate(pair, Scenario([1_000_000, 1], [100, 1], [1, 100_000_000], 0))
    assert units[0] > 500_000
    assert units[1] == 0


@pytest.mark.parametrize(("taken", "ending"), [((3, 1), "refuse"), ((2, 2), "accept")])
def test_a_partner_who_never_yields_gets_nothing_below_walking_away(taken, ending):
    with against_a_person() as society:
        answers = [reply(society, "offer", keeps(*taken))]
        while answers[-1].type == "offer":
            answers.append(reply(society, "offer", keeps(*taken)))
        assert answers[-1].type == ending
        assert len(answers) <= 10
        assert min(points(each) for each in answers if each.type != "refuse") >= 8
        assert reply(society, "offer", keeps(0, 0)) is None


def test_a_trader_without_resolve_settles_at_once_but_not_below_walking_away(tmp_path):
    meek = tmp_path / "meek.lp"
    meek.write_text((EXAMPLES / "bargain" / "trader.lp").read_text().replace("far, 100", "far, 0"))
    with against_a_person() as firm, against_a_person(agent=meek) as soft:
        for society in (firm, soft):
            for _ in range(4):
                assert reply(society, "offer", keeps(3, 3)).type == "offer"
        assert reply(firm, "offer", keeps(1, 2)).type == "offer"
        assert reply(soft, "offer", keeps(1, 2)).type == "accept"


@pytest.mark.parametrize(
    "content",
    [
        keeps(-5, 0),
        "(:split :yours (:lot :good :food :units 9))",
        "(:split :mine (:lot :good :gold :units 1))",
        "(:split :mine (:lot :good :food :units 3) :yours [:set (:lot :good :food :units 3)])",
        '(:words :text "take it all")',
    ],
)
def test_unsound_terms_are_never_accepted(content):
    with against_a_person(FACTS + "concession(1, 0).") as society:
        assert reply(society, "offer", content).type == "refuse"


def test_acceptance_of_other_terms_is_only_an_offer():
    with against_a_person(FACTS + "opens.") as society:
        list(society.run())
        assert reply(society, "accept", keeps(3, 3)).type == "offer"
        assert outcome(society) == []


def test_a_negotiation_outlasts_memory_and_a_restart(tmp_path):
    with against_a_person(FACTS + "memory(2).", store=tmp_path) as society:
        reply(society, "offer", keeps(3, 3))
        offer = reply(society, "decline")
        list(society.run(10))
    with against_a_person(FACTS + "memory(2).", store=tmp_path) as society:
        assert reply(society, "accept") is None
        assert [each["points"] for each in outcome(society)] == [points(offer)] == [21]


@pytest.mark.parametrize("carry", [lambda _: [0], lambda _: [0, 1, 3]])
def test_both_opening_and_repeats_end_in_one_deal(tmp_path, carry):
    folder = shutil.copytree(EXAMPLES / "bargain", tmp_path / "both")
    manifest = folder / "society.toml"
    manifest.write_text(manifest.read_text().replace("walk_away(25).", "walk_away(25). opens."))
    with Society(folder, carry=carry) as society:
        list(society.run())
        (first,), (second,) = (outcome(society, name) for name in society.residents)
    lots = [*first["takes"], *second["takes"]]
    totals = {
        good: sum(lot["units"] for lot in lots if lot["good"] == good) for good in ("rope", "fuel", "rations")
    }
    assert totals == {"rope": 4, "fuel": 6, "rations": 10}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("worth(wood, 3).", "", "needs one worth"),
        ("walk_away(8).", "", "needs one walk_away"),
        ("worth(wood, 3)", "worth(wood, -3)", "0 or more"),
        ("good(wood, 3)", "good(wood, 2000000)", "count must be"),
        ("matter(camp).", "matter(camp; cave).", "one negotiation at a time"),
        ("matter(camp).", "matter(camp). concession(2, 50).", "no gap"),
    ],
)
def test_mistakes_in_the_facts_are_named(old, new, cause):
    with against_a_person(FACTS.replace(old, new) + "opens.") as society, pytest.raises(Fault, match=cause):
        society.step()


def test_the_benchmark_reads_a_table_as_a_spreadsheet_saves_it(tmp_path):
    table = tmp_path / "scenarios.csv"
    rows = "\ufeffCount_1;Count_2;A_1;A_2;B_1;B_2;Walk_Away\r\n2;3;1,5;0;0;2;1\r\n\r\n1;1;1;1;1;1;9\r\n"
    table.write_text(rows, encoding="utf-8", newline="")
    result = CliRunner().invoke(main, [str(table)], catch_exceptions=False)
    assert list(map(json.loads, result.stdout.splitlines())) == [
        {"a": [2, 0], "acts": 2},
        {"a": None, "acts": 1},
    ]
    assert "agreed: 1 of 2 (50.0%)" in result.stderr


def test_a_person_can_bargain_in_plain_words():
    with against_a_person(FACTS + "opens.") as society:
        list(society.run())
        for words in ("no", "no thanks", "no", "yes"):
            society.speak("Rival", Speech("Trader", "", utterance=words))
            list(society.run())
        offers = [message for _, message in society.transcript() if message.type == "offer"]
        assert len(offers) == 4
        assert [each["points"] for each in outcome(society)] == [points(offers[-1])]
