"""The one exception that users see: a fault in their rules, input or store."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class Fault(Exception):
    """A mistake that the user can mend, with its place when it has one."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def at(self, file: str | None, line: int | None) -> Fault:
        """This fault, placed there unless it already has a place."""
        return self if self.file else Fault(self.cause, file, line)

    @property
    def place(self) -> str:
        """As in `rules.lp:3`, or empty."""
        return ":".join(str(part) for part in (self.file, self.line) if part)

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class StoreFault(Fault):
    """The disk or the database failed. Neither the input nor the rules are to blame."""


@contextmanager
def failing_as(cause: str, file: object) -> Iterator[None]:
    """Turns an OSError into a Fault at a file, with the system's reason after `cause`."""
    try:
        yield
    except OSError as error:
        raise Fault(f"{cause}: {error.strerror}", str(file)) from None


@contextmanager
def placing(file: str | None, line: int | None = None) -> Iterator[None]:
    """Gives this place to a Fault that has none."""
    try:
        yield
    except Fault as fault:
        raise fault.at(file, line) from None
