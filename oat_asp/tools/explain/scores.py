"""Bundles side by side, with their scores by entity, horizon and future."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from attrs import frozen

from oat_asp.cycle.from_terms import FromTerms
from oat_asp.notation.values import Proposition, to_json
from oat_asp.solver.schema import Schema
from oat_asp.solver.whynot.findings import Sheet
from oat_asp.stream.record import Breach, Cycle, Effect
from oat_asp.tools.explain.formatting import (
    INTERNAL,
    action_text,
    clipped,
    name_text,
    score_json,
    score_text,
)
from oat_asp.tools.explain.links import score_atom
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.stored_rules import RuleText, site_json

_MOST_PARTS = 8
_MOST_CELLS = 40


class ScoreCell(NamedTuple):
    """A line of the score table. `future` is None for every future, and `weight` for guardrails."""

    entity: str
    horizon: str
    future: str | None
    percent: int
    weight: int | None

    def __str__(self) -> str:
        future = f", if {self.future} ({self.percent}%)" if self.future else ""
        weight = "guardrail" if self.weight is None else f"weight {self.weight}"
        return f"{self.entity}, {self.horizon}{future}, {weight}"


class ScorePart(NamedTuple):
    """One effect or one breach of a guardrail. `key` tells it from any other."""

    cell: ScoreCell
    text: str
    site: RuleText | None
    key: Effect | Breach

    @property
    def hundredths(self) -> int:
        return self.key.hundredths


@frozen
class ScoredBundle:
    """A primary and its subordinates, as propositions and as one `text`. `sheet` has ids in its terms."""

    sheet: Sheet
    actions: list[Proposition]
    text: str
    parts: list[ScorePart]

    @property
    def hundredths(self) -> int:
        return self.sheet.hundredths

    def to_json(self) -> dict[str, Any]:
        parts = [
            part.cell._asdict()
            | {"text": part.text, "points": score_json(part.hundredths), "rule": site_json(part.site)}
            for part in self.parts
        ]
        return {
            "primary": to_json(self.actions[0]) if self.actions else None,
            "subordinates": [to_json(action) for action in self.actions[1:]],
            "score": score_json(self.hundredths),
            "optimal": self.sheet.optimal,
            "parts": parts,
        }


def recorded_bundle(cycle: Cycle, rerun: Rerun | None) -> ScoredBundle:
    terms = tuple(entry.term for entry in cycle.entries if entry.kind == "action")
    return _bundle(Sheet(terms, [*cycle.effects, *cycle.breaches], cycle.optimal), cycle.actions, rerun)


def rival_bundle(sheet: Sheet, rerun: Rerun) -> ScoredBundle:
    parts = [type(part)(*map(rerun.open, part)) for part in sheet.parts]
    opened = Sheet(tuple(map(rerun.open, sheet.actions)), parts, sheet.optimal)
    return _bundle(opened, list(map(rerun.action, sheet.actions)), rerun)


def _bundle(sheet: Sheet, actions: list[Proposition], rerun: Rerun | None) -> ScoredBundle:
    labels = map(rerun.label, sheet.actions, actions) if rerun else map(action_text, actions)
    parts = [_part(each, rerun) for each in sheet.parts]
    return ScoredBundle(sheet, actions, " + ".join(labels) or "nothing (blocked)", parts)


def _part(part: Effect | Breach, rerun: Rerun | None) -> ScorePart:
    future = None if part.future in (None, ("certain",)) and part.percent == 100 else name_text(part.future)
    if isinstance(part, Breach):
        weight, text = None, f"falls below {part.floor}, at a cost of {part.penalty}"
    else:
        action = (rerun.rules.from_terms if rerun else FromTerms(Schema({}))).proposition(part.action)
        weight, because = part.weight, part.because
        if rerun and type(because) is tuple:
            because = (because[0].removeprefix(INTERNAL), *map(rerun.folded, because[1:]))
        text = f"{clipped(action_text(action, content=False), 60)} {part.delta:+}: {name_text(because)}"
    cell = ScoreCell(name_text(part.entity), name_text(part.horizon), future, part.percent, weight)
    return ScorePart(cell, text, rerun.site(rerun.origin(score_atom(part))) if rerun else None, part)


def bundle_lines(bundles: Sequence[tuple[str, ScoredBundle, str]]) -> Iterator[str]:
    """A line for each bundle, given with its name and a remark."""
    width = max((len(score_text(bundle.hundredths)) for _, bundle, _ in bundles), default=0)
    for name, bundle, remark in bundles:
        text = "doing and saying nothing" if name == "silence" else clipped(bundle.text, 240)
        yield f"  {name:<9}  {score_text(bundle.hundredths):>{width}}  {text}" + f"  ({remark})" * bool(
            remark
        )


class ScoreRow(NamedTuple):
    """A cell, or a part of the cell above it. `hundredths` has a value for each bundle that it counts in."""

    text: str
    hundredths: list[int | None]
    site: RuleText | None = None
    is_part: bool = False


def rows(bundles: Sequence[ScoredBundle]) -> Iterator[ScoreRow]:
    """The rows of the score table. Past a limit, those that differ least between bundles are summed."""
    cells: dict[ScoreCell, dict[Effect | Breach, ScoreRow]] = {}
    for n, bundle in enumerate(bundles):
        for part in bundle.parts:
            blank = ScoreRow(part.text, [None] * len(bundles), part.site, True)
            cells.setdefault(part.cell, {}).setdefault(part.key, blank).hundredths[n] = part.hundredths
    ordered = sorted(cells, key=lambda c: (c.entity, c.horizon, c.weight is None, c.future or ""))
    totals = [_summed(str(cell), list(cells[cell].values())) for cell in ordered]
    kept, rest = _most_distinctive(totals, _MOST_CELLS)
    for cell, total in zip(ordered, totals, strict=True):
        if any(total is row for row in kept):
            yield total
            shown, others = _most_distinctive(list(cells[cell].values()), _MOST_PARTS)
            yield from shown
            if others:
                yield _summed(f"{len(others):,} more effects", others)._replace(is_part=True)
    if rest:
        yield _summed(f"{len(rest):,} more cells", rest)


def _summed(text: str, some: list[ScoreRow]) -> ScoreRow:
    return ScoreRow(
        text, [sum(filter(None, column)) for column in zip(*(r.hundredths for r in some), strict=True)]
    )


def _most_distinctive(some: list[ScoreRow], most: int) -> tuple[list[ScoreRow], list[ScoreRow]]:
    def spread(n: int) -> tuple[int, int]:
        values = [value or 0 for value in some[n].hundredths]
        return max(values) - min(values), max(map(abs, values))

    if len(some) <= most + 1:
        return some, []
    ranked = sorted(range(len(some)), key=spread, reverse=True)
    return [some[n] for n in sorted(ranked[:most])], [some[n] for n in ranked[most:]]


def table(columns: dict[str, ScoredBundle]) -> Iterator[str]:
    """Numbers come first, so that no user's text can push them out of line."""
    total = ScoreRow("total", [bundle.hundredths for bundle in columns.values()])
    body = [*rows(list(columns.values())), total]
    texts = [["" if value is None else score_text(value) for value in row.hundredths] for row in body]
    widths = [max(map(len, column)) + 2 for column in zip(columns, *texts, strict=True)]
    yield "".join(map(str.rjust, columns, widths))
    for row, numbers in zip(body, texts, strict=True):
        label = f"  {clipped(row.text, 120)}  [{row.site}]" if row.site else "  " * row.is_part + row.text
        yield f"{''.join(map(str.rjust, numbers, widths))}  {label}"
