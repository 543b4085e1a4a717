"""Lines of notation to syntax trees, one top-level form at a time, with mistakes put in plain words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.limits import MAX_FORM_TOKENS, TOO_DEEP
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import MAX_DEPTH
from oat_asp.shipped import GRAMMARS

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

Node: TypeAlias = "Tree[Token] | Token"

_CLOSER = {"(": ")", "[": "]"}


@frozen
class Comment:
    """A comment. It is `trailing` when it follows a token on its line."""

    text: str
    line: int
    trailing: bool


@frozen
class Form:
    """A top-level form, with its first line and the comments inside it."""

    node: Node
    line: int
    comments: tuple[Comment, ...]


def split_lines(text: str) -> list[str]:
    """The lines of a text, numbered as an editor numbers them."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


@cache
def _grammar() -> Lark:
    from lark import Lark

    text = (GRAMMARS / "notation.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", start=["form", "value"], maybe_placeholders=False)


def read_forms(lines: Iterable[str], file: str | None, start: str = "form") -> Iterator[Form | Comment]:
    """Each form as soon as its last line has been read, and the comments between forms."""
    from lark import UnexpectedToken

    grammar = _grammar()
    parser = grammar.parse_interactive(start=start)
    tokens: list[Token] = []
    opened: list[Token] = []
    comments: list[Comment] = []
    for token in _tokens(lines, file):
        if isinstance(token, Comment):
            if tokens:
                comments.append(token)
            else:
                yield token
            continue
        try:
            parser.feed_token(token)
        except UnexpectedToken:
            raise Fault(_misplaced(token, tokens, opened), file, token.line) from None
        tokens.append(token)
        if token.type in ("LPAR", "LSQB"):
            opened.append(token)
            # The innermost proposition may have a header, which takes one more level of brackets.
            if len(opened) > MAX_DEPTH + 1:
                raise Fault(TOO_DEEP, file, token.line)
        elif token.type in ("RPAR", "RSQB"):
            opened.pop()
        if not opened:
            node = parser.feed_eof(token)  # type: ignore[no-untyped-call]
            yield Form(node, line_of(tokens[0]), tuple(comments))
            parser, tokens, comments = grammar.parse_interactive(start=start), [], []
        elif len(tokens) > MAX_FORM_TOKENS and start == "form":
            raise Fault(f"this form has more than {MAX_FORM_TOKENS:,} tokens", file, tokens[0].line)
    if opened:
        bracket = opened[-1]
        raise Fault(f"this '{bracket}' is never closed; add a '{_CLOSER[bracket]}'", file, bracket.line)


def line_of(node: Node) -> int:
    """The line of the first token in a node."""
    while not isinstance(node, str):
        node = node.children[0]
    return node.line or 0


def _tokens(lines: Iterable[str], file: str | None) -> Iterator[Token | Comment]:
    from lark import UnexpectedCharacters

    grammar = _grammar()
    for number, line in enumerate(lines, 1):
        end = 0
        try:
            lexer = grammar.parse_interactive(line, start="form").lexer_thread
            for token in lexer.lex(None):  # type: ignore[no-untyped-call]
                token.line, end = number, token.end_pos
                yield token
        except UnexpectedCharacters as error:
            raise Fault(_unreadable(line[error.pos_in_stream :]), file, number) from None
        if rest := line[end:].strip():
            yield Comment(rest, number, trailing=end > 0)


def _unreadable(rest: str) -> str:
    """Why no token starts at the beginning of `rest`."""
    written = re.split(r"[\s()\[\];]", rest, maxsplit=1)[0]
    shown = excerpt(written)
    if rest.startswith(('"', ':"', '."')):
        return f'the text {excerpt(rest.rstrip())} has no closing " on its line; write a line break as \\n'
    if rest[0] in "“”„‘’'":
        return f'text goes in straight double quotes ("), not in {rest[0]}'
    if rest[0] in "#%" or rest.startswith("//"):
        return f"cannot read {shown}; a comment starts with ;;"
    if rest[0] == "{":
        return "this looks like JSON, which belongs in a .jsonl file"
    if written.endswith(","):
        return f"cannot read {shown}; values are separated by spaces, not commas"
    if re.match(r"[+\-]?\.?\d", written):
        return f'{shown} is not a number; write numbers like 12 or 0.5, and other text in quotes: "{shown}"'
    if written in (":", "."):
        return f"'{written}' must be followed at once by a name"
    if rest[0] in ":.":
        return f'cannot read {shown}; put a name with unusual characters in quotes: {shown[0]}"{shown[1:]}"'
    if rest[0].isalpha():
        return f'{shown} is a bare word; write :{shown} for a type, role or symbol, or "{shown}" for text'
    return f"cannot read {shown}"


def _misplaced(token: Token, before: list[Token], opened: list[Token]) -> str:
    """Why the token cannot follow those before it in its form."""
    shown = excerpt(token)
    closes = token.type in ("RPAR", "RSQB")
    if not opened:
        if closes:
            return f"this '{token}' closes nothing"
        return f"expected '(' to start a proposition, but found {shown}"
    bracket, previous = opened[-1], before[-1]
    if token.type == "_SITUATION":
        if previous is bracket:
            return f"a situation cannot stand inside another form; close the '(' on line {opened[0].line}"
        return 'situation is a bare word here; write :situation for a symbol, or "situation" for text'
    if previous is bracket:
        example = ":set" if bracket == "[" else "a type, such as :distance,"
        return f"expected {example} after '{bracket}', but found {shown}"
    if closes and token != _CLOSER[bracket]:
        return f"the '{bracket}' on line {bracket.line} needs a '{_CLOSER[bracket]}', but found '{token}'"
    if closes:
        return f"the role {excerpt(previous)} has no value; each role is followed by exactly one"
    if token == "(" and bracket.line != token.line:
        return f"expected a role, but found '('; is the '{bracket}' on line {bracket.line} left open?"
    return f"expected a role, such as :object, but found {shown}; several values go in [:set ...]"
