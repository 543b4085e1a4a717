"""Hearing without an agent."""

from datetime import datetime
from functools import cache

from oat_asp.conversations.moves import Move
from oat_asp.language.replies import Listener
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words
from oat_asp.notation.values import Symbol
from oat_asp.shipped import EXAMPLES
from oat_asp.solver.client import Solver
from oat_asp.solver.source import read_sources

NOW = datetime(2026, 12, 23, 10)


@cache
def rules():
    return Solver(read_sources(EXAMPLES / "crossing"))


def choose_move(line, names, words=None):
    """What a line makes of these open moves, in a conversation about a launch."""
    tasks = {name: None if name == "commission" else Symbol("launch") for name in names}
    moves = [
        Move(name, "Ann", "Lead", "p", "here", "there", False, task, waiting=True)
        for name, task in tasks.items()
    ]
    return Listener(words or Words(), rules(), NOW, moves=moves).move(Utterance.read(line))
