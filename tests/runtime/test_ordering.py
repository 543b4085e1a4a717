import pytest

from oat_asp.notation.inputs import read_situations
from oat_asp.runtime.ordering import past_midnight
from tests.support import json_lines, oat, piped

READER = """
proposition(row(number(n))).
attachment("Self", now, 1).
candidate(note(N)) :- row(_, N).
effect(A, "Self", now, 1, record) :- candidate(A).
"""


@pytest.fixture
def run(write, tmp_path):
    """Runs rows of a time and a number on one store. Gives the numbers, their times and the result."""

    def run(*rows):
        table = write("rows.csv", "timestamp,n\n" + "".join(f"{time},{n}\n" for time, n in rows))
        result = oat("run", write("a.lp", READER), table, "--store", tmp_path / "a.db", "--format", "json")
        cycles = json_lines(result.stdout)
        return [each["primary"]["arg1"] for each in cycles], [each["time"] for each in cycles], result

    return run


def at(hour, year=2024):
    return f"{year}-05-06T{hour:02}:00:00"


def test_a_file_with_its_newest_row_first_runs_from_its_oldest(run):
    numbers, _, result = run(*[(at(hour), hour) for hour in (9, 8, 7, 6)])
    assert numbers == [6, 7, 8, 9] and "time runs backwards" in result.stderr


def test_a_second_run_of_a_file_takes_only_its_new_rows(run):
    run((at(1), 1), (at(2), 2))
    numbers, _, result = run((at(1), 1), (at(2), 2), (at(3), 3))
    assert numbers == [3] and "skipped 2" in result.stderr


def test_a_row_that_repeats_one_of_an_earlier_run_is_new(run):
    run((at(1), 1))
    assert run((at(1), 1), (at(1), 1), (at(2), 2))[0] == [1, 2]


def test_another_day_with_the_same_times_of_day_loses_no_row(run):
    tuesday = ("02:10", 2), ("02:11", 9)
    run(("02:10", 1), ("02:11", 9))
    assert [run(*tuesday)[0] for _ in range(2)] == [[2, 9], []]


def test_a_wrong_year_counts_as_the_time_before_it(run):
    numbers, times, result = run((at(1), 1), (at(2, 2042), 2), (at(3), 3))
    assert numbers == [1, 2, 3] and times[1] == times[0] and "rows.csv:3" in result.stderr


def test_series_that_follow_each_other_are_merged_by_time(run):
    numbers, _, result = run(*[(at(hour), 10 * series + hour) for series in (1, 2) for hour in (1, 2, 3)])
    assert numbers == [11, 21, 12, 22, 13, 23] and "rows.csv:5" in result.stderr


@pytest.mark.parametrize(
    "times",
    [
        ["23:50:00", "23:55:00", "00:00:00", "00:05:00"],
        [f"2024-10-27T{clock}:00" for clock in ("01:40", "02:00", "02:40", "02:00", "02:20", "03:00")],
    ],
)
def test_midnight_and_the_end_of_summer_time_keep_the_order_of_the_file(run, times):
    assert run(*[(time, n) for n, time in enumerate(times)])[0] == [*range(len(times))]


def test_months_that_run_backwards_are_no_strays(run):
    numbers, times, _ = run(*[(f"2024-{month:02}-01", month) for month in (10, 7, 4, 1)])
    assert numbers == [1, 4, 7, 10] and len(set(times)) == 4


def test_the_day_goes_on_past_midnight():
    with piped("time,n\n23:59,1\n00:01,2\n") as path:
        assert [each.time for each in past_midnight(read_situations(path))] == [86340, 86460]
