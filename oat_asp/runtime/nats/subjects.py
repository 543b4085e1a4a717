"""What a society's things are called on the broker, and which of them each member may use."""

from __future__ import annotations

import json
import re

from attrs import frozen

from oat_asp.runtime.society.manifest import Manifest

# No member's name can begin with a hyphen.
ADMIN = "-admin"


def token(name: str) -> str:
    """The name in the few characters that subjects, keys, streams and buckets all allow."""
    return re.sub(r"[^A-Za-z0-9-]", lambda found: f"_{ord(found[0]):x}_", name)


def inbox(member: str) -> str:
    """The prefix of the subjects on which the broker answers a member."""
    return f"_INBOX_{token(member)}"


def password_variable(member: str) -> str:
    """The environment variable from which both the broker and the member read its password."""
    return (
        "OAT_ADMIN_PASSWORD"
        if member == ADMIN
        else f"OAT_PASSWORD_{token(member).upper().replace('-', '__')}"
    )


@frozen
class Subjects:
    """The names that belong to one society."""

    society: str

    @property
    def stream(self) -> str:
        return f"oat-{token(self.society)}"

    @property
    def bucket(self) -> str:
        return f"{self.stream}-seats"

    def mail(self, sender: str | None = None, hearer: str | None = None) -> str:
        """The subject of one member's speech to another. None stands for anyone."""
        return ".".join(["oat", token(self.society), *(token(n) if n else "*" for n in (sender, hearer))])

    def needed_by(self, member: str) -> list[str]:
        """All that a member publishes to: its own speech, its own mailbox and its own lease."""
        name = token(member)
        return [
            self.mail(member),
            f"$JS.API.CONSUMER.INFO.{self.stream}.{name}",
            f"$JS.API.CONSUMER.CREATE.{self.stream}.{name}.{self.mail(hearer=member)}",
            f"$JS.API.CONSUMER.DELETE.{self.stream}.{name}",
            f"$JS.API.CONSUMER.MSG.NEXT.{self.stream}.{name}",
            f"$JS.ACK.{self.stream}.{name}.>",
            f"$JS.API.STREAM.INFO.KV_{self.bucket}",
            f"$JS.API.DIRECT.GET.KV_{self.bucket}.$KV.{self.bucket}.{name}",
            f"$KV.{self.bucket}.{name}",
        ]


def permissions(manifest: Manifest) -> str:
    """A block for nats-server's configuration, in which each member can speak only as itself."""
    subjects = Subjects(manifest.name)
    lines = [
        "authorization {",
        "  users = [",
        f'    {{user: "{ADMIN}", password: ${password_variable(ADMIN)}}}',
    ]
    for name in manifest.members:
        lines += [
            f'    {{user: "{token(name)}", password: ${password_variable(name)},',
            "     permissions: {",
            f'       subscribe: ["{inbox(name)}.>"],',
            "       publish: [",
            *(f"         {json.dumps(subject)}," for subject in subjects.needed_by(name)),
            "       ]}}",
        ]
    return "\n".join([*lines, "  ]", "}"])
