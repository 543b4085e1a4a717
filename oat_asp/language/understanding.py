"""From words alone to acts: force, content, urgency and time, with the words that are left over."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from datetime import datetime

from attrs import evolve

from oat_asp.language.content import Content, ContentReader, agree
from oat_asp.language.coverage import STATED, Coverage, is_only, phrases, unaccounted
from oat_asp.language.doubt import Answers, Doubt, Unsure
from oat_asp.language.force import ForceMatch
from oat_asp.language.heard import UNCLEAR, Heard, as_words
from oat_asp.language.matching import Matcher
from oat_asp.language.timing import Timing, read_timing
from oat_asp.language.tokens import MAX_CHARACTERS, listed
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words, literals
from oat_asp.notation.values import Proposition, type_of
from oat_asp.spelling import likely_typo

# The forces that are whole without saying what they are about.
SELF_CONTAINED = ("accept", "decline", "thanks", "apology", "greeting", "farewell", "withdraw", "revoke")
# The frame of grammars/coverage.toml for each force. Any other is read as a statement.
_FRAMES = {"accept": "assent"} | {force: force for force in ("request", "promise", "counter", "question")}


def understand(
    said: Utterance, words: Words, now: datetime, given: Answers | None = None, was_asked: bool = False
) -> list[Heard]:
    """The acts of an utterance: one, unless it speaks of several known matters.

    When the speaker `was_asked` something, the "it" of "I need it by Friday" needs no explaining.
    """
    if not said.tokens:
        return [Heard(UNCLEAR, as_words(said.text), doubt=Doubt("unknown", said.text))]
    given = given or Answers()
    acts = _acts(said, words, now, given, was_asked)
    problem = acts[0].doubt.problem if acts[0].doubt else ""
    respelt = _respelt(said, words, now, was_asked) if problem.startswith(("missing", "unknown")) else []
    # The answer to a question may be any word, however like one of the author's.
    return respelt if respelt and (respelt[0].type == "request" or not was_asked) else acts


def own_force(said: Utterance, words: Words) -> tuple[str | None, Coverage]:
    """The force or move that the author's `as FORCE:` lines find, unless it is denied or asked about."""
    if said.findings and said.findings[0].force == "question" and said.findings[0].rule != "question_marked":
        return None, Coverage()
    matcher = Matcher(said, words)
    patterns = (pattern for pattern in words.patterns if pattern.force and not pattern.type)
    found = [(fit, pattern.force) for pattern in patterns for fit in matcher.fits(pattern.shape)]
    stated = [(fit, force) for fit, force in found if not said.is_negated(fit.first)]
    if not stated:
        return None, Coverage()
    force = max(stated, key=lambda pair: pair[0].known)[1]
    return force, Coverage.joined(matcher.coverage(fit) for fit, each in stated if each == force)


def _acts(said: Utterance, words: Words, now: datetime, given: Answers, was_asked: bool) -> list[Heard]:
    own, coverage = own_force(said, words)
    force = own or (said.findings[0].force if said.findings else "assertion")
    try:
        contents = ContentReader(said, words, now, given).contents()
        if not own and not contents and was_asked and is_only(said.tokens, "assent", said.hurrying):
            force = "accept"
        gives_time = said.times and (was_asked or phrases(said.tokens, "amendment"))
        if not contents and force == "request" and not said.matter() and not gives_time:
            contents = _referent(said, words, now, given)
        # Where nothing was asked, "go ahead with the audit" has nothing to accept, and asks for the audit.
        if contents and force == "accept" and not was_asked and _urges(said):
            force = "request"
        # In "yes, fix the database" and "right, it is not approved", the yes only leads in.
        if contents and force == "accept" and not own:
            force = _led_into(said, contents[0]) or force
        coverage = Coverage.joined([coverage, *(content.coverage for content in contents)])
        is_single = len({content.start for content in contents}) < 2
        matters: list[Content | None] = [*contents] or [None]
        parts = [
            _act(said, force if is_single else _local_force(said, one, force), one, contents, now, given)
            for one in matters
        ]
    except Unsure as unsure:
        return [Heard(force, as_words(said.text), said.urgency, doubt=unsure.doubt)]
    acts = [act for act, _ in parts]
    times = {place for _, timing in parts for place in timing.places}
    left = _left_over(said, acts, contents, coverage, times)
    leftover = said.quoted(left)
    if (
        contents
        and force == "request"
        and len(left) > 1
        and said.tokens[left[0]].word in listed("conditional")
    ):
        return [
            Heard(force, as_words(said.text), said.urgency, doubt=Doubt("condition", said.clause(left[0])))
        ]
    return [act if act.doubt else evolve(act, leftover=leftover, coverage=coverage) for act in acts]


def _left_over(
    said: Utterance,
    acts: Sequence[Heard],
    contents: Sequence[Content],
    coverage: Coverage,
    times: Collection[int],
) -> list[int]:
    """The places of the words that these acts do not account for."""
    frames = {_FRAMES.get(act.type, "statement") for act in acts}
    # An assent is to the very thing that was asked, so a time or a "no rush" beside it is a new term.
    asides = said.hurrying if frames == {"assent"} else {*said.urgent, *times}
    if any(content.force for content in contents):
        frames.add("report" if "request" in frames else "statement")
    left = set(unaccounted(said.tokens, frames, coverage, asides))
    if frames == {"assent"} and not coverage.spans and not phrases(said.tokens, "assent"):
        left.update(range(len(said.tokens)))
    denied = [act.content.get("content") for act in acts if isinstance(act.content, Proposition)]
    for content in contents:
        words = said.words(content.start, content.end)
        # What is both asked for and called off is in doubt, and so is trouble that may be over.
        is_over = content.force == "request" and {"was", "were"} & set(words) and "still" not in words
        is_denied = any(isinstance(each, Proposition) and agree(each, content.proposition) for each in denied)
        left.update(range(content.start, content.end) if is_over or is_denied else ())
    return sorted(left)


