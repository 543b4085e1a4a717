import pytest

from tests.support import json_lines, oat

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


def test_a_wrong_year_counts_as_the_time_before_it(run):
    numbers, times, result = run((at(1), 1), (at(2, 2042), 2), (at(3), 3))
    assert numbers == [1, 2, 3] and times[1] == times[0] and "rows.csv:3" in result.stderr


def test_a_file_that_goes_over_the_same_hours_again_is_refused(run):
    numbers, _, result = run(*[(at(hour), hour) for hour in (1, 2, 3, 4, 5, 1, 2)])
    assert numbers == [1, 2, 3, 4, 5] and result.exit_code == 1 and "sort the file" in result.stderr
