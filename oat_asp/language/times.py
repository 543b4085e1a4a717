"""Dates and durations in an utterance. This module finds the words, and dateparser does the calendar."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from zoneinfo import available_timezones

from attrs import field, frozen
from dateutil import tz
from dateutil.relativedelta import SU, relativedelta

from oat_asp.language.doubt import Answers, Doubt
from oat_asp.language.numbers import read_number
from oat_asp.language.tokens import Token, lists, source, tokenize

FURTHEST = timedelta(days=50 * 365)

_WORDS = "|".join((lists()["units"] + " " + lists()["tens"]).split())
_COUNT = rf"(?:\d+(?:\.\d+)?|(?:{_WORDS})(?: (?:{_WORDS}))?|half an?|an?|a couple(?: of)?)"
_UNIT = r"(?:(?:second|sec|minute|min|hour|hr|day|week|fortnight|month|year)s?)"
_LENGTH = (
    rf"(?:(?:(?:(?<=within )|(?<=\bin ))the next )?{_COUNT} (?:and a half )?{_UNIT}(?: and a half)?"
    r"|\d+(?:\.\d+)?(?:[smhd]|mins?|hrs?|secs?)|(?:(?<=within )the|(?:(?<=within )|(?<=\bin ))the next) hour)"
)
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_NTH = r"\d\d?(?:st|nd|rd|th)"
_DAY = (
    rf"(?:the )?day after tomorrow|today|tomorrow|yesterday|\d{{4}}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{{4}}"
    rf"|\d\d?/\d\d?(?:/\d\d)?|(?:{_WEEKDAY} (?:, )?)?(?:{_MONTH} (?:the )?(?:{_NTH}|\d\d?)"
    rf"|(?:the )?(?:{_NTH}|\d\d?) (?:of )?{_MONTH})(?: (?:, )?\d{{4}})?|the {_NTH}(?= [.,?]| at | please | $)"
    rf"|(?:(?:this|next|last|coming|this coming) )?{_WEEKDAY}(?: next week)?|eo[dwm]|cob|close of business"
    r"|(?:the )?end of (?:the |this |next )?(?:day|today|week|month|year)|(?:this|next) (?:week|month)"
    r"|(?:the|this) weekend"
)
_DAY_END = r"(?:(?:the )?end of (?:the )?day|eod|cob|close of business)"
_WHOLE_HOUR = "|".join([r"1[0-2]|[1-9]", *lists()["units"].split()[1:13]])
_MINUTES = r"(?:(?:twenty|thirty|forty|fifty)(?: five)?|fifteen|ten|oh five)"
# "Five to six" and "ten to twelve" may be ranges, so minutes before the hour need their unit.
_BESIDE_HOUR = (
    rf"(?:(?:half|(?:a )?quarter|{_MINUTES}|five|[1-5]?\d)(?: minutes)? past|(?:a )?quarter (?:to|after)"
    rf"|(?:{_MINUTES}|five|[1-5]?\d) minutes to|twenty(?: five)? to)"
)
_SPOKEN_CLOCK = rf"(?:{_BESIDE_HOUR} (?:{_WHOLE_HOUR})|(?:{_WHOLE_HOUR}) {_MINUTES})"
_HOUR = rf"(?:\d\d?(?:[:.]\d\d)?|{_WORDS})"
_CLOCK = (
    rf"{_SPOKEN_CLOCK}(?: ?[ap]m)?|noon|midday|midnight|{_HOUR} ?(?:[ap]m|o'?clock)|\d\d?:\d\d(?::\d\d)?"
    rf"|(?:(?<=\bat )|(?<=\bby )|(?<=before )|(?<=until )|(?<=after )|(?<=than )){_HOUR}"
    rf"(?= (?:[.,?]|$|(?:on|in the|this|today|tomorrow|tonight|{_WEEKDAY}|sharp|please|or|if|at) ))"
)
_PARTS = {"first thing": 9, "morning": 12, "lunch": 12, "lunchtime": 12, "afternoon": 18, "evening": 22}
_PART = (
    r"first thing|(?:(?<=day )|(?<=tomorrow )|this |(?:in )?the )(?:morning|afternoon|evening|night)|tonight"
)
_PIECE = re.compile(
    rf"(?<![^ ])(?:(?:{_DAY_END} (?:on )?(?=(?:{_DAY}) ))?(?P<day>{_DAY})"
    rf"|(?P<length>{_LENGTH}(?: (?:and )?{_LENGTH})*(?: ago| from now)?)"
    rf"|(?P<clock>{_CLOCK})"
    rf"|(?P<part>{_PART}|(?:(?<=\bby )|(?<=before )|(?<=after ))(?:lunch(?:time)?|morning))) "
)
_PART_BEGINS = {"first thing": 9, "morning": 6, "afternoon": 12, "evening": 18, "night": 18}
# The words before a time, under what they make of it.
_LEAD = re.compile(
    r"(?<![^ ])(?:(?P<start>(?:but )?(?:not (?:before|until)|no (?:earlier|sooner) than)"
    r"|(?:starting|beginning)(?: at| on| from| in)?|from|between|as of)"
    r"|(?P<after>(?:but )?(?:only |any ?time |some ?time |not until )?after)"
    r"|(?P<deadline>(?:due )?(?:by|before)|until|within|due(?: on)?|no later than)|(?P<in>in)|(?P<for>for)"
    r"|(?P<at>on|at)) $"
)


@frozen
class Mention:
    """A run of tokens that names a time, with its `day`, `clock`, `part` of the day or `length`.

    `lead` is the kind of words before it: start, after, deadline, in, for, at, or none.
    """

    start: int
    end: int
    pieces: tuple[tuple[str, str], ...]
    lead: str = ""
    zone: str | None = None

    @property
    def places(self) -> range:
        return range(self.start, self.end)

    @property
    def is_deadline(self) -> bool:
        return self.lead in ("deadline", "in")

    @property
    def is_start(self) -> bool:
        """Whether it says in so many words that nothing is to happen earlier."""
        return self.lead in ("start", "after")

    @property
    def is_appointment(self) -> bool:
        """Whether it says when a thing is to happen, as "at 11pm", "tomorrow" and "in an hour" do."""
        pieces = dict(self.pieces)
        if "length" in pieces:
            return self.lead in ("in", "") and not pieces["length"].startswith("the ")
        return self.lead in ("at", "in", "") and not names_an_end(pieces.get("day", ""))


@frozen
class TimeSaid:
    """A time as it was said, as the speaker's clock will show it, and as seconds from when it was heard.

    `names` holds `date` if the words pick out one day, and `time` if they pick out a time of day.
    """

    words: str
    at: datetime
    seconds: int
    names: frozenset[str] = field(default=frozenset(), eq=False)

    def values(self) -> list[tuple[str, str]]:
        """The `date` and the `time` that it names, in ISO 8601. A moment that has passed gives neither."""
        both = (("date", f"{self.at:%Y-%m-%d}"), ("time", f"{self.at:%H:%M}"))
        return [(role, value) for role, value in both if role in self.names and self.seconds >= 0]


def names_an_end(words: str) -> bool:
    """Whether the words name the end of a period, as "end of the week", "eod" and "cob" do."""
    return bool(re.search(r"\b(eo[dwm]|end of|cob|close)\b", words))


def find_times(tokens: Sequence[Token]) -> list[Mention]:
    """The times that the tokens name. "by 5 pm on Friday" is one, and takes its "by" with it."""
    line = "".join(token.word + " " for token in tokens)
    mentions: list[Mention] = []
    for found in _PIECE.finditer(line):
        start, end = line.count(" ", 0, found.start()), line.count(" ", 0, found.end())
        kind, before = (
            str(found.lastgroup),
            " ".join(token.word for token in tokens[max(start - 4, 0) : start]),
        )
        led = _LEAD.search(before + " ")
        lead = str(led.lastgroup) if led else ""
        if found[kind] in ("a second", "a sec", "a minute") and lead in ("", "for", "at"):
            continue
        start -= led[0].count(" ") if led else 0
        zone, end = _zone(tokens, end)
        last = mentions[-1] if mentions else None
        if last and last.end >= start and not {kind, "length"} & {*dict(last.pieces)} and kind != "length":
            # In "tomorrow after 5" and "on Friday by noon", the second lead governs the whole.
            lead = lead if lead in ("start", "after", "deadline") else last.lead
            mentions[-1] = Mention(
                last.start, end, (*last.pieces, (kind, found[kind])), lead, zone or last.zone
            )
        else:
            mentions.append(Mention(start, end, ((kind, found[kind]),), lead, zone))
    return mentions


def _zone(tokens: Sequence[Token], start: int) -> tuple[str | None, int]:
    """The name of the time zone that these tokens give from `start` on, if any, and where it ends."""
    first = start + (start < len(tokens) and tokens[start].word == ",")
    for end in range(min(first + 4, len(tokens)), first, -1):
        said = " ".join(token.word for token in tokens[first:end])
        name = said.removesuffix(" time")
        if re.fullmatch(r"(utc|gmt)[+-]([01]?\d)(:?[0-5]\d)?", name):
            return name.upper(), end
        found = next((zone for zone, names in lists()["zones"].items() if name in names.split()), None)
        if found or (name != said or " / " in name) and (found := _cities().get(name.split(" / ")[-1])):
            return found, end
    return None, start


@cache
def _cities() -> dict[str, str]:
    zones = sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc"))
    return {zone.rpartition("/")[2].replace("_", " ").lower(): zone for zone in zones}


def read_time(
    text: str, tokens: Sequence[Token], mention: Mention, now: datetime, answers: Answers
) -> TimeSaid:
    """The moment that a mention names, or its end if it is a period. Raises Unsure for none, or for two."""
    words, pieces = source(text, tokens[mention.start : mention.end]), dict(mention.pieces)
    there = now.astimezone(tz.gettz(mention.zone)) if mention.zone else now
    clock = there.replace(tzinfo=None)
    readings = _readings(pieces, clock)
    if not readings or any(abs(moment - clock) > FURTHEST for moment in readings.values()):
        return answers.settle(Doubt("bad_time", words), lambda answer: only_time(answer, now))
    moment = answers.choose(readings)
    # A length is time that passes, and anything else is what a clock will show, even if clocks change.
    if "length" in pieces:
        return _time_said(words, now.timestamp() + (moment - clock).total_seconds(), now, _named(pieces))
    return _time_said(words, _timestamp(moment, there.tzinfo), now, _named(pieces))


def _named(pieces: dict[str, str]) -> frozenset[str]:
    if "length" in pieces:
        return frozenset(
            ["date"] + ["time"] * (not re.search(r"day|\dd|week|night|month|year", pieces["length"]))
        )
    is_one_day = "day" in pieces and not re.search(
        r"^(?!.*day next).*(week|weekend|month|year|eo[wm])$", pieces["day"]
    )
    is_today = pieces.get("part", "").startswith(("tonight", "this"))
    return frozenset(["date"] * (is_one_day or is_today) + ["time"] * ("clock" in pieces))


def beginning(mention: Mention, time_said: TimeSaid, now: datetime) -> TimeSaid:
    """When the period begins whose end `read_time` gave. A moment, or a time after "after", stays."""
    pieces = dict(mention.pieces)
    if mention.lead == "after" or pieces.keys() & {"clock", "length"}:
        return time_said
    part, day = pieces.get("part", ""), pieces.get("day", "")
    hour = next((hour for name, hour in _PART_BEGINS.items() if part.endswith(name)), 0)
    zone = tz.gettz(mention.zone) if mention.zone else now.tzinfo
    end = datetime.fromtimestamp(now.timestamp() + time_said.seconds, zone)
    days = {"this week": 6, "next week": 6, "this month": end.day - 1, "next month": end.day - 1}
    first = end.date() - timedelta(days=days.get(day, day.endswith("weekend")))
    return _time_said(time_said.words, _timestamp(datetime.combine(first, time(hour)), zone), now)


def _timestamp(clock: datetime, zone: tzinfo | None) -> float:
    return clock.replace(tzinfo=zone).timestamp()


def _time_said(words: str, timestamp: float, now: datetime, names: frozenset[str] = frozenset()) -> TimeSaid:
    at = datetime.fromtimestamp(timestamp, now.tzinfo).replace(tzinfo=None)
    return TimeSaid(words, at, round(timestamp - now.timestamp()), names)


def only_time(text: str, now: datetime) -> TimeSaid | None:
    """The time that a text names, if it names just one."""
    tokens = tokenize(text)
    mentions = find_times(tokens)
    if len(mentions) != 1 or len(_readings(dict(mentions[0].pieces), now.replace(tzinfo=None))) != 1:
        return None
    return read_time(text, tokens, mentions[0], now, Answers())


def _readings(pieces: dict[str, str], now: datetime) -> dict[str, datetime]:
    if "length" in pieces:
        moment = _parse(_spell_length(pieces["length"]), now)
        return {"": moment} if moment else {}
    clocks = _clocks(pieces)
    if pieces.keys() == {"clock"} and clocks:
        today = [datetime.combine(now.date(), clock) for clock in clocks]
        return {"": min(moment if moment > now else moment + timedelta(days=1) for moment in today)}
    days = _days(pieces["day"], now) if "day" in pieces else [now]
    moments = [datetime.combine(day.date(), clock) for day in days for clock in clocks]
    if "day" not in pieces:
        moments = [moment if moment > now else moment + timedelta(days=1) for moment in moments]
    label = "{0.day} {0:%B}" * (len(days) > 1) + " {1} {0:%p}" * (len(clocks) > 1)
    return {label.format(moment, moment.hour % 12).strip(): moment for moment in moments}


def _days(words: str, now: datetime) -> list[datetime]:
    """The days that the words may name. A period stands for its last day."""
    later = int("next" in words)
    if re.fullmatch(r"eod|cob|close of business|.*end of.* (to)?day", words):
        return [now + timedelta(days=later)]
    if words.endswith(" next week") and (day := words.split()[-3:][0]).endswith("day"):
        return _days(day, now + relativedelta(weekday=SU))
    if words.endswith(("week", "weekend", "eow")):
        return [now + relativedelta(weekday=SU, weeks=later)]
    if words.endswith(("month", "eom")):
        return [now + relativedelta(months=later, day=31)]
    if words.endswith("year"):
        return [now + relativedelta(years=later, month=12, day=31)]
    if re.fullmatch(r"\d{4}-(1[3-9]|[2-9]\d)-\d\d", words):
        return []
    if nth := re.fullmatch(rf"the ({_NTH})", words):
        month = now + relativedelta(months=int(int(nth[1][:-2]) < now.day))
        words = f"{nth[1]} {month:%B %Y}"
    words = re.sub(r"^(this coming|this|next|coming) ", "", words)
    numeric = re.match(r"\d\d?[/.-]", words)
    midnight = datetime.combine(now.date(), time()) - timedelta(seconds=int(bool(re.search(r"\d", words))))
    days = {_parse(words, midnight, order) for order in (("DMY", "MDY") if numeric else (None,))}
    return sorted(day for day in days if day)


def _clocks(pieces: dict[str, str]) -> list[time]:
    """The times of day that the pieces may name. A day, or a part of one, stands for its end."""
    part, clock = pieces.get("part", ""), pieces.get("clock", "midnight").replace("midday", "noon")
    if "clock" not in pieces and (hours := [hour for name, hour in _PARTS.items() if part.endswith(name)]):
        return [time(hours[0])]
    if clock in ("midnight", "noon"):
        return [time(12) if clock == "noon" else time(23, 59, 59)]
    if spoken := re.fullmatch(rf"({_SPOKEN_CLOCK}) ?([ap]m)?", clock):
        return _spoken_clocks(spoken[1].split(), pieces, spoken[2] or "")
    said = re.fullmatch(r"(\w+?)(?:[:.](\d\d)(?::\d\d)?)? ?([ap]m|o'?clock)?", clock)
    hour, minute = (read_number([said[1]]), int(said[2] or 0)) if said else (None, 0)
    if not said or not isinstance(hour, int) or hour > 23 or minute > 59:
        return []
    if hour > 12 or said[1].startswith("0") and said[3] != "pm":
        return [time(hour, minute)]
    early, late = time(hour % 12, minute), time(hour % 12 + 12, minute)
    if said[3] in ("am", "pm") or part:
        return [early if said[3] == "am" or said[3] != "pm" and part.endswith("morning") else late]
    if "day" in pieces and hour % 12 < 7:
        return [late]
    return [early] if "day" in pieces and said[2] else [early, late]


def _spoken_clocks(words: list[str], pieces: dict[str, str], half: str) -> list[time]:
    """The times of day that "half past seven", "quarter to eight" or "seven thirty" may name."""
    is_beside = words[-2] in ("past", "after", "to")
    hour, rest = (words[-1], words[:-2]) if is_beside else (words[0], words[1:])
    rest = [word for word in rest if word not in ("a", "oh", "minutes")]
    minutes = {"half": 30, "quarter": 15}.get(rest[0]) or int(read_number(rest) or 0)
    shift = timedelta(minutes=-minutes if words[-2] == "to" else minutes)
    hours = _clocks({**pieces, "clock": f"{hour}{half}"})
    return [(datetime.combine(date(2000, 1, 2), each) + shift).time() for each in hours]


def _spell_length(words: str) -> str:
    words = re.sub(r"^the (next )?hour", "1 hour", words).removeprefix("the next ")
    words = re.sub(r"a couple( of)?", "2", re.sub(r"half an?\b", "0.5", words))
    words = re.sub(
        rf"\b(?:{_WORDS})(?: (?:{_WORDS}))?\b", lambda said: str(read_number(said[0].split())), words
    )
    words = re.sub(r"\ban? (?!half)", "1 ", words.removesuffix(" from now"))
    words = re.sub(r"(\d+) (\w+ )?and a half ?", r"\1.5 \2", words)
    words = re.sub(r"(\d+) fortnights?", lambda said: f"{2 * int(said[1])} weeks", words)
    return words if words.endswith("ago") else f"in {words}"


def _parse(words: str, now: datetime, order: str | None = None) -> datetime | None:
    import dateparser  # A third of a second to import, which an utterance with no time in it need not pay.

    ordered = {"DATE_ORDER": order} if order else {}
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "future", "TIMEZONE": "UTC", **ordered}
    moment = dateparser.parse(words, languages=["en"], settings=settings)
    return moment.replace(tzinfo=None) if moment else None
