"""Checks an agent or a society from its files, with none of its Python run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from oat_asp.cycle.loop import Loop
from oat_asp.cycle.plugins import blaming
from oat_asp.cycle.settings import Settings, find_agent, read_settings
from oat_asp.errors import Fault
from oat_asp.runtime.society.manifest import FILE_NAME, Manifest, find_manifest, read_manifest
from oat_asp.runtime.society.resident import member_facts
from oat_asp.solver.lint.findings import Finding
from oat_asp.tools.check.loading import Loading
from oat_asp.tools.check.members import merged
from oat_asp.tools.check.report import in_order, review
from oat_asp.tools.scenarios.runner import find_scenarios
from oat_asp.tools.scenarios.script import SUFFIX, read_scenarios


def check(target: str) -> list[Finding]:
    """A file that is a member of the society beside it is checked with that member's facts."""
    path = find_agent(target)
    if path.suffix.lower() == SUFFIX:
        return list(_files(path))
    beside = path.parent / FILE_NAME
    try:
        manifest = (
            read_manifest(path)
            if find_manifest(path)
            else read_manifest(beside)
            if beside.is_file()
            else None
        )
    except Fault as fault:
        return [_finding(fault, path)]
    found = list(_files(path))
    members = [
        member
        for member in (manifest.members.values() if manifest else ())
        if member.agent and (find_manifest(path) or member.agent.resolve() == path.resolve())
    ]
    if not manifest or not (members or find_manifest(path)):
        return in_order([*found, *_agent(path, "")])
    names = tuple(manifest.members)
    reviews = [(m, list(_agent(m.agent, member_facts(manifest, m), names))) for m in members if m.agent]
    return in_order([*found, *_inputs(manifest), *merged(manifest, reviews)])


def _agent(path: Path, facts: str, members: tuple[str, ...] = ()) -> Iterator[Finding]:
    if not path.exists():
        yield Finding(str(path), None, "there is no such file or folder", fault=True)
        return
    settings = None
    try:
        settings = read_settings(path, {})
    except Fault as fault:
        yield _finding(fault, path)
    loading = Loading(path, facts, settings or Settings())
    yield from loading.findings
    try:
        if loading.solver:
            yield from review(loading.solver, members, loading.missing, loading.excused)
        if settings and loading.solver and not loading.findings:
            yield from _load_extensions(path, facts, bool(loading.solver.outline.schema.extensions))
    except Fault as fault:
        yield _finding(fault, path)


def _load_extensions(path: Path, facts: str, has_any: bool) -> Iterator[Finding]:
    """They read the agent's patterns for words, and their own tables of its settings."""
    has_words = any(path.glob("*.words")) or (path.is_file() and path.with_suffix(".words").is_file())
    if has_any or has_words:
        with closing(Loop(path, None, facts)) as loop:
            if has_words:
                getattr(loop.extension("hearing"), "words", None)
            yield from (finding for each in loop.extensions for finding in each.findings())


def _files(path: Path) -> Iterator[Finding]:
    for file in [
        *(path.glob("*.py") if (path / "agent.py").is_file() else ()),
        *dict(find_scenarios(str(path))),
    ]:
        try:
            if file.suffix == ".py":
                with blaming(file.name):
                    compile(file.read_bytes(), str(file), "exec")
            else:
                read_scenarios(file)
        except Fault as fault:
            yield _finding(fault, file)


def _inputs(manifest: Manifest) -> Iterator[Finding]:
    for member in manifest.members.values():
        for file in (member.input, member.script):
            if file and not file.is_file():
                cause = f"{member.name} reads {file}, and there is no such file"
                yield Finding(
                    str(manifest.file), None, cause, "a path is taken from the manifest's folder", True
                )


def _finding(fault: Fault, path: Path) -> Finding:
    cause, _, advice = fault.cause.partition("; ")
    return Finding(fault.file or str(path), fault.line, cause, advice, True)
