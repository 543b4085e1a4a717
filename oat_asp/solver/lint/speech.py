"""Speech that can never be grounded, and phrases that cannot be filled in."""

from __future__ import annotations

from collections import Counter

from oat_asp.asp.syntax import Atom, Rule
from oat_asp.asp.terms import Function, Term, Var, name_of, signature, word_term
from oat_asp.notation.template import parse_template
from oat_asp.solver.lint.abstract_interpreter import DEAD, LIKELY
from oat_asp.solver.lint.abstract_terms import UNKNOWN, ShapeIndex, is_id, is_speech, is_word, words, written
from oat_asp.solver.lint.linter import Linter, listed
from oat_asp.solver.lint.matching import misspelling
from oat_asp.solver.vocabulary import OFFERS
from oat_asp.spelling import likely_typo

_OF_THE_SPEECH = ("to", "type")
_ABOUT = ("about", 2)


def check_speech(linter: Linter) -> None:
    if not linter.about_is_mistaken:
        _check_grounding(linter)
    _check_hearers(linter)
    phrases = linter.makers(("phrase", 3))
    wording = {*phrases, *linter.interpreter.makers.get(("proposition", 1), ())}
    others = [rule for rule in linter.rules if phrases and rule not in wording]
    uses = Counter(signature(part) for rule in others for part in rule.subterms() if type(part) is tuple)
    for rule, shape, _ in linter.instances(("phrase", 3)):
        if not linter.is_blamed(rule):
            _check_phrase(linter, rule, shape, uses)


def _check_hearers(linter: Linter) -> None:
    """In a society, speech to anyone but a member reaches only the transcript."""
    members = list(map(word_term, linter.members))
    for rule in linter.own if members else ():
        for hearer in (part[1] for part in rule.subterms() if is_speech(part) and is_word(part[1])):
            found = None if hearer in (*members, "Self") else misspelling(hearer, members)
            if found and not linter.is_blamed(rule):
                cause = f"{found.written} is not a member of this society"
                linter.report(rule, cause, found.advice, found.word)


def _check_grounding(linter: Linter) -> None:
    offers = linter.instances(*OFFERS)
    spoken = [
        (rule, shape[1], level) for rule, shape, level in offers if is_speech(shape[1]) and level > DEAD
    ]
    if not spoken:
        return
    hidden = _always_unlifted(linter)

    def can_ground(ground: Term) -> bool:
        if type(ground) is Var:
            return ground == UNKNOWN or (is_id(ground) and ground.name[4:] not in hidden)
        if ground == ("this_decision",):
            return True
        is_name = type(ground) is tuple and len(ground) > 1
        return is_name and (bool(linter.missing) or ground in linter.names)

    grounded = ShapeIndex(shape[1] for shape in linter.interpreter.shapes(_ABOUT) if can_ground(shape[2]))
    for rule, speech, level in spoken:
        always = not any(other in grounded for each, other, _ in spoken if each is rule)
        if speech in grounded or linter.is_blamed(rule) or not (always or level >= LIKELY):
            continue
        cause = f"{written(speech)} can never be grounded, so it is always vetoed"
        tries = linter.instances(_ABOUT)
        attempt = next(((r, s[2]) for r, s, _ in tries if speech in ShapeIndex([s[1]])), None)
        if attempt is None:
            advice = "add about(Speech, Id), with the id of the proposition that it rests on"
            linter.report(rule, cause, advice)
        elif not linter.is_blamed(attempt[0]):
            ground = written(attempt[1]) if type(attempt[1]) is not Var else "what it is about"
            why = "is unlifted" if is_id(attempt[1]) else "is not the id or name of a declared proposition"
            linter.report(attempt[0], cause, f"{ground} {why}; give the first argument of a lifted one")


def _always_unlifted(linter: Linter) -> set[str]:
    """The types of which every percept is kept out of the stream."""
    return {
        name_of(literal.term)
        for rule in linter.makers(("unlifted", 1))
        if len(rule.body) == 1 and isinstance(literal := rule.body[0], Atom)
        if linter.schema.declares(literal.term) and literal.term[1] == rule.heads()[0][1]
        if all(type(part) is Var for part in literal.term[1:])
    }


def _check_phrase(linter: Linter, rule: Rule, phrase: Function, uses: Counter[tuple[str, int]]) -> None:
    _, kind, manner, template = phrase
    if type(template) not in (str, Var):
        linter.report(rule, f"the template {written(template)} is not text", "put the words in quotes")
        return
    if type(kind) is tuple and len(kind) > 1:
        advice = f"write {kind[0]} alone, and its roles in the template, as {{role}}"
        linter.report(rule, f"a phrase is for a type, and {written(kind)} is a term", advice, name_of(kind))
        return
    name = next(words(kind), "")
    if not is_word(kind) or name in linter.unknown or type(template) is not str:
        return
    declared = linter.schema.types.get(name)
    arities = [arity for each, arity in uses if each == name]
    if manner == ("reason",):
        # Explanations word any predicate in this manner.
        arities += [len(head) - 1 for each in linter.rules for head in each.heads() if head[0] == name]
    contents = [speech[3] for speech in linter.speech]
    if declared is None and not arities and type(kind) is tuple and name not in linter.excused:
        meant = likely_typo(
            name, [*linter.schema.types, *(word for each in contents for word in words(each))]
        )
        if meant or not any(type(content) is Var for content in contents):
            advice = f"did you mean {meant}?" if meant else "name the type of a speech's Content"
            linter.report(rule, f"no speech has content of the type {name}", advice, name)
        return
    is_content = declared is not None or any(type(each) is Var or name in words(each) for each in contents)
    if not is_content and name in (next(words(speech[2]), "") for speech in linter.speech):
        advice = f"name the type of its Content, such as {listed(next(words(c), '') for c in contents)}"
        linter.report(
            rule, f"{name} is a type of speech, and a phrase is for a type of content", advice, name
        )
        return
    manners = [("plain",), ("reason",), *(speech[4] for speech in linter.speech)]
    if manner not in manners and (found := misspelling(manner, manners)):
        linter.report(rule, f"no speech has the manner {found.written}", found.advice, found.word)
        return
    if parse_template(template).stray:
        linter.report(rule, "this template has an unpaired brace", "write {role}, or {{ and }} for a brace")
        return
    roles = [role.name for role in declared or ()]
    roles += [f"arg{n + 1}" for n in range(max((a for a in arities if a != len(roles)), default=0))]
    for field in parse_template(template).placeholders():
        path, style = field.path, field.style
        role = path.partition(".")[0]
        meant = likely_typo(role, roles)
        if role in (*roles, *_OF_THE_SPEECH):
            if style in ("", "words", "duration", "date"):
                continue
            cause, advice = f"{field} has an unknown style", f"write {{{path}}} or {{{path}:words}}"
        elif not arities and not meant and role.isidentifier() and any(map(_may_refer, contents)):
            continue
        else:
            cause = f"{field} names no role of {name}"
            advice = f"did you mean {{{meant}}}?" if meant else f"its roles are {listed(roles, 12) or 'none'}"
            advice += "" if declared is not None else f"; to name them, declare proposition({name}(...))"
        linter.report(rule, cause, advice, str(field))
        return


def _may_refer(content: Term) -> bool:
    """Content that is a percept's id has that percept's undeclared roles too."""
    return content == UNKNOWN or is_id(content)
