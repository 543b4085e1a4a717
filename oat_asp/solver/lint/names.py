"""Misspelt predicates, wrong arities, and atoms that are out of reach where they are read."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Signature, Term, name_of, signature
from oat_asp.shipped import RULES
from oat_asp.solver.functions import TESTS
from oat_asp.solver.lint.linter import Linter, listed, place
from oat_asp.solver.schema import Schema
from oat_asp.solver.vocabulary import CHOICE, SENSED, WRITTEN
from oat_asp.spelling import likely_typo

SOCIETY = {("own_name", 1), ("society_member", 2)}
_FORMS = {
    "about": "about(Action, Id)",
    "age": "age(Id, Seconds)",
    "attachment": "attachment(Entity, Horizon, Weight)",
    "candidate": "candidate(Action), or candidate(one; other) for several",
    "did": "did(Id, Action)",
    "do": "do(Action)",
    "effect": "effect(Action, Entity, Horizon, Delta, Because), with a Future last if it has one",
    "future": "future(Future, Percent)",
    "guardrail": "guardrail(Entity, Horizon, Floor, Penalty)",
    "in": "in(Id, Situation)",
    "in_response_to": "in_response_to(Action, Act)",
    "member": "member(Set, Value)",
    "past": "past(Atom, CyclesAgo)",
    "phrase": "phrase(ContentType, Manner, Template)",
    "proposition": "proposition(type(role, ...))",
    "refers": "refers(Id, Role, Ref)",
    "told": "told(Story, Atom)",
    "veto": "veto(Critic, Action)",
    "wellbeing": "wellbeing(Entity, Horizon, Level)",
}


def check_names(linter: Linter) -> None:
    _check_heads(linter)
    names = _Names(linter)
    for predicate, readers in names.read.items():
        names.check_read(predicate, [rule for rule in readers if not rule.library])
    for predicate, makers in names.made.items():
        names.check_made(predicate, [rule for rule in makers if not rule.library])
    for rule in linter.own:
        for atom, _ in rule.reads():
            if signature(atom) == ("past", 2) and type(atom[1]) is tuple:
                _check_past(linter, rule, atom[1])
            elif not linter.is_blamed(rule):
                names.check_phase(rule, signature(atom))
    linter.unknown.update(name for name, _ in SOCIETY - names.made.keys())


def _check_heads(linter: Linter) -> None:
    """An author's atoms must not merge with those of internal sensing, or pass for a proposition."""
    for rule in linter.own:
        for name, arity in map(signature, rule.heads()):
            if (name, arity) in SENSED - WRITTEN and name not in linter.missing:
                cause = f"{name}/{arity} is built in, as {_FORMS[name]}, and this would be mixed up with it"
                linter.report(rule, cause, f"choose another name, such as my_{name}", name, fault=True)
                linter.missing.add(name)
                linter.unknown.add(name)
            elif name[0] == "-" and linter.schema.declares((name[1:], *[0] * arity)):
                cause = f"{name} is the negation of a declared type, and the stream cannot hold one"
                advice = f"declare a type of its own, such as not_{name[1:]}, or a role for yes and no"
                linter.report(rule, cause, advice, name[1:], fault=True)