def _respelt(said: Utterance, words: Words, now: datetime, was_asked: bool) -> list[Heard]:
    """The acts that the words would be without their likely typos, which are left over."""
    known = words.spellings()
    stems = literals(" ".join(known))
    unknown = [at for at in said.matter() if len(said.tokens[at].word) > 3 and said.stems[at] not in stems]
    typos = {place: meant for place in unknown[:20] if (meant := likely_typo(said.tokens[place].word, known))}
    text = said.text
    for place, meant in reversed(typos.items()):
        text = text[: said.tokens[place].start] + meant + text[said.tokens[place].end :]
    if not typos or len(text) > MAX_CHARACTERS:
        return []
    acts = _acts(Utterance.read(text), words, now, Answers(), was_asked)
    # A guess that rests on a typo and still leaves much over is not worth asking about.
    if not acts[0].is_known or len(acts[0].leftover.split()) > 2:
        return []
    return [
        evolve(act, leftover=" ... ".join(filter(None, (said.quoted([*typos]), act.leftover))))
        for act in acts
    ]


def _urges(said: Utterance) -> bool:
    return any(each.rule == "accept_go" or said.tokens[each.start].word == "go" for each in said.findings)


def _led_into(said: Utterance, content: Content) -> str | None:
    """The force of a matter that follows a yes, if it is an order or a denial of its own."""
    orders = (each for each in said.findings if each.rule in ("request_order", "request_please"))
    if any(each.start <= content.start < each.clause_end for each in orders):
        return "request"
    return "assertion" if type_of(content.proposition) == "negation" else None


def _act(
    said: Utterance,
    force: str,
    content: Content | None,
    contents: Sequence[Content],
    now: datetime,
    given: Answers,
) -> tuple[Heard, Timing]:
    stated = force
    if content and content.force and force in ("assertion", "greeting", "apology"):
        force = "assertion" if type_of(content.proposition) == "negation" else content.force
    if content and content.force == "question" and force == "request":
        # "Give me the status" asks for an answer, and for no work.
        force = "question"
    is_order = bool(content) and force == "request"
    try:
        timing = read_timing(
            said, _share(said, content, contents), now, given, is_order, content.coverage if content else None
        )
    except Unsure:
        # A time that is only remarked on can be left out. One that binds somebody has to be asked about.
        if force in ("request", "promise", "counter") or not said.matter():
            raise
        timing = Timing()
    # In a report of trouble, a past time is when it began or when it was, and is no deadline.
    if stated != force and timing.due and timing.due.seconds < 0:
        is_over = bool({"was", "were"} & set(said.words())) and "still" not in said.words()
        # Trouble of another day may be over too, so the day is left over.
        times = (time for time in said.times if "day" not in dict(time.pieces) or "still" in said.words())
        places = frozenset(place for time in times for place in time.places)
        force, timing = (
            (stated, evolve(timing, start=None, places=said.asides))
            if is_over
            else (force, Timing(places=places))
        )
    # "The site is down tomorrow" gives notice of something planned.
    elif stated != force and timing.start and content and STATED in content.coverage.spans.values():
        timing = evolve(timing, places=frozenset())
    heard = Heard(
        force, content.proposition if content else None, said.urgency, timing.due, start=timing.start
    )
    if content and force == "request" and type_of(content.proposition) != "negation":
        heard = evolve(heard, values=content.proposition.roles)
    if not content and force not in SELF_CONTAINED:
        heard = evolve(heard, content=as_words(said.text), doubt=Doubt("unknown", said.text))
    return heard, timing


def _referent(said: Utterance, words: Words, now: datetime, given: Answers) -> list[Content]:
    """What the speaker says that the "this" of "get this done" stands for."""
    places = (place for place, word in enumerate(said.words()) if word in listed("pronouns"))
    place = next((place for place in places if place not in said.asides), None)
    if place is None:
        return []

    def read(answer: str) -> list[Content] | None:
        named = Utterance.read(answer)
        try:
            found = ContentReader(named, words, now, Answers()).contents()
        except Unsure:
            return None
        if len(found) != 1 or unaccounted(named.tokens, ["request", "answer"], found[0].coverage):
            return None
        return [evolve(found[0], start=place, end=place + 1, coverage=Coverage.of(range(place, place + 1)))]

    return given.settle(Doubt("referent", said.tokens[place].word), read)


def _share(said: Utterance, content: Content | None, contents: Sequence[Content]) -> range:
    """Each matter takes the tokens up to the next one, so that each keeps its own deadline."""
    own, starts = content.start if content else 0, [each.start for each in contents]
    start = own if any(other < own for other in starts) else 0
    return range(start, min((other for other in starts if other > own), default=len(said.tokens)))


def _local_force(said: Utterance, content: Content | None, otherwise: str) -> str:
    def covers(finding: ForceMatch) -> bool:
        return content is not None and finding.start <= content.start < finding.clause_end

    return next((finding.force for finding in said.findings if covers(finding)), otherwise)
