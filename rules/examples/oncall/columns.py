"""Reads a row: which cells name a series, which are readings, and in what unit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from attrs import Factory, define

from oat_asp import Fault, Proposition, Symbol

MOST_METRICS = 500
LARGEST = 1e300  # differences between readings must stay finite

TIMES = ("time", "timestamp", "datetime", "date")
LABEL = re.compile(
    r"(metric|name|series|service|job|host|hostname|instance|entity|sensor|device|node|pod|container|server"
    r"|namespace|cluster|region|site|station|measurement|field|target)(_?(id|name))?"
)
REMARK = re.compile(r"(.*_)?(notes?|comments?|message|msg|description|remarks?|text|reason)")
# A number with text beside it. 5xx is a class of status, 2nd a place, and 7f3a9c an id.
QUANTITY = re.compile(
    r"(?!\dxx$|\d+(st|nd|rd|th)\b|(?=.*[a-f])[0-9a-f]{5,}$)(?P<sign>[-+]?)(?P<currency>[$€£¥]?)(?P<number>-?\d[\d.,]*(?:e[-+]?\d+)?)"
    r"\s?(?P<unit>(?:[^\W\d_]|[%‰°$€£¥/])(?:[^\W\d_]|[ /°·]|[23]\b){0,23})?"
)
SECONDS = {"ns": 1e-9, "µs": 1e-6, "μs": 1e-6, "us": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600}
SECONDS |= {"mins": 60, "hour": 3600, "hours": 3600, "day": 86400, "days": 86400}
PREFIXES = {"": 1, "m": 1e-3, "k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6, "G": 1e9, "Bil": 1e9, "T": 1e12}
PREFIXES |= {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}


@define
class TextColumn:
    """Evidence on whether a column tells series apart, like a host, or remarks on one, like a status."""

    last: str
    time: float
    run: int = 1
    rows: int = 0
    returns: int = 0
    seen: set[str] = Factory(set)

    def tells_series_apart(self, text: str, time: float) -> bool:
        """Takes a cell. A label keeps going round its values, or changes where time starts again."""
        changed = text != self.last
        starts_again = changed and self.run >= 10 and time < self.time
        self.rows += 1
        self.returns += changed and text in self.seen
        if len(self.seen) < MOST_METRICS:
            self.seen.add(text)
        self.last, self.time, self.run = text, time, 1 if changed else self.run + 1
        return starts_again or (self.returns >= 8 and 3 * self.returns >= self.rows)


@define
class NumberColumn:
    """Evidence on whether a column numbers the series: it has the same distinct values at each time."""

    time: float
    values: list[int] = Factory(list)
    before: list[int] = Factory(list)
    rounds: int = 0

    def tells_series_apart(self, value: int, time: float) -> bool:
        if time != self.time or len(self.values) > MOST_METRICS:
            same = self.values == self.before and len(set(self.values)) == len(self.values) > 1
            self.time, self.before, self.values = time, self.values, []
            self.rounds = self.rounds + 1 if same else 0
        self.values.append(value)
        return self.rounds >= 8


class Columns:
    """`labels` are the columns that have proved to be labels, and `units` each metric's first."""

    def __init__(self) -> None:
        self.labels: set[str] = set()
        self.units: dict[str, str] = {}
        self._texts: dict[str, TextColumn] = {}
        self._numbers: dict[str, NumberColumn] = {}

    def learn(self, row: Proposition, time: float) -> bool:
        """Takes a row as evidence. Returns whether a column has just proved to be a label."""
        known = len(self.labels)
        for role, value in row.roles:
            text = _text(value)
            if text is None or role in TIMES or self._is_label(role) or REMARK.fullmatch(role):
                continue
            if not _quantity(text) and (role in self._texts or len(self._texts) < MOST_METRICS):
                column = self._texts.setdefault(role, TextColumn(text, time))
                if column.tells_series_apart(text, time):
                    self.labels.add(role)
        roles = [(role, value) for role, value in row.roles if role not in TIMES]
        if len(roles) > 1 and not any(self._is_label(role) for role, _ in roles):
            for role, value in roles[:-1]:
                numbers = self._numbers.setdefault(role, NumberColumn(time))
                if isinstance(value, int) and numbers.tells_series_apart(value, time):
                    self.labels.add(role)
                    break
        return len(self.labels) > known

    def cells(self, row: Proposition) -> Iterator[tuple[str, float, str]]:
        """Each number of a row with its unit, named by the row's labels and its own column."""
        labels = [_text(value) or str(value) for role, value in sorted(row.roles) if self._is_label(role)]
        for role, value in row.roles:
            if role in TIMES or self._is_label(role) or REMARK.fullmatch(role):
                continue
            if quantity := _quantity(value):
                name = " ".join(labels if labels and role == "value" else [*labels, role])
                yield name, max(-LARGEST, min(quantity[0], LARGEST)), quantity[1]

    def converted(self, metric: str, number: float, unit: str) -> float:
        """A reading in the metric's first unit. Raises Fault if its own cannot be converted to that."""
        first = self.units.setdefault(metric, unit)
        if unit == first:
            return number
        own, wanted = _scales(unit), _scales(first)
        for base in sorted(own.keys() & wanted.keys(), key=len, reverse=True):
            return max(-LARGEST, min(number * own[base] / wanted[base], LARGEST))
        if number == 0 or not unit or not first:
            return number
        raise Fault(f'the unit of {metric} changes from "{first}" to "{unit}"; give all its readings in one')

    def _is_label(self, role: str) -> bool:
        return role in self.labels or LABEL.fullmatch(role) is not None


def _text(value: object) -> str | None:
    return value.name if isinstance(value, Symbol) else value if isinstance(value, str) else None


def _quantity(value: object) -> tuple[float, str] | None:
    if isinstance(value, int | Decimal):
        return float(value), ""
    found = QUANTITY.fullmatch(_text(value) or "")
    if not found:
        return None
    digits = found["number"]
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif "," in digits:
        digits = digits.replace(".", "").replace(",", ".")
    try:
        return float(found["sign"] + digits), ((found["unit"] or "") + found["currency"]).strip()
    except ValueError:
        return None


def _scales(unit: str) -> dict[str, float]:
    """Each base that a unit could be a multiple of, with the factor."""
    if unit in SECONDS:
        return {"seconds": SECONDS[unit]}
    return {
        unit.removeprefix(each).strip(): factor for each, factor in PREFIXES.items() if unit.startswith(each)
    }
