"""Puts atoms, propositions and actions into the author's words, without the libraries' bookkeeping."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from oat_asp.asp.terms import Op, Row, Var, is_ground, signature
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.wording import Wording
from oat_asp.notation.brief import brief
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, embedded
from oat_asp.solver.schema import Schema
from oat_asp.solver.whynot.findings import Premise
from oat_asp.stream.record import Entry, Handle, OpenTerm
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.clauses import Argument, bracketed, clause, comparison, spaced
from oat_asp.tools.explain.formatting import INTERNAL, as_written, clipped, listed
from oat_asp.tools.explain.stored_rules import RuleRevision

_LONGEST_QUOTE = 200
_LONGEST_VALUE = 120
_AS_REASON = Proposition("speak", (("manner", Symbol("reason")),))
_LINKS = ("about", "in_response_to")


def quoted(text: object) -> str:
    return f'"{clipped(str(text), _LONGEST_QUOTE)}"'


class PlainWords:
    """Words come from the agent's own `phrase` templates, in the manner `reason` or else `plain`.

    A nested term is bookkeeping, and is left out, if it has no phrase and only the libraries use its name.
    """

    def __init__(
        self,
        stream: Stream,
        rules: RuleRevision | None = None,
        phrases: Sequence[Row] = (),
        from_terms: FromTerms | None = None,
    ) -> None:
        self.stream, self.rules, self.from_terms = stream, rules, from_terms or FromTerms(Schema({}))
        self.library_names = rules.library_names if rules else frozenset()
        self._wording = Wording(phrases, stream.get)
        self._phrased = {
            (brief(self.from_terms.value(k)), brief(self.from_terms.value(m))) for k, m, _ in phrases
        }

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

    def gist(self, entry: Entry) -> str:
        """What a library derived, without its bookkeeping; "" for other entries, or if shown in full."""
        inner = entry.kind == "derived" and self.rules and not self.rules.full
        folds = inner and any(each.type in self.library_names for each in embedded(entry.proposition))
        return self.proposition(entry.proposition) if folds else ""

    def action(self, action: Proposition) -> str:
        """What would follow "to", as in `wait` or `say "Stop." to Ann`."""
        if action.type == "silence":
            return "keep quiet"
        if action.type != "speak":
            return self._phrase(action) or self._with_roles(action) + self._objects(action)
        manner = action.get("manner")
        how = "" if manner in (None, Symbol("plain"), action.get("type")) else f" ({spaced(brief(manner))})"
        return f"say {quoted(self.utterance(action))} to {self.entity(action.get('to'))}{how}"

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
        if each.type in ("speech_act", "overheard"):
            to = f" to {self.entity(each.get('hearer'))}" * ("hearer" in each)
            words = quoted(each.get("utterance")) if "utterance" in each else self.value(each.get("content"))
            return f"{self.entity(each.get('speaker'))} said{to}{force}" + (f": {words}" if words else "")
        acted = each.get("action")
        if each.type == "action_result" and isinstance(acted, Ref) and (done := self.stream.get(acted.id)):
            result = self.value(each.get("value"))
            return f"my attempt to {self.action(done)} {brief(each.get('status'))}" + f" ({result})" * bool(
                result
            )
        if entry.kind == "option" and isinstance(acted, Proposition):
            return f"I had the option to {self.action(acted)}"
        verb = {"derived": "concluded", "inner": "noted"}.get(entry.kind, "perceived")
        is_bare = not self._roles(each) and (each.type, "reason") not in self._phrased
        return f"I {verb} {spaced(each.type)}" if is_bare else f"I {verb} that {self.fact(each)}"

    def fact(self, proposition: Proposition, holds: bool = True) -> str:
        """A clause that says that a proposition was so, or that it was not."""
        is_whole = holds or len(proposition.roles) >= len(self.from_terms.types.get(proposition.type, ()))
        if is_whole and (phrase := self._phrase(proposition, ("reason",))):
            return "it was not so that " * (not holds) + phrase
        return clause(proposition.type, self._roles(proposition), holds)

    def phrased(self, ids: Iterable[str]) -> list[str]:
        """The clauses for those of these propositions that were derived, and have a phrase as a reason."""
        derived = (each for each in map(self.stream.entry, ids) if each and each.kind == "derived")
        return list(filter(None, (self._phrase(each.proposition, ("reason",)) for each in derived)))

    def premise(self, premise: Premise) -> str:
        """A literal, whose term has been opened, as a clause; "" if it tells a reader nothing."""
        atom: Row = premise.term
        names = premise.variables
        if premise.kind == "test":
            if not all(type(side) is int for side in atom[2:]) or not any(names[1:]):
                return ""
            left, right = (
                Argument(_label(n), str(side), True) for n, side in zip(names[1:], atom[2:], strict=True)
            )
            return comparison(left, atom[1], right)
        if signature(atom) == ("past", 2) and type(atom[1]) is tuple:
            atom, names = atom[1], ()
        name = as_written(atom[0])
        if name.startswith(INTERNAL) or name in ("refers", "in", "told", "past", "member", "society_member"):
            return ""
        if signature(atom) == ("did", 2):
            deed = self.arguments(atom)[1]
            return deed and f"I had {'' if premise.kind == 'holds' else 'not '}chosen to {deed}"
        text = self.atom((name, *atom[1:]), names, premise.kind == "holds")
        return f"{text}, and no other" if text and premise.alone else text

    def reads_well(self, premise: Premise) -> bool:
        """Whether its clause has a subject, a phrase or declared roles, and so can stand beside a comment."""
        name = premise.term[0]
        is_known = name in self.from_terms.types or (name, "reason") in self._phrased or name == "past"
        return is_known or not self.premise(premise).startswith(("it ", "there "))

    def arguments(self, atom: OpenTerm) -> list[str]:
        """Each argument of an atom in words, with "" for those that are left out."""
        return [self.value(self.from_terms.value(part)) for part in _without_wildcards(atom)[1:]]

    def atom(self, atom: OpenTerm, variables: Sequence[str] = (), holds: bool = True) -> str:
        """A clause that says that an atom held or did not; "" if all that it held for is left out."""
        roles = self.from_terms.types.get(atom[0])
        if roles is not None and len(atom) == len(roles) + 2:
            if type(atom[1]) is Handle and (entry := self.stream.entry(atom[1].label)):
                is_event = entry.proposition.type in ("speech_act", "overheard", "action_result")
                return self.event(entry) if is_event else self.fact(entry.proposition, holds)
            return self.fact(self.from_terms.proposition(_without_wildcards((atom[0], *atom[2:]))), holds)
        if (atom[0], "reason") in self._phrased and (holds or is_ground(atom)):
            return self.fact(self.from_terms.proposition(_without_wildcards(atom)), holds)
        usual = self.rules.names.labels if self.rules else {}
        labels = dict(enumerate(map(_label, variables)))
        shown = [
            Argument(
                labels.get(n) or _label(usual.get((signature(atom), n), "")), text, type(atom[n + 1]) is int
            )
            for n, text in enumerate(self.arguments(atom))
            if text
        ]
        # An atom that only links ids or bookkeeping says nothing by holding.
        return "" if holds and atom[1:] and not shown else clause(atom[0], shown, holds)

    def _roles(self, proposition: Proposition) -> list[Argument]:
        counters = proposition.type in self.library_names
        return [
            Argument(
                "" if role.removeprefix("arg").isdigit() else spaced(role),
                text,
                isinstance(value, int | Decimal),
            )
            for role, value in proposition.roles
            if role not in _LINKS and not (counters and type(value) is int) and (text := self.value(value))
        ]

    def _objects(self, action: Proposition) -> str:
        """For an action whose arguments are all ids, what they are, as in ` (the order S1.f1)`."""
        ids = [value.id for role, value in action.roles if role not in _LINKS and isinstance(value, Ref)]
        found = [] if self._roles(action) else filter(None, map(self.stream.get, ids))
        return bracketed([Argument("", f"the {spaced(each.type)} {each.id}") for each in found])

    def _with_roles(self, proposition: Proposition) -> str:
        return spaced(proposition.type) + bracketed(self._roles(proposition))

    def _phrase(self, value: Symbol | Proposition, manners: Sequence[str] = ("reason", "plain")) -> str:
        name = value.name if isinstance(value, Symbol) else value.type
        if any((name, manner) in self._phrased for manner in manners):
            return clipped(self._wording.words(value, _AS_REASON), _LONGEST_VALUE)
        return ""


def _label(variable: str) -> str:
    """A variable's name as words, unless it is a mere letter or the compiler's own."""
    return (
        re.sub("(?<=[a-z])(?=[A-Z])", " ", variable).lower()
        if len(variable) > 2 and variable not in ("Most", "Least") and variable[0] != "_"
        else ""
    )


def _without_wildcards(term: OpenTerm) -> OpenTerm:
    """The atom with `none` for each `_`, and the bare name of each argument that holds one."""

    def ground(part: OpenTerm) -> OpenTerm:
        if type(part) in (Var, Op):
            return ("none",)
        return part if is_ground(part) else (part[0] or "none",)

    return (term[0], *map(ground, term[1:]))
