"""Which of the protocol moves open to a person their everyday words make."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from attrs import evolve

from oat_asp.conversations import Move
from oat_asp.language.doubt import Doubt, Unsure
from oat_asp.language.force import ForceMatch
from oat_asp.language.tokens import BREAKS, listed
from oat_asp.language.understanding import Heard, as_words, own_force, understand
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words
from oat_asp.notation.values import Proposition, Value
from oat_asp.shipped import GRAMMARS

# Findings that wrap a move without being one, as in "Hi, sorry for the wait, thanks: approved".
_COURTESIES = ("greeting", "apology", "thanks", "request_inform", "request_courtesy", "request_stall")


def choose_move(
    line: str, moves: Iterable[str], words: Words | None = None, now: datetime | None = None
) -> Heard:
    """Hear a line from a person to whom these moves are open.

    With `is_move`, `type` is one of them. With a `doubt`, ask its question and make no move. With neither,
    the line is ordinary talk.
    """
    said, words = Utterance.read(line), words or Words()
    return as_move(said, understand(said, words, now or datetime.now(), was_asked=True)[0], set(moves), words)


def is_quantity(line: str) -> bool:
    """Whether the number that opens a line counts something, as in "2 hours", and so picks no move."""
    if not re.match(r"\d+\s", line):
        return False
    said = Utterance.read(line)
    counted = "".join(said.words(1, 2))
    is_plural = bool(re.fullmatch(r"\w+[^su]s", counted))
    return is_plural or counted in _table()["counting"] or any(time.start == 0 for time in said.times)


def asks_change(move: str) -> bool:
    return move in _table()["change"]


def among_moves(said: Utterance, acts: list[Heard], moves: Sequence[Move], words: Words) -> list[Heard]:
    """The acts of a speaker to whom these moves are open: a move with its content, if the words make one."""
    content = acts[0].content
    asks_why = isinstance(content, Proposition) and content.type in ("why_said", "why_did")
    if acts[0].heard_again or len(acts) > 1 or asks_why:
        return acts
    plain = evolve(acts[0], content=as_words(said.text)) if acts[0].in_response_to else acts[0]
    heard = as_move(said, plain, {move.name for move in moves}, words)
    if not heard.is_move:
        return [heard] if heard.doubt else acts
    named = [move for move in moves if move.name == heard.type]
    named = [move for move in named if move.waiting] or named
    if named[0].task is None:
        # A move that opens a conversation takes what was said as its task.
        roles = {"task": heard.content}
    else:
        # Where several conversations fit, the protocol's own rules ask which is meant.
        roles = {**dict(named[0].content.roles if len(named) == 1 else ()), "detail": heard.content}
    roles["deadline"] = heard.time.seconds if heard.time and heard.time.seconds >= 0 else None
    content = Proposition("move", tuple((role, value) for role, value in roles.items() if value is not None))
    return [evolve(heard, content=content, in_response_to=None)]


def as_move(said: Utterance, heard: Heard, moves: Collection[str], words: Words) -> Heard:
    """What was heard, as one of the open moves if the words make one. A move's matter may be any words."""
    doubt = (
        heard.doubt
        if heard.doubt and heard.doubt.problem not in ("unknown", "referent", "condition")
        else None
    )
    try:
        move = _named(said, moves) or _meant(said, moves, own_force(said, words) or _cancels(said, heard))
    except Unsure as unsure:
        return evolve(heard, content=as_words(said.text), doubt=unsure.doubt)
    if move is None or doubt:
        return evolve(heard, doubt=doubt)
    return evolve(heard, type=move, is_move=True, doubt=None, content=_detail(said, heard, move))


def _named(said: Utterance, moves: Collection[str]) -> str | None:
    """The move whose own name opens the line, as in "refine: cheaper"."""
    words = said.words()
    name = words[0] if words else None
    if name not in moves or words[-1] == "?" and name != "ask":
        return None
    return None if name in _table()["assent"] and len(words) > 1 and words[1] != "," else name


def _cancels(said: Utterance, heard: Heard) -> str | None:
    """To cancel a known task is to withdraw it, where "do not start it yet" only asks for a change."""
    denied = isinstance(heard.content, Proposition) and heard.content.type == "negation"
    return "withdraw" if denied and set(said.words()) & set(_table()["cancelling"]) else None


