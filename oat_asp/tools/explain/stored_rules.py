"""The rules that a stream keeps, compiled when they are needed."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from attrs import asdict, frozen

from oat_asp.cycle.from_terms import FromTerms
from oat_asp.errors import Fault
from oat_asp.solver.client import Solver
from oat_asp.solver.source import Source, screen
from oat_asp.stream.store import Stream

# A store does not keep its agent's limits, so a rerun gets ample ones.
_SECONDS = 60
_MEGABYTES = 4096
_LONGEST_RULE = 12


@frozen
class RuleText:
    """A rule as it was written. `file` is its short name, and `path` where it was when the agent ran."""

    file: str
    line: int
    text: str
    path: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def site_json(site: RuleText | None) -> dict[str, Any] | None:
    return asdict(site) if site else None


class RuleRevision:
    """One revision of an agent's rules."""

    def __init__(self, sources: list[Source]) -> None:
        self.sources = sources
        self._lines: dict[str, list[str]] = {}

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.sources, _SECONDS, _MEGABYTES)

    @cached_property
    def from_terms(self) -> FromTerms:
        return FromTerms(self.solver.outline.schema)

    def site(self, path: str, line: int) -> RuleText | None:
        source = next((source for source in self.sources if source.path == path), None)
        if source is None:
            return None
        if path not in self._lines:
            self._lines[path] = screen(source)[0].split("\n")
        lines = [each.strip() for each in self._lines[path][line - 1 : line - 1 + _LONGEST_RULE]]
        last = next((n for n, each in enumerate(lines) if each.endswith(".")), len(lines))
        return RuleText(source.name, line, " ".join(filter(None, lines[: last + 1])), path)


class StoredRules:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self._revisions: dict[str, RuleRevision] = {}

    def __getitem__(self, revision: str) -> RuleRevision:
        if revision not in self._revisions:
            try:
                sources = [Source(*fields) for fields in self.stream.revision(revision)[1]]
            except (LookupError, TypeError, ValueError):
                raise Fault(f"the stored rules {revision} are damaged", store_name(self.stream)) from None
            self._revisions[revision] = RuleRevision(sources)
        return self._revisions[revision]


def store_name(stream: Stream) -> str | None:
    return str(stream.path) if stream.path else None
