"""Lays out a proposal, which may be any JSON, as titled texts, and finds what changed since the last one."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Iterator

from oat_asp.notation.safe import printable
from oat_asp.tools.inspector.page_data import PageObject

# Comparing takes quadratic time at worst, and holds up the agents.
_MOST_COMPARED = 3000
_HUNK = re.compile(r"^@@ -\d+(,\d+)? \+\d+(,\d+)? @@|^--- .*\n\+\+\+ ", re.MULTILINE)


def sections(proposal: object) -> list[PageObject]:
    """Each text or number in the proposal, whole, under the path of keys that leads to it."""
    return [
        _section(title, shown_lines(words), bool(_HUNK.search(words)))
        for title, words in _texts(proposal, ())
    ]


def changes(before: object, after: object) -> list[PageObject]:
    """A diff for each section that differs."""
    old, new = (dict(_texts(each, ())) for each in (before, after))
    return [
        _section(
            title, _diff(*(shown_lines(each[title]) if title in each else [] for each in (old, new))), True
        )
        for title in {**new, **old}
        if old.get(title) != new.get(title)
    ]


def _section(path: tuple[str, ...], lines: list[str], is_diff: bool) -> PageObject:
    return {"title": printable(" › ".join(path)), "lines": lines, "diff": is_diff}


def _texts(value: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict) and value.keys() == {"@type", "text"} and value["@type"] == "words":
        yield from _texts(value["text"], path)
    elif isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _texts(inner, (*path, "kind" if key == "@type" and "kind" not in value else key))
    elif (
        isinstance(value, list)
        and value
        and all(isinstance(each, str) and "\n" not in each for each in value)
    ):
        yield path, "\n".join(f"• {each}" for each in value)
    elif isinstance(value, list) and value:
        for number, inner in enumerate(value, 1):
            yield from _texts(inner, (*path, str(number)))
    elif path or value is not None:
        yield path, value if isinstance(value, str) else json.dumps(value, default=float)


def shown_lines(words: str) -> list[str]:
    """Characters that could hide or reorder text are written as escapes. Tabs stay."""
    lines = words.replace("\r\n", "\n").removesuffix("\n").split("\n")
    return ["\t".join(map(printable, line.split("\t"))) for line in lines]


def _diff(old: list[str], new: list[str]) -> list[str]:
    if max(len(old), len(new)) > _MOST_COMPARED:
        return [f"@@ changed, from {len(old):,} lines to {len(new):,}, which is too long to compare @@"]
    lines = list(difflib.unified_diff(old, new, lineterm="", n=2))[2:]
    return lines[max(len(old), len(new)) == 1 :] or ["@@ only the line endings changed @@"]
