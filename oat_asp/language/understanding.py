"""From words to acts: force, content, urgency and time, or a doubt where a guess would be needed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from attrs import evolve, frozen

from oat_asp.language.content import Content, ContentReader
from oat_asp.language.doubt import Answers, Doubt, Unsure
from oat_asp.language.force import ForceMatch
from oat_asp.language.matching import Matcher
from oat_asp.language.times import TimeSaid, read_time
from oat_asp.language.tokens import BREAKS, listed, lists
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words
from oat_asp.notation.values import Proposition, Value

UNCLEAR = "unclear"
# The forces that are whole without saying what they are about.
SELF_CONTAINED = ("accept", "decline", "thanks", "apology", "greeting", "withdraw", "revoke")


@frozen
class Heard:
    """One act. With a `doubt` its content is only `words(Text)`, so that nothing is done on a guess.

    `heard_again` is the earlier utterance that this act comes from, and `answered` holds the answers that
    settled its doubts. `is_move` says that `type` is an open protocol move.
    """

    type: str
    content: Value | None = None
    urgency: str = "normal"
    time: TimeSaid | None = None
    doubt: Doubt | None = None
    answered: tuple[str, ...] = ()
    is_move: bool = False
    in_response_to: str | None = None
    heard_again: str | None = None
    source: str = "grammar"
    model: str | None = None


def as_words(text: str) -> Proposition:
    """The content of an act whose matter is known only by its words."""
    return Proposition("words", (("text", text),))


def understand(
    said: Utterance, words: Words, now: datetime, answers: Iterable[str] = (), was_asked: bool = False
) -> list[Heard]:
    """The acts of an utterance: one, unless it speaks of several known matters.

    When the speaker `was_asked` something, the "it" of "I need it by Friday" needs no explaining.
    """
    given = Answers(answers)
    force = own_force(said, words) or (said.findings[0].force if said.findings else "assertion")
    if not said.tokens:
        return [Heard(UNCLEAR, as_words(said.text), doubt=Doubt("unknown", said.text))]
    try:
        contents = ContentReader(said, words, now, given).contents()
        if not contents and force == "request" and not said.matter() and not (was_asked and said.times):
            contents = _referent(said, words, now, given)
        # Where nothing was asked, "go ahead with the audit" has nothing to accept, and asks for the audit.
        if contents and force == "accept" and not was_asked and _urges(said):
            force = "request"
        if contents and force == "request" and (condition := _condition(said, contents)):
            raise Unsure(Doubt("condition", condition))
        if len(contents) > 1:
            parts = zip(contents, _shares(said, contents), strict=True)
            acts = [
                _act(said, _local_force(said, one, force), one, share, now, given) for one, share in parts
            ]
        else:
            acts = [_act(said, force, contents[0] if contents else None, range(len(said.tokens)), now, given)]
    except Unsure as unsure:
        acts = [Heard(force, as_words(said.text), said.urgency, doubt=unsure.doubt)]
    return [evolve(act, answered=tuple(given.used)) for act in acts]


def own_force(said: Utterance, words: Words) -> str | None:
    """The force or move that the author's `as FORCE:` lines find, unless it is denied or asked about."""
    if said.findings and said.findings[0].force == "question" and said.findings[0].rule != "question_marked":
        return None
    matcher = Matcher(said, words)
    patterns = (pattern for pattern in words.patterns if pattern.force and not pattern.type)
    found = [(fit, pattern.force) for pattern in patterns for fit in matcher.fits(pattern.shape)]
    stated = [(fit.known, force) for fit, force in found if not said.is_negated(fit.start)]
    return max(stated, key=lambda pair: pair[0])[1] if stated else None


def _condition(said: Utterance, contents: Sequence[Content]) -> str | None:
    """A condition that no pattern has taken in, as in "if the site goes down, restart it"."""
    words, ends = said.words(), {content.end for content in contents}
    for place, word in enumerate(words):
        opens = place == 0 or words[place - 1] in BREAKS or place in ends
        if word in listed("conditional") and opens and place not in said.asides:
            end = next((at for at in range(place, len(words)) if words[at] in BREAKS), len(words))
            is_own = any(content.start <= place < content.end for content in contents)
            if (
                end > place + 1
                and not is_own
                and not re.match(lists()["courteous"], " ".join(words[place + 1 :]))
            ):
                return said.source(place, end)
    return None


def _urges(said: Utterance) -> bool:
    return any(each.rule == "accept_go" or said.tokens[each.start].word == "go" for each in said.findings)


def _act(
    said: Utterance, force: str, content: Content | None, share: range, now: datetime, given: Answers
) -> Heard:
    stated = force
    if content and content.force and force in ("assertion", "greeting", "apology"):
        force = "assertion" if content.proposition.type == "negation" else content.force
    try:
        time = _time(said, share, now, given)
    except Unsure:
        # A time that is only remarked on can be left out. One that binds somebody has to be asked about.
        if force in ("request", "promise", "counter") or not said.matter():
            raise
        time = None
    # In a report of trouble, a past time is when it began or when it was, and is no deadline.
    if stated != force and time and time.seconds < 0:
        is_over = bool({"was", "were"} & set(said.words())) and "still" not in said.words()
        force, time = (stated, time) if is_over else (force, None)
    if content:
        return Heard(force, content.proposition, said.urgency, time)
    if force in SELF_CONTAINED:
        return Heard(force, None, said.urgency, time)
    return Heard(force, as_words(said.text), said.urgency, time, Doubt("unknown", said.text))


def _referent(said: Utterance, words: Words, now: datetime, given: Answers) -> list[Content]:
    """What the speaker says that the "this" of "get this done" stands for."""
    spoken = (word for place, word in enumerate(said.words()) if place not in said.asides)
    pronoun = next((word for word in spoken if word in listed("pronouns")), None)

    def read(answer: str) -> list[Content] | None:
        try:
            found = ContentReader(Utterance.read(answer), words, now, Answers()).contents()
        except Unsure:
            return None
        return found if len(found) == 1 else None

    return given.settle(Doubt("referent", pronoun), read) if pronoun else []


def _time(said: Utterance, share: range, now: datetime, given: Answers) -> TimeSaid | None:
    """When the act is due. Of several times, a deadline goes first, then one in the act's own clause."""
    mentions = [
        mention for mention in said.times if mention.start in share and not said.is_negated(mention.start)
    ]
    if not any(said.words(mention.end, mention.end + 1) == ["or"] for mention in mentions):
        main = said.findings[0] if said.findings else None
        inside = [mention for mention in mentions if main and main.start <= mention.start < main.clause_end]
        mentions = [mention for mention in mentions if mention.is_deadline] or inside or mentions
    if not mentions:
        return None
    mention = given.choose({said.source(mention.start, mention.end): mention for mention in mentions})
    return read_time(said.text, said.tokens, mention, now, given)


def _shares(said: Utterance, contents: Sequence[Content]) -> list[range]:
    """Each matter takes the tokens up to the next one, so that each keeps its own deadline."""
    cuts = [0, *(content.start for content in contents[1:]), len(said.tokens)]
    return [range(start, end) for start, end in zip(cuts, cuts[1:], strict=False)]


def _local_force(said: Utterance, content: Content, otherwise: str) -> str:
    def covers(finding: ForceMatch) -> bool:
        return finding.start <= content.start < finding.clause_end

    return next((finding.force for finding in said.findings if covers(finding)), otherwise)
