"""Which of an utterance's times is an act's deadline, and which is when it may begin."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime

from attrs import frozen

from oat_asp.language.coverage import Coverage
from oat_asp.language.doubt import Answers
from oat_asp.language.times import Mention, TimeSaid, beginning, read_time
from oat_asp.language.tokens import lists
from oat_asp.language.utterance import Utterance


@frozen
class Timing:
    """An act's times, and the `places` of the words that they account for."""

    due: TimeSaid | None = None
    start: TimeSaid | None = None
    places: frozenset[int] = frozenset()


def read_timing(
    said: Utterance, share: range, now: datetime, given: Answers, is_order: bool, matched: Coverage | None
) -> Timing:
    """The times in an act's `share` of the tokens. Raises Unsure for one that is ambiguous or impossible.

    In an order, "at 11pm" and "tomorrow" also say when to begin, unless a pattern has `matched` them.
    """
    mentions = [mention for mention in said.times if mention.start in share]
    refused = [mention for mention in mentions if said.words(0, mention.start)[-1:] == ["not"]]
    mentions = [mention for mention in mentions if mention not in refused]
    # In "tomorrow, not today" the refused time only contrasts with the other.
    places = {place for mention in refused if mentions for place in range(mention.start - 1, mention.end)}
    first = _chosen(said, [mention for mention in mentions if mention.is_start], given)
    last = _chosen(said, [mention for mention in mentions if not mention.is_start], given)
    due = read_time(said.text, said.tokens, last, now, given) if last else None
    start = beginning(first, read_time(said.text, said.tokens, first, now, given), now) if first else None
    is_value = last and matched and last.end - 1 in matched.matched
    is_wanted = re.search(lists()["wanting"], " ".join(said.words(share.start, share.stop)))
    if last and due and is_order and last.is_appointment and not (first or is_value or is_wanted):
        start = begins if (begins := beginning(last, due, now)).seconds > 0 else None
    # Nothing can be ordered for a time that has passed, so such words must mean something else.
    for mention, time in ((first, start), (last, due)):
        if mention and is_order and _is_a_shift(said, mention):
            continue
        if mention and time and (time.seconds >= 0 or not is_order or mention.is_deadline):
            rivals = [each for each in mentions if each.is_start == mention.is_start]
            ors = [each.end for each in rivals if said.words(each.end, each.end + 1) == ["or"]]
            places.update(mention.places, ors, *(each.places for each in rivals if ors))
    return Timing(due, start, frozenset(places))


def _is_a_shift(said: Utterance, mention: Mention) -> bool:
    """Whether it says how far something is to be moved, as "by a week" does."""
    length = dict(mention.pieces).get("length")
    return said.tokens[mention.start].word == "by" and length is not None and not length.endswith("from now")


def _chosen(said: Utterance, mentions: Sequence[Mention], given: Answers) -> Mention | None:
    """Of several times, a deadline goes first, then one in the act's own clause. An "or" is asked about."""
    if not any(said.words(mention.end, mention.end + 1) == ["or"] for mention in mentions):
        main = said.findings[0] if said.findings else None
        inside = [mention for mention in mentions if main and main.start <= mention.start < main.clause_end]
        mentions = [mention for mention in mentions if mention.is_deadline] or inside or mentions
    return given.choose({said.source(each.start, each.end): each for each in mentions}) if mentions else None
