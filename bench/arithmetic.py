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
    found = Counter()
    with TemporaryDirectory() as folder:
        for done, seed in enumerate(range(first, first + programs), 1):
            found.update(verdicts(seed, Path(folder)))
            if done % 50 == 0 or done == programs:
                print(f"{done} programs:", dict(found), flush=True)
    return not found.keys() <= {"exact", "overflow", "division by zero"}


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
