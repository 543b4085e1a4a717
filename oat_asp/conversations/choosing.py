"""Finds the open move that a caller means, or says why there is none."""

from __future__ import annotations

from collections.abc import Sequence

from oat_asp.conversations.moves import Conversation, Move
from oat_asp.conversations.payloads import as_json
from oat_asp.conversations.records import brief
from oat_asp.errors import Fault
from oat_asp.notation.values import Value

_LISTED = 10


class IllegalMove(Fault):
    """A move that is not open to its maker now. Nothing has changed."""


def choose(
    moves: Sequence[Move],
    held: Sequence[Conversation] = (),
    *,
    id: str | None = None,
    name: str | None = None,
    to: str | None = None,
    task: Value | None = None,
    protocol: str | None = None,
) -> Move:
    """The one of the open moves that fits all that is given. Raises IllegalMove if none or several do.

    `held` are the maker's conversations, so that a refusal can say where the one that is meant stands.
    """
    wanted = as_json(task)
    on_task = [move for move in moves if task is None or move.task is None or as_json(move.task) == wanted]
    fitting = [
        move
        for move in on_task
        if id in (None, move.id) and name in (None, move.name)
        if to in (None, move.to) and protocol in (None, move.protocol)
    ]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        cause = 'that could be more than one move, so give its "id"'
    elif id:
        cause = "that move is not open now, since the conversation has moved on from what was shown"
    else:
        states = [
            f", as {brief(each.task)} stands at {each.state}"
            for each in held
            if wanted in (None, as_json(each.task)) and to in (None, each.agent, each.party)
        ]
        cause = "that move is not open now" + ("".join(states) if len(states) == 1 else "")
    listed = "; ".join(map(str, (fitting or moves)[:_LISTED]))
    raise IllegalMove(f"{cause}; the choices are: {listed}" if listed else f"{cause}, nor is any other")
