"""Runs Conversations for Action across processes on NATS JetStream, while killing members and the broker.

    python bench/faults.py [--conversations 1000] [--faults 60] [--processes 3]

It starts its own nats-server on loopback. Each fault is a `kill -9` of a process of members, or of the
broker, which is then started again. Faults are spread evenly over the speech, so each falls in live traffic.
At the end the members' stores are audited against each other. It exits 1 if they disagree.
"""

import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import click
from colleagues import audit, is_sound, write_society

from oat_asp.errors import Fault
from oat_asp.stream.store import Stream

ACTS_IN_A_CONVERSATION = 4
STALL = 60
NATS_SERVER = shutil.which("nats-server", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")


class Process:
    """A command that can be killed and started again. What it complains of goes to a log."""

    def __init__(self, command, log):
        self.command, self.log = list(map(str, command)), log
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.running = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log
            )

    def kill(self):
        self.running.kill()
        self.running.wait()

    def check(self):
        if self.running.poll() is not None:
            sys.exit(f"{' '.join(self.command)} ended by itself:\n{self.log.read_text()[-2000:]}")


def await_port(port):
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.05)
    sys.exit("nats-server did not start")


def start_broker(folder):
    if NATS_SERVER is None:
        sys.exit("nats-server is missing; on Debian: apt-get install nats-server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    broker = Process([NATS_SERVER, "-js", "-a", "127.0.0.1", "-p", port, "-sd", folder], folder / "nats.log")
    await_port(port)
    return broker, port


def count_heard(store, names):
    """How many messages the members have stored a receipt for."""
    total = 0
    for name in names:
        with suppress(Fault), Stream(store / f"{name}.db") as stream:
            total += stream.query("SELECT count(*) FROM notes WHERE key GLOB 'mail:*'")[0][0]
    return total


def run(folder, names, jobs, faults, processes, chance):
    """Returns how many faults of each kind were made."""
    store, made, acts = folder / "store", Counter(), jobs * ACTS_IN_A_CONVERSATION
    with ExitStack() as started:
        broker, port = start_broker(folder)
        started.callback(broker.kill)
        nodes = []
        for n in range(processes):
            command = [sys.executable, "-m", "oat_asp", "run", folder, "--store", store]
            command += [
                "--nats",
                f"nats://127.0.0.1:{port}",
                *(f"--member={name}" for name in names[n::processes]),
            ]
            nodes.append(Process(command, folder / f"node{n}.log"))
            started.callback(nodes[-1].kill)
        heard, moved = 0, time.monotonic()
        while heard < acts and time.monotonic() < moved + STALL:
            time.sleep(chance.uniform(0.02, 0.2))
            for process in (broker, *nodes):
                process.check()
            before, heard = heard, max(heard, count_heard(store, names))
            moved = time.monotonic() if heard > before else moved
            if made.total() < faults and heard > before and heard >= 0.9 * acts * (made.total() + 1) / faults:
                victim = broker if made.total() % 3 == 1 else chance.choice(nodes)
                victim.kill()
                time.sleep(chance.uniform(0, 0.3))
                victim.start()
                await_port(port)
                made["broker" if victim is broker else "members"] += 1
        # Any redelivery that is still to come must have the time to be mistaken for new speech.
        time.sleep(3 if faults else 0)
    return made


@click.command(help=__doc__)
@click.option("--conversations", "jobs", type=click.IntRange(1), default=1000)
@click.option("--faults", type=click.IntRange(0), default=60)
@click.option("--processes", type=click.IntRange(1), default=3)
@click.option("--agents", type=click.IntRange(2), default=6)
@click.option("--seed", default=1)
def main(jobs, faults, processes, agents, seed):
    if agents < processes:
        raise click.UsageError("Each process needs an agent.")
    with tempfile.TemporaryDirectory() as temporary:
        folder, start = Path(temporary), time.monotonic()
        names = write_society(folder, agents, jobs, seed, spacing=3)
        made = run(folder, names, jobs, faults, processes, random.Random(seed))
        seconds = time.monotonic() - start
        found = audit(folder / "store", names)
    found = {
        "members killed": made["members"],
        "broker killed": made["broker"],
        **found,
        "seconds": round(seconds),
    }
    print("\n".join(f"{name}: {value}" for name, value in found.items()))
    sys.exit(0 if is_sound(found, jobs) and made.total() == faults else 1)


if __name__ == "__main__":
    main()
