"""Makes an English clause of a predicate that has no phrase of its own, by the look of its name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from oat_asp.tools.explain.formatting import INTERNAL, clipped

_VERB = re.compile(
    r"(is|was|has|does|can|cannot|may|must|should|will|gave|took|went|saw|wrote|broke|needs|wants|likes|knows"
    r"|owns|owes|lacks|prefers|requires|covers|contains|exceeds|depends|belongs|blocks|allows|delegates)( |$)"
)
_PARTICIPLE = re.compile(
    r"(\w+[^e]ed|agreed|stuck|lost|held|met|sent|told|said|heard|\w*taken|given|(un)?known)( |$)"
)
_STATE = re.compile(
    r"(\w{3,}(able|ible|ous|ful|less)|(pend|wait|miss|runn|fail|fir|work|ris|fall)ing|on|off|in|at|out|up|down"
    r"|over|under|too|next|open|done|due|overdue|late|ready|busy|idle|free|full|empty|new|fresh|stale|safe"
    r"|unsafe|urgent|broken|current|active|critical|high|low|hot|cold|wet|dry|near|far|worth)( |$)"
)
_RELATIONS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_LONGEST = 240


class Argument(NamedTuple):
    """An argument in words. `label` is its role, or the rule's variable for it, or ""."""

    label: str
    text: str
    is_number: bool = False

    @property
    def is_name(self) -> bool:
        """Whether it is one word, or a few after an article, and so can be the subject of a clause."""
        return (
            not self.is_number and re.fullmatch(r"[\w#\-]+|(the|an?)( [\w#\-]+){1,3}", self.text) is not None
        )

    def __str__(self) -> str:
        if not self.is_number or not self.label:
            return self.text
        return (
            f"{self.text} {self.label}"
            if _is_plural(self.label) or self.label == "percent"
            else f"{self.text} ({self.label})"
        )


def bracketed(arguments: Sequence[Argument]) -> str:
    """As in ` (guest: Ann, dish: soup)`, or "" for no arguments."""
    details = ", ".join(f"{each.label}: {each.text}".removeprefix(": ") for each in arguments)
    return f" ({clipped(details, _LONGEST)})" if arguments else ""


def _is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us"))


def spaced(name: str) -> str:
    """A name from the rules as words."""
    return name.removeprefix(INTERNAL).replace("_", " ").strip()


def comparison(left: Argument, relation: str, right: Argument) -> str:
    """As in `the minutes (12) were below the limit (15)`."""
    one, other = (f"the {each.label} ({each.text})" if each.label else each.text for each in (left, right))
    return f"{one} {'were' if _is_plural(left.label) else 'was'} {_RELATIONS[relation]} {other}"


def clause(predicate: str, arguments: Sequence[Argument], holds: bool = True) -> str:
    """As in `Ann gave up tea`, `soup was ruled out` or `the toll for ferry was 9 coins`.

    Where the name does not show who did what to whom, the arguments follow in brackets, with their labels.
    """
    name, was = spaced(predicate), "was" if holds else "was not"
    arguments = [each._replace(label="") if each.label == name else each for each in arguments]
    subject, rest = (arguments[0], arguments[1:]) if arguments else (Argument("", ""), [])
    if _VERB.match(name):
        if subject.is_name and len(rest) < 2 and (rest or subject.text[0].isupper()):
            text = " ".join([subject.text, name, *map(str, rest)])
        else:
            text = (
                f"it {name} {subject}"
                if subject.is_number and not rest
                else f"it {name}{bracketed(arguments)}"
            )
        return text if holds else f"it was not so that {text}"
    if (is_participle := _PARTICIPLE.match(name)) or _STATE.match(name):
        if subject.is_name and not (rest and (is_participle or subject.text[0].islower())):
            return f"{subject} {was} {name}{bracketed(rest)}"
        return f"it {was} {name}{bracketed(arguments)}" if holds or arguments else f"nothing was {name}"
    if not holds:
        return f"there was no {name}{bracketed(arguments)}"
    is_plural = _is_plural(name)
    if arguments and not rest and (subject.is_number or not subject.label):
        return f"the {name} {'were' if is_plural else 'was'} {subject.text if is_plural else subject}"
    if len(rest) == 1 and subject.is_name:
        return f"the {name} for {subject} {'were' if is_plural else 'was'} {rest[0]}"
    article = "" if is_plural or not arguments else "an " if name[:1] in "aeio" else "a "
    return f"there {'were' if is_plural else 'was'} {article}{name}{bracketed(arguments)}"
