"""The written notation to values, and its propositions grouped into situations."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from attrs import Factory, define, evolve
from msgspec.structs import replace

from oat_asp.errors import Fault, placing
from oat_asp.notation.limits import MAX_PROPOSITIONS, TOO_MANY
from oat_asp.notation.situation import Situation
from oat_asp.notation.survey import survey
from oat_asp.notation.syntax import Form, read_forms, split_lines
from oat_asp.notation.times import read_time
from oat_asp.notation.trees import is_situation, proposition_of, value_of
from oat_asp.notation.values import Proposition, Value


def parse(text: str, file: str | None = None) -> list[Situation]:
    """The situations in a text, in order of first appearance. References are left unresolved."""
    lines = split_lines(text)
    return list(parse_lines(lines, file, survey(lines, file).last_lines))


def parse_value(text: str) -> Value:
    """The one value that a text spells."""
    forms = (form for form in read_forms(split_lines(text), None, "value") if isinstance(form, Form))
    found = list(islice(forms, 2))
    if len(found) != 1:
        raise Fault(f"expected one value, but found {'more' if found else 'none'}")
    return value_of(found[0].node, None)


@define
class _OpenSituation:
    """A situation that may still gain propositions."""

    frame: Situation
    declared: bool = False
    propositions: list[Proposition] = Factory(list)
    lines: list[int] = Factory(list)

    def add(self, proposition: Proposition, line: int) -> None:
        if len(self.lines) == MAX_PROPOSITIONS:
            raise Fault(TOO_MANY, self.frame.file, line)
        if proposition.situation != self.frame.name:
            proposition = replace(proposition, situation=self.frame.name)
        self.propositions.append(proposition)
        self.lines.append(line)

    def finish(self) -> Situation:
        return evolve(self.frame, propositions=tuple(self.propositions), lines=tuple(self.lines))


def parse_lines(lines: Iterable[str], file: str | None, last_lines: Mapping[str, int]) -> Iterator[Situation]:
    """Each situation once another has begun and its line in `last_lines`, if any, has been passed."""
    waiting: deque[_OpenSituation] = deque()
    named: dict[str | None, _OpenSituation] = {}
    current: _OpenSituation | None = None
    for form in read_forms(lines, file):
        if not isinstance(form, Form):
            continue
        proposition = proposition_of(form.node, file)
        declares = is_situation(form.node)
        name = proposition.name if declares else proposition.situation
        if name is None:
            current = None if declares else current
        elif name in named:
            current = None if declares and named[name].declared else named[name]
        elif current and not declares and current.frame.name is None and not current.lines:
            # A situation declared without a name takes the one that its first proposition gives.
            current.frame = evolve(current.frame, name=name)
        else:
            current = None
        if current is None:
            current = _OpenSituation(Situation(name=name, file=file, line=form.line))
            waiting.append(current)
        named[current.frame.name] = current
        if declares:
            current.frame, current.declared = _frame(proposition, file, form.line), True
        else:
            current.add(proposition, form.line)
        # Several forms may share a line, so a situation is complete only once its last line is behind us.
        while (first := waiting[0]) is not current:
            if named.get(first.frame.name) is first:
                if last_lines.get(first.frame.name or "", 0) >= form.line:
                    break
                del named[first.frame.name]
            yield waiting.popleft().finish()
    for situation in waiting:
        yield situation.finish()


def _frame(declaration: Proposition, file: str | None, line: int) -> Situation:
    written = declaration.get("timestamp" if "timestamp" in declaration else "time")
    with placing(file, line):
        time, stamp = (None, None) if written is None else read_time(written)
    return Situation((), time, stamp, declaration.name, declaration.roles, file, line)
