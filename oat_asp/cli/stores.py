"""Opens the store that a command was given, which may be a society's folder."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from oat_asp.errors import Fault
from oat_asp.solver.client import start_worker
from oat_asp.stream.store import Stream
from oat_asp.tools.console.output import write_line
from oat_asp.tools.explain.sentences import Explanation


def tell(explanation: Explanation, form: str) -> None:
    write_line(json.dumps(explanation.to_json()) if form == "json" else "\n".join(explanation.lines()))


def member_stores(store: Path, member: str | None = None) -> dict[str, Path]:
    """Each agent's file in a society's folder, by name. A lone agent's file is Self's."""
    if not store.is_dir():
        if member:
            raise Fault("--member is for a society's folder, and this is not a folder", str(store))
        return {"Self": store}
    files = {file.stem: file for file in sorted(store.glob("*.db"))}
    if not files:
        raise Fault("this folder holds no agent's store", str(store))
    if member and member not in files:
        raise Fault(f"no agent is called {member}; there are {', '.join(files)}", str(store))
    return {member: files[member]} if member else files


def open_one(store: Path, member: str | None) -> Stream:
    start_worker()
    files = member_stores(store, member)
    if len(files) > 1:
        raise Fault(f"this is a society's store; add --member with one of {', '.join(files)}", str(store))
    return Stream(next(iter(files.values())))


@contextmanager
def open_all(store: Path) -> Iterator[dict[str, Stream]]:
    """Each agent's stream, by name."""
    with ExitStack() as opened:
        yield {name: opened.enter_context(Stream(file)) for name, file in member_stores(store).items()}
