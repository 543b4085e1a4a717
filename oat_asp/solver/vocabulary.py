"""The predicates that have a meaning outside an author's own rules."""

from typing import TypeGuard

from oat_asp.asp.terms import ANY, Function, Signature, Term, signature

CHOICE: frozenset[Signature] = frozenset({("do", 1), ("primary", 1)})

OFFERS = (("candidate", 1), ("subordinate", 1), ("subordinate", 2))
PHASES = ("observe", "orient", "decide", "act")

# What Decide weighs, and which therefore cannot depend on the choice.
WEIGHED: frozenset[Signature] = frozenset(
    {
        *OFFERS,
        ("subordinate_limit", 1),
        ("about", 2),
        ("in_response_to", 2),
        ("attachment", 3),
        ("effect", 5),
        ("effect", 6),
        ("future", 2),
        ("wellbeing", 3),
        ("guardrail", 4),
    }
)

# Read once, when the rules are loaded.
SETTINGS: frozenset[Signature] = frozenset(
    {
        ("proposition", 1),
        ("memory", 1),
        ("standing", 1),
        ("standing", 2),
        ("_oat_extension", 1),
        ("_oat_private", 1),
        ("_oat_report", 2),
    }
)

WRITTEN = WEIGHED | SETTINGS | {("veto", 2), ("phrase", 3), ("ended", 1), ("unlifted", 1), ("member", 2)}

# Given to the rules by internal sensing.
SENSED: frozenset[Signature] = frozenset(
    {("past", 2), ("did", 2), ("refers", 3), ("in", 2), ("age", 2), ("told", 2), ("member", 2)}
)

HISTORY: frozenset[Signature] = frozenset({("past", 2), ("did", 2)})

# Sensed about each visible proposition, if any rule reads them.
CONTEXT: frozenset[Signature] = frozenset({("age", 2), ("in", 2), ("refers", 3), ("_oat_mentions", 2)})

BUILT_IN_TYPES = {
    "speech_act": ("speaker", "type", "content", "in_response_to"),
    "action_result": ("action", "status", "value"),
}

RESERVED = (
    {name for name, _ in CHOICE | WRITTEN | SENSED}
    | set(BUILT_IN_TYPES)
    | {"speak", "silence", "idle", "this_decision", "none"}
)


def is_matter(term: Term) -> TypeGuard[Function]:
    """Whether this is silence on a matter, `silence(Id, To)`."""
    return type(term) is tuple and signature(term) == ("silence", 2)


def offers_of(action: Term) -> list[Function]:
    """The atoms that would make an action an option."""
    return [("candidate", action), ("subordinate", action), ("subordinate", action, ANY)]


def without_past(atom: Function) -> Function:
    """The atom inside `past(Atom, Ago)`, or else the atom itself."""
    return atom[1] if signature(atom) == ("past", 2) and type(atom[1]) is tuple else atom
