"""Keys by which a request that is sent twice is carried out once."""

from __future__ import annotations

import hashlib
import json
from typing import NamedTuple

from oat_asp.errors import Fault


class IdempotencyKey(NamedTuple):
    """Digests of a caller's idempotency key, and of the request that came with it."""

    name: str
    request: str

    @classmethod
    def of(cls, caller: str | None, key: bytes, target: str, body: object) -> IdempotencyKey:
        canonical = json.dumps([target, body], sort_keys=True, default=repr)
        return cls(digest(f"{caller}\0{key!r}"), digest(canonical)[:15])

    def check(self, earlier: str) -> None:
        """Raises a Fault unless `earlier`, the request first made under this key, is this one."""
        if earlier != self.request:
            raise Fault("this Idempotency-Key was used for another request; give each its own")

    def __str__(self) -> str:
        return f"http:{self.name}:{self.request}"


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()
