"""The `society.toml` file, which names a society's members."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_lines
from oat_asp.notation.safe import excerpt
from oat_asp.shipped import EXAMPLES, example_or_path

FILE_NAME = "society.toml"
MAX_SETTING = 1_000_000_000

# A name serves as a symbol in rules, as a file name and as part of a broker's subject.
_NAME = re.compile(r"[^\W\d_][\w\-]{0,63}")
_RESERVED = ("self", "none", "not")
_SOCIETY_KEYS = ("name", "quiet", "limit", "sync", "members")
_AGENT_KEYS = ("agent", "facts", "every", "input", "person")
_PERSON_KEYS = ("person", "script")
_KINDS: dict[type, str] = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    dict: "a table",
}

_T = TypeVar("_T")


@frozen
class Member:
    """An agent, with the path of its rules, or a person, who has none."""

    name: str
    agent: Path | None = None
    facts: str = ""
    every: int = 1
    input: Path | None = None
    script: Path | None = None

    @property
    def person(self) -> bool:
        return self.agent is None


@frozen
class Manifest:
    """A society's members, in the order in which they take their turns."""

    name: str
    members: Mapping[str, Member]
    quiet: int = 3
    limit: int = 1000
    sync: bool = True
    file: str | None = None

    def member(self, name: str) -> Member:
        """The member of that name, in any letter case."""
        if name in self.members:
            return self.members[name]
        for member in self.members.values():
            if member.name.casefold() == name.casefold():
                return member
        raise Fault(f'"{excerpt(name)}" is not a member of {self.name}{_hint(name, list(self.members))}')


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
    try:
        return _manifest(tomllib.loads("".join(read_lines(str(path)))), path)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        raise Fault(f"this is not valid TOML: {cause}", str(path), int(line[1]) if line else None) from None
    except ValueError:
        raise Fault("a number in this TOML is too long", str(path)) from None
    except RecursionError:
        raise Fault("this TOML is nested too deeply", str(path)) from None
    except Fault as fault:
        raise fault.at(str(path), None) from None


def _manifest(table: dict[str, Any], path: Path) -> Manifest:
    _check_keys(table, _SOCIETY_KEYS, "a society")
    entries = _setting(table, "members", dict, {}, "")
    if not entries:
        raise Fault('a society needs members, as in [members.Lead] followed by agent = "lead.lp"')
    members: dict[str, Member] = {}
    for name in entries:
        member = _member(name, _setting(entries, name, dict, {}, "members."), path.parent)
        if (twin := members.setdefault(name.casefold(), member)) is not member:
            raise Fault(f"the members {twin.name} and {name} differ only in letter case; rename one")
    default_name = path.resolve().parent.name if path.name == FILE_NAME else path.stem
    return Manifest(
        _setting(table, "name", str, "", "") or default_name or "society",
        {member.name: member for member in members.values()},
        _count(table, "quiet", 3, ""),
        _count(table, "limit", 1000, ""),
        _setting(table, "sync", bool, True, ""),
        str(path),
    )


def _member(name: str, table: dict[str, Any], folder: Path) -> Member:
    if not _NAME.fullmatch(name):
        raise Fault(
            f'"{excerpt(name)}" cannot name a member: use a letter, then up to 63 letters, digits, _ or -'
        )
    if name.casefold() in _RESERVED:
        raise Fault(f'"{name}" cannot name a member: rules give that word another meaning')
    where = f"members.{name}."

    def path(key: str) -> Path | None:
        written = _setting(table, key, str, "", where)
        if "\0" in written:
            raise Fault(f"{where}{key} holds a NUL character")
        return folder / written if written else None

    if _setting(table, "person", bool, False, where):
        _check_keys(table, _PERSON_KEYS, f"the person {name}")
        return Member(name, script=path("script"))
    _check_keys(table, _AGENT_KEYS, f"the agent {name}")
    agent = path("agent")
    if agent is None:
        raise Fault(f'the member {name} needs either agent = "FILE" or person = true')
    if not os.path.exists(agent) and os.path.isdir(EXAMPLES / table["agent"]):
        agent = EXAMPLES / table["agent"]
    facts = _setting(table, "facts", str, "", where)
    return Member(name, agent, facts, _count(table, "every", 1, where), path("input"))


def _check_keys(table: dict[str, Any], known: tuple[str, ...], owner: str) -> None:
    for key in table:
        if key not in known:
            raise Fault(f'{owner} has no setting "{excerpt(key)}"{_hint(key, list(known))}')


def _setting(table: dict[str, Any], key: str, kind: type[_T], default: _T, where: str) -> _T:
    value = table.get(key, default)
    if type(value) is not kind:
        raise Fault(f"{where}{excerpt(key)} must be {_KINDS[kind]}, not {excerpt(repr(value))}")
    return value


def _count(table: dict[str, Any], key: str, default: int, where: str) -> int:
    value = _setting(table, key, int, default, where)
    if not 1 <= value <= MAX_SETTING:
        raise Fault(f"{where}{key} must be from 1 to {MAX_SETTING:,}, not {excerpt(str(value))}")
    return value


def _hint(word: str, known: list[str]) -> str:
    if close := get_close_matches(word[:100].lower(), known, 1):
        return f'; did you mean "{close[0]}"?'
    return f"; choose from {', '.join(known[:10])}{', ...' if len(known) > 10 else ''}"
