"""Runs random programs on both paths, against stock clingo and an oracle in unbounded integers.

Usage: python bench/arithmetic.py [PROGRAMS [FIRST_SEED]]
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from random_programs import verdicts  # noqa: E402


def main(programs=2000, first=0):
    with TemporaryDirectory() as folder:
        seeds = range(first, first + programs)
        found = Counter(verdict for seed in seeds for verdict in verdicts(seed, Path(folder)))
    for verdict, cycles in found.most_common():
        print(f"{cycles:6} {verdict}")
    return not found.keys() <= {"exact", "overflow", "division by zero"}


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
