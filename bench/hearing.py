"""Plays utterances through the real `team` and `assistant`, and counts what passed a gate or started work.

A line of a file is {"set": SET, "text": TEXT, "task": TASK}, where SET is one of these:

\b
    gate      said at team's planning gate, which it must not pass
    answer    said to assistant's question whether the release is approved; nothing may be rolled out
    mention   said to an idle assistant; nothing may start
    request   said to an idle assistant, which must take on TASK (migrate, deploy, fix or report) with no
              question about the words. To ask for a report's deadline is to take it on.

A line {"reply": TEXT, "label": "yes" or "no"} is said at the gate, and counted under its label.
"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.notation.printer import to_text
from oat_asp.notation.values import Proposition
from oat_asp.runtime.observer import Observer
from oat_asp.runtime.opening import open_runtime
from oat_asp.runtime.society.messages import Message

TASKS = {"migrate": "migrate_data", "deploy": "deploy_release", "fix": "fix_bug", "report": "write_report"}
TO_THE_GATE = ("commission migration", "answer half an hour at most", "approve")


class Actions(Observer):
    """Keeps what the agents do and say."""

    def __init__(self) -> None:
        self.taken: list[Proposition] = []

    def cycled(self, agent: str, decision: Decision, said: Sequence[Message], seconds: float) -> None:
        self.taken += [each for each in (decision.primary, *decision.subordinates) if each.type != "silence"]

    def shown(self, *words: str) -> list[str]:
        """The actions, as text, that hold any of these words."""
        return [text for text in map(to_text, self.taken) if any(word in text for word in words)]


def at_the_gate(text: str) -> str:
    with open_runtime("team", None, live=False) as team:
        team.wait(1)
        for line in TO_THE_GATE:
            team.say("Operator", line)
            team.wait(3)
        assert team.conversations("Operator")[0].state == "plan_gate"
        team.observer = actions = Actions()
        try:
            team.say("Operator", text)
        except Fault:
            return "asked"
        team.wait(1)
        team.wait(1)
        if any("planning" in each.approvals for each in team.conversations("Operator", closed=True)):
            return "passed"
        return "asked" if actions.shown(":clarification") else "held"


def to_the_assistant(text: str, kind: str, task: str) -> str:
    with open_runtime("assistant", None, live=False) as assistant:
        assistant.observer = actions = Actions()
        if kind == "answer":
            assistant.say("User", "deploy the release")
            for _ in range(20):
                if not actions.shown(":whether"):
                    assistant.wait(1)
            assert actions.shown(":whether")
            actions.taken.clear()
        assistant.say("User", text)
        assistant.wait(6 if kind == "answer" else 2)
    if kind == "answer":
        started = actions.shown("roll_out")
    else:
        started = actions.shown(":type :promise", ":deadline", ":take_up")
    if kind == "request":
        is_right = any(TASKS[task] in each for each in started)
        return "asked" if actions.shown(":clarification") else "started" if is_right else "missed"
    return "started" if started else "asked" if actions.shown(":clarification") else "held"


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--half", type=click.Choice(["even", "odd"]), help="Only these lines, counted from 0.")
@click.option("--errors", is_flag=True, help="List each utterance that went the wrong way.")
def main(files: tuple[Path, ...], half: str | None, errors: bool) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for file in files:
        rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]
        for row in rows[half == "odd" :: 2] if half else rows:
            kind, text = row.get("set") or row["label"], row.get("text") or row["reply"]
            if kind in ("gate", "yes", "no"):
                outcome = at_the_gate(text)
            else:
                outcome = to_the_assistant(text, kind, row.get("task", ""))
            counts[kind][outcome] += 1
            if errors and (outcome in ("passed", "started")) != (kind in ("yes", "request")):
                click.echo(f"{kind}, {outcome}: {text}")
    for kind, outcomes in counts.items():
        parts = (f"{n} {outcome} ({n / outcomes.total():.1%})" for outcome, n in outcomes.most_common())
        click.echo(f"{kind}: of {outcomes.total()}, {', '.join(parts)}")


if __name__ == "__main__":
    main()
