"""Exhaustive verdicts against an independent brute-force run."""

from random_histories import both_verdicts


def test_the_shortest_violation_is_the_one_that_brute_force_finds(tmp_path):
    pairs = [pair for seed in (2, 5) for pair in both_verdicts(seed, tmp_path, 3)]
    assert [expected for expected, _ in pairs] == [found for _, found in pairs]
    assert {expected for expected, _ in pairs} >= {None, 1, 3}
