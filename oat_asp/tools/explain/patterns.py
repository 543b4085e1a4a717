"""The actions that a user asks about: a whole term, a partial one, or a bare type."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from itertools import islice, product

from oat_asp.asp.rewriting import ANY
from oat_asp.asp.terms import LARGEST, STRING, Term, is_constant, subterms, unquote
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.solver.schema import Role
from oat_asp.solver.whynot.findings import KnownNames

_TOKEN = re.compile(rf"{STRING}|-?\d+(?:\.\d+)?(?![\w#-])|-?[\w#'][\w#'.-]*|\.\.\.|\S")
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_WORD = re.compile(r"-?[\w#'].*")
_DEEPEST = 30
_LONGEST = 4000
_MOST_READINGS = 16
_EXAMPLES = 'cross, speak, speak(Passenger, warning) or go("Main St", _)'


class Reader:
    """Gives each reading of a pattern as a term in which `_` stands for anything.

    `spellings` has the terms that stand for each id, and `seen` the atoms whose words count as known.
    """

    def __init__(
        self,
        lexicon: KnownNames,
        from_terms: FromTerms,
        spellings: dict[str, list[Term]],
        seen: Iterable[Term],
    ) -> None:
        self.lexicon, self.types, self.spellings = lexicon, from_terms.types, spellings
        self.tokens: list[str] = []
        for part in (part for term in seen for part in subterms(term)):
            if type(part) is tuple:
                lexicon.arities.setdefault(part[0], set()).add(len(part) - 1)
            elif type(part) is str:
                lexicon.strings.add(part)

    def read(self, text: str) -> list[Term]:
        if len(text) > _LONGEST or "\0" in text or not text.isprintable():
            raise Fault(f"an action is at most {_LONGEST:,} printable characters")
        self.tokens = ["", *reversed(_TOKEN.findall(text.strip().removesuffix(".")))]
        found = self._term(None, 0)
        self._expect("")
        return found

    def _term(self, role: Role | None, depth: int) -> list[Term]:
        token = self.tokens[-1]
        if depth > _DEEPEST:
            raise Fault(f"an action may be nested at most {_DEEPEST} deep")
        if token == "(":
            return self._compound("", depth)
        if not (_WORD.fullmatch(token) or token in ("...", "…") or (token[:1] == '"' and len(token) > 1)):
            self._expect("a name")
        self.tokens.pop()
        if self.tokens[-1] == "(":
            return self._compound(token, depth)
        if token[0] == '"':
            return [unquote(token)]
        return [_number(token, role)] if _NUMBER.fullmatch(token) else self._word(token, role)

    def _word(self, word: str, role: Role | None) -> list[Term]:
        if word in self.spellings:
            return self.spellings[word]
        if word in ("_", "...", "…"):
            return [ANY]
        if is_constant(word.removeprefix("-")) and not (role and role.kind == "text"):
            arities = {0} if word == "silence" else self.lexicon.arities.get(word) or {0}
            return [(word, *[ANY] * arity) for arity in sorted(arities)]
        if word not in self.lexicon.strings and (
            word in self.lexicon.variables or (len(word) == 1 and word.isupper())
        ):
            return [ANY]
        if word not in self.lexicon.strings and "." in word:
            raise Fault(f"the rules saw no proposition {excerpt(word)} in that cycle")
        return [word]

    def _compound(self, name: str, depth: int) -> list[Term]:
        """Arguments are given by place or by role, and those left out match anything."""
        if name and not is_constant(name.removeprefix("-")):
            raise Fault(f"{excerpt(name)} cannot name an action; a name starts with a small letter")
        roles = self.types.get(name, ())
        given: dict[int, list[Term]] = {}
        by_role = False
        self._expect("(")
        while self.tokens[-1] != ")":
            place = max(given, default=-1) + 1
            if len(self.tokens) > 2 and self.tokens[-2] in (":", "="):
                place, by_role = _place(name, self.tokens.pop(), roles), True
                self.tokens.pop()
            given[place] = self._term(roles[place] if place < len(roles) else None, depth + 1)
            if self.tokens[-1] != ")":
                self._expect(",")
        self._expect(")")
        count = max(given, default=-1) + 1
        known = {*self.lexicon.arities.get(name, ()), *([len(roles)] if roles else [])}
        longer = sorted(arity for arity in known if arity >= count)
        arities = [len(roles)] if by_role and roles else [count] if count in known or not name else longer
        readings = (
            (name, *arguments)
            for arity in arities or [count]
            for arguments in product(*(given.get(place, [ANY]) for place in range(arity)))
        )
        return list(islice(readings, _MOST_READINGS))

    def _expect(self, wanted: str) -> None:
        if self.tokens[-1] != wanted:
            found = repr(excerpt(self.tokens[-1])) if self.tokens[-1] else "the end"
            expected = {"": "the end", ",": "',' or ')'", "a name": "a name"}.get(wanted, repr(wanted))
            raise Fault(f"cannot read this action: expected {expected} and found {found}; write {_EXAMPLES}")
        self.tokens.pop()


def _place(name: str, role: str, roles: tuple[Role, ...]) -> int:
    names = [each.name for each in roles]
    if role in names:
        return names.index(role)
    if not roles and re.fullmatch(r"arg[1-9]\d?", role):
        return int(role[3:]) - 1
    close = get_close_matches(role, names, 1)
    listed = f"its roles are {', '.join(names)}" if names else "give its arguments in order"
    raise Fault(f"{name} has no role {excerpt(role)}; {f'did you mean {close[0]}?' if close else listed}")


def _number(token: str, role: Role | None) -> int:
    """A declared decimal is written as in input, so 12.5 and not 125."""
    value = Decimal(token).scaleb(role.places if role else 0)
    if value != int(value) or abs(value) > LARGEST:
        raise Fault(f"no action can hold the number {token} there: rules have only whole numbers of 32 bits")
    return int(value)
