"""`oat bench`, and the latency suite's scorer. Nothing here asserts a speed."""

import json
from itertools import combinations

import pytest
from support import oat, refusal

from bench.latency import races, tasks
from bench.latency.peers import Choice
from bench.latency.scorer import BundleScorer
from oat_asp.tools.bench.measure import percentile

RULES = """proposition(tick(number(n))). attachment(a, b, 1).
candidate(go(N)) :- tick(_, N). effect(go(N), a, b, 1, x) :- tick(_, N).
pair(X, Y, N) :- tick(_, N), X = 1..120, Y = 1..120.
"""


@pytest.fixture
def given(write):
    ticks = "".join(json.dumps([{"@type": "tick", "n": n}]) + "\n" for n in (1, 2, 3, 1))
    return write("agent/agent.lp", RULES).parent, write("ticks.jsonl", ticks), "--cycles", 8


def report_of(*arguments, **options):
    return json.loads(oat("bench", *arguments, "--format", "json", **options).stdout)


@pytest.mark.parametrize("flags", [(), ("--no-fast", "--with-store")])
def test_it_reports_each_phase(given, flags):
    report = report_of(*given, *flags)
    rows = report["ms"]
    assert (report["cycles"], report["optimal"], report["store"]) == (8, 1, bool(flags))
    for name in ("cycle", "observe", "orient", "decide", "act", "ground"):
        assert 0 < rows[name]["p50"] <= rows[name]["p95"] <= rows[name]["p99"]
    assert ("solve" in rows) == bool(flags), "a plain maximum needs no search"
    assert min(report["peak_mb"].values()) > 5
    assert (str(given[0] / "agent.lp"), 3) in [(rule["file"], rule["line"]) for rule in report["rules"]]


def test_it_compares_with_a_saved_run(given, tmp_path):
    saved = tmp_path / "run.json"
    assert "p99 ratio" not in oat("bench", *given, "--save", saved).stdout
    before = json.loads(saved.read_text())
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n"))
    after = report_of(*given, "--compare", saved)
    ratio = after["ms"]["cycle"]["p50"] / before["ms"]["cycle"]["p50"]
    assert after["ratios"]["cycle"]["p50"] == pytest.approx(ratio, abs=0.001)


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 1, "ms": {}}', '{"format": 2}'])
def test_a_file_that_is_not_a_saved_run_is_refused(given, write, text):
    assert "run.json" in refusal("bench", *given, "--compare", write("run.json", text))


def test_effectors_run_only_when_asked(given, write, tmp_path):
    mark = tmp_path / "acted"
    write(
        "agent/agent.py",
        f"def setup(agent): agent.add_effector('go', lambda _: open({str(mark)!r}, 'w').close())",
    )
    assert report_of(given[0], "-", "--cycles", 2, input='[{"@type": "tick", "n": 1}]\n')["cycles"] == 2
    assert not mark.exists()
    report_of(*given, "--with-effectors")
    assert mark.exists()


def test_it_says_why_cycles_left_the_fast_paths(given, write):
    write("agent/guess.lp", "1 { on } 1 :- tick(_, 2).")
    assert [(each["share"], "guess.lp:1" in each["reason"]) for each in report_of(*given)["detours"]] == [
        (0.25, True)
    ]


def test_an_empty_input_is_a_fault(given, write):
    assert "no situation" in oat("bench", given[0], write("none.jsonl", "")).stderr


def test_percentiles_are_by_nearest_rank():
    assert [percentile(range(1, 201), rank) for rank in (50, 95, 99)] == [100, 190, 198]


@pytest.mark.parametrize("guarded", [False, True])
def test_the_scorer_finds_what_trying_every_bundle_finds(guarded):
    task = tasks.bundles(6, guarded)
    for readings in tasks.situations(6, 8):
        scorer = BundleScorer(task, readings.levels)
        scores = [scorer.score(bundle) for size in range(6) for bundle in combinations(range(12), size)]
        assert scorer.best_score() == max(score for score in scores if score is not None)


@pytest.mark.parametrize("task", [tasks.pick(12, 12, standing=True), tasks.bundles(40, True)])
def test_a_race_checks_every_choice(task, monkeypatch):
    assert races.race("new", task, False, 0.05)["engines"][races.OURS]["proved"] == 1
    monkeypatch.setattr(races, "ENGINES", [races.Engine("lazy", lambda _: lambda _: Choice((0,)), "json")])
    with pytest.raises(AssertionError, match="lazy chose"):
        races.race("new", task, False, 0.05)
