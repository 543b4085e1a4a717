"""`oat run` on a society in one process, with its people at the terminal or played from scripts."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from oat_asp.cli.console import show_commitments, waiting_time
from oat_asp.cli.lint_on_load import vet_society
from oat_asp.cli.transcript import Transcript
from oat_asp.conversations import conversations
from oat_asp.errors import Fault
from oat_asp.notation.inputs import STANDARD_INPUT, read_lines
from oat_asp.notation.safe import excerpt, printable
from oat_asp.runtime.society import Manifest, Society
from oat_asp.runtime.society.feeds import Feed
from oat_asp.runtime.society.people import Person
from oat_asp.runtime.society.scripts import Script, is_unplayed
from oat_asp.stream.store import Stream

HELP = """\
  a move's number or name, and then any detail; or plain words
  @Name ...         say it to that member
  :TYPE [CONTENT]   a speech act spelt out in the notation
  Name> ...         speak as another person
  /wait TIME        let time pass
  /moves, /commitments, /help, /quit"""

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
        self.streams: Mapping[str, Stream] = {name: each.stream for name, each in society.residents.items()}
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
            if member.script and is_unplayed(post, name, str(member.script))
        ]

    def play(self, name: str, path: str, again: bool = False) -> None:
        """Plays a script from where it stopped. With `again`, one that ended starts over the next time."""
        self.settle()
        if path == "-" and at_terminal():
            self._converse(name)
            return
        script = None if path == "-" else Script(self.society.post, name, path, again)
        for number, line in script.rest() if script else enumerate(read_lines(path), 1):
            try:
                if not self._take(name, line, script):
                    break
            except Fault as fault:
                show_moves(self.people[name])
                raise fault.at(STANDARD_INPUT if path == "-" else path, number) from None
        if script:
            script.end()

    def finish(self, kept: bool) -> None:
        shown = [show_moves(person, waiting=True) for person in self.people.values()]
        if not any(shown) and (unfinished := conversations(self.streams)):
            click.echo(f"Still open: {unfinished[0]}. With --for SECONDS, its deadlines can pass.", err=True)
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

    def _take(self, name: str, line: str, script: Script | None) -> bool:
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
            if script:
                script.keep_place()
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
        elif command == "/commitments":
            show_commitments(self.streams)
        elif command == "/help":
            click.echo(HELP, err=True)
        else:
            raise Fault(f"there is no command {excerpt(command)}; try /help")
