"""An author's own words: the patterns of `.words` files, and `phrase` templates read backwards."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import lark
from attrs import evolve, field, frozen

from oat_asp.errors import Fault
from oat_asp.language.tokens import BREAKS, listed, plain_words, stems, tokenize
from oat_asp.notation.inputs import read_lines
from oat_asp.notation.template import Template, parse_template
from oat_asp.notation.values import Symbol, Value
from oat_asp.shipped import GRAMMARS
from oat_asp.spelling import likely_typo, suggestion

SLOT_KINDS = ("name", "text", "number", "decimal", "set", "time", "duration", "any")
MAX_LINE = 2000
MAX_NESTING = 8


@frozen
class PatternRole:
    """A declared role. Rules cannot see a proposition that lacks a `required` one."""

    kind: str = "name"
    required: bool = False


@frozen
class Slot:
    role: str
    kind: str


@frozen
class Whole:
    """Words that must be the whole utterance."""

    words: tuple[str, ...]


@frozen
class Alternatives:
    """Any one of several sequences. An empty one makes the choice optional."""

    sequences: tuple[tuple[Element, ...], ...]


Element: TypeAlias = "str | Slot | Whole | Alternatives"
Types: TypeAlias = Mapping[str, Mapping[str, PatternRole]]


@frozen
class Pattern:
    """Words that mean a content `type` with `settings`, a `force`, or both. Else they name a value."""

    shape: Alternatives
    type: str | None = None
    settings: tuple[tuple[str, Value], ...] = ()
    force: str | None = None
    is_phrase: bool = False
    written: str = ""


@frozen
class Words:
    """All that one agent can hear beyond force. `names` are the symbols that its rules mention."""

    patterns: tuple[Pattern, ...] = ()
    types: Types = field(factory=dict)
    names: tuple[str, ...] = ()
    phrases: tuple[tuple[str, str], ...] = ()

    @classmethod
    def read(cls, *paths: Path, types: Types | None = None) -> Words:
        """The patterns of these files and of the `*.words` in these folders, checked against any `types`."""
        files = [
            file for path in paths for file in (sorted(path.glob("*.words")) if path.is_dir() else [path])
        ]
        return cls(tuple(pattern for file in files for pattern in _read_file(file, types)), types or {})

    def with_phrases(self, phrases: Sequence[tuple[str, str]]) -> Words:
        """These words, and each (content type, template) that says enough to be told from other talk."""
        # A symbol's phrase that is no sentence, such as "the website", only says what to call it.
        heard = (each for each in phrases if each[0] in self.types or each[1][-1:] in ".!?")
        patterns = (_from_phrase(name, template, self.types.get(name, {})) for name, template in heard)
        return evolve(self, patterns=(*self.patterns, *filter(None, patterns)), phrases=tuple(phrases))

    def spellings(self, values: bool = True) -> set[str]:
        """The words of the patterns as their author spelt them, with or without those that name `values`."""
        patterns = (pattern for pattern in self.patterns if values or pattern.type)
        written = " ".join(re.sub(r"\{.*?\}", "", pattern.written) for pattern in patterns)
        return set(re.findall(r"[^\W\d_]{3,}", written.lower()))

    def slots(self) -> list[Slot]:
        """Each role that has listed values, then each other that a pattern of a `.words` file fills."""
        listed = (Slot(role, "name") for each in self.patterns if not each.type for role, _ in each.settings)
        filled = (slot for each in self.patterns if not each.is_phrase for slot in _slots(each.shape))
        return [slot for slot in dict.fromkeys((*listed, *filled)) if slot.role]

    def values(self, role: str) -> list[tuple[Value, Alternatives]]:
        """The values listed for a role, each with its names. A role with none takes any name."""
        named = (pattern for pattern in self.patterns if not pattern.type and not pattern.force)
        return [(value, pattern.shape) for pattern in named for key, value in pattern.settings if key == role]


@lru_cache(maxsize=8192)
@lru_cache(maxsize=4096)
def literals(text: str) -> tuple[str, ...]:
    """The words of a pattern as they are compared: stemmed, without punctuation or fillers."""
    ignored = BREAKS | listed("fillers")
    return tuple(stems([token for token in tokenize(text) if token.word not in ignored]))


def _read_file(file: Path, types: Types | None) -> Iterator[Pattern]:
    for number, line in enumerate(read_lines(str(file)), start=1):
        code = re.sub(
            r'("[^"]*")|(?:^|\s)[#%](?:\s.*|$)|^\s*[#%].*', lambda part: part[1] or "", line
        ).strip()
        try:
            if code:
                yield _read_line(code, types)
        except Fault as fault:
            raise fault.at(str(file), number) from None


def _read_line(line: str, types: Types | None) -> Pattern:
    if len(line) > MAX_LINE:
        raise Fault(
            f"a line of patterns may have {MAX_LINE:,} characters; start another with the same meaning"
        )
    try:
        tree = _parsed(line)
    except lark.UnexpectedInput as error:
        ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        place = "the line ends too soon" if ended else f"unexpected text at column {error.column}"
        raise Fault(f"{place}; write a line like  fix_bug: (fix|repair) {{system}} [for me]") from None
    meaning, choice = tree.children
    head, *written, tail = meaning.children
    name, force = (str(part) if part else None for part in (head, tail))
    settings = tuple(_setting(*setting.children) for setting in written)
    roles = None if types is None or name is None else types[_known(name, types, "a declared type")]
    for role, _ in settings if roles is not None else ():
        _known(role, roles or {}, f"a role of {name}")
    if name is None and (len(settings), force is None) not in ((1, True), (0, False)):
        raise Fault("before the colon, give a content type, one ROLE=VALUE, or `as FORCE`")
    if name is None and settings and types and (meant := _misspelt(settings[0][0], types)):
        raise Fault(f"{settings[0][0]} is not a role of any declared type; did you mean {meant}?")
    shape = _Shaper(name, roles, name is None and force is None).choice(choice, 0)
    if _may_be_wordless(shape):
        raise Fault("each way to say it needs a word that is not optional, a slot, or a filler such as `the`")
    if name is None and settings and isinstance(value := settings[0][1], Symbol):
        shape = Alternatives((*shape.sequences, literals(value.name), literals(plain_words(value.name))))
    return Pattern(shape, name, settings, force, written=line.partition(":")[2].strip())


@frozen
class _Shaper:
    """Turns the parsed patterns of one line into elements, checking each slot."""

    type: str | None
    roles: Mapping[str, PatternRole] | None
    names_value: bool

    def choice(self, node: lark.Tree[Any], depth: int) -> Alternatives:
        if depth > MAX_NESTING:
            raise Fault(f"brackets may nest {MAX_NESTING} deep")
        return Alternatives(
            tuple(
                tuple(element for part in sequence.children for element in self.elements(part, depth))
                for sequence in node.children
            )
        )

    def elements(self, node: lark.Tree[Any], depth: int) -> tuple[Element, ...]:
        first = node.children[0]
        if node.data == "literal" and first == "...":
            return (Alternatives(((Slot("", "any"),), ())),)
        if node.data == "literal":
            if self.names_value and str(first).endswith(","):
                raise Fault(
                    f"a comma after {str(first)[:-1]} separates nothing; put | between the ways to say it"
                )
            return literals(str(first))
        if node.data == "whole":
            return (Whole(words),) if (words := literals(str(first))) else ()
        if node.data == "choice":
            return (self.choice(node, depth + 1),)
        if node.data == "optional":
            return (Alternatives((*self.choice(first, depth + 1).sequences, ())),)
        if self.type is None:
            raise Fault(f"{{{first}}} has no content type to belong to")
        role = (
            PatternRole()
            if self.roles is None
            else self.roles[_known(str(first), self.roles, f"a role of {self.type}")]
        )
        kind = _known(str(node.children[1] or role.kind), SLOT_KINDS, "a kind of slot")
        return (Slot(str(first), kind),)


def _setting(role: lark.Token, value: lark.Token) -> tuple[str, Value]:
    name = role.rstrip("= \t")
    if value.type == "NUMBER":
        return name, Decimal(value) if "." in value else int(value)
    return name, value[1:-1] if value.type == "TEXT" else Symbol(str(value))


def _known(name: str, names: Iterable[str], what: str) -> str:
    if name not in names:
        raise Fault(f"{name} is not {what}{suggestion(name, names)}")
    return name


def _misspelt(role: str, types: Types) -> str | None:
    """Values of a role that no type has still serve as bare answers, so only a near miss is a mistake."""
    roles = {each for declared in types.values() for each in declared}
    return None if role in roles else likely_typo(role, roles)


def _slots(element: Element) -> Iterator[Slot]:
    if isinstance(element, Alternatives):
        yield from (slot for sequence in element.sequences for part in sequence for slot in _slots(part))
    elif isinstance(element, Slot):
        yield element


def _may_be_wordless(element: Element) -> bool:
    if isinstance(element, Alternatives):
        return any(all(map(_may_be_wordless, sequence)) for sequence in element.sequences)
    return isinstance(element, Slot)


def _from_phrase(name: str, text: str, roles: Mapping[str, PatternRole]) -> Pattern | None:
    def elements(template: Template) -> Iterator[Element]:
        for part in template.parts:
            if isinstance(part, Template):
                yield Alternatives((tuple(elements(part)), ()))
            elif isinstance(part, str):
                yield from literals(part)
            elif part.path in roles:
                yield Slot(part.path, roles[part.path].kind)

    template = parse_template(text)
    if any(place.path not in (*roles, "to") for place in template.placeholders()):
        return None
    sequence = tuple(elements(template))
    common = set(literals(" ".join(listed("light") | listed("not_names"))))
    if any(isinstance(element, str) and element not in common for element in sequence):
        return Pattern(Alternatives((sequence,)), name, is_phrase=True)
    return None


@lru_cache(maxsize=4096)
def _parsed(line: str) -> lark.Tree[Any]:
    """Each session of a service reads the same lines."""
    return _parser().parse(line)


@cache
def _parser() -> lark.Lark:
    return lark.Lark((GRAMMARS / "words.lark").read_text(encoding="utf-8"), parser="lalr")
