"""Finds scenario files, and plays each scenario on a fresh agent or society."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve, frozen

from oat_asp.asp.terms import show
from oat_asp.cycle.settings import find_agent
from oat_asp.errors import Fault
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.society.manifest import Manifest, find_manifest, read_manifest
from oat_asp.runtime.society_runtime import SocietyRuntime
from oat_asp.solver.lint.calls import raise_first_fault
from oat_asp.solver.source import Source
from oat_asp.tools.scenarios.coverage import RuleCoverage
from oat_asp.tools.scenarios.explaining import missing, unwanted, violating, when
from oat_asp.tools.scenarios.judging import check_spelling, witnesses
from oat_asp.tools.scenarios.monitor import Monitor
from oat_asp.tools.scenarios.script import SET_UP, SUFFIX, Scenario, Statement
from oat_asp.tools.scenarios.statements import Delay, Expect, StepTime, Stub
from oat_asp.tools.scenarios.steps import Player, Turn


@frozen
class Failure:
    """The statement at which a scenario stopped, and why."""

    line: int
    text: str
    reasons: tuple[str, ...]


def find_scenarios(target: str) -> list[tuple[Path, Path]]:
    """Each scenario file at a path or in a shipped example, with the agent or society that it is about."""
    path = find_agent(target)
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if file.suffix.lower() == SUFFIX and file.is_file()]
        shown = [file for file in files if not any(part[0] == "." for part in file.relative_to(path).parts)]
        return [(file, _subject(file)) for file in shown]
    if path.suffix.lower() == SUFFIX:
        return [(path, _subject(path))]
    if find_manifest(path):
        return [(file, path) for file in sorted(path.parent.glob(f"*{SUFFIX}"))]
    return [(path.with_suffix(SUFFIX), path)] if path.with_suffix(SUFFIX).is_file() else []


def _subject(file: Path) -> Path:
    """The file's own folder, or the one above if that is where the rules are."""
    above = file.parent.parent if file.parent.name not in ("", "..") else file.parent / ".."
    folders = (file.parent, above)
    return next((f for f in folders if find_manifest(f) or any(f.glob("*.[lL][pP]"))), file.parent)


def play(scenario: Scenario, subject: Path, coverage: RuleCoverage | None = None) -> Failure | None:
    """Plays a scenario up to its first failure. Rules that cannot be loaded are a fault."""
    with _open(scenario, subject) as runtime:
        for loop in runtime.loops.values():
            raise_first_fault(loop.solver)
        player = Player(runtime, scenario.file)
        playing = _Playing(player, _monitors(scenario, player))
        if coverage:
            for loop in runtime.loops.values():
                coverage.watch(loop)
        for n, statement in enumerate(scenario.statements):
            try:
                reasons = tuple(playing.follow(statement, scenario.statements[n + 1 :]))
            except Fault as fault:
                reasons = (fault.cause if fault.file == str(scenario.file) else str(fault),)
            if reasons:
                return Failure(statement.line, statement.text, reasons)
    return None


def _open(scenario: Scenario, subject: Path) -> AgentRuntime | SocietyRuntime:
    facts = [each for each in scenario.statements if each.verb == "facts"]
    blamed = facts[0].line if facts else scenario.line
    try:
        for each in scenario.statements:
            if each.verb == "agent":
                places = (folder / str(each.meaning) for folder in (scenario.file.parent, subject))
                subject = next(filter(Path.exists, places), None) or find_agent(str(each.meaning))
        if find_manifest(subject):
            return SocietyRuntime(_with_facts(read_manifest(subject), facts), None, live=False)
        return AgentRuntime(subject, None, live=False, facts=_on_their_lines(facts))
    except Fault as fault:
        if fault.file == "facts" and facts:
            line = blamed if find_manifest(subject) else fault.line
            raise Fault(fault.cause, str(scenario.file), line) from None
        raise fault.at(str(scenario.file), blamed) from None


def _on_their_lines(statements: Sequence[Statement]) -> str:
    text = ""
    for each in statements:
        text += "\n" * (each.line - 1 - text.count("\n")) + str(each.meaning)
    return text


