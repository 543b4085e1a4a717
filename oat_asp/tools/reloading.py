"""Takes up edited rules, for every agent or for none."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.runtime.rehearsal import rehearse, rehearse_next
from oat_asp.solver.client import Solver
from oat_asp.tools.check.report import in_order, review
from oat_asp.tools.explain.rerun import rewound

REHEARSED = 20


def reload_rules(loops: Mapping[str, Loop]) -> dict[str, str]:
    """Each agent's new revision. After a fault, all have their old rules."""
    with ExitStack() as undone_by_fault:
        for loop in loops.values():
            old = loop.solver
            undone_by_fault.enter_context(loop.reloading())
            _check_edit(old, loop.solver)
            _rehearse(loop)
    return {name: loop.solver.revision for name, loop in loops.items()}


def _check_edit(old: Solver, new: Solver) -> None:
    """Nobody may be there to read a warning, so one that the running rules do not draw refuses the edit."""
    written = {source.path for source in old.sources if source.text.strip()}
    for source in new.sources:
        if source.path in written and not source.text.strip():
            raise Fault("this file is now empty; to do without it, delete it", source.path)
    findings = in_order(review(new))
    known = {(each.file, each.cause) for each in review(old)} if findings else set()
    for finding in findings:
        if finding.fault or (finding.file, finding.cause) not in known:
            raise finding.as_fault()


def _rehearse(loop: Loop) -> None:
    """Many faults show only in a cycle, so the latest ones and an empty one are run, and not stored."""
    for cycle in loop.stream.cycles(loop.stream.length - REHEARSED + 1):
        rehearse(loop, rewound(cycle))
    rehearse_next(loop)


def edits(loops: Mapping[str, Loop]) -> dict[Path, tuple[int, int]]:
    """When each file of rules or words was last written, and its size."""
    files = {Path(each.path) for loop in loops.values() for each in loop.solver.sources if not each.library}
    files |= {file.with_suffix(".words") for file in files}
    for loop in loops.values():
        files.update(loop.path.glob("[!.]*.[lL][pP]"), loop.path.glob("[!.]*.words"))
    found = {}
    for file in files:
        with suppress(OSError):
            status = file.stat()
            found[file] = status.st_mtime_ns, status.st_size
    return found
