"""Reads TOML files, and checks their tables against attrs classes. Every kind of setting goes through here.

A class declares each setting once, with its default and a validator from this module:

    @frozen
    class Limits:
        queue: int = field(default=256, validator=whole_number(1, 10_000))

    from_table(Limits, {"queue": 0}, "limits")    # Fault: limits.queue must be a whole number from 1 to ...
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

from attrs import NOTHING, Attribute, AttrsInstance, fields, frozen

from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.spelling import suggestion

_Class = TypeVar("_Class", bound=AttrsInstance)


@frozen
class Must:
    """An attrs validator that raises a Fault saying what the value must be.

    None passes where it is the default. A field with `repr=False` is a secret, and is never quoted.
    """

    be: str
    test: Callable[[Any], object]

    def __call__(self, _instance: object, setting: Attribute[Any], value: object) -> None:
        if (value is None and setting.default is None) or self.test(value):
            return
        found = f", not {excerpt(repr(value))}" if setting.repr else ""
        raise Fault(f"{setting.alias} must be {self.be}{found}")


SWITCH = Must("true or false", lambda value: isinstance(value, bool))
TABLE = Must("a table", lambda value: isinstance(value, Mapping))
TEXT = Must("text in quotes, with no NUL", lambda value: isinstance(value, str) and "\0" not in value)


def number(low: float, high: float) -> Must:
    return Must(f"a number from {low:,} to {high:,}", lambda n: type(n) in (int, float) and low <= n <= high)


def whole_number(low: int, high: int) -> Must:
    return Must(f"a whole number from {low:,} to {high:,}", lambda n: type(n) is int and low <= n <= high)


def one_of(*choices: str) -> Must:
    return Must("one of " + ", ".join(f'"{each}"' for each in choices), lambda value: value in choices)


def matching(pattern: str, be: str) -> Must:
    return Must(be, lambda value: isinstance(value, str) and re.fullmatch(pattern, value))


def list_of(item: Must) -> Must:
    return Must(
        f"a list in which each item is {item.be}",
        lambda value: isinstance(value, list | tuple) and all(map(item.test, value)),
    )


def from_table(cls: type[_Class], table: object, name: str = "", **fixed: Any) -> _Class:
    """Builds `cls` from a table of settings, or raises a Fault that names the setting at fault.

    `name` is the table's dotted name in its file. `fixed` gives the fields that are not settings.
    """
    if not isinstance(table, Mapping):
        raise Fault(f"{name} must be a table")
    settings = {each.alias: each for each in fields(cls) if each.init and each.alias not in fixed}
    check_keys(table, settings, name)
    prefix = f"{name}." if name else ""
    for key, setting in settings.items():
        if setting.default is NOTHING and key not in table:
            raise Fault(f"{prefix}{key} is missing")
    try:
        return cls(**table, **fixed)
    except Fault as fault:
        raise Fault(prefix + fault.cause) from None


def check_keys(table: Mapping[str, Any], known: Collection[str], name: str = "") -> None:
    """Raises a Fault for the first key that is not known, and suggests the nearest one."""
    for key in table:
        if key not in known:
            hint = suggestion(key, known, f"the settings are {', '.join(known)}")
            raise Fault(f"{f'{name} has' if name else 'there is'} no setting {excerpt(repr(key))}{hint}")


def read_toml(file: Path) -> dict[str, Any]:
    """The top table of a TOML file. Raises a Fault, with its line if there is one."""
    line = None
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        cause = f"cannot read this file: {str(error.strerror).lower()}"
    except UnicodeDecodeError:
        cause = "this is not UTF-8 text; save the file as UTF-8"
    except tomllib.TOMLDecodeError as error:
        cause = f"this is not valid TOML: {str(error).partition(' (at ')[0]}"
        line = re.search(r"\(at line (\d+)", str(error))
    except ValueError:
        cause = "a number in this TOML is too long"
    except RecursionError:
        cause = "this TOML is nested too deeply"
    raise Fault(cause, str(file), int(line[1]) if line else None)
