"""How often the English grammar finds the labelled force.

    python bench/force.py [FILE...] [--errors]

Each line of a file is `{"text": ..., "force": ...}`. With no file, the sets in bench/utterances are scored.
Each is scored as written, and again in capitals with no punctuation, so that only the words show the force.
"""

import json
import re
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

import click

from oat_asp.language.understanding import understand
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words

SETS = Path(__file__).parent / "utterances"


def force(text: str) -> str:
    found = understand(Utterance.read(text), Words(), datetime(2030, 1, 1))[0].type
    # The sets label a farewell as a greeting.
    return "greeting" if found == "farewell" else found


def stripped(text: str) -> str:
    return re.sub(r"[,.!?;:'’](?!\d)", "", text).upper()


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--errors", is_flag=True, help="List each utterance whose force was missed.")
def main(files: tuple[Path, ...], errors: bool) -> None:
    force("Load the grammar and the calendar by Monday.")
    for file in files or [SETS / f"{name}.jsonl" for name in ("development", "first", "held_out")]:
        rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]
        started = time.process_time()
        found = [force(row["text"]) for row in rows]
        milliseconds = 1000 * (time.process_time() - started) / len(rows)
        missed = [(row, heard) for row, heard in zip(rows, found, strict=True) if heard != row["force"]]
        bare = sum(force(stripped(row["text"])) == row["force"] for row in rows)
        right = len(rows) - len(missed)
        click.echo(
            f"{file.name}: {right}/{len(rows)} = {right / len(rows):.1%} as written, "
            f"{bare / len(rows):.1%} without punctuation, {milliseconds:.1f} ms an utterance"
        )
        if missed:
            counts = Counter(row["force"] for row, _ in missed).most_common()
            click.echo("  missed: " + ", ".join(f"{label} {count}" for label, count in counts))
        for row, heard in missed if errors else ():
            click.echo(f"  {row['force']} heard as {heard}: {row['text']}")


if __name__ == "__main__":
    main()
