"""Forwards to oat_asp.runtime until the last importers have moved."""

from oat_asp.runtime.base import Position, message_json
from oat_asp.runtime.idempotency import digest

__all__ = ["Position", "digest", "message_json"]
