"""Speech that can never be grounded, and phrases that cannot be filled in."""

from __future__ import annotations

import re
from collections import Counter

from oat_asp.asp.syntax import Atom, Rule
from oat_asp.asp.terms import Var, is_constant, signature
from oat_asp.solver.lint.abstract_interpreter import DEAD, LIKELY
from oat_asp.solver.lint.abstract_terms import ANY, Pool, Shape, is_id, is_speech, is_word, words, written
from oat_asp.solver.lint.matching import slip
from oat_asp.solver.lint.subject import OFFERS, Subject, listed, parts
from oat_asp.spelling import likely_typo

_FIELD = re.compile(r"\{\{|\}\}|\{(?!\?)([^{}]*)\}")
_OPTIONAL = re.compile(r"\{\?[^{}]*\}")
_STRAY_BRACE = re.compile("[{}]")
_OF_THE_SPEECH = ("to", "type")
_ABOUT = ("about", 2)


def check_speech(subject: Subject) -> None:
    if not subject.about_is_mistaken:
        _check_grounding(subject)
    _check_hearers(subject)
    phrases = subject.makers(("phrase", 3))
    others = [rule for rule in subject.rules if phrases and rule not in phrases and not _declares(rule)]
    uses = Counter((part[0], len(part) - 1) for rule in others for part in parts(rule) if type(part) is tuple)
    for rule in phrases:
        for shape, _ in subject.derived(rule, ("phrase", 3)):
            if not subject.is_blamed(rule):
                _check_phrase(subject, rule, shape, uses)


def _declares(rule: Rule) -> bool:
    return any(signature(head) == ("proposition", 1) for head in rule.heads())


def _check_hearers(subject: Subject) -> None:
    """In a society, speech to anyone but a member reaches only the transcript."""
    members = [(name,) if is_constant(name) else name for name in subject.members]
    for rule in subject.own if members else ():
        for hearer in (part[1] for part in parts(rule) if is_speech(part) and is_word(part[1])):
            found = None if hearer in (*members, "Self") else slip(hearer, members)
            if found and not subject.is_blamed(rule):
                cause = f"{found[1]} is not a member of this society"
                subject.report(rule, cause, f"did you mean {found[2]}?", found[0])


def _check_grounding(subject: Subject) -> None:
    offers = [(rule, *pair) for rule in subject.makers(*OFFERS) for pair in subject.derived(rule, *OFFERS)]
    spoken = [
        (rule, shape[1], level) for rule, shape, level in offers if is_speech(shape[1]) and level > DEAD
    ]
    if not spoken:
        return
    hidden = _always_unlifted(subject)
    derivers = subject.program.outline.derivers
    declared = {signature(h) for rule in derivers for h in rule.heads() if subject.schema.declares(h)}

    def can_ground(ground: Shape) -> bool:
        if type(ground) is Var:
            return ground == ANY or (is_id(ground) and ground.name[4:] not in hidden)
        if ground == ("this_decision",):
            return True
        is_name = type(ground) is tuple and len(ground) > 1
        return is_name and (bool(subject.missing) or ground in _names(subject, declared))

    grounded = Pool(shape[1] for shape in subject.possible.shapes(_ABOUT) if can_ground(shape[2]))
    for rule, speech, level in spoken:
        always = not any(other in grounded for each, other, _ in spoken if each is rule)
        if speech in grounded or subject.is_blamed(rule) or not (always or level >= LIKELY):
            continue
        cause = f"{written(speech)} can never be grounded, so it is always vetoed"
        tries = [(r, s) for r in subject.makers(_ABOUT) for s, _ in subject.derived(r, _ABOUT)]
        attempt = next(((r, s[2]) for r, s in tries if speech in Pool([s[1]])), None)
        if attempt is None:
            advice = "add about(Speech, Id), with the id of the proposition that it rests on"
            subject.report(rule, cause, advice)
        elif not subject.is_blamed(attempt[0]):
            ground = written(attempt[1]) if type(attempt[1]) is not Var else "what it is about"
            why = "is unlifted" if is_id(attempt[1]) else "is not the id or name of a declared proposition"
            subject.report(attempt[0], cause, f"{ground} {why}; give the first argument of a lifted one")


