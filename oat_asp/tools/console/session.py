"""Takes a person's lines to a Runtime, and carries out the slash commands among them."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from datetime import datetime
from itertools import islice

import click

from oat_asp.conversations.commitments import commitments
from oat_asp.conversations.payloads import lines_in_full
from oat_asp.errors import Fault
from oat_asp.language.doubt import Unsure
from oat_asp.language.times import only_time
from oat_asp.language.tokens import check_utterance
from oat_asp.notation.inputs import STANDARD_INPUT
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import word
from oat_asp.runtime.arrivals import arrivals
from oat_asp.runtime.base import Runtime
from oat_asp.runtime.quarantine import SetAside
from oat_asp.runtime.sources import is_live
from oat_asp.tools.console.lines import at_terminal, edited_lines, plain_lines
from oat_asp.tools.console.output import warn, write_line
from oat_asp.tools.explain.account import why

_HELP = """\
Say what you like, one utterance a line.
  /why [ID]         the chain and the scores behind the last thing said to you, or behind that id
  /commitments      who owes what to whom
  /moves            the protocol moves that are open to you
  /wait TIME        let time pass, as in /wait 90 or /wait 2 hours
  /retry NUMBER     run again what was set aside under that number, or all
  /help, /quit"""
_SOCIETY_HELP = """\
In a society, a line may also be:
  2. ...            that move, with any detail
  @Name ...         said to that member
  :TYPE [CONTENT]   a speech act spelt out in the notation
  Name> ...         said as another person"""
_AS_PERSON = re.compile(r"([\w\-]+)>\s*(.*)")
_LONGEST_WAIT = 100 * 86400
_HISTORY = 200


class Session:
    """One person's lines. The agents cycle each time that `every` seconds pass without one, if it is given.

    In a `chat`, an empty line lets that time pass. `refused` tells whether a piped line was.
    """

    def __init__(self, runtime: Runtime, person: str, every: float | None = None, chat: bool = False) -> None:
        self.runtime, self.person, self.every, self.chat = runtime, person, every, chat
        self.streams = runtime.streams if runtime.manifest else {runtime.name: runtime.streams["Self"]}
        self.refused = False
        self._typing = False
        self._awaited: dict[str, list[str]] = {}
        self._news: int | None = None

    def play(self, lines: Iterable[tuple[int, str]], file: str) -> bool:
        """Takes a script's numbered lines, up to the first fault. Returns False if one of them quit."""
        for number, line in lines:
            try:
                if not self._take(line):
                    return False
            except Fault as fault:
                self.show_moves(self.person)
                raise fault.at(file, number) from None
        return True

    def converse(self) -> bool:
        """Takes standard input, in which a refused line changes nothing. Returns False if the person quit."""
        self._typing = at_terminal()
        prompt = f"{self.person}> " if self._typing else ""
        if self._typing:
            warn(f"You are {self.person}. /help lists the commands, and /quit or Ctrl-D leaves.")
        editing = self._typing and sys.stdout.isatty()
        source = edited_lines(prompt, self._history()) if editing else nullcontext(plain_lines(prompt))
        with source as lines, suppress(*[KeyboardInterrupt] * self._typing):
            for number, line in enumerate(self._idling(lines), 1):
                try:
                    if not self._take(line):
                        return False
                except Fault as fault:
                    if fault.file and not isinstance(fault, SetAside):
                        raise
                    warn(str(fault) if self._typing else str(fault.at(STANDARD_INPUT, number)))
                    self.refused |= not self._typing
            return not self._typing
        return False

    def _idling(self, lines: Iterator[str]) -> Iterator[str]:
        """The lines. Meanwhile the agents keep cycling, and the person is shown what waits for them."""
        waits = self.every is not None and is_live("-")
        self.announce()
        for line in arrivals(lines, self.every or 0) if waits else lines:
            if line is None:
                self.runtime.idle(self.every or 0)
            else:
                yield line
                self._news = None
            self.announce()

    def _take(self, line: str) -> bool:
        person, line = self._speaker(line.strip())
        if "(:" not in line:
            check_utterance(line)
        if line.lower() in ("/quit", "/exit"):
            return False
        if line.startswith("/"):
            self._command(person, *line.partition(" ")[::2])
        elif not line and self.chat:
            self.runtime.idle(self.every or 0)
        elif line and not (line.startswith("#") and self.runtime.manifest):
            self._awaited.clear()
            self.runtime.say(person, line)
            # With no wait between idle spells, the agents run in real time, and need not be waited for.
            if not (self._typing and self.every == 0):
                self.runtime.settle()
        return True

    def _speaker(self, line: str) -> tuple[str, str]:
        """Who speaks a line, and the rest of it."""
        manifest, marked = self.runtime.manifest, _AS_PERSON.fullmatch(line)
        if not manifest or not marked:
            return self.person, line
        if (name := manifest.member(marked[1]).name) not in self.runtime.persons:
            raise Fault(f"{name} is not a person here, and cannot be spoken for")
        return name, marked[2]

    def _command(self, person: str, name: str, argument: str) -> None:
        match name.lower():
            case "/help":
                click.echo(f"{_HELP}\n{_SOCIETY_HELP}" if self.runtime.manifest else _HELP, err=True)
            case "/why":
                write_line("\n".join(self._why(person, argument.strip())))
            case "/commitments":
                write_line("\n".join(map(str, commitments(self.streams))) or "No open commitments.")
            case "/moves":
                if not self.show_moves(person):
                    warn(f"No moves are open to {person}.")
            case "/retry":
                self.runtime.retry(argument.strip())
                self.runtime.settle()
            case "/wait":
                self.runtime.wait(_waiting_time(argument.strip()))
            case _:
                raise Fault(f"there is no command {excerpt(name)}; try /help")

    def announce(self) -> None:
        """Shows the moves that have come to wait for the people here, if anyone is there to read them."""
        if self._news == self.runtime.news or not (self._typing or self.every is not None):
            return
        self._news = self.runtime.news
        for name, person in self.runtime.persons.items():
            waiting = not (self._typing and name == self.person and not self.chat)
            awaited = [str(move) for move in person.moves() if move.waiting or not waiting]
            if awaited != self._awaited.get(name):
                self.show_moves(name, waiting)
            self._awaited[name] = awaited

    def show_moves(self, name: str, waiting: bool = False) -> bool:
        """Lists the open moves if there are any, or with `waiting` if one is awaited. Tells if it did."""
        person = self.runtime.persons.get(name)
        moves = person.moves() if person else self.runtime.moves(name)
        if not any(move.waiting or not waiting for move in moves):
            return False
        if person:
            person.shown = moves
        warn(f"{'Waiting for' if any(move.waiting for move in moves) else 'Open to'} {name}:")
        for number, move in enumerate(moves, 1):
            warn(f"  {number}. {move}" if person else f"  {move}")
            for line in lines_in_full(move.approves):
                warn(f"     | {line}")
        return True

    def _why(self, person: str, wanted: str) -> list[str]:
        """In a society an id may follow its member's name, as in `/why Lead S4.a1`."""
        _, speaker, said = max(self._last_words(person), default=(0, "", "last"))
        member, _, id = wanted.rpartition(" ")
        stream = self.streams.get(member or speaker or next(iter(self.streams), ""))
        if stream is None:
            known = ", ".join(self.streams) or "none"
            raise Fault(f"there is no agent {excerpt(member)} in this process; the agents are {known}")
        try:
            return why(stream, id or said).lines()
        except Fault as fault:
            raise Fault(fault.cause) from None

    def _last_words(self, person: str) -> Iterator[tuple[float, str, str]]:
        """The time, the agent and the id of what each agent last said to the person."""
        for name, stream in self.streams.items():
            for cycle, entry in stream.of_type("speak", latest_first=True):
                if entry.proposition.get("to") == word(person):
                    yield cycle.time, name, str(entry.proposition.id)
                    break

    def _history(self) -> list[str]:
        """The person's latest lines in the agents' stores, oldest first."""
        heard = sorted(
            (cycle.time, str(entry.proposition["utterance"]))
            for stream in self.streams.values()
            for cycle, entry in islice(stream.of_type("speech_act", latest_first=True), _HISTORY)
            if entry.proposition.get("speaker") == word(self.person) and "utterance" in entry.proposition
        )
        return [utterance for _, utterance in heard]


def _waiting_time(text: str) -> int:
    seconds = int(text) if re.fullmatch(r"[0-9]{1,7}", text) else 0
    with suppress(Unsure):
        if not seconds and (said := only_time(text, datetime.now())):
            seconds = said.seconds
    if not 0 < seconds <= _LONGEST_WAIT:
        raise Fault("/wait takes seconds or a time up to 100 days ahead, as in /wait 90 or /wait 2 hours")
    return seconds
