"""Compiles rules in spite of their faults, by leaving out each statement that has one."""

from __future__ import annotations

import re
from pathlib import Path

from oat_asp.cycle.settings import Settings
from oat_asp.errors import Fault
from oat_asp.solver.client import Solver
from oat_asp.solver.lint.findings import Finding
from oat_asp.solver.source import Source, read_sources
from oat_asp.spelling import likely_typo
from oat_asp.tools.check.statements import Span, code, names, spans_at

MAX_FAULTS = 50
# Advice for the faults that come with none.
_HINTS = {
    "the character": "retype it, or put it inside a string",
    "string is not closed": 'end it with "',
    "overflow": "use a larger unit",
    "undefined operation": "do arithmetic on numbers only",
    "unknown #program": "Orient's and Decide's rules go under #program base.",
    "out of range": "change the number",
    "_oat_": "choose another name",
    "write an include": "an agent has no use for clingo's own includes, such as <incmode>",
    "cannot include": "a path is taken from this file's folder, and a library's starts with oat/",
    "declared twice": "keep one declaration, or rename one type",
    "names one role twice": "rename one of the roles",
    "already defined": "keep one definition",
    "holds no .lp": "name an agent, or make one with: oat new NAME",
}
# What other languages write, which clingo cannot take.
_HABITS = {
    r"#(\s|#|$)|//|/\*": "a comment starts with %",
    r"(!|\\\+)\s*[a-z]": "write not before an atom to deny it",
    r"&&|\sand\s": "join literals with a comma",
    r"\|\||\sor\s": "write one rule for each alternative",
    r"=<|=>": "the comparisons are <, <=, =, !=, >= and >",
}


class Loading:
    """Compiles what it can. The statements left out may have defined `missing` and read `excused` names."""

    def __init__(self, path: Path, facts: str, settings: Settings) -> None:
        self.findings: list[Finding] = []
        self.missing: set[str] = set()
        self.excused: set[str] = set()
        self.solver: Solver | None = None
        self._texts = {"facts": facts}
        for _ in range(MAX_FAULTS):
            try:
                sources = read_sources(path, self._texts["facts"], self._current)
                self.solver = Solver(sources, settings.timeout, settings.memory_mb)
                return
            except Fault as fault:
                if not self._leave_out(fault, path):
                    return

    def _current(self, source: Source) -> str:
        return source.text if source.library else self._texts.setdefault(source.path, source.text)

    def _leave_out(self, fault: Fault, path: Path) -> bool:
        """Notes a fault, and says whether it is worth compiling again."""
        file = fault.file or str(path)
        text = self._texts.get(file, "")
        spans = spans_at(text, fault.line) if fault.line else []
        statement = text[spans[0].start : spans[-1].end] if spans else ""
        if not (fault.cause.startswith("standing(") and names(statement)[1] & self.missing):
            self.findings.append(_worded(fault, file, text, spans))
        if not spans or statement.startswith("#include") or "never closed" in fault.cause:
            return False
        defined, read = names(statement)
        self.missing |= defined
        self.excused |= read
        self._texts[file] = text[: spans[0].start] + "\n" * statement.count("\n") + text[spans[-1].end :]
        return True


def _worded(fault: Fault, file: str, text: str, spans: list[Span]) -> Finding:
    cause, _, advice = fault.cause.partition("; ")
    statement = code(text[spans[0].start : spans[-1].end]) if spans else ""
    if unsafe := re.match(r"unsafe variable (\w+)", cause):
        name = unsafe[1]
        if meant := likely_typo(name, re.findall(r"\b[A-Z]\w*", re.sub(r'"[^"]*"', "", statement))):
            advice = f"did you mean {meant}?"
        elif name == "Self" or f'"{name}"' in text:
            advice = f'a capital letter makes a variable; for the name, write "{name}", in quotes'
        elif (head := re.match(rf"\s*(\w+)\({name}\b", statement)) and f"proposition({head[1]}(" in text:
            advice = f"a rule names what it derives; write a term such as {head[1]}_of(Source) for {name}"
        return Finding(file, fault.line, cause, advice, True, name)
    if not spans:
        return Finding(file, fault.line, cause, advice or _usual(cause), True)
    if cause.startswith(("syntax error", "lexer error")):
        line = re.sub(r'"[^"]*"', "", code(text.split("\n")[(fault.line or 1) - 1]))
        if habit := next((hint for mark, hint in _HABITS.items() if re.search(mark, line)), None):
            return Finding(file, fault.line, cause.partition(" (is a full stop")[0], habit, True)
        return _syntax(fault, file, statement, spans[0].first)
    if hyphened := re.match(r"undefined operation \(([a-z]\w*-[a-z]\w*)\)", cause):
        advice = f'a name with a hyphen goes in quotes, as "{hyphened[1]}"'
    return Finding(file, fault.line, cause, advice or _usual(cause) or "rewrite this statement", True)


def _usual(cause: str) -> str:
    return next((hint for words, hint in _HINTS.items() if words in cause), "")


def _syntax(fault: Fault, file: str, statement: str, first: int) -> Finding:
    """Clingo notices a missing full stop only on a later line."""
    lines = statement.split("\n")
    own = (fault.line or first) - first
    earlier = [n for n, line in enumerate(lines[:own]) if line.strip()]
    cause = fault.cause.partition(" (is a full stop")[0]
    if earlier and re.search(r'[\w)"]\s*$', lines[earlier[-1]]) and re.match(r"\s*(\w|#|:-)", lines[own]):
        before = re.sub(r'"[^"]*"', "", "".join(lines[:own]))
        advice = (
            "close the bracket" if before.count("(") > before.count(")") else "add a full stop or a comma"
        )
        cause = f"syntax error: this runs on into line {fault.line}"
        return Finding(file, first + earlier[-1], cause, advice, True)
    bare = re.sub(r'"[^"]*"', "", statement)
    if bare.count("(") != bare.count(")"):
        advice = f"the statement has {bare.count('(')} opening brackets and {bare.count(')')} closing"
    elif "too soon" in cause:
        advice = "end the statement with a full stop"
    else:
        advice = (
            "a rule is head :- literal, literal. with a full stop, and a name with a capital is a variable"
        )
    return Finding(file, fault.line, cause, advice, True)
