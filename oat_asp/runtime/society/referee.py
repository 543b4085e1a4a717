"""The referee's place in a society: which speech it is given, and which is refused before it is said.

The rules in `rules/referee.lp` record the moves that are open after each turn. A move between
two members who have no rules must be one of those.
"""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from oat_asp.conversations.choosing import IllegalMove, choose
from oat_asp.conversations.moves import Move, conversations, open_moves, refereed
from oat_asp.conversations.payloads import as_json, carried
from oat_asp.conversations.records import brief, name, number
from oat_asp.notation.values import Proposition, Value
from oat_asp.runtime.society.manifest import REFEREE
from oat_asp.runtime.society.messages import Message
from oat_asp.stream.store import Stream


def is_move(message: Message, ledger: Stream) -> bool:
    """Whether speech between two members is written as a move, or has the name of one."""
    return _written(message) is not None or message.type in refereed(ledger, "move")


def placed(message: Message, ledger: Stream, find: Callable[[str], Message | None]) -> Message:
    """The message as the open move that it makes. Raises IllegalMove if it makes none.

    `find` gives an earlier message by its id.
    """
    written = _written(message) or Proposition("move")
    task = _whole(written.get("task") if _written(message) else message.content)
    protocol = name(written.get("protocol")) if "protocol" in written else None
    moves = open_moves({REFEREE: ledger}, message.sender)
    own = [each for each in conversations({REFEREE: ledger}) if message.sender in (each.agent, each.party)]
    move = choose(moves, own, name=message.type, to=message.to, task=task, protocol=protocol)

    answered = find(message.in_response_to) if message.in_response_to else None
    if _is_stale(move, written, _written(answered) if answered else None):
        raise IllegalMove(
            f"that {move.name} answers an earlier turn of {brief(move.task)}, which has moved on since;"
            " look at the open moves again"
        )
    for held in own if move.task is None else ():
        if move.to in (held.agent, held.party) and as_json(held.task) == as_json(task):
            raise IllegalMove(f"{brief(task)} is already open with {move.to}, and stands at {held.state}")

    deadline = number(written, "deadline")
    if "deadline" in written and (deadline is None or deadline < 0):
        raise IllegalMove("a deadline is a whole number of seconds from 0 up")
    detail = _whole(written.get("detail"))
    content = move.content_with(detail, deadline, task)
    return evolve(message, content=content, utterance=message.utterance or move.words(detail, task))


def _written(message: Message) -> Proposition | None:
    content = message.content
    return content if isinstance(content, Proposition) and content.type == "move" else None


def _whole(value: Value | None) -> Value | None:
    """The referee declares no types for tasks and details, so it carries all but a person's words as JSON."""
    is_words = isinstance(value, Proposition) and value.type == "words" and len(value.roles) == 1
    return value if is_words else carried(as_json(value), ())


def _is_stale(move: Move, written: Proposition, answered: Proposition | None) -> bool:
    """Whether the speech names a position other than the present one, or agrees to an earlier move."""
    present = move.content
    if any(
        role in written and written.get(role) != present.get(role) for role in ("number", "led", "followed")
    ):
        return True
    if answered is None or (move.gate is None and move.approves is None):
        return False
    same_conversation = answered.get("number") in (None, present.get("number"))
    return not same_conversation or _turns(answered) + 1 != _turns(present)


def _turns(content: Proposition) -> int:
    """How many moves had been made before the one with this content."""
    return (number(content, "led") or 0) + (number(content, "followed") or 0)
