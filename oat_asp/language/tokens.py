"""An utterance as plain words: lower case, contractions and slang spelt out, each word tied to its place."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import snowballstemmer
from attrs import evolve, frozen

from oat_asp.errors import Fault
from oat_asp.shipped import GRAMMARS

MAX_CHARACTERS = 2000
BREAKS = frozenset(".,?")

_PIECE = re.compile(
    r"(?P<smile>:-?[)d](?!\w)|[🙂😊😀😃😄😁🚀🎉💯🙌👏\U0001f3fb-\U0001f3ff\ufe0f])"
    r"|(?P<short>\b(?:st|rd|ave|dr|mrs?|ms|inc|ltd|apt|dept|approx|vs|e\.g|i\.e)(?=\.))\."
    r"|(?P<word>(?<!\w)\+1\b|(?<![\w-])-(?=\d)[\d.,]*\d|[ap]\.m\b\.?|(?:utc|gmt) ?[+-]\d\d?(?::?\d\d)?"
    r"|:-?\(|;-?[)d](?!\w)"
    r"|\w+(?:(?:['#@]|(?-i:(?<![a-z]{2})\.|\.(?![A-Z][a-z]))|(?<=\d)[-:/,](?=\d))\w+)*)"
    r"|(?P<trailing>(?:\.\.+|…)\s*$)|(?P<ask>[.!]*[?？][?!.]*)|(?P<stop>[.!;\n…]+)|(?P<pause>[,:()—–]|\s-+\s|--)|(?P<sign>[^\s'\"“”*@-])",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"""(?<!\S)(?:["“][^"“”]+["”]|'[^']+'(?!\w))""")
_MARKS = {"ask": "?", "stop": ".", "pause": ","}
_APOSTROPHES = str.maketrans("’‘`´", "''''")


@frozen
class Token:
    """A word or a break, and the characters of the utterance that it stands for."""

    word: str
    start: int
    end: int
    is_quoted: bool = False


@cache
def lists() -> dict[str, Any]:
    """The word lists of grammars/english.toml."""
    return tomllib.loads((GRAMMARS / "english.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    """One of the plain word lists."""
    return frozenset(lists()[name].split())


def check_utterance(text: str) -> None:
    """Refuse what cannot be something a person said."""
    if len(text) > MAX_CHARACTERS:
        raise Fault(f"the utterance is longer than the limit of {MAX_CHARACTERS:,} characters")
    for character in text:
        if unicodedata.category(character) == "Cs" or character == "\ufffd":
            raise Fault("the utterance is not valid UTF-8")
        if unicodedata.category(character) == "Cc" and character not in "\t\r\n":
            raise Fault(f"the utterance holds the control character U+{ord(character):04X}")


def tokenize(text: str) -> list[Token]:
    """The words of the text, and its punctuation as the breaks `.`, `,` and `?`.

    Hyphens and smiles are dropped, and quotation marks leave only `is_quoted`. Any other sign is a word, as
    it may change the meaning. So are a wink, and dots that trail off at the end.
    """
    tokens: list[Token] = []
    text = text.translate(_APOSTROPHES)
    quoted = {place for quotation in _QUOTATION.finditer(text) for place in range(*quotation.span())}
    for piece in _PIECE.finditer(text):
        if piece.lastgroup == "trailing":
            tokens += [Token("…", *piece.span())] * bool(tokens)
        elif piece.lastgroup in ("word", "short", "sign"):
            spelt = _respell(piece[piece.lastgroup].lower().replace(" ", ""))
            tokens += [Token(word, *piece.span(), piece.start() in quoted) for word in spelt.split()]
        elif piece.lastgroup != "smile" and tokens and tokens[-1].word not in BREAKS:
            tokens.append(Token(_MARKS[str(piece.lastgroup)], *piece.span()))
    return _with_apostrophes(tokens)


def as_line(tokens: Sequence[Token]) -> str:
    """The tokens as the grammar reads them: a space after each, and a break at the end."""
    words = [token.word if token.word in BREAKS else re.sub(r"\W", "_", token.word) for token in tokens]
    return " ".join([*words, ""] if words and words[-1] in BREAKS else [*words, ".", ""])


def source(text: str, tokens: Sequence[Token]) -> str:
    """The characters that a run of tokens came from."""
    start, end = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
    is_open = text.count("(", start, end) > text.count(")", start, end)
    return text[start : end + (is_open and text[end : end + 1] == ")")]


@cache
def _spellings() -> dict[str, str]:
    return {typed: plain for plain, forms in lists()["spellings"].items() for typed in forms.split()}


def _with_apostrophes(tokens: list[Token]) -> list[Token]:
    """Spell out the words that are contractions only by their neighbours: "ill do it", but "he is ill"."""
    words, spelt = [token.word for token in tokens], []
    for place, token in enumerate(tokens):
        entry = lists()["unmarked"].get(token.word, {})
        around = " ".join([words[place - 1] if place else ".", "_", *words[place + 1 : place + 3], ""])
        fits = entry and re.match(entry["when"], around)
        plain = entry["means"] if fits else entry.get("otherwise", token.word)
        spelt += [evolve(token, word=word) for word in plain.split()]
    return spelt


def _respell(word: str) -> str:
    if re.fullmatch(r"[ap]\.m\.?", word):
        return word.replace(".", "")
    if not any(character.isdigit() for character in word):
        word = re.sub(r"(\w)\1{2,}", r"\1\1" if re.match(r"[cg]ooo+[ld]", word) else r"\1", word)
    if word in _spellings():
        return _spellings()[word]
    for ending, plain in lists()["endings"].items():
        if word.endswith(ending) and word != ending:
            return f"{_respell(word.removesuffix(ending))} {plain}"
    return word


def stems(tokens: Sequence[Token]) -> list[str]:
    """The words without their inflections, so that "fixing" meets "fix"."""
    return [_stem(token.word) for token in tokens]


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return (
        "is"
        if word in ("is", "are", "was", "were")
        else str(snowballstemmer.stemmer("english").stemWord(word))
    )


def plain_words(name: str) -> str:
    """A name as a person would say it: `ProductionDB` is "Production DB", and `fix_bug` is "fix bug"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
