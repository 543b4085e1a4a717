"""`oat run` on a society in one process, with its people at the terminal or played from scripts."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click

from oat_asp.cli.transcript import Transcript
from oat_asp.cli.vetting import vet_society
from oat_asp.errors import Fault
from oat_asp.notation.inputs import STANDARD_INPUT, read_lines
from oat_asp.notation.safe import excerpt, printable
from oat_asp.society import Manifest, Society
from oat_asp.society.feeds import Feed
from oat_asp.society.people import Person

HELP = """\
  a move's number or name, and then any detail; or plain words
  @Name ...         say it to that member
  :TYPE [CONTENT]   a speech act spelt out in the notation
  Name> ...         speak as another person
  /wait SECONDS     let time pass
  /moves, /help, /quit"""

_SITUATION_FILES = (".oat", ".jsonl", ".ndjson", ".csv", ".tsv")
_AS_PERSON = re.compile(r"([\w\-]+)>\s*(.*)")


def run_society(
    manifest: Manifest,
    inputs: Sequence[str],
    store: str | None,
    form: str,
    seconds: float | None,
    **settings: Any,
) -> None:
    """Lets the agents settle, plays each line that a person gives, and lets them settle again after each."""
    sources = [assign(manifest, given) for given in inputs]
    scripts = [(name, path) for name, path in sources if manifest.members[name].person]
    with Society(manifest, store, **settings) as society:
        vet_society(society)
        for name, path in sources:
            if name in society.residents:
                society.residents[name].feeds.append(Feed(path))
        gathering = Gathering(society, Transcript(form))
        start = society.now
        samples = [] if scripts else gathering.unplayed()
        for name, path in [*scripts, *samples]:
            gathering.play(name, path, again=bool(scripts))
        typing = at_terminal() and all(path != "-" for _, path in sources)
        if gathering.people and typing and not scripts and not samples:
            gathering.play(next(iter(gathering.people)), "-")
        if seconds is not None:
            gathering.settle(max(0, start + seconds - society.now))
        elif not gathering.settled:
            gathering.settle()
        gathering.finish(kept=store is not None)
    sys.exit(1 if gathering.transcript.blocked else 0)


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def assign(manifest: Manifest, given: str, names: Iterable[str] | None = None) -> tuple[str, str]:
    """The member that an INPUT is for, and its path. Situations go to an agent, and lines to a person."""
    name, equals, path = given.partition("=")
    if not equals or os.path.exists(given):
        members = [manifest.members[each] for each in names or manifest.members]
        lines = not given.lower().endswith(_SITUATION_FILES)
        name, path = min(members, key=lambda member: member.person != lines).name, given
    if path != "-" and not os.path.exists(path):
        raise Fault("there is no such file", path)
    member = manifest.member(name)
    if member.person and path.lower().endswith(_SITUATION_FILES):
        raise Fault(f"{member.name} is a person, whose input is lines of text and not situations", path)
    return member.name, path


def speaker(manifest: Manifest, people: Iterable[str], name: str, line: str) -> tuple[str, str]:
    """Who speaks a line, and the rest of it."""
    marked = _AS_PERSON.fullmatch(line)
    if marked and (name := manifest.member(marked[1]).name) not in people:
        raise Fault(f"{name} is not a person here, and cannot be spoken for")
    return name, marked[2] if marked else line


def waiting_time(argument: str) -> int:
    if not re.fullmatch(r"[0-9]{1,7}", argument.strip()):
        raise Fault("/wait takes a whole number of seconds below ten million, as in /wait 60")
    return int(argument)


def show_moves(person: Person, waiting: bool = False) -> bool:
    """Lists the open moves, if there are any, or with `waiting` if one of them is awaited."""
    moves = person.moves()
    if not any(move.waiting or not waiting for move in moves):
        return False
    person.shown = moves
    click.echo(f"{'Waiting for' if any(m.waiting for m in moves) else 'Open to'} {person.name}:", err=True)
    for number, move in enumerate(moves, 1):
        click.echo(f"  {number}. {move}", err=True)
    return True


class Gathering:
    """One run of a society."""

    def __init__(self, society: Society, transcript: Transcript) -> None:
        self.society = society
        self.transcript = transcript
        self.settled = False
        self.people = {
            name: Person(name, society.manifest, society.residents, society.post)
            for name, member in society.manifest.members.items()
            if member.person
        }

    def settle(self, seconds: float | None = None) -> None:
        self.settled = True
        for tick in self.society.run(seconds):
            self.transcript.tick(tick)
        if seconds is None and not self.society.quiet:
            limit = self.society.manifest.limit
            click.echo(
                f"still busy after {limit:,} ticks with no input; see `limit` in the manifest", err=True
            )

    def unplayed(self) -> list[tuple[str, str]]:
        """The manifest's scripts that have lines left. None speaks for a person who has spoken otherwise."""
        post = self.society.post
        return [
            (name, str(member.script))
            for name, member in self.society.manifest.members.items()
            if member.script
            and not post.progress(f"unscripted:{name}")
            and post.progress(f"script:{name}") < sum(1 for _ in read_lines(str(member.script)))
        ]

    def play(self, name: str, path: str, again: bool = False) -> None:
        """Plays a script from where it stopped. With `again`, one that ended starts over the next time."""
        self.settle()
        if path == "-" and at_terminal():
            self._converse(name)
            return
        post = self.society.post
        lines: Iterable[str] = read_lines(path)
        script = None
        if path != "-":
            lines = list(lines)
            digest = hashlib.sha256("".join(lines).encode()).hexdigest()
            script = f"input:{name}:{digest}" if again else f"script:{name}"
        played = post.progress(script) if script else 0
        for number, line in enumerate(lines, 1):
            try:
                if number > played and not self._take(name, line, (script, number) if script else None):
                    break
            except Fault as fault:
                show_moves(self.people[name])
                raise fault.at(STANDARD_INPUT if path == "-" else path, number) from None
        if script and isinstance(lines, list):
            with post.transaction():
                post.set_progress(script, 0 if again else len(lines))

    def finish(self, kept: bool) -> None:
        shown = [show_moves(person, waiting=True) for person in self.people.values()]
        if any(shown) and kept:
            click.echo("To answer, run again with the same --store, and - as the INPUT.", err=True)
        elif any(shown):
            click.echo("With --store, this could wait for a later run.", err=True)

    def _converse(self, name: str) -> None:
        click.echo(f"You are {name}. /help tells how to speak, and /quit leaves.", err=True)
        lines = read_lines("-")
        while True:
            for person in self.people.values():
                show_moves(person, waiting=person.name != name)
            click.echo(f"{name}> ", nl=False, err=True)
            try:
                line = next(lines, "/quit")
            except KeyboardInterrupt:
                line = "/quit"
            try:
                if not self._take(name, line, None):
                    return
            except Fault as fault:
                if fault.file:
                    raise
                click.echo(printable(fault.cause), err=True)

    def _take(self, name: str, line: str, place: tuple[str, int] | None) -> bool:
        """Acts on a line, and tells whether to go on. A script's place is stored with what it said."""
        name, line = speaker(self.society.manifest, self.people, name, line.strip())
        if not line or line.startswith("#"):
            return True
        if line.lower() == "/quit":
            return False
        if line.startswith("/"):
            self._command(name, line)
        message = None
        with self.society.post.transaction():
            if not line.startswith("/"):
                message = self.society.speak(name, self.people[name].read(line))
            if place and place[0].startswith("script:"):
                self.society.post.set_progress(f"unscripted:{name}", 0)
            if place:
                self.society.post.set_progress(*place)
        if message:
            self.transcript.message(message)
        self.settle()
        return True

    def _command(self, name: str, line: str) -> None:
        command, _, argument = line.lower().partition(" ")
        if command == "/wait":
            self.settle(waiting_time(argument))
        elif command == "/moves":
            if not show_moves(self.people[name]):
                click.echo(f"No moves are open to {name}.", err=True)
        elif command == "/help":
            click.echo(HELP, err=True)
        else:
            raise Fault(f"there is no command {excerpt(command)}; try /help")
