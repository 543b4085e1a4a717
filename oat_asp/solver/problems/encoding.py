"""A problem's files as one program, and its grounding with the facts that the agent gives it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.solver.source import Source, screen

if TYPE_CHECKING:
    import clingo

_MESSAGE = re.compile(r"<block>:(\d+):\S* (?:error: )?(.*)")
_UNSAFE = re.compile(r"'(\w+)' is unsafe")


@frozen
class Encoding:
    """The file problems/NAME.lp, and all that it includes."""

    sources: tuple[Source, ...]

    @property
    def text(self) -> str:
        return "\n".join(f"#program base. {screen(source)[0]}" for source in self.sources)

    def place(self, line: int) -> tuple[Source, int]:
        """The file, and the line in it, of a line of `text`."""
        for source in self.sources:
            length = source.text.count("\n") + 1
            if line <= length:
                return source, line
            line -= length
        return source, length

    def load(self, options: Sequence[str] = (), text: str | None = None) -> clingo.Control:
        """A Control that holds the program, or `text` in its place. Raises Fault at its first mistake."""
        import clingo

        messages: list[str] = []
        try:
            control = clingo.Control(["--warn=none", *options], lambda _, message: messages.append(message))
            control.add("base", [], self.text if text is None else text)
            control.ground([])
        except RuntimeError as error:
            raise self._fault(messages[0] if messages else str(error)) from None
        return control

    def _fault(self, message: str) -> Fault:
        found = _MESSAGE.match(message)
        if not found:
            return Fault(" ".join(message.split()), self.sources[0].path)
        source, line = self.place(int(found[1]))
        unsafe = ", ".join(dict.fromkeys(_UNSAFE.findall(message)))
        cause = f"unsafe variable {unsafe}: nothing gives it a value" if unsafe else found[2]
        return Fault(cause, source.path, line)


def ground(control: clingo.Control, facts: Sequence[str]) -> clingo.Control:
    """Adds the facts as symbols, so that no #const rewrites them, and grounds the program."""
    import clingo

    with control.backend() as backend:
        for fact in facts:
            backend.add_rule([backend.add_atom(clingo.parse_term(fact))])
    control.ground([("base", [])])
    return control
