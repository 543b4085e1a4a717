"""Hearing English: the force, content, urgency and time of what a person says."""

from oat_asp.language.moves import choose_move
from oat_asp.language.understanding import Heard
from oat_asp.language.words import Words

__all__ = ["Heard", "Words", "choose_move"]
