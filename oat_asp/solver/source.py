"""Rule files: finding them, following `#include`, and screening out what would crash or fool clingo."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from oat_asp.asp.facts import PLAIN_FACT
from oat_asp.asp.terms import LARGEST, MAX_TERM_DEPTH, STRING, unquote
from oat_asp.errors import Fault
from oat_asp.shipped import RULES, library_names
from oat_asp.solver.table_facts import declared_tables, table_facts
from oat_asp.spelling import closest

MAX_BYTES = 8 * 2**20
_LEXEME = re.compile(
    rf"""(?P<facts>(?:{PLAIN_FACT}\s*+)++)|(?P<string>{STRING})|(?P<block>%\*)|(?P<comment>%.*)
    |\#include\s*(?P<include>{STRING})\s*\.|(?P<directive>\#include|\#script)
    |(?P<quoted>'[^'\n]*'(?!\w))|(?P<word>[A-Za-z_][A-Za-z0-9_']*)|(?P<float>[0-9]+\.[0-9]+)
    |(?P<number>0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[0-9]+)
    |(?P<open>\()|(?P<close>\))|(?P<stray>"|[^\t\r\n -~])""",
    re.VERBOSE,
)
_IN_BLOCK = re.compile(r"%\*|\*%")


@frozen
class Source:
    """One rule file. `name` is short and the same on any machine; `path` is what messages show."""

    name: str
    path: str
    text: str
    library: bool = False


def revision(sources: Iterable[Source]) -> str:
    """A short name for exactly these rules."""
    return hashlib.sha256(ascii([(s.name, s.text) for s in sources]).encode()).hexdigest()[:12]


def read_sources(
    path: Path, facts: str = "", edit: Callable[[Source], str] = lambda source: source.text
) -> tuple[Source, ...]:
    """The rule files of an agent and all that they include. `facts` is further clingo text.

    `edit` gives the text to take in place of each file's own.
    """
    folder = path if path.is_dir() else path.parent
    roots = sorted(path.glob("[!.]*.[lL][pP]")) if path.is_dir() else [path]
    if not roots:
        raise Fault("this folder holds no .lp file", str(path))
    if path.is_file() and path.suffix.lower() in (".csv", ".tsv", ".jsonl", ".ndjson", ".oat", ".db"):
        raise Fault(
            "this is not a rule file; name the agent, a .lp file or a folder, in its place", str(path)
        )
    found: dict[Path, Source] = {}

    def visit(file: Path, name: str, library: bool) -> None:
        if file.resolve() not in found:
            text = edit(Source(name, str(file), read_rule_file(file), library))
            found[file.resolve()] = source = Source(name, str(file), text, library)
            follow(source, file.parent)

    def follow(source: Source, base: Path) -> None:
        for target, line in screen(source)[1]:
            shipped = target.startswith("oat/")
            file = RULES / target[4:] if shipped else base / target
            if not file.is_file() or (shipped and (".." in target or target.startswith("oat//"))):
                raise Fault(_missing(target), source.path, line)
            example = file.is_relative_to(RULES / "examples")
            visit(file, target, (shipped or source.library) and not example)

    for root in roots:
        visit(root, root.name, False)
    extra = [Source("facts", "facts", facts)] if facts else []
    for source in extra:
        follow(source, folder)
    sources = (*found.values(), *extra)
    tables = _tables(sources, folder) if any(each.name == "oat/data.lp" for each in sources) else ()
    return (*found.values(), *tables, *extra)


def _tables(sources: Iterable[Source], folder: Path) -> Iterator[Source]:
    """The CSV tables that these files declare, each as a file of facts."""
    for source in sources:
        for name, declaration, line in declared_tables(screen(source)[0]):
            file = (folder if source.path == "facts" else Path(source.path).parent) / name
            try:
                yield Source(name, str(file), table_facts(file, declaration))
            except Fault as fault:
                raise fault if fault.file else fault.at(source.path, line) from None


def _missing(target: str) -> str:
    close = closest(target, library_names())
    return f'cannot include "{target}": no such file' + (f'; did you mean "{close}"?' if close else "")


def read_rule_file(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Fault(f"a rule file may be at most {MAX_BYTES >> 20} MB", str(file))
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise Fault("this is not UTF-8 text; save the file as UTF-8", str(file), line) from None
    except OSError as error:
        raise Fault(f"cannot read the rules: {error.strerror}", str(file)) from None


@lru_cache(maxsize=64)
def screen(source: Source) -> tuple[str, list[tuple[str, int]]]:
    """The text without comments and includes, on the same lines, and each include with its line."""
    text = source.text
    kept: list[str] = []
    includes: list[tuple[str, int]] = []
    position = copied = depth = 0

    def line(offset: int) -> int:
        return text.count("\n", 0, offset) + 1

    if "\0" in text:
        raise Fault("a NUL character; save the file as UTF-8 text", source.path, line(text.index("\0")))
    while match := _LEXEME.search(text, position):
        kind, position = match.lastgroup, match.end()
        depth += (kind == "open") - (kind == "close")
        if cause := _refusal(kind, match[0], depth, source.library):
            raise Fault(cause, source.path, line(match.start()))
        if kind == "block" and not (position := _block_end(text, position)):
            raise Fault("this %* comment is never closed with *%", source.path, line(match.start()))
        if kind == "include":
            includes.append((unquote(match["include"]), line(match.start())))
        if kind in ("block", "comment", "include"):
            kept += [text[copied : match.start()], " ", "\n" * text.count("\n", match.start(), position)]
            copied = position
    return "".join(kept) + text[copied:], includes


def _block_end(text: str, position: int) -> int:
    depth = 1
    for mark in _IN_BLOCK.finditer(text, position):
        depth += 1 if mark[0] == "%*" else -1
        if not depth:
            return mark.end()
    return 0


def _refusal(kind: str | None, lexeme: str, depth: int, library: bool) -> str | None:
    if kind == "word":
        reserved = lexeme.startswith("_oat_") and not library
        return f"{lexeme}: names that start with _oat_ belong to the library" if reserved else None
    if kind == "directive":
        script = "rule files cannot run scripts; put Python in agent.py, as a sensor or an effector"
        return script if lexeme == "#script" else 'write an include as #include "file.lp".'
    if kind == "quoted":
        return f'{lexeme[:40]} is in single quotes; write text in double ones, as "{lexeme[1:-1][:40]}"'
    if kind == "float":
        scaled = lexeme.replace(".", "").lstrip("0") or 0
        return (
            f"{lexeme} is a float, and clingo has only whole numbers; declare the role as "
            f"decimal(Name, {len(lexeme.partition('.')[2])}) and write {scaled}"
        )
    if kind == "number" and (len(lexeme) > 40 or int(lexeme, 10 if lexeme.isdigit() else 0) > LARGEST):
        return f"overflow: {lexeme[:40]} is beyond clingo's largest number, {LARGEST}"
    if kind == "open" and depth > MAX_TERM_DEPTH:
        return f"terms may be nested at most {MAX_TERM_DEPTH} deep"
    if kind == "stray" and lexeme == '"':
        return 'this string is not closed on its line, or has an escape other than \\", \\\\ and \\n'
    if kind == "stray":
        hint = (
            'use the plain quote "'
            if lexeme in "“”‘’"
            else "outside strings and comments only ASCII is allowed"
        )
        return f"the character {lexeme!r} (U+{ord(lexeme):04X}): {hint}"
    return None
