"""The rules that a stream keeps, compiled when they are needed."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import takewhile
from typing import Any

from attrs import frozen

from oat_asp.asp.terms import STRING
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.errors import Fault
from oat_asp.solver.client import Solver
from oat_asp.solver.source import Source, screen
from oat_asp.solver.whynot.calls import known_names
from oat_asp.solver.whynot.findings import KnownNames
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.formatting import INTERNAL, clipped

# A store does not keep its agent's limits, so a rerun gets ample ones.
_SECONDS = 60
_MEGABYTES = 4096
_LONGEST_RULE = 12
# A comment speaks for the rules that follow it without a blank line, up to so many.
_RULES_UNDER_A_COMMENT = 6
_LONGEST_COMMENT = 300
_NOT_PROSE = re.compile(rf"^%%|^%\s*oat:|:-|{INTERNAL}")


@frozen
class RuleText:
    """A rule and its place. `file` is a short name, and `path` is where the file was when the agent ran.

    `code` is the rule as it was written, and `sentence` the comment above it. `text` is the one of those
    two to show: the sentence if the rule is a library's and libraries are folded.
    """

    file: str
    line: int
    text: str
    path: str
    code: str
    sentence: str
    library: bool
    rules_since_comment: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def site_json(site: RuleText | None) -> dict[str, Any] | None:
    keys = ("file", "line", "text", "path", "sentence", "library")
    return {key: getattr(site, key) for key in keys} if site else None


class RuleRevision:
    """One revision of an agent's rules. If `full`, the libraries' rules and terms are shown as written."""

    def __init__(self, sources: list[Source], full: bool = False) -> None:
        self.sources, self.full = sources, full
        self._sites: dict[tuple[str, int], RuleText | None] = {}

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.sources, _SECONDS, _MEGABYTES)

    @cached_property
    def from_terms(self) -> FromTerms:
        return FromTerms(self.solver.outline.schema)

    @cached_property
    def names(self) -> KnownNames:
        return self.solver.call(known_names)

    @cached_property
    def library_names(self) -> frozenset[str]:
        """The functions and predicates that the libraries use, and that the author never wrote."""
        names: dict[bool, set[str]] = {True: set(), False: set()}
        for source, code, _ in self._files.values():
            names[source.library].update(re.findall(rf"{STRING}|(\w+)\(", "\n".join(code)))
        return frozenset(names[True] - names[False] - {"", "speak", "silence"})

    @cached_property
    def _files(self) -> dict[str, tuple[Source, list[str], list[str]]]:
        """By path, each source with its lines of code and its lines as they were written."""
        return {
            each.path: (each, screen(each)[0].split("\n"), each.text.split("\n")) for each in self.sources
        }

    def site(self, path: str, line: int) -> RuleText | None:
        if (path, line) not in self._sites and path in self._files:
            source, code, written = self._files[path]
            lines = [each.strip() for each in code[line - 1 : line - 1 + _LONGEST_RULE]]
            last = next((n for n, each in enumerate(lines) if each.endswith(".")), len(lines))
            rule = " ".join(filter(None, lines[: last + 1]))
            sentence, passed = _comment_above(line, code, written)
            if source.library:
                sentence = sentence or _topic(written)
            text = sentence if source.library and not self.full else rule
            self._sites[path, line] = RuleText(
                source.name, line, text, path, rule, sentence, source.library, passed
            )
        return self._sites.get((path, line))


def _comment_above(line: int, code: list[str], written: list[str]) -> tuple[str, int]:
    """The comment above the run of rules that holds this line, or "", and how many rules lie between."""
    end, passed = line - 1, 0
    while end > 0 and code[end - 1].strip():
        end, passed = end - 1, passed + code[end - 1].rstrip().endswith(".")
    start = end
    while start > 0 and written[start - 1].lstrip().startswith("%"):
        start -= 1
    return _prose(written[start:end]) if passed < _RULES_UNDER_A_COMMENT else "", passed


def _topic(written: list[str]) -> str:
    """For a rule with no comment: the first sentence of its file's header."""
    header = _prose(list(takewhile(lambda each: each.strip("% "), written))).split(". ")[0].rstrip(".")
    return f"{header or 'A library'}."


def _prose(comments: list[str]) -> str:
    lines = [each.strip() for each in comments if each.lstrip().startswith("%")]
    return clipped(
        " ".join(each.strip("%* ") for each in lines if not _NOT_PROSE.search(each)).strip(), _LONGEST_COMMENT
    )


class StoredRules:
    """The revisions that a stream holds, by name. Indexing raises Fault if one is damaged."""

    def __init__(self, stream: Stream, full: bool = False) -> None:
        self.stream, self.full = stream, full
        self._revisions: dict[str, RuleRevision] = {}

    def __getitem__(self, revision: str) -> RuleRevision:
        if revision not in self._revisions:
            try:
                sources = [Source(*fields) for fields in self.stream.revision(revision)[1]]
            except (LookupError, TypeError, ValueError):
                raise Fault(f"the stored rules {revision} are damaged", store_name(self.stream)) from None
            self._revisions[revision] = RuleRevision(sources, self.full)
        return self._revisions[revision]


def store_name(stream: Stream) -> str | None:
    return str(stream.path) if stream.path else None
