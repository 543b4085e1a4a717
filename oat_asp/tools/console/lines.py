"""The lines that a person gives on standard input."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from oat_asp.errors import Fault
from oat_asp.notation.limits import MAX_LINE


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def plain_lines(prompt: str = "") -> Iterator[str]:
    """Each line as it comes. Of one that is too long, only enough is kept to refuse it by."""
    if sys.stdin is None:
        raise Fault("standard input is closed")
    stream = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="surrogateescape")
    try:
        while True:
            click.echo(prompt, nl=False, err=True)
            line = rest = stream.readline(MAX_LINE + 1)
            while len(rest) > MAX_LINE and not rest.endswith("\n"):
                rest = stream.readline(MAX_LINE + 1)
            if not line:
                return
            yield line
    finally:
        if not stream.closed:
            stream.detach()


@contextmanager
def edited_lines(prompt: str, history: Iterable[str]) -> Iterator[Iterator[str]]:
    """The lines typed at a prompt with editing and history. Other output appears above the prompt."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory
    from prompt_toolkit.patch_stdout import patch_stdout

    session: PromptSession[str] = PromptSession(history=InMemoryHistory(list(history)))

    def lines() -> Iterator[str]:
        while True:
            try:
                yield session.prompt(prompt, handle_sigint=False)
            except EOFError:
                return
            except KeyboardInterrupt:
                # Ctrl-C gives up a line that is half typed, and leaves only from an empty one.
                if not session.default_buffer.text:
                    return

    # The prompt may be waiting in another thread when the run ends, with the terminal in raw mode.
    with session.app.input.cooked_mode(), patch_stdout():
        yield lines()
