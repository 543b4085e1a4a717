"""Keeps a move that is chosen by name from agreeing to other terms than its maker last saw listed."""

from __future__ import annotations

from collections.abc import Sequence

from oat_asp.conversations.choosing import IllegalMove
from oat_asp.conversations.moves import Move
from oat_asp.conversations.payloads import as_json
from oat_asp.conversations.records import brief
from oat_asp.notation.values import Value


class ShownMoves:
    """The agreeing moves that were last listed for each member, until that member speaks."""

    def __init__(self) -> None:
        self._listed: dict[str, list[Move]] = {}

    def note(self, member: str, moves: Sequence[Move]) -> None:
        self.forget(member)
        if agreeing := [move for move in moves if move.gate or move.approves is not None]:
            self._listed[member] = agreeing

    def forget(self, member: str) -> None:
        self._listed.pop(member, None)

    def check(self, move: Move, to: str | None, task: Value | None) -> None:
        """Raises IllegalMove if the name, with any `to` and `task`, meant another move in the last list."""
        meant = [
            each.id
            for each in self._listed.get(move.member, ())
            if each.name == move.name and to in (None, each.to)
            if task is None or as_json(task) == as_json(each.task)
        ]
        if meant and move.id not in meant:
            raise IllegalMove(
                f"that {move.name} would now agree to {brief(move.approves)} for {brief(move.task)},"
                " which is not what you were shown; look at the open moves again"
            )
