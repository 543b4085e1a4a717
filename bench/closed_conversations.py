"""Whether closed conversations slow an agent down.

    python bench/closed_conversations.py [--closed N] [--rounds N]

Two copies of one performer take requests through to satisfaction. One has closed 100 conversations, which
fills its memory window, and the other many more. They are then timed in turns, and the ratio is printed.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import click

from oat_asp import Agent

PERFORMER = """
#include "oat/protocols/cfa.lp".
attachment("Operator", near, 100).
effect(Speech, "Operator", near, 10, progress) :- option(Speech, _, (promise; report)).
"""


def converse(agent: Agent, number: int) -> float:
    """Holds one whole conversation, and returns the seconds that it took."""

    def said(move: str) -> dict[str, str]:
        return {"@type": "speech_act", "speaker": "Operator", "type": move, "content": f"job{number}"}

    started = time.perf_counter()
    cycles = [agent.step(percepts) for percepts in ([said("request")], [], [said("satisfy")])]
    seconds = time.perf_counter() - started
    assert [each["outcome"] for each in cycles[-1].propositions if each.type == "settlement"] == ["kept"]
    return seconds


@click.command()
@click.option("--closed", type=click.IntRange(100), default=2000, help="How many the older agent has closed.")
@click.option("--rounds", type=click.IntRange(1), default=100, help="How many conversations are timed.")
def main(closed: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder) / "performer.lp"
        rules.write_text(PERFORMER)
        with Agent(rules) as young, Agent(rules) as old:
            for agent, count in ((old, closed), (young, 100)):
                for number in range(count):
                    converse(agent, number)
            pairs = [(converse(young, closed + n), converse(old, closed + n)) for n in range(rounds)]
    few, many = (1000 * statistics.median(times) / 3 for times in zip(*pairs, strict=True))
    figures = {"ms_a_cycle_after_100": few, f"ms_a_cycle_after_{closed}": many, "ratio": many / few}
    click.echo(json.dumps({name: round(figure, 2) for name, figure in figures.items()}))


if __name__ == "__main__":
    main()
