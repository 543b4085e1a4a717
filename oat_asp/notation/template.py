"""Templates: text with `{role}`, `{role.inner:style}`, `{? optional text}`, and `{{` or `}}` for a brace."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from attrs import frozen

from oat_asp.notation.values import Proposition, Ref, Value

_PIECE = re.compile(
    r"\{\{|\}\}|\{\?(?P<optional>(?:[^{}]|\{[^{}]*\})*)\}|\{(?P<path>[\w.]+)(?::(?P<style>\w+))?\}"
)


@frozen
class Placeholder:
    """A gap in a template.

    `path` is a role, or roles joined by dots. `style` says how its value is worded.
    """

    path: str
    style: str = ""

    def __str__(self) -> str:
        return f"{{{self.path}:{self.style}}}" if self.style else f"{{{self.path}}}"


@frozen
class Template:
    """Text and placeholders. A template among the `parts` is optional. `stray` holds the unpaired braces."""

    parts: tuple[str | Placeholder | Template, ...]
    stray: str = ""

    def placeholders(self) -> Iterator[Placeholder]:
        for part in self.parts:
            if not isinstance(part, str):
                yield from part.placeholders() if isinstance(part, Template) else [part]

    def is_complete(self, say: Callable[[Placeholder], str | None]) -> bool:
        """Whether `say` has words for each placeholder that is not optional."""
        return all(say(part) is not None for part in self.parts if isinstance(part, Placeholder))

    def fill(self, say: Callable[[Placeholder], str | None]) -> str:
        """The text with the words that `say` gives, and without each optional part that is incomplete."""

        def text(part: str | Placeholder | Template) -> str:
            if isinstance(part, Template):
                return part.fill(say) if part.is_complete(say) else ""
            return part if isinstance(part, str) else say(part) or ""

        return "".join(map(text, self.parts))


@lru_cache(maxsize=1024)
def parse_template(text: str) -> Template:
    parts: list[str | Placeholder | Template] = []
    end = 0
    for piece in _PIECE.finditer(text):
        parts.append(text[end : piece.start()])
        if piece["path"]:
            parts.append(Placeholder(piece["path"], piece["style"] or ""))
        else:
            parts.append(piece[0][0] if piece["optional"] is None else parse_template(piece["optional"]))
        end = piece.end()
    inner = "".join(part.stray for part in parts if isinstance(part, Template))
    return Template((*parts, text[end:]), inner + re.sub("[^{}]", "", _PIECE.sub("", text)))


def follow(value: Value | None, path: str, lookup: Callable[[str], Proposition | None]) -> Value | None:
    """The value at a placeholder's path, through the references that `lookup` resolves."""
    for role in path.split("."):
        value = lookup(value.id) if isinstance(value, Ref) and not value.dangling else value
        value = value.get(role) if isinstance(value, Proposition) else None
    return value


def in_a_row(items: Iterable[str], last_by: str = "and") -> str:
    """`a, b and c`."""
    *most, last = [*items] or [""]
    return f"{', '.join(most)} {last_by} {last}" if most else last
