"""`oat run` on a society, in one process or on a broker, with its people typing or played from scripts."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from oat_asp.conversations.moves import conversations
from oat_asp.errors import Fault
from oat_asp.runtime.society.feeds import Feed
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.runtime.society.resident import Resident
from oat_asp.runtime.society.scripts import Script, is_unplayed
from oat_asp.runtime.society_runtime import SocietyRuntime
from oat_asp.tools.console.lines import at_terminal
from oat_asp.tools.console.output import warn
from oat_asp.tools.console.session import Session

if TYPE_CHECKING:
    from oat_asp.runtime.nats_runtime import NatsRuntime

# A member's name, and the path of its input.
Input = tuple[str, str]

_SITUATION_FILES = (".oat", ".jsonl", ".ndjson", ".csv", ".tsv")


def assign(manifest: Manifest, given: str, names: Sequence[str]) -> Input:
    """The one of `names` that an INPUT is for. Situations go to an agent, and lines to a person."""
    name, equals, path = given.partition("=")
    if not equals or os.path.exists(given):
        lines = not given.lower().endswith(_SITUATION_FILES)
        name, path = min(names, key=lambda each: manifest.members[each].person != lines), given
    if path != "-" and not os.path.exists(path):
        raise Fault("there is no such file", path)
    member = manifest.member(name)
    if member.name not in names:
        raise Fault(f"{member.name} does not run in this process; add --member {member.name}", path)
    if member.person and path.lower().endswith(_SITUATION_FILES):
        raise Fault(f"{member.name} is a person, whose input is lines of text and not situations", path)
    return member.name, path


def run_in_process(
    runtime: SocietyRuntime, inputs: Sequence[Input], seconds: float | None, retries: Sequence[str]
) -> bool:
    """Lets the agents settle before and after each line of a person's. Returns whether any was refused."""
    given = _feed_agents(runtime.society.residents, inputs)
    start, refused = runtime.now, False
    scripts = given or [
        (name, str(member.script))
        for name, member in runtime.society.manifest.members.items()
        if member.script and is_unplayed(runtime.post, name, str(member.script))
    ]
    if not scripts and at_terminal() and all(path != "-" for _, path in inputs):
        scripts = [(name, "-") for name in runtime.persons][:1]
    for wanted in retries:
        runtime.retry(wanted)
    if scripts or seconds is None:
        runtime.settle()
    if runtime.society.manifest.protocols and len(scripts) > 1 and all(path != "-" for _, path in scripts):
        _take_turns(runtime, scripts, is_input=bool(given))
        scripts = []
    for name, path in scripts:
        session = Session(runtime, name)
        if path == "-":
            session.converse()
            refused |= session.refused
            continue
        _play(runtime, session, Script(runtime.post, name, path, is_input=bool(given)))
    if seconds is not None:
        runtime.wait(max(0, start + seconds - runtime.now))
    _tell_what_is_open(runtime)
    return refused


def _take_turns(runtime: SocietyRuntime, inputs: Sequence[Input], is_input: bool) -> None:
    """Plays the next line of the first member for whom a conversation waits, or else of the first of all."""
    scripts = {(name, path): Script(runtime.post, name, path, is_input) for name, path in inputs}
    lines = {each: script.rest() for each, script in scripts.items()}
    while lines:
        name, path = min(lines, key=lambda each: not any(move.waiting for move in runtime.moves(each[0])))
        runtime.script = script = scripts[name, path]
        line = next(lines[name, path], None)
        if line is None or not Session(runtime, name).play([line], path):
            script.end()
            del lines[name, path]
    runtime.script = None


def run_on_broker(
    runtime: NatsRuntime, url: str, inputs: Sequence[Input], seconds: float | None, retries: Sequence[str]
) -> bool:
    """Runs until it is stopped, or a person quits. Returns whether any line was refused."""
    from oat_asp.runtime.nats_runtime import Stopped

    if any(path == "-" and name in runtime.residents for name, path in inputs):
        raise Fault("on a broker, an agent takes its input from files; other members can speak to it")
    scripts = _feed_agents(runtime.residents, inputs)
    if not scripts and at_terminal():
        scripts = [(name, "-") for name in runtime.persons][:1]
    session = Session(runtime, "", every=0)
    runtime.start(url, seconds)
    with suppress(Stopped):
        for wanted in retries:
            runtime.retry(wanted)
        for session.person, path in scripts:
            if path != "-" or not at_terminal():
                runtime.settle()
            script = (
                None if path == "-" else Script(runtime.post_of(session.person), session.person, path, True)
            )
            if not (_play(runtime, session, script) if script else session.converse()):
                raise Stopped
        while True:
            runtime.idle(0.2)
            session.announce()
    return session.refused


def _play(runtime: SocietyRuntime | NatsRuntime, session: Session, script: Script) -> bool:
    """Plays a script from where it was interrupted. Returns False if it quits."""
    runtime.script = script
    goes_on = session.play(script.rest(), script.path)
    script.end()
    runtime.script = None
    return goes_on


def _feed_agents(residents: Mapping[str, Resident], inputs: Sequence[Input]) -> list[Input]:
    """Gives the agents their inputs, and returns those that are people's."""
    for name, path in inputs:
        if name in residents:
            residents[name].feeds.append(Feed(path, residents[name].quarantine))
    return [(name, path) for name, path in inputs if name not in residents]


def _tell_what_is_open(runtime: SocietyRuntime) -> None:
    shown = [Session(runtime, name).show_moves(name, waiting=True) for name in runtime.persons]
    if any(shown) and runtime.outbox_path:
        warn("To answer, run again with the same --store, and - as the INPUT.")
    elif any(shown):
        warn("With --store, this could wait for a later run.")
    elif unfinished := conversations(runtime.streams):
        warn(f"Still open: {unfinished[0]}. With --for SECONDS, its deadlines can pass.")
