"""HTTP errors, and the log."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import suppress

from oat_asp.conversations.choosing import IllegalMove
from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.runtime.base import NotAPerson, UnknownMember


class HTTPError(Exception):
    """An answer that is not a success."""

    def __init__(self, status: int, cause: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(cause)
        self.status, self.cause, self.headers = status, cause, headers


def http_error(fault: Fault) -> HTTPError:
    """A fault in a file is in the rules or the store, and so the server's. Any other is in the request."""
    if isinstance(fault, UnknownMember | NotAPerson):
        return HTTPError(404 if isinstance(fault, UnknownMember) else 403, fault.cause)
    if isinstance(fault, IllegalMove):
        return HTTPError(409, fault.cause)
    if fault.file:
        log(str(fault))
    return HTTPError(500 if fault.file else 422, str(fault))


def log(text: str) -> None:
    """A service outlives its terminal, so a line that cannot be written is dropped."""
    with suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)
