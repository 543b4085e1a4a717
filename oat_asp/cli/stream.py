"""`oat stream`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import count, groupby

import click

from oat_asp.cli.options import format_option, from_option, to_option
from oat_asp.notation.values import to_json
from oat_asp.stories.episode import moment, part_of
from oat_asp.stories.prose import Narrator
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream
from oat_asp.tools.console.output import write_line, write_lines
from oat_asp.tools.console.printer import as_notation


@click.command("stream")
@click.argument("file")
@format_option("oat")
@from_option
@to_option
def command(file: str, form: str, first: int | None, last: int | None) -> None:
    """Print a stored stream: as sentences, in the notation, or as JSON with a proposition a line."""
    with Stream(file) as stream:
        if form == "text":
            for lines in _passages(stream.cycles(first or 1, last), Narrator(stream.get)):
                write_lines(lines)
            return
        for cycle in stream.cycles(first or 1, last):
            if form == "json":
                write_line("\n".join(json.dumps(to_json(each)) for each in cycle.propositions))
            else:
                write_line(as_notation(cycle) + "\n")


def _passages(cycles: Iterable[Cycle], narrator: Narrator) -> Iterator[Iterable[str]]:
    """The lines of each cycle. A stretch in which nothing happened is told once, up to any gap."""
    places = count()
    for (empty, _), stretch in groupby(cycles, lambda cycle: (_is_empty(cycle), cycle.number - next(places))):
        if empty:
            yield _folded(stretch, narrator)
        else:
            yield from (_told(cycle, narrator) for cycle in stretch)


def _folded(stretch: Iterator[Cycle], narrator: Narrator) -> Iterable[str]:
    opening = next(stretch)
    if closing := max((cycle.number for cycle in stretch), default=None):
        return f"Cycles {opening.number} to {closing}", "  I noticed nothing, and did nothing."
    return _told(opening, narrator)


def _is_empty(cycle: Cycle) -> bool:
    types = {each.type for each in cycle.propositions}
    return types <= {"action_option", "decision", "silence"} and not cycle.vetoes and not cycle.blocked


def _told(cycle: Cycle, narrator: Narrator) -> Iterator[str]:
    yield f"Cycle {cycle.number}" + (f", at {cycle.raw.stamp}" if cycle.raw.stamp else "")
    for entry in sorted(cycle.entries, key=moment):
        if entry.lifted and (sentence := narrator.sentence(entry.proposition, part_of(entry))):
            yield f"  {sentence}  [{entry.proposition.id}]"
    for veto in cycle.vetoes:
        yield f"  The critic {veto.critic} kept me from {narrator.doing(veto.action)}."
