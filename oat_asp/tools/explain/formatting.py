"""Formats terms, actions and numbers for explanations."""

from __future__ import annotations

import re
from collections.abc import Iterable

from oat_asp.asp.rewriting import replace
from oat_asp.asp.terms import STRING, Term, Var, show
from oat_asp.notation.brief import brief
from oat_asp.notation.safe import printable
from oat_asp.notation.template import in_a_row
from oat_asp.notation.values import Proposition, Symbol
from oat_asp.stream.record import Handle, OpenTerm, points

INTERNAL = "_oat_"

_LONGEST_LINE = 400
_COMMA = re.compile(rf"{STRING}|,(?! )")
_VIEW = re.compile(rf"{STRING}|_oat_(age|in|refers|member)_\d+")


def safe(lines: Iterable[str]) -> list[str]:
    """The lines, fit for a terminal."""
    return [printable(clipped(line.rstrip(" "), _LONGEST_LINE)) for line in lines]


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(items: Iterable[str]) -> str:
    """`a, b and c`, without repeats."""
    return in_a_row(dict.fromkeys(items))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def score_text(hundredths: int) -> str:
    return str(points(hundredths))


def score_json(hundredths: int) -> float:
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def showable(term: OpenTerm) -> Term:
    """The term with each id as a bare word, and `_` for each variable that no author wrote."""

    def change(part: OpenTerm) -> Var | None:
        if type(part) is Handle:
            if part.kind == "object":
                return Var(f"{{{', '.join(f'{term_text(k)}: {term_text(v)}' for _, k, v in part.members)}}}")
            return Var(f"[{', '.join(map(term_text, part.members))}]" if part.kind == "set" else part.label)
        return Var("_") if type(part) is Var and part.name.startswith("_Oat") else None

    return replace(term, change)


def as_written(text: str) -> str:
    """Clingo's printed form, with a space after each comma and context predicates under their own names."""
    text = _VIEW.sub(lambda found: found[1] or found[0], text)
    return _COMMA.sub(lambda found: ", " if found[0] == "," else found[0], text)


def term_text(term: OpenTerm) -> str:
    return as_written(show(showable(term)))


def name_text(term: OpenTerm) -> str:
    """An entity, a horizon, a future or a critic."""
    return term if type(term) is str else term_text(term)


def action_text(action: Proposition, content: bool = True) -> str:
    if action.type != "speak":
        return brief(action)
    manner = (
        [] if action.get("manner") in (None, Symbol("plain"), action.get("type")) else [action.get("manner")]
    )
    parts = [action.get("to"), action.get("type"), *([action.get("content")] * content)]
    shown = [*map(brief, parts), *(["…"] * (not content)), *map(brief, manner)]
    return f"speak({', '.join(shown)})"


def proposition_text(proposition: Proposition) -> str:
    """Speech reads as who said what to whom, and anything else in short."""
    if proposition.type not in ("speak", "speech_act"):
        return brief(proposition)
    if proposition.type == "speak":
        who = f"says to {brief(proposition.get('to'))}"
    else:
        who = f"hears {brief(proposition.get('speaker'))}"
    force = f" ({brief(proposition.get('type'))})" if "type" in proposition else ""
    return f"{who}{force}: {spoken(proposition, quoted=True)}"


def spoken(speech: Proposition, quoted: bool = False) -> str:
    """The words of a speech act, or else its content."""
    words = speech.get("utterance")
    if words is None:
        return brief(speech.get("content"))
    text = words if isinstance(words, str) else brief(words)
    return f'"{text}"' if quoted else text
