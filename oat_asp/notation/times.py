"""Times, as seconds or as people write dates."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time
from decimal import Decimal

from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import Symbol

# The start of the year 9000, which leaves room for any date that is reckoned from a cycle's.
MAX_SECONDS = 221_845_392_000

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# The start of a text that is plainly a date, and of one that is plainly a time of day.
DATE = re.compile(
    r"(?:\d{4}([/.\-])\d\d?\1\d\d?|\d\d?([/.\-])\d\d?\2(?:19|20)\d\d|\d\d?/\d\d?/\d\d"
    r"|\d\d?[.\-]\d\d?[.\-]\d\d(?= \d\d?:)"
    rf"|(?:[a-z]{{3,9}},? )?(?:\d\d?[ \-]{_MONTH},?[ \-]|{_MONTH} \d\d?,? )\d\d(?:\d\d)?)(?=$|[T ,Z])",
    re.ASCII | re.IGNORECASE,
)
CLOCK = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?$", re.IGNORECASE)

# The years 2001 to 2099, in which a count from 1970 shows its unit by its size.
_RECENT = (1e9, 4.1e9)
_DOTTED_CLOCK = re.compile(r"(?<=[\d,][ T])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d:])")
_EPOCH = datetime(1970, 1, 1)
_SECONDS = re.compile(r"[+\-]?(\d+\.?\d*|\.\d+)([eE][+\-]?\d+)?", re.ASCII)
_TIME_OF_DAY = re.compile(r"T?\d\d?:\d\d|\d\d? ?[ap]\.?m", re.ASCII | re.IGNORECASE)
_YEAR_LAST = re.compile(r"(\d\d?)([/.\-])(\d\d?)\2(\d{4}|\d\d)(?!\d)", re.ASCII)
_LONGEST = 80
_ADVICE = "write seconds, or ISO 8601 such as 2024-03-01T14:32:05"


class AmbiguousDate(Fault):
    """A date whose day and month could be either way round."""


def read_time(
    value: object, day_first: bool | None = None, latest: float = MAX_SECONDS
) -> tuple[float, str | None]:
    """The time in seconds, and its ISO 8601 stamp if it was a date or a time of day.

    A time with no zone is UTC, and one with no date counts from midnight. `day_first` settles 01/02/2024.
    """
    if isinstance(value, Symbol):
        value = value.name
    if isinstance(value, str):
        text = value.strip()
        if len(text) > _LONGEST:
            raise _unreadable(text)
        if _SECONDS.fullmatch(text):
            return _seconds(float(text)), None
        value = _read_date(text, day_first)
    if isinstance(value, datetime):
        seconds = (value - _EPOCH).total_seconds() if value.tzinfo is None else value.timestamp()
        if not abs(seconds) < latest:
            raise Fault(f"the time {_stamp(value)} is out of range")
        return seconds, _stamp(value)
    if isinstance(value, date):
        return read_time(datetime.combine(value, time()))
    if isinstance(value, time):
        return read_time(datetime.combine(_EPOCH, value))[0], _stamp(value)
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return _seconds(float(Decimal(value))), None
    raise Fault(f"a time is a number or a text; {_ADVICE}")


def shows_day_first(text: str) -> bool | None:
    """Whether a date such as 25/12/2024 puts its day first, or None if it does not show."""
    found = _YEAR_LAST.match(text)
    if not found:
        return None
    first, second = int(found[1]), int(found[3])
    if max(first, second) > 12:
        return first > 12
    return True if found[2] == "." else None


def has_clock(text: str) -> bool:
    """Whether a date is followed by a time of day."""
    return ":" in text or _DOTTED_CLOCK.search(text) is not None


def epoch_seconds(count: str | float) -> float | None:
    """A recent time in seconds, from its seconds, milliseconds, microseconds or nanoseconds since 1970."""
    if isinstance(count, str) and not _SECONDS.fullmatch(count):
        return None
    readings = (float(count) / unit for unit in (1, 1e3, 1e6, 1e9))
    return next((seconds for seconds in readings if _RECENT[0] <= seconds < _RECENT[1]), None)


def _seconds(count: float) -> float:
    seconds = count if abs(count) < MAX_SECONDS else epoch_seconds(count)
    if seconds is None:
        raise Fault(f"the time {count:g} is out of range; {_ADVICE}")
    return seconds


def _stamp(moment: datetime | time) -> str:
    in_milliseconds = moment.microsecond and not moment.microsecond % 1000
    stamp = moment.isoformat(timespec="milliseconds") if in_milliseconds else moment.isoformat()
    return stamp if moment.tzinfo is None else stamp.replace("+00:00", "Z")


def _read_date(text: str, day_first: bool | None) -> datetime | time:
    text = _DOTTED_CLOCK.sub(lambda found: ":".join(filter(None, found.groups())), text)
    undated = _TIME_OF_DAY.match(text)
    try:
        return time.fromisoformat(text) if undated else datetime.fromisoformat(text)
    except ValueError:
        pass
    if undated:
        return _read_loosely(text, _EPOCH).timetz() if _lacks_date(text) else _read_whole_date(text, False)
    found = _YEAR_LAST.match(text)
    if found and day_first is None:
        day_first = shows_day_first(text)
        if day_first is None and int(found[1]) != int(found[3]):
            cause = (
                f'the date "{excerpt(text)}" could have its day or its month first; write it year-month-day'
            )
            raise AmbiguousDate(cause)
    elif found and max(int(found[1]), int(found[3])) > 12 and shows_day_first(text) != day_first:
        raise Fault(f'the date "{excerpt(text)}" has its day and month the other way round from the others')
    return _read_whole_date(text, bool(found and day_first))


# Two dates that differ in every part: what a text leaves out shows as a difference between its two readings.
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def _lacks_date(text: str) -> bool:
    return all(_read_loosely(text, filler).date() == filler.date() for filler in _FILLERS)


def _read_whole_date(text: str, day_first: bool) -> datetime:
    moment, again = (_read_loosely(text, filler, day_first) for filler in _FILLERS)
    if moment != again:
        raise Fault(f'the date "{excerpt(text)}" lacks its year, month or day; {_ADVICE}')
    if re.match(r"\d{4}\D\d\d?\D\d", text) and int(re.split(r"\D", text)[1]) != moment.month:
        raise _unreadable(text)
    return moment


def _read_loosely(text: str, filler: datetime, day_first: bool = False) -> datetime:
    from dateutil import parser, tz

    def zone(name: str | None, offset: int | None) -> tz.tzoffset | None:
        if name and offset is None:
            raise Fault(f"the time zone {name} is ambiguous; write an offset such as +01:00")
        return None if offset is None else tz.tzoffset(name, offset)

    # People mean GMT+1 as an hour ahead, where dateutil follows POSIX and reads an hour behind.
    plain = re.sub(r"(GMT|UTC)(?=[+\-]\d)", "", text)
    try:
        moment = parser.parse(plain, default=filler, dayfirst=day_first, tzinfos=zone)
        return moment.replace(tzinfo=UTC) if moment.tzinfo and not moment.utcoffset() else moment
    except (ValueError, ArithmeticError):
        raise _unreadable(text) from None


def _unreadable(text: str) -> Fault:
    return Fault(f'cannot read "{excerpt(text)}" as a time; {_ADVICE}')
