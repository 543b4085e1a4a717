"""The agent or society to verify, with its properties and the bounds on its input."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from oat_asp.asp.terms import Op, Term, is_constant
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.settings import find_agent
from oat_asp.errors import Fault
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.society.manifest import find_manifest, read_manifest
from oat_asp.runtime.society_runtime import SocietyRuntime
from oat_asp.solver.lint.calls import raise_first_fault
from oat_asp.solver.properties.bounds import Bounds, read_bounds
from oat_asp.solver.source import Source, read_rule_file
from oat_asp.tools.scenarios.monitor import with_act_rules

SUFFIX = ".verify"
_DETAIL, _TASK, _DELAY = ("a_detail",), ("a_task",), 2


@frozen
class Subject:
    """`files` and `percepts` are by agent, and a lone agent's name is empty. Values are templates.

    Input is `guessed` if it comes from the rules' own constants, so that no search covers all of it.
    `effectors` may fail, and `stubs` are those among them that agent.py does not add.
    """

    path: Path
    is_society: bool
    files: dict[str, list[Source]]
    percepts: dict[str, list[Term]]
    waits: list[Term]
    tasks: list[Term]
    details: list[Term]
    delays: list[Term]
    numbers: list[int]
    effectors: list[str]
    stubs: list[str]
    guessed: bool


def open_subject(path: Path) -> AgentRuntime | SocietyRuntime:
    if find_manifest(path):
        return SocietyRuntime(read_manifest(path), None, live=False, sync=False)
    return AgentRuntime(path, None, live=False)


def read_subject(target: str) -> Subject:
    """Raises Fault for a mistake in the rules or in a `.verify` file."""
    path = find_agent(target)
    if path.suffix.lower() == SUFFIX:
        raise Fault("this holds properties; name the agent, a .lp file or a folder, in its place", target)
    with open_subject(path) as runtime:
        is_society, people = runtime.manifest is not None, list(runtime.persons)
        loops = {name if is_society else "": loop for name, loop in runtime.loops.items()}
        files = _assigned(_files(path, is_society), loops)
        bounds = {name: _bounds(loop, files[name]) for name, loop in loops.items()}
        added = {name for loop in loops.values() for name in loop.effectors}
        heeds = any(_heeds_results(loop) or bounds[name].actions for name, loop in loops.items())
    every = list(bounds.values())

    def stated(name: str) -> list[Term]:
        return list(dict.fromkeys(each for own in every for each in own.stated.get(name, ())))

    is_stated = bool(stated("may_perceive"))
    speakers = [] if stated("may_request") else people

    def percepts_of(own: Bounds) -> list[Term]:
        if is_stated:
            return own.stated.get("may_perceive", [])
        return list(_spoken_by(speakers, own.percepts)) if is_society else own.percepts

    percepts = {name: percepts_of(own) for name, own in bounds.items()}
    stubs = [] if added else sorted({name for own in every for name in own.actions})
    guessed_waits = [each for own in every for each in own.waits if not any(files.values())]
    return Subject(
        path,
        is_society,
        files,
        percepts,
        stated("may_wait") or list(dict.fromkeys([1, *guessed_waits])),
        stated("may_request") or list(dict.fromkeys([*(each for own in every for each in own.tasks), _TASK])),
        stated("may_add") or [_DETAIL],
        stated("may_delay") or [_DELAY] * is_society,
        sorted({each for own in every for each in own.numbers}, key=abs),
        sorted({*added, *stubs}) if heeds else [],
        stubs,
        not any(files.values())
        or (not is_stated and any(percepts.values()))
        or (bool(people) and not stated("may_request")),
    )


def _spoken_by(people: Sequence[str], templates: Sequence[Term]) -> Iterator[Term]:
    """The templates, with speech only from these people. A society's agents speak for themselves."""
    names = [(name,) if is_constant(name) else name for name in people]
    for each in templates:
        if type(each) is tuple and each[0] == "speech_act":
            yield from (
                (each[0], name, *each[2:]) for name in names if each[1] == name or type(each[1]) is Op
            )
        else:
            yield each


def _files(path: Path, is_society: bool) -> list[Path]:
    folder = path if path.is_dir() else path.parent
    found = sorted(each for each in folder.glob("[!.]*") if each.suffix.lower() == SUFFIX and each.is_file())
    return found if path.is_dir() or is_society else [each for each in found if each.stem == path.stem]


def _assigned(files: Sequence[Path], loops: dict[str, Loop]) -> dict[str, list[Source]]:
    """In a society, a file that is named after a member or its rule file is for those. Others are for all."""
    found: dict[str, list[Source]] = {name: [] for name in loops}
    for file in files:
        stem, source = file.stem.casefold(), Source(file.name, str(file), read_rule_file(file))
        named = [name for name, loop in loops.items() if stem in (name.casefold(), loop.path.stem.casefold())]
        for name in named or loops:
            found[name].append(source)
    for name, loop in loops.items():
        found[name] += [
            Source(file.name, str(file), read_rule_file(file))
            for file in _files(loop.path, False)
            if not any(map(file.samefile, files))
        ]
    return found


def _bounds(loop: Loop, files: Sequence[Source]) -> Bounds:
    raise_first_fault(loop.solver)
    solver = with_act_rules(loop.solver, files) if files else loop.solver
    return solver.call(read_bounds, [file.path for file in files], extra=solver.seconds)


def _heeds_results(loop: Loop) -> bool:
    return ("action_result", 4) in loop.solver.outline.senses.read
