"""Bearer tokens and their rights, and the guard against cross-site requests."""

from __future__ import annotations

import hashlib
import ipaddress
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import field, frozen

from oat_asp.config import TEXT, from_table, list_of, matching, one_of, read_toml
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import SYMBOL
from oat_asp.service.errors import HTTPError

RIGHTS = ("speak", "perceive", "inspect", "reload", "approve", "sessions")

# A link on another site may open these.
PAGES = ("/", "/openapi.json")

Headers = Mapping[str, str]

_TOKEN = matching("[!-~]{16,}", "16 or more ASCII characters, with no space")
_AUTHORITY = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::[0-9]*)?")
_CHALLENGE = {"WWW-Authenticate": 'Bearer realm="oat"'}


@frozen
class Caller:
    """The holder of a token. With no tokens there is one caller, who has no name and every right."""

    name: str | None = None
    rights: frozenset[str] = frozenset(RIGHTS)
    session: str | None = None

    def require(self, right: str) -> None:
        if right not in self.rights:
            raise HTTPError(403, f'the token of {self.name} may not {right}; add "{right}" to its `may`')

    def speaking_as(self, claimed: str | None) -> str | None:
        """Who speaks, when the request names that speaker or none."""
        self.require("speak")
        if self.name and claimed not in (None, self.name):
            raise HTTPError(403, f"this token speaks only as {self.name}, not as {excerpt(str(claimed))}")
        return claimed or self.name

    def session_meant(self, named: str | None) -> str | None:
        """The session to use. A token has only its own, unless it may use all `sessions`."""
        if "sessions" in self.rights:
            return named or self.session
        if named not in (None, self.session or self.name):
            self.require("sessions")
        return self.session or self.name

    def looking_at(self, member: str | None) -> str | None:
        """Whose affairs to show, or None for everyone's."""
        if member != self.name and member is not None:
            self.require("inspect")
        return member if "inspect" in self.rights else self.name


_ANYONE = Caller()


class Authenticator:
    """`tokens` has each caller under the digest of its token, so a lookup's timing tells nothing."""

    def __init__(self, tokens: Mapping[bytes, Caller] | None = None) -> None:
        self.tokens = tokens

    def screen(self, headers: Headers, page: bool = False) -> None:
        """Refuses what another site's page makes a browser send. A link may still open a `page`."""
        host = headers.get("host", "")
        if self.tokens is None and not _names_loopback(host):
            cause = f'with no tokens the Host must be localhost or a loopback address, not "{excerpt(host)}"'
            raise HTTPError(403, cause)
        origin = headers.get("origin")
        if origin is not None and origin not in ("http://" + host, "https://" + host):
            raise HTTPError(403, f'a page from "{excerpt(origin)}" may not use this service')
        own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if not own and not (page and headers.get("sec-fetch-dest") == "document"):
            raise HTTPError(403, "another site's page may not use this service")

    def caller(self, headers: Headers) -> Caller:
        if self.tokens is None:
            return _ANYONE
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise HTTPError(401, "this needs a token, in the header Authorization: Bearer TOKEN", _CHALLENGE)
        if caller := self.tokens.get(_digest(token.strip().encode("latin-1"))):
            return caller
        raise HTTPError(401, "this token is not known", _CHALLENGE)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@frozen
class _TokenTable:
    token: str = field(validator=_TOKEN, repr=False)
    may: Sequence[str] = field(default=("speak",), validator=list_of(one_of(*RIGHTS)), repr=False)
    session: str | None = field(default=None, validator=TEXT)


def read_tokens(file: Path) -> dict[bytes, Caller]:
    """Each entry is `NAME = "TOKEN"`, or a table with `token` and `may`. No message quotes a token."""
    callers: dict[bytes, Caller] = {}
    try:
        for name, entry in read_toml(file).items():
            if not SYMBOL.fullmatch(name) or name == "Self":
                raise Fault(f'"{excerpt(name)}" cannot name a holder; use one word, other than Self')
            written = from_table(_TokenTable, entry if isinstance(entry, dict) else {"token": entry}, name)
            caller = Caller(name, frozenset(written.may), written.session)
            if (twin := callers.setdefault(_digest(written.token.encode()), caller)) is not caller:
                raise Fault(f"{twin.name} and {name} have the same token; give each its own")
    except Fault as fault:
        raise fault.at(str(file), None) from None
    if not callers:
        raise Fault('there is no token here; write a line such as Operator = "TOKEN"', str(file))
    return callers


def _digest(token: bytes) -> bytes:
    return hashlib.sha256(token).digest()


@lru_cache(maxsize=16)
def _names_loopback(authority: str) -> bool:
    """A page whose own name was made to resolve to loopback still sends that name."""
    found = _AUTHORITY.fullmatch(authority)
    return bool(found and is_loopback(found[1] or found[2]))
