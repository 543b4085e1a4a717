"""Agents and people whose loops are coupled by speech: one's Act is another's Observe."""

from oat_asp.runtime.society.manifest import Manifest, Member, find_manifest, read_manifest
from oat_asp.runtime.society.messages import Message, Speech
from oat_asp.runtime.society.society import Society, Tick

__all__ = ["Manifest", "Member", "Message", "Society", "Speech", "Tick", "find_manifest", "read_manifest"]