def _meant(said: Utterance, moves: Collection[str], own: str | None) -> str | None:
    informing = [
        range(each.start, each.clause_end) for each in said.findings if each.rule == "request_inform"
    ]
    findings = [
        each
        for each in said.findings
        if not _is_courtesy(each)
        and not (each.move == "report" and any(each.start in span for span in informing))
    ]
    findings = findings or [finding for finding in said.findings if finding.force == "thanks"]
    findings = _stated(said, findings, moves)
    if not own and _nearest("satisfy", moves) and (put_off := _deferring(said)):
        changes = (each for each in findings if each.force != "accept" and each.start not in put_off)
        return next((move for each in changes if asks_change(move := _nearest(each.move, moves) or "")), None)
    keys = [own] * bool(own) + [finding.move for finding in findings] or ["assertion"] * (not said.findings)
    meant = [own if key == own and own in moves else _nearest(str(key), moves) for key in keys]
    if not meant:
        return None
    change = next((move for move in meant if move in _table()["change"]), None)
    first = meant[0] or (change if keys[0] in ("assertion", "report") else None)
    if first == change and not own and (assent := _unnamed_change(said, findings, meant)):
        raise Unsure(Doubt("ambiguous", options=(assent, str(change))))
    if first in _table()["assent"]:
        return _assent(said, findings, str(first), meant, moves)
    if findings and findings[0].force == "decline" and findings[0].move != "reject" and not own:
        if change:
            return change
        if findings[0].rule == "decline_word" and all(move in moves for move in _table()["bare_no"]):
            raise Unsure(Doubt("ambiguous", options=tuple(_table()["bare_no"])))
    return first


def _deferring(said: Utterance) -> set[int]:
    """The places of the clauses that put off a decision, as "let me think" does."""
    words, found, start = said.words(), set[int](), 0
    for end in [*(place for place, word in enumerate(words) if word in BREAKS), len(words)]:
        if any(re.search(way, " ".join(words[start:end])) for way in _table()["deferring"]):
            found.update(range(start, end))
        start = end + 1
    return found


def _stated(said: Utterance, findings: list[ForceMatch], moves: Collection[str]) -> list[ForceMatch]:
    """The findings without a question that makes no move itself, and only rounds off words that make one."""
    if not findings or findings[0].force != "question" or _nearest("question", moves):
        return findings
    asked = findings[0]
    # "An hour or so?" is a hesitant answer.
    if asked.rule == "question_marked" and said.times and _nearest("assertion", moves):
        return [evolve(asked, rule="assertion_plain")]
    # "That is too risky, is there another way?" asks for a change, and "Is it too risky?" does not.
    changes = [each for each in findings if each.move == "refine" and each.clause_end <= asked.start]
    return changes or findings


def _unnamed_change(said: Utterance, findings: list[ForceMatch], meant: list[str | None]) -> str | None:
    """The assent before an order that names no change, as in "Okay, use that one", which may mean either."""
    if not findings or findings[0].rule != "request_order":
        return None
    named = (said.tokens[place].word for place in said.matter() if place >= findings[0].end)
    if set(named) - listed("pronouns"):
        return None
    return next((move for move in meant if move in _table()["assent"]), None)


def _assent(
    said: Utterance, findings: list[ForceMatch], assent: str, meant: list[str | None], moves: Collection[str]
) -> str | None:
    """An assent stands only if nothing else in the line pulls against it."""
    against: list[str | None] = [move for move in meant if move and move != assent]
    covered = {
        place
        for finding in findings
        if finding.force == "accept"
        for place in range(finding.start, finding.end)
    }
    rest = [word for place, word in enumerate(said.words()) if place not in covered]
    courteous = any(finding.rule in _COURTESIES for finding in said.findings)
    if set(rest) & listed("conditions") - (
        {"if", "once"} if courteous else set()
    ) or "as long as" in " ".join(rest):
        against.append(_nearest("refine", moves))
    elif any(said.is_negated(finding.start) for finding in findings) or _only_acknowledges(said, findings):
        return None
    elif re.search(r"\b(not|no to) (this|that|the|your)\b", " ".join(rest)):
        against.append(_nearest("refine", moves))
    if not against:
        return assent
    if against[0] is None:
        return None
    raise Unsure(Doubt("ambiguous", options=(assent, against[0])))


def _only_acknowledges(said: Utterance, findings: list[ForceMatch]) -> bool:
    """Whether a mild word only leads into some other matter, as in "great, another outage"."""
    if any(finding.rule != "accept_mild" for finding in findings):
        return False
    polite = {at for each in said.findings if _is_courtesy(each) for at in range(each.start, each.clause_end)}
    named = {said.tokens[place].word for place in said.matter() if place not in polite}
    return bool(findings and named - set(_table()["approving"].split()))


def _is_courtesy(finding: ForceMatch) -> bool:
    return finding.force in _COURTESIES or finding.rule in _COURTESIES


def _detail(said: Utterance, heard: Heard, move: str) -> Value | None:
    if heard.content is not None and heard.content != as_words(said.text):
        return heard.content
    # To counter with a time alone leaves the other terms as they were.
    if (
        move == "counter"
        and heard.time
        and all(said.tokens[at].word in (move, "instead") for at in said.matter())
    ):
        return None
    if said.words()[0] == move:
        rest = said.text[said.tokens[0].end :].lstrip(" \t:,.-")
        return as_words(rest) if rest else None
    return None if move in _table()["assent"] else as_words(said.text)


def _nearest(key: str, moves: Collection[str]) -> str | None:
    return next((move for move in _table()["may_mean"].get(key, ()) if move in moves), None)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((GRAMMARS / "moves.toml").read_text(encoding="utf-8"))
