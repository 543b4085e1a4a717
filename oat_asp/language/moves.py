"""Everyday words as a protocol move. This finds the cues, and rules/hearing/moves.lp decides."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from oat_asp.asp.terms import Term, is_constant, name_of
from oat_asp.conversations.moves import Move
from oat_asp.language.coverage import Coverage, is_only, phrases, unaccounted
from oat_asp.language.doubt import Answers, Unsure
from oat_asp.language.force import ForceMatch
from oat_asp.language.heard import Heard, as_words
from oat_asp.language.tokens import listed
from oat_asp.language.understanding import own_force
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words
from oat_asp.notation.values import Proposition, Symbol, Value, made, type_of
from oat_asp.solver.client import Solver
from oat_asp.solver.standalone import best_model

# Findings that wrap a move without being one, as in "Hi, sorry for the wait, thanks: approved".
_COURTESIES = (
    "greeting",
    "farewell",
    "apology",
    "thanks",
    "request_inform",
    "request_courtesy",
    "request_stall",
)


def is_quantity(line: str) -> bool:
    """Whether the number that opens a line counts something, as in "2 hours", and so picks no move."""
    if not re.match(r"\d+\s", line):
        return False
    said = Utterance.read(line)
    counted = "".join(said.words(1, 2))
    is_plural = bool(re.fullmatch(r"\w+[^su]s", counted))
    return is_plural or counted in listed("counting") or any(time.start == 0 for time in said.times)


def as_move(
    said: Utterance,
    heard: Heard,
    moves: Sequence[Move],
    words: Words,
    solver: Solver,
    given: Answers,
    context: Sequence[str] = (),
) -> Heard | None:
    """The open move that the words make, with its detail as content; or a doubt; or None for ordinary talk.

    The move has a `leftover` if it must be confirmed before it is made. `context` is facts for the rules.
    """
    own, coverage = own_force(said, words)
    named = _named(said, moves)
    coverage = Coverage.joined([coverage, heard.coverage, Coverage.of(*[range(1)] * bool(named))])
    left = _left_over(said, heard, coverage, is_named=bool(named))
    facts: list[Term] = [("whole", (frame,)) for frame, leftover in left.items() if not leftover]
    facts += [("named", _term(named))] * bool(named) + [(sign,) for sign in context]
    facts += [*_move_facts(heard, moves), *_cues(said, heard, own)]
    verdict = best_model(solver, "hearing/moves", facts) or []
    chosen = next((atom for atom in verdict if atom[0] not in ("assent", "change")), None)
    if chosen is None:
        return None
    try:
        move = given.choose({_name(each): _name(each) for each in chosen[1:]})
    except Unsure as unsure:
        return Heard(heard.type, as_words(said.text), heard.urgency, doubt=unsure.doubt)
    if heard.doubt and heard.doubt.problem not in ("unknown", "referent", "condition"):
        return heard
    opens = all(each.task is None for each in moves if each.name == move)
    leftover = left["request" if opens else "promise" if move == "promise" else "assent"] or said.text
    is_assent = ("assent", _term(move)) in verdict
    return Heard(
        move,
        None if is_assent else _detail(said, heard, move, opens),
        heard.urgency,
        None if is_assent else heard.time,
        start=heard.start if opens else None,
        values=heard.values if opens else (),
        leftover=leftover if chosen[0] == "unconfirmed" else "",
        is_move=True,
    )


def in_conversation(heard: Heard, moves: Sequence[Move]) -> Heard:
    """A move that `as_move` found, with the content that places it in its conversation."""
    named = [move for move in moves if move.name == heard.type]
    named = [move for move in named if move.waiting] or named
    if named[0].task is None:
        # A move that opens a conversation takes what was said as its task.
        roles = {"task": heard.content}
    else:
        # Where several conversations fit, the protocol's own rules ask which is meant.
        roles = {**dict(named[0].content.roles if len(named) == 1 else ()), "detail": heard.content}
    roles["deadline"] = heard.time.seconds if heard.time and heard.time.seconds >= 0 else None
    return evolve(heard, content=made("move", **roles))


def _named(said: Utterance, moves: Sequence[Move]) -> str | None:
    """The move whose own name opens the line, as in "refine: cheaper"."""
    words = said.words()
    is_asked = words[-1:] == ["?"] and words[0] != "ask" and words[1:2] != [","]
    return next((move.name for move in moves if [move.name] == words[:1] and not is_asked), None)


def _left_over(said: Utterance, heard: Heard, coverage: Coverage, is_named: bool) -> dict[str, str]:
    """The words left over if these are taken as an assent, as a promise, and as a request."""
    agrees = is_named or coverage.spans or phrases(said.tokens, "thanks") or phrases(said.tokens, "assent")
    assent = unaccounted(said.tokens, ["assent"], coverage, said.hurrying)
    assent = [] if is_only(said.tokens, "assent", said.hurrying) else assent
    request = said.quoted(unaccounted(said.tokens, ["request"], coverage, said.asides))
    return {
        "assent": said.quoted(assent) if agrees else said.text,
        "promise": said.quoted(unaccounted(said.tokens, ["promise"], coverage, said.asides)),
        "request": request if is_named else heard.leftover,
    }


def _move_facts(heard: Heard, moves: Sequence[Move]) -> Iterator[Term]:
    for move in moves:
        kinds = ["open_move", *["passes_gate"] * bool(move.gate), *["opening"] * (move.task is None)]
        kinds += ["only_by_name"] * move.only_by_name
        yield from ((kind, _term(move.name)) for kind in kinds)
    if isinstance(content := heard.content, Proposition) and heard.is_known:
        yield "about", ("known",)
        tasks = {move.task for move in moves if move.waiting} or {move.task for move in moves}
        if not tasks & {content, Symbol(content.type)}:
            yield "about", ("other",)


def _cues(said: Utterance, heard: Heard, own: str | None) -> Iterator[Term]:
    """What the words show, whichever moves are open."""
    # To cancel a known task is to withdraw it, where "do not start it yet" only asks for a change.
    cancels = type_of(heard.content) == "negation" and listed("cancelling").intersection(said.words())
    if own or cancels:
        yield "shows", 0, _term(own or "withdraw")
    stalling, findings = said.stalling(), _findings(said)
    is_assent = is_only(said.tokens, "assent", said.hurrying)
    findings = [each for each in findings if each.start not in stalling]
    if is_assent:
        findings = [each for each in findings if each.move in ("accept", "satisfy", "proceed")]
    cues = (
        [_cue(said, each) for each in findings]
        or ["accept"] * is_assent
        or ["assertion"] * (not said.findings)
    )
    if any(span.start == 0 for span in phrases(said.tokens, "assent")) and set(cues) <= {"assertion"}:
        cues.append("accept")
    # An author's question, such as "can you explain?", is one whatever its form.
    cues = ["question"] if heard.type == "question" and heard.is_known else cues
    yield from (("shows", rank, (cue,)) for rank, cue in enumerate(cues, 1))
    if said.words(1, 2) in ([], [","], ["."]):
        yield "heading", _term(said.words()[0])
    main = findings[0] if findings and not own else None
    named = {said.tokens[place].word for place in said.matter() if main and place >= main.end}
    says_yes = any(each.force == "accept" and said.tokens[each.start].word != "okay" for each in findings)
    signs = {
        "stalls": stalling and not is_assent,
        "bare_no": main and main.rule == "decline_word",
        "unclear_order": main and main.move == "request" and (says_yes or named <= listed("pronouns")),
    }
    yield from ((sign,) for sign, holds in signs.items() if holds)


def _findings(said: Utterance) -> list[ForceMatch]:
    """The findings that may make a move: no courtesy, denied assent, or complaint that is asked about."""
    asides = [each for each in said.findings if each.rule == "request_inform" or each.force == "question"]

    def counts(finding: ForceMatch) -> bool:
        is_quoted = any(each.start <= finding.start < each.clause_end and each != finding for each in asides)
        if finding.move in ("report", "refine") and finding.force == "assertion" and is_quoted:
            return False
        is_denied = finding.move in ("accept", "satisfy", "proceed") and said.is_negated(finding.start)
        return not is_denied and finding.force not in _COURTESIES and finding.rule not in _COURTESIES

    return [*filter(counts, said.findings)] or [each for each in said.findings if each.force == "thanks"]


def _cue(said: Utterance, finding: ForceMatch) -> str:
    # "An hour or so?" is a hesitant answer.
    return "hesitant" if finding.rule == "question_marked" and said.times else finding.move


def _detail(said: Utterance, heard: Heard, move: str, opens: bool) -> Value | None:
    # A known matter stands for the words only if it leaves none out, or will be confirmed as the task.
    if heard.is_known and (opens or not heard.leftover):
        return heard.content
    # To counter with a time alone leaves the other terms as they were.
    only_time = heard.time and all(said.tokens[at].word in (move, "instead") for at in said.matter())
    if move == "counter" and only_time:
        return None
    if said.words()[0] == move:
        rest = said.text[said.tokens[0].end :].lstrip(" \t:,.-")
        return as_words(rest) if rest else None
    return as_words(said.text)


def _term(name: str | None) -> Term:
    return (str(name),) if is_constant(str(name)) else str(name)


def _name(term: Term) -> str:
    return name_of(term) if isinstance(term, tuple) else str(term)
