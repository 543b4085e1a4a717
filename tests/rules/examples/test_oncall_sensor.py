"""The on-call agent's sensor, on synthetic series."""

import importlib
import math
import random
import sys
from decimal import Decimal

import pytest

from oat_asp import Agent
from oat_asp.cycle.decision import record_of
from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.shipped import EXAMPLES

sys.path.append(str(EXAMPLES.parent))
novelty = importlib.import_module("examples.oncall.novelty")
watch = importlib.import_module("examples.oncall.watch")


def noise(count, level=50):
    chance = random.Random(1)
    return [level + chance.randint(-3, 3) for _ in range(count)]


def row(value, column="value"):
    return Proposition("row", ((column, Decimal(value)),))


def symptoms(values, times=None, start=600):
    """Each (row, state, surprise, odd readings) from the row `start` on."""
    sensor, times = watch.Watch(), times or range(0, 300 * len(values), 300)
    found = [
        (place, each["state"], each["surprise"], each["readings"])
        for place, (value, time) in enumerate(zip(values, times, strict=True))
        for each in sensor(Situation((row(value),), time))
    ]
    return [each for each in found if each[0] >= start]


SPIKE = noise(700) + [200] + noise(30)


def test_a_spike_is_one_episode_of_one_reading():
    assert symptoms(SPIKE) == [(700, "active", 10, 1), (703, "easing", 10, 1), (712, "over", 10, 1)]


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (8.6e8, 0), (-1, 0), (1, 1e4)])
def test_units_make_no_difference(scale, offset):
    assert symptoms([scale * value + offset for value in SPIKE]) == symptoms(SPIKE)


