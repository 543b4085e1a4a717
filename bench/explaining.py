"""Whether `oat why` and `oat why-not` slow down as a store grows.

    python bench/explaining.py [--cycles 100000] [--rounds 15] [--folder DIR]

One agent is run for 1,000 cycles, and for many. It remembers, holds standing propositions, and sees readings
that each refer to the one before, so that a chain runs through the whole stream. Each question is then put to
both stores in turn, about the last cycle and about an early one. A time includes opening the store and
making the text, but not starting Python, which would hide any growth. It exits 1 if a ratio is over 2.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import click

from oat_asp import Agent
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.absence import why_not
from oat_asp.tools.explain.account import why

SMALL = 1000
EARLY = 700
RULES = """
proposition(reading(number(level), follows)).
proposition(alarm(reading)).
standing(alarm).
attachment("Self", near, 50). attachment("Operator", near, 40).

alarm(over(Reading), Reading) :- reading(Reading, Level, _), Level > 80.
ended(Alarm) :- past(alarm(Alarm, _), 3).
warned(Alarm) :- did(Action, speak(_, _, _, _)), refers(Action, about, Alarm).

candidate(watch; vent).
candidate(evacuate) :- reading(_, Level, _), Level > 99.
effect(watch, "Self", near, 5, routine).
effect(vent, "Operator", near, 4, relief(Alarm)) :- alarm(Alarm, _).

warning(speak("Operator", warning, high, plain), Alarm) :- alarm(Alarm, _), not warned(Alarm).
subordinate(Speech) :- warning(Speech, _).
about(Speech, Alarm) :- warning(Speech, Alarm).
effect(Speech, "Operator", near, 10, informed) :- warning(Speech, _).
"""
QUESTIONS = {
    "why, speech": lambda stream, cycle: why(stream, f"S{cycle}.a2"),
    "why-not, outscored": lambda stream, cycle: why_not(stream, cycle, "vent"),
    "why-not, never a candidate": lambda stream, cycle: why_not(stream, cycle, "evacuate"),
}


def record(rules: Path, store: Path, cycles: int) -> None:
    """Every tenth reading is high. A store that is already long enough is left as it is."""
    done = 0
    if store.exists():
        with Stream(store) as stream:
            done = stream.length
    with Agent(rules, store) as agent:
        for number in range(done + 1, cycles + 1):
            follows = {"follows": {"@id": f"S{number - 1}.f1"}} if number > 1 else {}
            agent.step({"@type": "reading", "level": 20 if number % 10 else 90, **follows})


def seconds(store: Path, question: str, cycle: int) -> float:
    started = time.perf_counter()
    with Stream(store) as stream:
        QUESTIONS[question](stream, cycle).lines()
    return time.perf_counter() - started


@click.command()
@click.option("--cycles", type=click.IntRange(SMALL), default=100_000, help="The length of the long store.")
@click.option("--rounds", type=click.IntRange(1), default=15)
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), help="Keep the stores here.")
def main(cycles: int, rounds: int, folder: Path | None) -> None:
    sizes = SMALL, cycles - cycles % 10
    worst = 0.0
    with tempfile.TemporaryDirectory() as temporary:
        folder = folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "watch.lp").write_text(RULES)
        for size in sizes:
            record(folder / "watch.lp", folder / f"{size}.db", size)
        print(f"{'median ms':<40}{sizes[0]:>10,}{sizes[1]:>10,}{'ratio':>8}")
        for question in QUESTIONS:
            for when in ("last", "early"):
                asked = [(folder / f"{n}.db", question, n if when == "last" else EARLY) for n in sizes]
                times = [[seconds(*each) for each in asked] for _ in range(rounds + 1)][1:]
                small, large = (1000 * statistics.median(column) for column in zip(*times, strict=True))
                worst = max(worst, large / small)
                print(f"{f'{question}, {when} cycle':<40}{small:>10.0f}{large:>10.0f}{large / small:>8.2f}")
    sys.exit(worst > 2)


if __name__ == "__main__":
    main()
