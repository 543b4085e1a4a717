"""Puts atoms, propositions and actions into the author's words, without the libraries' bookkeeping."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from oat_asp.asp.terms import Row, Var, is_ground, signature
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.wording import Wording
from oat_asp.notation.brief import brief
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value
from oat_asp.solver.whynot.findings import Premise
from oat_asp.stream.record import Entry, Handle, OpenTerm
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.formatting import INTERNAL, as_written, clipped

_LONGEST_QUOTE = 200
_LONGEST_VALUE = 120
_AS_REASON = Proposition("speak", (("manner", Symbol("reason")),))
_RELATIONS = {"<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least"}
_VERB = re.compile(r"([a-z]+(ed|[^su]s)|gave|took|made|told|said|sent|got|can|must|may|will)(_|$)")
_LINKS = ("about", "in_response_to")


def spaced(name: str) -> str:
    """A name from the rules as words."""
    return name.removeprefix(INTERNAL).replace("_", " ").strip()


def listed(items: Iterable[str]) -> str:
    """`a, b and c`, without repeats."""
    *most, last = [*dict.fromkeys(items)] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def quoted(text: object) -> str:
    return f'"{clipped(str(text), _LONGEST_QUOTE)}"'


class PlainWords:
    """Words come from the agent's own `phrase` templates, in the manner `reason` or else `plain`.

    A nested term is bookkeeping, and is left out, if it has no phrase and its name is in `library_names`.
    """

    def __init__(
        self,
        stream: Stream,
        from_terms: FromTerms,
        library_names: frozenset[str] = frozenset(),
        phrases: Sequence[Row] = (),
    ) -> None:
        self.stream, self.from_terms, self.library_names = stream, from_terms, library_names
        self._wording = Wording(phrases, stream.get)
        self._phrased = {(brief(from_terms.value(k)), brief(from_terms.value(m))) for k, m, _ in phrases}

    def value(self, value: Value | None) -> str:
        """An argument in words, or "" for an id, a missing value or bookkeeping."""
        if isinstance(value, Ref) or value in (None, Symbol("none"), Symbol("_")):
            return ""
        if isinstance(value, SetOf):
            return listed(filter(None, map(self.value, value.items)))
        if isinstance(value, Symbol):
            return "" if value.name.startswith(INTERNAL) else self._phrase(value) or value.name
        if isinstance(value, Proposition):
            hidden = value.type.startswith(INTERNAL) or value.type in self.library_names
            return self._phrase(value) or ("" if hidden else self._with_roles(value))
        return quoted(value) if isinstance(value, str) else brief(value)

    def proposition(self, proposition: Proposition) -> str:
        return self._phrase(proposition, ("reason",)) or self._with_roles(proposition)

    def action(self, action: Proposition) -> str:
        """What would follow "to", as in `wait` or `say "Stop." to Ann`."""
        if action.type == "silence":
            return "keep quiet"
        if action.type != "speak":
            return self._phrase(action) or self._with_roles(action)
        return f"say {quoted(self.utterance(action))} to {self.entity(action.get('to'))}"

    def utterance(self, speech: Proposition) -> str:
        """The words that were said, or that would have been."""
        return str(speech.get("utterance") or self._wording.utterance(speech))

    def entity(self, value: Value | None) -> str:
        name = value if isinstance(value, str) else brief(value)
        return "myself" if name == "Self" else name

    def event(self, entry: Entry) -> str:
        """A clause that says what happened, such as `Ann said "Hello."`."""
        each = entry.proposition
        force = f" ({spaced(brief(each.get('type')))})" if "type" in each else ""
        if entry.kind == "action" and each.type == "speak":
            return f"I said to {self.entity(each.get('to'))}{force}: {quoted(self.utterance(each))}"
        if entry.kind == "action":
            return f"I chose to {self.action(each)}"
        if each.type == "speech_act":
            words = quoted(each.get("utterance")) if "utterance" in each else self.value(each.get("content"))
            return f"{self.entity(each.get('speaker'))} said{force}" + (f": {words}" if words else "")
        acted = each.get("action")
        if each.type == "action_result" and isinstance(acted, Ref) and (done := self.stream.get(acted.id)):
            result = self.value(each.get("value"))
            return f"my attempt to {self.action(done)} {brief(each.get('status'))}" + f" ({result})" * bool(
                result
            )
        if entry.kind == "option" and isinstance(acted, Proposition):
            return f"I had the option to {self.action(acted)}"
        verb = {"derived": "concluded", "inner": "noted"}.get(entry.kind, "perceived")
        return f"I {verb} {self.proposition(each)}"

    def premise(self, premise: Premise) -> str:
        """A literal, whose term has been opened, as a clause; "" if it tells a reader nothing."""
        atom: Row = premise.term
        names = premise.variables
        if premise.kind == "test":
            if not all(type(side) is int for side in atom[2:]) or not any(names[1:]):
                return ""
            left, right = (f"{_label(n)} {side}".strip() for n, side in zip(names[1:], atom[2:], strict=True))
            return f"{left} {_RELATIONS[atom[1]]} {right}"
        if signature(atom) == ("past", 2) and type(atom[1]) is tuple:
            atom, names = atom[1], ("",) * (len(atom[1]) - 1)
        name = as_written(atom[0])
        if name.startswith(INTERNAL) or name in ("refers", "in", "told", "past"):
            return ""
        if signature(atom) == ("did", 2) and not self.arguments(atom)[1]:
            return ""
        text = self._atom((name, *atom[1:]), names, premise.kind == "holds")
        if premise.kind == "holds":
            return text
        return f"not {text}" if text.startswith(spaced(name)) else f"it was not so that {text}"

    def arguments(self, atom: OpenTerm) -> list[str]:
        """Each argument of an atom in words, with "" for those that are left out."""
        return [self.value(self.from_terms.value(part)) for part in _without_wildcards(atom)[1:]]

    def _atom(self, atom: OpenTerm, variables: Sequence[str], holds: bool) -> str:
        roles = self.from_terms.types.get(atom[0])
        if roles is not None and len(atom) == len(roles) + 2:
            if type(atom[1]) is Handle and (found := self.stream.locate(atom[1].label)):
                entry = found[0].entries[found[1]]
                is_event = entry.proposition.type in ("speech_act", "action_result")
                return self.event(entry) if is_event else self.proposition(entry.proposition)
            return self.proposition(self.from_terms.proposition(_without_wildcards((atom[0], *atom[2:]))))
        if phrase := self._phrase(self.from_terms.proposition(_without_wildcards(atom)), ("reason",)):
            return phrase
        shown = [
            (part, f"{_label(name)} {text}".strip() if type(part) is int else text)
            for part, name, text in zip(atom[1:], variables, self.arguments(atom), strict=True)
            if text
        ]
        texts = [text for _, text in shown]
        # A relation between a named party and one other thing reads as subject, verb and object.
        if (
            holds
            and _VERB.match(atom[0])
            and len(shown) == 2
            and type(shown[0][0]) is str
            and texts[0][0].isupper()
            and type(shown[1][0]) is not int
        ):
            return f"{texts[0]} {spaced(atom[0])} {texts[1]}"
        return _applied(atom[0], texts)

    def _with_roles(self, proposition: Proposition) -> str:
        counters = proposition.type in self.library_names
        texts = [
            text if role.removeprefix("arg").isdigit() else f"{spaced(role)}: {text}"
            for role, value in proposition.roles
            if role not in _LINKS and not (counters and type(value) is int) and (text := self.value(value))
        ]
        return _applied(proposition.type, texts)

    def _phrase(self, value: Symbol | Proposition, manners: Sequence[str] = ("reason", "plain")) -> str:
        name = value.name if isinstance(value, Symbol) else value.type
        if any((name, manner) in self._phrased for manner in manners):
            return clipped(self._wording.words(value, _AS_REASON), _LONGEST_VALUE)
        return ""


def _applied(name: str, arguments: Sequence[str]) -> str:
    return spaced(name) + (f" ({clipped(', '.join(arguments), 2 * _LONGEST_VALUE)})" if arguments else "")


def _label(variable: str) -> str:
    """A variable's name as a word, unless it is a mere letter or the compiler's own."""
    return variable.lower() if len(variable) > 2 and variable[0] != "_" else ""


def _without_wildcards(term: OpenTerm) -> OpenTerm:
    """The atom with `none` for each `_`, and the bare name of each argument that holds one."""

    def ground(part: OpenTerm) -> OpenTerm:
        return ("none",) if type(part) is Var else part if is_ground(part) else (part[0] or "none",)

    return (term[0], *map(ground, term[1:]))