def test_time_may_repeat_and_step_back():
    assert symptoms(SPIKE, [300 * (n // 2) - 9000 * (n % 7 == 0) for n in range(len(SPIKE))]) == symptoms(
        SPIKE
    )


@pytest.mark.parametrize("level", [0, 0.1, -7e300])
def test_a_flat_series_is_quiet_until_it_moves(level):
    assert symptoms([level] * 400 + [9e307], start=0) == [(400, "active", 10, 1)]


def test_an_outage_lasts_until_the_metric_is_back_and_its_recovery_is_no_new_episode():
    found = symptoms(noise(700) + noise(60, 200) + noise(100))
    assert [each[:2] for each in found] == [(700, "active"), (762, "easing"), (771, "over")]


def test_a_level_that_stays_becomes_normal():
    assert [each[1] for each in symptoms(noise(700) + noise(400, 200))] == ["active", "shifted"]


def test_a_usual_value_is_odd_at_the_wrong_time_of_day():
    days = [value + 100 * (96 <= n % 288 < 216) for n, value in enumerate(noise(8 * 288))]
    assert symptoms(days, start=7 * 288) == []
    (first, *_), *_ = symptoms(days[: 7 * 288] + noise(288), start=7 * 288)
    assert 96 <= first % 288 < 156


def test_history_is_bounded_and_what_has_left_it_surprises_again(monkeypatch):
    monkeypatch.setattr(novelty, "HISTORY", 300)
    sensor = novelty.Novelty(50)
    surprises = [sensor.surprise(value, 7200 * n) for n, value in enumerate(SPIKE + SPIKE)]
    assert surprises[len(SPIKE) + 700] > 1
    assert {len(mean._sorted) for mean in sensor.means} == {300}
    assert len(sensor.day._ranges) <= 15 * 12 + 1
    assert all(map(math.isfinite, surprises))


def test_metrics_are_named_by_label_and_column_and_other_cells_are_passed_over():
    rows = [
        {"@type": "row", "time": 5, "host": "db-1", "cpu": 1, "disk": "N/A"},
        {"@type": "row", "metric": "load", "instance": 7, "value": 2.5},
        {"@type": "other", "count": 3},
    ]
    sensor = watch.Watch()
    sensor(situation_from_json(rows))
    assert list(sensor.metrics) == ["db-1 cpu", "7 load"]


def sensed(rows, sensor=None):
    """The metric and state of all that is sensed in (time, roles) rows."""
    sensor = sensor or watch.Watch()
    situations = (
        Situation(situation_from_json([{"@type": "row", **roles}]).propositions, time) for time, roles in rows
    )
    return [(each["metric"], each["state"]) for situation in situations for each in sensor(situation)]


STEADY = [20 + n % 3 for n in range(300)]


@pytest.mark.parametrize(
    ("usual", "spike"),
    [
        ("{} req/s", "90 req/s"),
        ("{} req/s", "0.09 K req/s"),
        ("{}%", "90%"),
        ("{} ms", "0.09 s"),
        ("{},5 °C", "90,5 °C"),
        ("${},000", "$90,000"),
        ("{} MiB", "0.088 GiB"),
        ("{}rpm", "90rpm"),
        ("{}", "90"),
    ],
)
def test_a_reading_with_a_unit_is_read(usual, spike):
    cells = [*map(usual.format, STEADY), spike]
    rows = [
        (300 * n, {"load": cell, "status": "5xx", "note": f"{n} pods down"}) for n, cell in enumerate(cells)
    ]
    sensor = watch.Watch()
    assert sensed(rows[:-1], sensor) == []
    assert sensed(rows[-1:], sensor) == [("load", "active")]
    assert 4 < sensor.metrics["load"].episode.furthest / sensor.metrics["load"].episode.usual < 4.5


def test_a_unit_that_cannot_be_converted_is_refused():
    with pytest.raises(Fault, match='unit of load changes from "ms" to "kg"'):
        sensed([(0, {"load": "1 ms"}), (1, {"load": "1 kg"})])


@pytest.mark.parametrize("heading", ["series", "entity_id", "kennzahl"])
@pytest.mark.parametrize("interleaved", [False, True])
def test_series_that_share_a_column_are_kept_apart(heading, interleaved):
    levels = {"cpu": 0, "net": 1000}
    rows = [
        (300 * n, {heading: name, "value": base + each})
        for name, base in levels.items()
        for n, each in enumerate(STEADY)
    ]
    rows = sorted(rows, key=lambda row: row[0]) if interleaved else rows
    assert sensed([*rows, (300 * 300, {heading: "net", "value": 20})]) == [("net", "active")]


@pytest.mark.parametrize("names", [(0, 1), ("10.0.0.1", "10.0.0.2"), ("1st floor", "2nd floor")])
def test_a_label_may_look_like_a_number(names):
    levels = dict(zip(names, (0, 1000), strict=True))
    rows = [
        (300 * n, {"at": at, "value": base + each})
        for n, each in enumerate(STEADY)
        for at, base in levels.items()
    ]
    assert sensed([*rows, (300 * 300, {"at": names[1], "value": 20})]) == [(str(names[1]), "active")]


def test_a_status_that_changes_with_the_outage_starts_no_new_series():
    rows = [
        (300 * n, {"health": "bad" if each > 50 else "ok", "cpu": each})
        for n, each in enumerate([*STEADY, 90])
    ]
    assert sensed(rows) == [("cpu", "active")]


def test_a_metric_that_stops_is_an_incident_once_and_time_spent_down_does_not_count(tmp_path):
    def run(steps):
        with Agent("oncall", tmp_path / "store") as agent:
            decisions = [(minute, agent.step(rows, time=60 * minute)) for minute, rows in steps]
        return [(minute, said["utterance"]) for minute, each in decisions for said in each.speech]

    assert run((minute, [row(5, "cpu")]) for minute in range(10)) == []
    assert run((minute, []) for minute in range(100, 107)) == [(105, "cpu has stopped reporting.")]
    assert run([(108, []), (109, [row(5, "cpu")])]) == [(109, "cpu is reporting again.")]


def test_too_many_metrics_are_refused():
    with pytest.raises(Fault, match="at most 500 metrics"):
        watch.Watch()(Situation(tuple(row(1, f"m{n}") for n in range(501))))


def test_restoring_reads_back_only_as_far_as_it_needs(monkeypatch):
    monkeypatch.setattr(watch, "REPLAYED", 50)
    rows = ((-86400.0 * n, row(n)) for n in range(1000))
    sensor = watch.Watch()
    sensor.restore(rows)
    assert sensor.metrics["value"].novelty.readings == 50
    assert len(list(rows)) == 950


def test_a_continued_store_keeps_the_history_and_the_open_episode(tmp_path):
    spoken = []
    for part in (range(700), range(700, 705), range(705, len(SPIKE))):
        with Agent("oncall", tmp_path / "store") as agent:
            for n in part:
                decision = agent.step([row(SPIKE[n], "cpu"), row(5, "disk")], time=300 * n)
                spoken += [(n, said["utterance"]) for said in decision.speech if n >= 600]
    assert spoken == [
        (700, "Please look now: cpu reached 200 (usually 50)."),
        (712, "I was wrong about cpu: it was only a blip."),
    ]


def test_quiet_rows_need_no_solve_even_after_an_incident():
    with Agent("oncall") as agent:
        decisions = [agent.step(row(value), time=300 * n) for n, value in enumerate(SPIKE)]
    assert decisions[700].speech
    assert all("solve" not in record_of(each).timings for each in decisions[600:700] + decisions[713:])