def _monitors(scenario: Scenario, player: Player) -> dict[str, Monitor]:
    """A monitor for each agent of which the scenario states a property."""
    stated = [each for each in scenario.statements if each.verb == "property"]
    found = {}
    for name, loop in player.loops.items():
        if own := [each for each in stated if name in player.named(each.member)]:
            source = Source(scenario.file.name, str(scenario.file), _on_their_lines(own))
            found[name] = Monitor(loop, [source], player.runtime)
    return found


def _with_facts(manifest: Manifest, facts: list[Statement]) -> Manifest:
    members = dict(manifest.members)
    for each in facts:
        for name in [manifest.member(each.member).name] if each.member else members:
            members[name] = evolve(members[name], facts=f"{members[name].facts}\n{each.meaning}")
    return evolve(manifest, members=members, sync=False)


class _Playing:
    """A scenario in progress. `turns` are the cycles of the last step."""

    def __init__(self, player: Player, monitors: dict[str, Monitor]) -> None:
        self.player, self.monitors = player, monitors
        self.turns: list[Turn] = []
        self.begun = False

    def follow(self, statement: Statement, later: Sequence[Statement]) -> Iterator[str]:
        """Does what a statement says, and gives the reasons if it fails."""
        meaning = statement.meaning
        if statement.verb in SET_UP:
            if self.begun:
                raise Fault(f"{statement.verb} is fixed at load, so it must come before the first step")
        elif isinstance(meaning, Stub | StepTime | Delay):
            self.player.follow(statement)
        elif isinstance(meaning, Expect) and meaning.kind == "violated":
            yield from self._judge_properties(meaning, statement)
        elif isinstance(meaning, Expect):
            yield from self._judge(meaning, statement)
        else:
            self.begun, self.turns = True, self.player.play(statement)
            if not _expects_block(later):
                yield from self._blocks()

    def _blocks(self) -> Iterator[str]:
        for name, decision in [turn for turn in self.turns if turn[1].blocked][:1]:
            critics = ", ".join(dict.fromkeys(critic for critic, _ in decision.vetoes)) or "the rules"
            yield f"{when(name, decision)} was blocked by {critics}; if that is meant, add: blocked"

    def _judge_properties(self, expect: Expect, statement: Statement) -> Iterator[str]:
        """Unlike other expectations, this looks at every cycle so far."""
        monitors = [
            self.monitors[name] for name in self.player.named(statement.member) if name in self.monitors
        ]
        stated = {show(rule.heads()[0][1]) for each in monitors for rule in each.properties.rules}
        if not any(_is_called(name, expect.words) for name in stated) or not self.begun:
            raise Fault("this needs a step before it, and a line such as: property violated(name) :- ...")
        found = [(each, v) for each in monitors for v in each.violations if _is_called(v.name, expect.words)]
        if found and statement.negated:
            yield from violating(found[0][1], found[0][0].loop)
        elif not found and not statement.negated:
            yield "but it was not so"

    def _judge(self, expect: Expect, statement: Statement) -> Iterator[str]:
        if not self.turns:
            step = "run or wait" if self.player.runtime.manifest else "given, hear, input or wait"
            raise Fault(f"no cycle has run for this to look at; put {step} before it")
        loops = {name: self.player.loops[name] for name in self.player.named(statement.member)}
        found = witnesses(expect, self.turns, loops)
        holds = bool(found) if expect.times is None else len(found) == expect.times
        if holds != statement.negated:
            if not found:
                check_spelling(expect, self.player.loops)
        elif found:
            yield "but it was so" + (f" {len(found)} times:" if len(found) > 1 else " once:")
            yield from unwanted(found, loops)
        else:
            yield "but it was not so:"
            yield from missing(expect, self.turns, loops)


def _is_called(name: str, wanted: Sequence[str]) -> bool:
    return all(each.partition("(")[0] == name.partition("(")[0] for each in wanted)


def _expects_block(later: Sequence[Statement]) -> bool:
    for statement in later:
        if not isinstance(statement.meaning, Expect):
            break
        if statement.verb == "blocked":
            return True
    return False
