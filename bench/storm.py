"""Counts the messages that 500 alerts of one name cost in ten minutes, however they arrive.

    python bench/storm.py

An unrelated critical alert comes halfway, in the same cycle as some of the 500. It exits 1 if that one
is not told at once, or the rest cost more than five messages.
"""

import sys

from oat_asp import Agent

ALERTS, SECONDS, TICK = 500, 600, 30


def alert(name, severity, instance):
    return {"@type": "alert", "name": name, "severity": severity, "instance": instance}


def storm(severity, notifications, spread):
    """The messages about the storm, and whether the other alert had one of its own in its cycle."""
    size = ALERTS // notifications
    cycles = {time: [] for time in range(0, SECONDS + 1, TICK)}
    for number in range(notifications):
        time = number * spread / notifications
        cycles[time] = [alert("NodeDown", severity, f"n{number * size + n}") for n in range(size)]
        if number == notifications // 2:
            cycles[halfway := time].append(alert("ApiDown", "critical", "api"))
    with Agent("oncall") as agent:
        said = [
            (time, each["utterance"])
            for time in sorted(cycles)
            for each in agent.step(cycles[time], time).speech
        ]
    others = [time for time, words in said if "ApiDown" in words and "NodeDown" not in words]
    return sum("NodeDown" in words for _, words in said), others == [halfway]


def main():
    print("severity  notifications  over seconds  messages  the other is told at once")
    sound = True
    for severity in ("critical", "warning"):
        for notifications, spread in (
            (1, 0),
            (2, 600),
            (10, 600),
            (100, 60),
            (250, 600),
            (500, 5),
            (500, 600),
        ):
            messages, told = storm(severity, notifications, spread)
            print(f"{severity:8}  {notifications:13}  {spread:12}  {messages:8}  {told}", flush=True)
            sound &= told and 1 <= messages <= 5
    sys.exit(not sound)


if __name__ == "__main__":
    main()
