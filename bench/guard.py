"""Replays recorded runs of an airline's service agent through the guard in guard.lp.

    python bench/guard.py RUNS.jsonl FLIGHTS.csv

Prints the verdict on each call that writes, as a JSON line. Runs, and all tool calls within a run, count
from 0. Only each run's `messages` are read. A call's recorded result is shown to the guard even if it would
have stopped the call, since the rest of the run rests on it. With --score, a tally by the runs' own labels
goes to standard error.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from oat_asp import Guard

WRITING_TOOLS = ("book_", "cancel_", "send_", "update_")
SPEAKERS = {"user": "customer", "assistant": "desk"}


def replay(guard, messages):
    """Each tool call's verdict, with its recorded result."""
    calls, waiting = [], {}
    for message in messages:
        text = message.get("content") or ""
        made = message.get("tool_calls") or ()
        if message["role"] in SPEAKERS and not made:
            guard.tell([{"@type": "said", "speaker": SPEAKERS[message["role"]], "words": text}])
        turn = {"@type": "turn", "calls": len(made), "words": text.strip() or None}
        for call in made:
            verdict = guard.check(call["function"]["name"], parsed(call["function"]["arguments"]), [turn])
            calls.append([verdict, None])
            waiting[call["id"]] = calls[-1]
        if message["role"] == "tool" and (call := waiting.pop(message["tool_call_id"], None)):
            call[1] = text
            if isinstance(call[0].arguments, dict):
                guard.record(call[0], text, failed=text.startswith("Error"))
    return calls


def parsed(arguments):
    """Arguments that are not JSON are passed on as they are, and the guard denies them."""
    try:
        return json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        return arguments


def label(run, verdict, result):
    """A write that the tool accepted is right if its run was rewarded, or if the task expects it."""
    if result is None or result.startswith("Error"):
        return "refused by the tool"
    expected = {"name": verdict.tool, "kwargs": verdict.arguments} in run["expected"]
    return "right" if run["reward"] == 1 or expected else "wrong"


@click.command(help=__doc__)
@click.argument("runs", type=click.File(encoding="utf-8-sig"))
@click.argument("flights", type=click.Path(exists=True, dir_okay=False))
@click.option("--score", is_flag=True)
def main(runs, flights, score):
    total, stopped, reasons = Counter(), Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_suffix(".lp"), folder)
        shutil.copy(flights, Path(folder) / "flights.csv")
        for number, run in enumerate(json.loads(line) for line in runs if line.strip()):
            with Guard(folder) as guard:
                calls = replay(guard, run["messages"])
            for place, (verdict, result) in enumerate(calls):
                if verdict.tool.startswith(WRITING_TOOLS):
                    line = {
                        "run": number,
                        "call": place,
                        "allowed": verdict.allowed,
                        "reason": verdict.reason,
                    }
                    print(json.dumps(line), flush=True)
                    if score:
                        total[kind := label(run, verdict, result)] += 1
                        stopped[kind] += not verdict.allowed
                        reasons[kind, verdict.reason] += not verdict.allowed
    for kind in sorted(total):
        print(f"{kind}: stopped {stopped[kind]} of {total[kind]}", file=sys.stderr)
        for (of, reason), count in (+reasons).most_common():
            if of == kind:
                print(f"  {count:3}  {reason}", file=sys.stderr)


if __name__ == "__main__":
    main()
