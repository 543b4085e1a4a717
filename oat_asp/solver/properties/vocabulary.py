"""The predicates of a `.verify` file, and those through which a monitor and its rules meet."""

from oat_asp.asp.terms import Signature

VIOLATED = ("violated", 1)
TRANSCRIPT = ("transcript", 4)

# These bound the search, and are read once.
BOUNDS: frozenset[Signature] = frozenset(
    (name, 1) for name in ("may_perceive", "may_wait", "may_request", "may_add", "may_delay")
)

# What the monitor tells properties about the whole run.
WATCHED: frozenset[Signature] = frozenset(
    {("past", 2), ("did", 2), ("age", 2), ("in", 2), ("refers", 3), TRANSCRIPT}
)

# A cycle reports `(Rule, Name)` for each violation, and `(Rule, Side)` for each rule that was in play.
VIOLATION, IN_PLAY = "_oat_property_broken", "_oat_property_in_play"
# The side is this if all that the rule asks of the input held, or else the text of an atom in it that held.
INPUT = "input"


def given_name(name: str) -> str:
    """The name under which the monitor gives a watched predicate."""
    return f"_oat_watched_{name}"
