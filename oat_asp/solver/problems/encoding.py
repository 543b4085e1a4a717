"""A problem's files as one program, and its grounding with the facts that the agent gives it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from oat_asp.asp.parsing import parse_statements
from oat_asp.asp.syntax import Rule
from oat_asp.errors import Fault
from oat_asp.solver.reader import read_rules
from oat_asp.solver.source import Source, read_sources, screen

if TYPE_CHECKING:
    import clingo

_MESSAGE = re.compile(r"<block>:(\d+):\S* (?:error: )?(.*)")
_UNSAFE = re.compile(r"'(\w+)' is unsafe")
_INCLUDES_INCMODE = re.compile(r"#include[ \t]*<incmode>[ \t]*\.")
# What stands in its place, since only clingo's own command line acts on that include.
_INCMODE = "#defined incmode/0."


@frozen
class Encoding:
    """The file problems/NAME.lp, and all that it includes."""

    sources: tuple[Source, ...]

    @classmethod
    def read(cls, file: Path) -> Encoding:
        return cls(read_sources(file, edit=lambda source: _INCLUDES_INCMODE.sub(_INCMODE, source.text)))

    @property
    def text(self) -> str:
        return "\n".join(f"#program base. {screen(source)[0]}" for source in self.sources)

    @property
    def is_incremental(self) -> bool:
        """Whether it includes <incmode>, and so has the parts base, step(t) and check(t)."""
        return _INCMODE in self.text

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


@lru_cache(maxsize=64)
def base_rules(encoding: Encoding) -> list[Rule]:
    """The base part as an agent's rules would be read, on the lines of `text`.

    An external atom is a choice, and each cost and shown term is an atom.
    """
    lines: dict[int, str] = defaultdict(str)
    in_base = True
    for statement in parse_statements(encoding.text):
        kind, line = statement.ast_type.name, statement.location.begin.line
        if kind == "Program":
            in_base = statement.name == "base"
        elif kind == "Definition" or (kind == "Rule" and in_base):
            lines[line] += str(statement)
        elif kind in ("Minimize", "ShowTerm", "External") and in_base:
            if kind == "Minimize":
                cost = ",".join(map(str, (statement.weight, statement.priority, *statement.terms)))
                head = f"_oat_cost({cost})"
            else:
                head = f"{{ {statement.atom} }}" if kind == "External" else f"_oat_shown({statement.term})"
            lines[line] += f"{head} :- {'; '.join(map(str, statement.body)) or '#true'}."
    text = "\n".join(lines[line] for line in range(1, max(lines, default=0) + 1))
    try:
        rules, _ = read_rules([Source("problem", "problem", text, library=True)])
    except Fault as fault:
        source, line = encoding.place(fault.line or 1)
        raise Fault(fault.cause, source.path, line) from None
    return [evolve(rule, library=False) for rule in rules]
