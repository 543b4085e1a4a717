"""Times the cycles of whichever oat-asp its interpreter has, so that two releases can be compared.

python -P stopwatch.py [--cpu]. Each line of input is a JSON request, and gets one line with each cycle's ms:
{"oat": [argument, ...]} runs a command; {"load": path} and {"step": percepts} drive one agent.
"""

import json
import sys
import time
from typing import Any

from click.testing import CliRunner

from oat_asp import Agent
from oat_asp.cli import main
from oat_asp.cycle.loop import Loop
from oat_asp.solver.client import worker_pid


def serve(cpu: bool) -> None:
    laps: list[float] = []
    cycle = Loop.cycle

    def timed(*arguments: Any, **options: Any) -> Any:
        worker = worker_pid()
        # Linux numbers a process's CPU clock after its id.
        used = time.process_time() + time.clock_gettime(~worker << 3 | 2) if cpu else 0
        started = time.perf_counter()
        decision = cycle(*arguments, **options)
        seconds = time.perf_counter() - started
        if cpu and worker == worker_pid():
            seconds = time.process_time() + time.clock_gettime(~worker << 3 | 2) - used
        laps.append(1000 * seconds)
        return decision

    Loop.cycle = timed  # type: ignore[method-assign]
    for request in map(json.loads, sys.stdin):
        reply: dict[str, Any] = {"ms": laps}
        if "oat" in request:
            result = CliRunner().invoke(main, request["oat"], catch_exceptions=False)
            if result.exit_code:
                raise RuntimeError(result.output)
        elif "load" in request:
            agent = Agent(request["load"])
        else:
            primary = agent.step(request["step"]).primary
            reply |= {"primary": primary.type, "way": getattr(primary.get("arg1"), "name", None)}
        print(json.dumps(reply), flush=True)
        laps.clear()


if __name__ == "__main__":
    serve("--cpu" in sys.argv)