def _names(subject: Subject, declared: set[tuple[str, int]]) -> Pool:
    return Pool(name for name in subject.column(1, *declared) if not is_id(name))


def _always_unlifted(subject: Subject) -> set[str]:
    """The types of which every percept is kept out of the stream."""
    return {
        literal.term[0]
        for rule in subject.makers(("unlifted", 1))
        if len(rule.body) == 1 and isinstance(literal := rule.body[0], Atom)
        if subject.schema.declares(literal.term) and literal.term[1] == rule.heads()[0][1]
        if all(type(part) is Var for part in literal.term[1:])
    }


def _check_phrase(subject: Subject, rule: Rule, phrase: Shape, uses: Counter[tuple[str, int]]) -> None:
    _, kind, manner, template = phrase
    if type(template) not in (str, Var):
        subject.report(rule, f"the template {written(template)} is not text", "put the words in quotes")
        return
    if type(kind) is tuple and len(kind) > 1:
        advice = f"write {kind[0]} alone, and its roles in the template, as {{role}}"
        subject.report(rule, f"a phrase is for a type, and {written(kind)} is a term", advice, kind[0])
        return
    name = next(words(kind), "")
    if not is_word(kind) or name in subject.unknown or type(template) is not str:
        return
    declared = subject.schema.types.get(name)
    arities = [arity for each, arity in uses if each == name]
    contents = [speech[3] for speech in subject.speech]
    if declared is None and not arities and type(kind) is tuple and name not in subject.excused:
        meant = likely_typo(
            name, [*subject.schema.types, *(word for each in contents for word in words(each))]
        )
        if meant or not any(type(content) is Var for content in contents):
            advice = f"did you mean {meant}?" if meant else "name the type of a speech's Content"
            subject.report(rule, f"no speech has content of the type {name}", advice, name)
        return
    is_content = declared is not None or any(type(each) is Var or name in words(each) for each in contents)
    if not is_content and name in (next(words(speech[2]), "") for speech in subject.speech):
        advice = f"name the type of its Content, such as {listed(next(words(c), '') for c in contents)}"
        subject.report(
            rule, f"{name} is a type of speech, and a phrase is for a type of content", advice, name
        )
        return
    manners = [("plain",), *(speech[4] for speech in subject.speech)]
    if manner not in manners and (found := slip(manner, manners)):
        subject.report(rule, f"no speech has the manner {found[1]}", f"did you mean {found[2]}?", found[0])
        return
    if _STRAY_BRACE.search(_OPTIONAL.sub("", _FIELD.sub("", template))):
        subject.report(rule, "this template has an unpaired brace", "write {role}, or {{ and }} for a brace")
        return
    roles = [role.name for role in declared or ()]
    roles += [f"arg{n + 1}" for n in range(max((a for a in arities if a != len(roles)), default=0))]
    for field in (found for found in _FIELD.finditer(template) if found[1] is not None):
        path, _, style = field[1].partition(":")
        role = path.partition(".")[0]
        meant = likely_typo(role, roles)
        if role in (*roles, *_OF_THE_SPEECH):
            if style in ("", "words"):
                continue
            cause, advice = f"{field[0]} has an unknown style", f"write {{{path}}} or {{{path}:words}}"
        elif not arities and not meant and role.isidentifier() and any(map(_may_refer, contents)):
            continue
        else:
            cause = f"{field[0]} names no role of {name}"
            advice = f"did you mean {{{meant}}}?" if meant else f"its roles are {listed(roles, 12) or 'none'}"
            advice += "" if declared is not None else f"; to name them, declare proposition({name}(...))"
        subject.report(rule, cause, advice, field[0])
        return


def _may_refer(content: Shape) -> bool:
    """Content that is a percept's id has that percept's undeclared roles too."""
    return content == ANY or is_id(content)
