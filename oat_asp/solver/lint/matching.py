"""Constants and actions that nothing can match, and derived propositions of the wrong form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from oat_asp.asp.syntax import Comparison, Rule
from oat_asp.asp.terms import NONE, Function, Term, Var, name_of, signature
from oat_asp.solver.lint.abstract_interpreter import ALWAYS, DEAD, LIKELY
from oat_asp.solver.lint.abstract_terms import (
    NUMBER,
    UNKNOWN,
    ShapeIndex,
    fill,
    fill_atom,
    is_id,
    is_word,
    meet,
    words,
    written,
)
from oat_asp.solver.lint.linter import ACTIONS, Linter, listed, place
from oat_asp.solver.vocabulary import CHOICE, OFFERS, is_matter, without_past
from oat_asp.spelling import likely_typo

_MAX_SPELLINGS = 50


def check_matching(linter: Linter) -> None:
    for rule in linter.own:
        for atom, needed in rule.reads():
            if not linter.is_blamed(rule):
                _check_read(linter, rule, without_past(atom), needed)
        if rule.body and not linter.is_blamed(rule):
            _check_equations(linter, rule)
    for rule in linter.program.outline.derivers:
        if not rule.library and not linter.is_blamed(rule):
            _check_derived(linter, rule)
    _check_actions(linter)
    _check_values(linter)


class Slip(NamedTuple):
    """A misspelt `word`, as the rule has it `written`, and as it was probably `meant`."""

    word: str
    written: str
    meant: str

    @property
    def advice(self) -> str:
        return f"did you mean {self.meant}?"


def misspelling(wanted: Term, shapes: Iterable[Term]) -> Slip | None:
    """The word that alone keeps `wanted` from one of these shapes, if it looks like a slip."""
    for shape in shapes:
        differences = list(_differences(wanted, shape))
        if len(differences) == 1 and all(type(each) in (str, tuple) for each in differences[0]):
            one, other = (each[:1] if type(each) is tuple else each for each in differences[0])
            word, meant = next(words(one)), next(words(other))
            if one != other and (word == meant or likely_typo(word, [meant])):
                return Slip(word, written(one), written(other))
    return None


def _differences(one: Term, other: Term) -> Iterator[tuple[Term, Term]]:
    if type(one) is tuple and type(other) is tuple and len(one) == len(other) > 1:
        if one[0] != other[0]:
            yield one, other
        for pair in zip(one[1:], other[1:], strict=True):
            yield from _differences(*pair)
    elif meet(one, other) is None:
        yield one, other


def _check_read(linter: Linter, rule: Rule, atom: Function, needed: bool) -> None:
    interpreter = linter.interpreter
    predicate, wanted = signature(atom), fill(atom, {})
    if atom[0] in linter.unknown or all(type(part) is Var for part in atom[1:]):
        return
    if linter.schema.declares(atom):
        _check_percept(linter, rule, atom)
    elif wanted not in interpreter.pool(predicate) and (shapes := interpreter.shapes(predicate)):
        found, is_table = misspelling(wanted, shapes), interpreter.is_fixed(predicate)
        is_setting = is_table and (len(shapes) < 2 or not needed) or predicate in linter.program.defined
        is_optional = any(maker.library or maker.file == "facts" for maker in interpreter.makers[predicate])
        if found or not (is_setting or is_optional):
            advice = found.advice if found else f"there is only {listed(map(written, shapes), 3)}"
            linter.report(
                rule, f"nothing can match {written(atom)}", advice, found.word if found else name_of(atom)
            )


def _check_percept(linter: Linter, rule: Rule, atom: Function) -> None:
    """Input can give a declared type any value of the right kind."""
    kind, wanted, interpreter = name_of(atom), fill_atom(atom, {}), linter.interpreter
    given = interpreter.given(signature(atom))
    shapes = interpreter.shapes(signature(atom)) if linter.makers(signature(atom)) else {}
    made = [shape for shape in shapes if shape != given]
    if wanted in ShapeIndex(made):
        return
    cause = f"nothing can match {written(atom)}"
    if found := misspelling(wanted, made):
        linter.report(rule, f"no rule derives {written(atom)}", found.advice, found.word)
        return
    if is_word(wanted[1]) or type(wanted[1]) is int:
        linter.report(rule, cause, "the first argument is the id, which is opaque; use a variable", kind)
        return
    for role, value in zip(linter.schema.types[kind], wanted[2:], strict=True):
        word = next(words(value), "") if value != NONE else ""
        if role.kind == "number" and word:
            linter.report(rule, cause, f"its role {role.name} is a number", word)
        elif role.kind == "set" and (word and is_word(value) or type(value) is int):
            advice = f"its role {role.name} is a set, so read it with member(Handle, {written(value)})"
            linter.report(rule, cause, advice, word)


def _check_values(linter: Linter) -> None:
    """Two spellings of what input may put in one role, which differ by a swap or by a letter inside."""
    uses: dict[tuple[str, int], dict[str, list[Rule]]] = defaultdict(lambda: defaultdict(list))
    for rule in linter.own:
        for atom, _ in rule.reads():
            atom = without_past(atom)
            for n in range(2, len(atom)) if linter.schema.declares(atom) else ():
                if is_word(atom[n]):
                    uses[name_of(atom), n][next(words(atom[n]))].append(rule)
    for (kind, _), spellings in uses.items():
        ranked = sorted(spellings, key=lambda word: -len(spellings[word]))[:_MAX_SPELLINGS]
        for n, word in enumerate(ranked):
            alike = [each for each in ranked[:n] if _is_garbled(word, each)]
            rule, *others = spellings[word]
            if not others and not linter.is_blamed(rule) and (meant := likely_typo(word, alike)):
                cause = f"{kind} has {word} here, and {meant} at {place(spellings[meant][0])}"
                linter.report(rule, cause, "spell both as the input does", word)


def _is_garbled(word: str, other: str) -> bool:
    inside = abs(len(word) - len(other)) == 1 and word[:1] == other[:1] and word[-1:] == other[-1:]
    return max(len(word), len(other)) > 4 and (inside or sorted(word) == sorted(other))


def _check_equations(linter: Linter, rule: Rule) -> None:
    for test in rule.body:
        if not isinstance(test, Comparison) or test.relations not in (("=",), ("!=",)):
            continue
        for variable, constant in (test.terms, test.terms[::-1]):
            if type(variable) is not Var or not is_word(constant) or constant == NONE:
                continue
            values = [
                shape[n]
                for atom, needed in rule.reads()
                for n in range(1, len(atom))
                if needed and atom[n] == variable
                for shape in linter.interpreter.shapes(signature(atom))
            ]
            if constant not in values and (found := misspelling(constant, values)):
                cause = f"no rule gives {variable.name} the value {found.written}"
                linter.report(rule, cause, found.advice, found.word)
                return


def _check_derived(linter: Linter, rule: Rule) -> None:
    found = [pair for pair in linter.interpreter.derived(rule) if linter.schema.declares(pair[0])]
    for head in filter(linter.schema.declares, rule.heads()):
        kind, shapes = name_of(head), [shape for shape, _ in found if shape[0] == head[0]]
        names = [shape[1] for shape in shapes]
        if (
            names
            and all(is_word(name) or type(name) is int or name == NUMBER for name in names)
            or _reuses_id(linter, rule, head)
        ):
            cause = f"{written(head)}: its first argument must be a compound term that names it"
            linter.report(rule, cause, f"write a name such as {kind}_of({written(head[1])})", kind, True)
            return
        for n, role in enumerate(linter.schema.types[kind], 2):
            wrong = [meet(shape[n], 0) is None and type(shape[n]) is not int for shape in shapes]
            if (
                role.kind == "number"
                and shapes
                and all(wrong)
                and not (role.optional and shapes[0][n] == NONE)
            ):
                cause = f"{written(head)}: its role {role.name} must be a number"
                linter.report(rule, cause, "are the arguments in the order of the declaration?", kind, True)
                return
    always = [shape for shape, level in found if level == ALWAYS]
    if len({shape[1] for shape in always}) < len(set(always)):
        cause = f"this rule gives several {always[0][0]} propositions one name"
        linter.report(rule, cause, "put what tells them apart in the name", fault=True)


def _reuses_id(linter: Linter, rule: Rule, head: Function) -> bool:
    """Whether the name is the id of a proposition of another type, which it was derived from."""
    read = (atom for atom, needed in rule.reads() if needed and linter.schema.declares(atom))
    return type(head[1]) is Var and any(atom[1] == head[1] and atom[0] != head[0] for atom in read)


def _actions(linter: Linter, rule: Rule) -> Iterator[tuple[str, list[tuple[Term, int]]]]:
    """Each place where a rule names an action, with the shapes that it can have there."""
    for predicate in dict.fromkeys(map(signature, rule.heads())):
        if n := ACTIONS.get(predicate):
            yield predicate[0], [(shape[n], level) for shape, level in linter.derived(rule, predicate)]
    for atom, _ in rule.reads():
        if signature(atom) in CHOICE or signature(atom) == ("did", 2):
            yield name_of(atom), [(fill(atom[-1], {}), LIKELY)]


def _check_actions(linter: Linter) -> None:
    unmatched: dict[Term, list[tuple[Rule, str]]] = {}
    named: list[Term] = []
    for rule in linter.own:
        for predicate, shapes in _actions(linter, rule):
            named += [shape for shape, _ in shapes]
            live = [shape for shape, level in shapes if level > DEAD]
            if live and not linter.is_blamed(rule) and not any(_exists(linter, predicate, s) for s in live):
                unmatched.setdefault(live[0], []).append((rule, predicate))
    used, told = ShapeIndex(named if unmatched else ()), set()
    for action, users in unmatched.items():
        rule, predicate = users[0]
        if is_matter(action):
            _tell_matter(linter, rule, action)
            continue
        found = misspelling(action, linter.options.shapes)
        if (found or action) in told:
            continue
        told.add(found or action)
        linter.about_is_mistaken |= any(each == "about" for _, each in users)
        cause = f"{written(action)} is never a candidate or a subordinate, so this {predicate} has no bearing"
        offers = [(r, s[1]) for r, s, _ in linter.instances(*OFFERS)] if found else []
        offer = next(((r, s) for r, s in offers if misspelling(action, [s]) == found), None)
        if found and offer and offer[1] not in used and len({each.line for each, _ in users}) > 1:
            cause = f"this offers {written(offer[1])}, but {place(rule)} and others name {written(action)}"
            linter.report(offer[0], cause, f"did you mean {found.written}?", found.meant.strip('"'))
        elif found:
            where = f", as at {place(offer[0])}" if offer else ""
            linter.report(rule, cause, f"did you mean {found.meant}{where}?", found.word)
        else:
            alike = [s for s in linter.options.shapes if next(words(s), None) == next(words(action), "")]
            advice = f"offer it, or name one of {listed(map(written, alike or linter.options.shapes), 4)}"
            linter.report(rule, cause, advice, next(words(action), ""))


def _exists(linter: Linter, predicate: str, action: Term) -> bool:
    if predicate in ("effect", "veto") and action == ("idle",):
        return True
    if predicate in ("effect", "veto") and is_matter(action):
        hearers = [speech[1] for speech in linter.speech]
        return not is_word(action[1]) and (
            action[2] in ShapeIndex(hearers) or not misspelling(action[2], hearers)
        )
    if UNKNOWN in linter.options.shapes:
        known = linter.known_options
        return action in known or not misspelling(action, known.shapes)
    return action in linter.options or (is_id(action) and predicate != "about")


def _tell_matter(linter: Linter, rule: Rule, matter: Function) -> None:
    cause = f"no speech can break {written(matter)}"
    found = misspelling(matter[2], [speech[1] for speech in linter.speech])
    if not found:
        linter.report(rule, cause, "write silence(Id, To), with the id of a proposition first", "silence")
        return
    cared = ShapeIndex(linter.column(1, ("attachment", 3)))
    speaker = next((r for r in linter.own if found.meant in (written(p) for p in r.subterms())), None)
    if speaker and matter[2] in cared and not any(written(each) == found.meant for each in cared.shapes):
        cause = f"this speaks to {found.meant}, but {place(rule)} weighs silence towards {found.written}"
        linter.report(speaker, cause, f"did you mean {found.written}?", found.meant.strip('"'))
    else:
        linter.report(rule, cause, found.advice, found.word)
