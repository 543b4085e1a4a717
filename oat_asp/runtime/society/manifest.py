"""The `society.toml` file, which names a society's members."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from oat_asp.config import SWITCH, TABLE, TEXT, check_keys, from_table, list_of, read_toml, whole_number
from oat_asp.errors import Fault, placing
from oat_asp.notation.safe import excerpt
from oat_asp.shipped import EXAMPLES, RULES, example_or_path, shipped_protocols
from oat_asp.spelling import suggestion

FILE_NAME = "society.toml"
REFEREE = "Referee"

# A name serves as a symbol in rules, as a file name and as part of a broker's subject.
_NAME = re.compile(r"[^\W\d_][\w\-]{0,63}")
_RESERVED = ("self", "none", "not")
_COUNT = whole_number(1, 1_000_000_000)


@frozen
class Member:
    """An agent, with the path of its rules, or a person, who has none. A `program` takes part as a person."""

    name: str
    agent: Path | None = None
    facts: str = ""
    every: int = 1
    input: Path | None = None
    script: Path | None = None
    program: bool = False
    referee: bool = False

    @property
    def kind(self) -> str:
        return "program" if self.program else "person" if self.person else "agent"

    @property
    def person(self) -> bool:
        return self.agent is None


@frozen
class Manifest:
    """A society's members, in the order in which they take their turns.

    With `protocols`, the last member is the referee, an agent that keeps the conversations between the
    members who have no rules.
    """

    name: str = field(validator=TEXT)
    members: Mapping[str, Member] = field(validator=TABLE)
    quiet: int = field(default=3, validator=_COUNT)
    limit: int = field(default=1000, validator=_COUNT)
    sync: bool = field(default=True, validator=SWITCH)
    protocols: Sequence[str] = field(default=(), validator=list_of(TEXT))
    file: str | None = None

    def member(self, name: str) -> Member:
        """The member of that name, in any letter case."""
        if name in self.members:
            return self.members[name]
        for member in self.members.values():
            if member.name.casefold() == name.casefold():
                return member
        hint = suggestion(name, self.members, f"choose from {', '.join(list(self.members)[:10])}")
        raise Fault(f'"{excerpt(name)}" is not a member of {self.name}{hint}')


@frozen
class _MemberTable:
    """A `[members.NAME]` table, as it is written."""

    agent: str = field(default="", validator=TEXT)
    facts: str = field(default="", validator=TEXT)
    every: int = field(default=1, validator=_COUNT)
    input: str = field(default="", validator=TEXT)
    person: bool = field(default=False, validator=SWITCH)
    program: bool = field(default=False, validator=SWITCH)
    script: str = field(default="", validator=TEXT)


def find_manifest(society: str | os.PathLike[str]) -> Path | None:
    """The manifest that a path or a shipped example's name stands for, or None if it is no society."""
    path = example_or_path(society)
    if os.path.isfile(path / FILE_NAME):
        return path / FILE_NAME
    return Path(society) if path.suffix.lower() == ".toml" else None


def read_manifest(society: str | os.PathLike[str]) -> Manifest:
    """The manifest of a society, given as a file, a folder or a shipped example's name."""
    path = find_manifest(society)
    if path is None:
        raise Fault(f"this is not a society: there is no {FILE_NAME} here", os.fspath(society))
    with placing(str(path)):
        return _manifest(read_toml(path), path)


def _manifest(table: dict[str, Any], path: Path) -> Manifest:
    default_name = path.resolve().parent.name if path.name == FILE_NAME else path.stem
    name = table.get("name") or default_name or "society"
    manifest = from_table(Manifest, {"members": {}, **table, "name": name}, file=str(path))
    if not manifest.members:
        raise Fault('a society needs members, as in [members.Lead] followed by agent = "lead.lp"')
    members: dict[str, Member] = {}
    for name, entry in table["members"].items():
        member = _member(name, entry, path.parent)
        if (twin := members.setdefault(name.casefold(), member)) is not member:
            raise Fault(f"the members {twin.name} and {name} differ only in letter case; rename one")
    if manifest.protocols:
        if REFEREE.casefold() in members:
            raise Fault(f"a society with protocols has a {REFEREE} of its own; rename that member")
        members[REFEREE] = _referee(manifest.protocols, path.parent)
    return evolve(manifest, members={member.name: member for member in members.values()})


def _referee(protocols: Sequence[str], folder: Path) -> Member:
    """The member whose rules are the referee's, with each shipped protocol or rule file that is listed."""
    shipped = shipped_protocols()
    includes = []
    for name in protocols:
        if name not in shipped and not os.path.isfile(folder / name):
            hint = suggestion(name, shipped, f"give a rule file, or one of {', '.join(shipped)}")
            raise Fault(f'there is no protocol "{excerpt(name)}"{hint}')
        target = f"oat/protocols/{name}.lp" if name in shipped else str((folder / name).resolve())
        includes.append(f"#include {json.dumps(target, ensure_ascii=False)}.")
    return Member(REFEREE, RULES / "referee.lp", "\n".join(includes), referee=True)


def _member(name: str, table: dict[str, Any], folder: Path) -> Member:
    if not _NAME.fullmatch(name):
        raise Fault(
            f'"{excerpt(name)}" cannot name a member: use a letter, then up to 63 letters, digits, _ or -'
        )
    if name.casefold() in _RESERVED:
        raise Fault(f'"{name}" cannot name a member: rules give that word another meaning')
    written = from_table(_MemberTable, table, f"members.{name}")
    if written.person or written.program:
        kind = "person" if written.person else "program"
        check_keys(table, (kind, "script"), f"the {kind} {name}")
        return Member(
            name, script=folder / written.script if written.script else None, program=written.program
        )
    check_keys(table, ("agent", "facts", "every", "input", "person", "program"), f"the agent {name}")
    if not written.agent:
        raise Fault(f'the member {name} needs either agent = "FILE", person = true or program = true')
    agent = folder / written.agent
    if not os.path.exists(agent) and os.path.isdir(EXAMPLES / written.agent):
        agent = EXAMPLES / written.agent
    return Member(
        name, agent, written.facts, written.every, folder / written.input if written.input else None
    )
