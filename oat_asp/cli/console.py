"""A person's lines, from a terminal or a pipe, and the commands that they may give."""

from __future__ import annotations

import asyncio
import re
import select
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from io import BufferedReader, UnsupportedOperation
from typing import cast

from oat_asp.cli.views import write_line
from oat_asp.conversations import commitments
from oat_asp.errors import Fault
from oat_asp.language.times import only_time
from oat_asp.language.tokens import MAX_CHARACTERS
from oat_asp.stream.store import Stream

LONGEST_WAIT = 100 * 86400
# Enough of an overlong line to refuse it by. The rest is dropped as it arrives.
_KEPT_BYTES = 4 * MAX_CHARACTERS + 8


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def waiting_time(argument: str) -> int:
    text = argument.strip()
    if re.fullmatch(r"[0-9]{1,7}", text):
        seconds = int(text)
    else:
        said = only_time(text, datetime.now())
        seconds = said.seconds if said else 0
    if not 0 < seconds <= LONGEST_WAIT:
        raise Fault("/wait takes seconds or a time up to 100 days ahead, as in /wait 90 or /wait 2 hours")
    return seconds


def show_commitments(streams: Mapping[str, Stream]) -> None:
    for text in [*map(str, commitments(streams))] or ["No open commitments."]:
        write_line(text)


def piped_lines(idle: Callable[[], None], every: float) -> Iterator[str]:
    """The lines of standard input. `idle` is called each time that `every` seconds pass with no input."""
    if sys.stdin is None:
        raise Fault("standard input is closed")
    stream, pending = cast(BufferedReader, sys.stdin.buffer), b""
    while True:
        with suppress(UnsupportedOperation):
            while not select.select([stream], [], [], every)[0]:
                idle()
        chunk = stream.read1()
        *lines, pending = re.split(rb"\r\n?|\n", pending + (chunk or b"\n" * bool(pending)))
        pending = pending[:_KEPT_BYTES]
        yield from (line.decode("utf-8-sig", "surrogateescape").strip() for line in lines)
        if not chunk:
            return


def typed_lines(idle: Callable[[], None], every: float, prompt: str, history: Iterable[str]) -> Iterator[str]:
    """The lines typed at a prompt with editing and history. What `idle` prints appears above the prompt."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory
    from prompt_toolkit.patch_stdout import patch_stdout

    session: PromptSession[str] = PromptSession(history=InMemoryHistory(list(history)))

    async def keep_going() -> None:
        try:
            while True:
                await asyncio.sleep(every)
                idle()
        except Exception as error:
            session.app.exit(exception=error)

    def start() -> None:
        session.app.create_background_task(keep_going())

    while True:
        try:
            with patch_stdout():
                line = session.prompt(prompt, pre_run=start)
        except EOFError:
            return
        except KeyboardInterrupt:
            # Ctrl-C gives up a line that is half typed, and leaves only from an empty one.
            if session.default_buffer.text:
                continue
            return
        yield line.strip()