class _Names:
    def __init__(self, linter: Linter) -> None:
        self.linter = linter
        self.read: dict[Signature, list[Rule]] = defaultdict(list)
        self.made: dict[Signature, list[Rule]] = defaultdict(list)
        for rule in linter.rules:
            for atom, _ in rule.reads():
                self.read[signature(atom)].append(rule)
            for atom in rule.heads():
                self.made[signature(atom)].append(rule)
        declared = {(name, len(roles) + 1) for name, roles in linter.schema.types.items()}
        self.given = declared | SENSED | CHOICE | SOCIETY
        self.heeded = declared | WRITTEN | SOCIETY | linter.program.defined | set(linter.schema.reports)
        self.defined = self.given | self.heeded | self.made.keys()
        self.wanted = self.heeded | self.read.keys()
        self.told: set[Signature] = set()

    def check_read(self, predicate: Signature, readers: list[Rule]) -> None:
        name, linter = predicate[0], self.linter
        if not readers or predicate in self.defined or name in linter.missing:
            return
        meant = _meant(predicate, self.defined)
        unread = (
            meant is not None and meant not in self.wanted | self.given and not self.made[meant][0].library
        )
        linter.unknown.add(name)
        if meant and unread:
            self.told.add(meant)
            if len({rule.line for rule in readers}) > len({rule.line for rule in self.made[meant]}):
                self._tell_unread(meant, predicate, self.made[meant])
                return
        for rule in readers:
            if meant and meant[0] == name:
                cause, advice = _wrong_arity(predicate, meant[1]), self._form(meant)
            else:
                cause = f"nothing derives or declares {_slash(predicate)}, so it never holds"
                advice = f"did you mean {meant[0]}?" if meant else self._how_to_give(predicate)
                advice += f" ({place(self.made[meant][0])} derives that)" if meant and unread else ""
            linter.report(rule, cause, advice, name)

    def check_made(self, predicate: Signature, makers: list[Rule]) -> None:
        name, linter = predicate[0], self.linter
        if not makers or predicate in self.wanted or predicate in self.told or name in linter.excused:
            return
        if name == "speak":
            advice = "offer it, as candidate(speak(...)) or subordinate(speak(...))"
            linter.report(makers[0], "speak is an action, so as a head it does nothing", advice, name)
            linter.unknown.add("candidate")
            return
        meant = _meant(predicate, self.wanted - SOCIETY)
        if meant and not any(meant in rule.uses() for rule in makers):
            self._tell_unread(predicate, meant, makers)
        elif ("_" in name or name == "table") and (library := _library_inputs().get(_slash(predicate))):
            advice = f'it belongs to a library; add #include "{library}".'
            linter.report(makers[0], f"nothing reads {_slash(predicate)}", advice, name)

    def _tell_unread(self, predicate: Signature, meant: Signature, makers: list[Rule]) -> None:
        name = predicate[0]
        for rule in makers:
            if meant[0] == name:
                cause, advice = _wrong_arity(predicate, meant[1]), self._form(meant)
            else:
                cause, advice = f"nothing reads {_slash(predicate)}", f"did you mean {meant[0]}?"
            self.linter.report(rule, cause, advice, name)
            if meant == ("proposition", 1):
                self._withdraw(rule.heads()[0][1:])
        self.linter.unknown.add(meant[0])

    def _withdraw(self, declarations: tuple[Term, ...]) -> None:
        """Takes back what was said of types that a mistaken declaration was to give."""
        names = {name_of(each) for each in declarations if type(each) is tuple}
        self.linter.findings[:] = [each for each in self.linter.findings if each.word not in names]
        self.linter.unknown |= names
        self.linter.missing |= names
        self.linter.excused |= names

    def _form(self, predicate: Signature) -> str:
        name = predicate[0]
        if name in self.linter.schema.types and predicate in self.given:
            return f"write {atom_form(name, self.linter.schema)}; the id comes first"
        if name in _FORMS and predicate in WRITTEN | SENSED | CHOICE:
            return f"write {_FORMS[name]}"
        rule = next(iter(self.made.get(predicate) or self.read.get(predicate) or ()), None)
        return f"{place(rule)} has {_slash(predicate)}" if rule else f"write {_slash(predicate)}"

    @staticmethod
    def _how_to_give(predicate: Signature) -> str:
        if library := _library_outputs().get(predicate):
            return f'give it a rule, or add #include "{library}". if you mean that library\'s'
        percept = f"declare a percept with proposition({predicate[0]}(...)), " * bool(predicate[1])
        return f"{percept}give it a rule, or write #defined {_slash(predicate)}. if it may be absent"

    def check_phase(self, rule: Rule, predicate: Signature) -> None:
        """A phase sees only what earlier phases derive."""
        makers = self.made.get(predicate)
        if not makers or predicate in self.given or predicate[0] in self.linter.unknown or not rule.head:
            return
        phases = {_PHASES.index(maker.part) if not maker.is_fact else 0 for maker in makers}
        if min(phases) > _PHASES.index(rule.part):
            later = _PHASES[min(phases)]
            cause = f"{_slash(predicate)} is derived only in #program {later}, after this rule has run"
            advice = "move one of the two rules, or declare it as a proposition and read it with past/2"
            self.linter.report(rule, cause, advice, predicate[0])


_PHASES = ("observe", "base", "act")


@cache
def _library_inputs() -> dict[str, str]:
    """The library to include, for each predicate that an author gives to one."""
    found: dict[str, str] = {}
    for file in sorted(RULES.glob("*.lp"), reverse=True):
        text = "".join(each.read_text("utf-8") for each in (file, *file.with_suffix("").glob("*.lp")))
        found |= dict.fromkeys(re.findall(r"^#defined (\w+/\d+)", text, re.MULTILINE), f"oat/{file.name}")
    return found


@cache
def _library_outputs() -> dict[Signature, str]:
    """The library to include, for each predicate that its header lists under Gives."""
    found = {(name, 2): "oat/data.lp" for name in TESTS}
    for file in sorted(RULES.glob("*.lp")):
        gives = re.search(r"^% Gives.*(\n%  .*)*", file.read_text("utf-8"), re.MULTILINE)
        for name, arguments in re.findall(r"(\w+)\(([A-Z][\w, ]*)\)", gives[0] if gives else ""):
            found.setdefault((name, arguments.count(",") + 1), f"oat/{file.name}")
    return {predicate: library for predicate, library in found.items() if predicate not in WRITTEN}


def _check_past(linter: Linter, rule: Rule, atom: Function) -> None:
    name, types = name_of(atom), linter.schema.types
    if linter.schema.declares(atom) or name in linter.missing:
        return
    if name in types:
        cause = _wrong_arity(signature(atom), len(types[name]) + 1)
        advice = f"write past({atom_form(name, linter.schema)}, CyclesAgo); the id comes first"
    else:
        cause = f"past holds only declared types, and {name} is not one"
        meant = likely_typo(name, types)
        advice = (
            f"did you mean {meant}?" if meant else f"declare it with proposition({name}(...)), or use did/2"
        )
    linter.report(rule, cause, advice, name)


def atom_form(name: str, schema: Schema, first: tuple[str, ...] = ("Id",)) -> str:
    roles = [role.name.title().replace("_", "") for role in schema.types[name]]
    return f"{name}({listed([*first, *roles], 20)})" if first or roles else name


def _meant(predicate: Signature, known: set[Signature]) -> Signature | None:
    """The same name with another arity, or else a name that is a slip away."""
    name, arity = predicate
    if namesakes := [each for each in known if each[0] == name and each != predicate]:
        return min(namesakes, key=lambda each: (abs(each[1] - arity), each))
    others = (other for other, count in known if count == arity and other.lstrip("-") != name.lstrip("-"))
    return (near, arity) if (near := likely_typo(name, others)) else None


def _slash(predicate: Signature) -> str:
    return f"{predicate[0]}/{predicate[1]}"


def _wrong_arity(predicate: Signature, takes: int) -> str:
    name, arity = predicate
    return f"{name} has {arity} argument{'s' * (arity != 1)} here, but takes {takes}"
