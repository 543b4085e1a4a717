"""What members cost while they wait for mail on a broker. Linux only.

    python bench/idling.py [--agents 100] [--every 60] [--seconds 60]

It starts nats-server on loopback and one process of members, and reads the CPU time and memory of both.
"""

import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click
from colleagues import write_society
from faults import Process, start_broker
from serving import clocks, family, megabytes

SETTLING = 10


@click.command(help=__doc__)
@click.option("--agents", type=click.IntRange(2), default=100)
@click.option("--every", type=click.IntRange(1), default=60, help="Seconds between a member's idle cycles.")
@click.option("--seconds", type=click.IntRange(1), default=60)
def main(agents, every, seconds):
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as started:
        folder = Path(temporary)
        write_society(folder, agents, 0)
        manifest = folder / "society.toml"
        manifest.write_text(manifest.read_text().replace("\ninput", f"\nevery = {every}\ninput"))
        broker, port = start_broker(folder)
        started.callback(broker.kill)
        command = ["run", folder, "--store", folder / "store", "--nats", f"nats://127.0.0.1:{port}"]
        members = Process([sys.executable, "-m", "oat_asp", *command], folder / "members.log")
        started.callback(members.kill)
        time.sleep(SETTLING + agents / 10)
        pids = {"members": members.running.pid, "broker": broker.running.pid}
        before = {name: clocks(pid) for name, pid in pids.items()}
        time.sleep(seconds)
        members.check()
        for name, pid in pids.items():
            wall, cpu = (end - start for start, end in zip(before[name], clocks(pid), strict=True))
            memory = sum(map(megabytes, family(pid)))
            print(f"{name}: {1000 * cpu / wall / agents:.2f} ms of CPU an agent a second, {memory:.0f} MB")


if __name__ == "__main__":
    main()
