"""The findings on compiled rules, and how they are shown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from oat_asp.notation.safe import printable
from oat_asp.solver.client import Solver
from oat_asp.solver.lint.calls import findings_of
from oat_asp.solver.lint.findings import Finding
from oat_asp.tools.check.statements import code, spans_at

MAX_SHOWN = 100
_WIDTH = 200
_ALLOWED = re.compile(r"%\s*oat:\s*allow\b")


def review(
    solver: Solver, members: Iterable[str] = (), missing: Iterable[str] = (), excused: Iterable[str] = ()
) -> list[Finding]:
    """Each finding at the line of its word, without the suspicions that the author has allowed."""
    texts = {source.path: source.text for source in solver.sources if not source.library}
    found = findings_of(solver, members, missing, excused)
    ranked = sorted(dict.fromkeys(found), key=lambda finding: not finding.fault)[:MAX_SHOWN]
    placed = (_placed(finding, texts.get(finding.file, "")) for finding in ranked)
    return [finding for finding in placed if finding]


def _placed(finding: Finding, text: str) -> Finding | None:
    spans = [span for span in spans_at(text, finding.line or 1) if span.first == finding.line]
    if not spans:
        return finding
    first, last = spans[0].first, spans[-1].last
    lines = text.split("\n")
    above = [line for line in lines[max(first - 2, 0) : first - 1] if line.lstrip().startswith("%")]
    if not finding.fault and any(map(_ALLOWED.search, (*above, *lines[first - 1 : last]))):
        return None
    word = re.compile(rf"(?<!\w){re.escape(finding.word.strip())}(?!\w)")
    own = code(text[spans[0].start : spans[-1].end]).split("\n")
    return finding._replace(line=next((n for n, line in enumerate(own, first) if word.search(line)), first))


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: (finding.file, finding.line or 0))


def lines_of(findings: Sequence[Finding]) -> Iterator[str]:
    """For each finding: its place and cause, the source line, and what to do."""
    source = lru_cache(_source)
    for finding in findings:
        where = f"{finding.file}:{finding.line}" if finding.line else finding.file
        yield printable(f"{where}: {'error' if finding.fault else 'warning'}: {finding.cause}")
        if finding.line and finding.line <= len(source(finding.file)):
            line = source(finding.file)[finding.line - 1].strip().expandtabs(4)
            yield printable(f"    {line[:_WIDTH]}" + "..." * (len(line) > _WIDTH))
        if finding.advice:
            yield printable(f"  hint: {finding.advice}")


def _source(file: str) -> list[str]:
    return Path(file).read_text("utf-8-sig", "replace").split("\n") if Path(file).is_file() else []
