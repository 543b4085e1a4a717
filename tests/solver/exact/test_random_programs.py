"""Both paths against an oracle in unbounded integers, and against stock clingo."""

from collections import Counter

from random_programs import verdicts


def test_random_programs_give_the_exact_answer_or_a_true_fault(tmp_path):
    found = Counter(verdict for seed in range(25) for verdict in verdicts(seed, tmp_path))
    assert set(found) == {"exact", "overflow", "division by zero"}
