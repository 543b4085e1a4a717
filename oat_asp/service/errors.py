"""HTTP errors, and the log."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from oat_asp.conversations.choosing import IllegalMove
from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.runtime.base import NotAPerson, UnknownMember
from oat_asp.runtime.quarantine import SetAside


class HTTPError(Exception):
    """An answer that is not a success. `fields` go in its body, beside the cause."""

    def __init__(
        self,
        status: int,
        cause: str,
        headers: Mapping[str, str] | None = None,
        fields: Mapping[str, object] = {},
    ) -> None:
        super().__init__(cause)
        self.status, self.cause, self.headers, self.fields = status, cause, headers, fields


def http_error(fault: Fault) -> HTTPError:
    """A fault in a file is in the rules or the store, and so the server's. Any other is in the request."""
    if isinstance(fault, UnknownMember | NotAPerson):
        return HTTPError(404 if isinstance(fault, UnknownMember) else 403, fault.cause)
    if isinstance(fault, IllegalMove):
        return HTTPError(409, fault.cause)
    if isinstance(fault, SetAside):
        # A 5xx would have the client send it again for ever.
        log(str(fault))
        return HTTPError(422, str(fault), fields={"set_aside": fault.number})
    if fault.file:
        log(str(fault))
    return HTTPError(500 if fault.file else 422, str(fault))


def invalid(subject: str, error: Mapping[str, Any]) -> Fault:
    """Words one of pydantic's errors."""
    cause = "is missing" if error["type"] == "missing" else error["msg"].removeprefix("Value error, ")
    return Fault(f"{subject} {cause}")


def log(text: str) -> None:
    """A service outlives its terminal, so a line that cannot be written is dropped."""
    with suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)
