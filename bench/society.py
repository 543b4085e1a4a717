"""Runs 100 agents through growing numbers of Conversations for Action, in one process, with stores.

    python bench/society.py [--agents 100] [CONVERSATIONS]...

Each size runs in a fresh process. Time is CPU time, and memory is the sum of the peaks, of that process and
its solver. The stores are then audited. It exits 1 if any conversation is unfinished or in dispute.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click
from colleagues import audit, is_sound, write_society

from oat_asp.runtime.society.society import Society
from oat_asp.solver.client import stop_worker

IDLE_SECONDS = 20


def usage():
    """The CPU seconds and peak megabytes of this process and of its solver, which is stopped first."""
    stop_worker()
    both = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(each.ru_utime + each.ru_stime for each in both), sum(each.ru_maxrss for each in both) / 1024


def stored_bytes(society):
    size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return sum(resident.stream.query(size)[0][0] for resident in society.residents.values())


def measure(agents, jobs):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        names = write_society(folder, agents, jobs, spacing=1)
        with Society(folder, folder / "store") as society:
            cycles = sum(len(tick.decisions) for tick in society.run())
            stored, start = stored_bytes(society), time.process_time()
            idle = sum(len(tick.decisions) for tick in society.run(IDLE_SECONDS))
            idling = time.process_time() - start
            idle_cost = 1000 * idling / idle, (stored_bytes(society) - stored) / idle
        seconds, megabytes = usage()
        sound = is_sound(audit(folder / "store", names), jobs)
        return cycles, seconds - idling, megabytes, stored / 2**20, sound, idle_cost


@click.command(help=__doc__)
@click.argument("sizes", metavar="[CONVERSATIONS]...", type=click.IntRange(1), nargs=-1)
@click.option("--agents", type=click.IntRange(2), default=100)
def main(sizes, agents):
    print("conversations  cycles  CPU s  ms for each added  peak MB  stored MB  sound")
    earlier, all_sound = None, True
    for jobs in sorted(set(sizes or (250, 500, 1000))):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            cycles, seconds, megabytes, stored, sound, idle = pool.submit(measure, agents, jobs).result()
        added = f"{1000 * (seconds - earlier[1]) / (jobs - earlier[0]):.1f}" if earlier else ""
        print(
            f"{jobs:13}{cycles:8}{seconds:7.1f}{added:>19}{megabytes:9.0f}{stored:11.0f}  {sound}", flush=True
        )
        earlier, all_sound = (jobs, seconds), all_sound and sound
    print(f"an idle cycle: {idle[0]:.1f} ms, {idle[1]:.0f} bytes stored")
    sys.exit(0 if all_sound else 1)


if __name__ == "__main__":
    main()
