"""Compares `crossing` served on loopback with `oat run`, both with a store, and watches memory. Linux only.

    python bench/serving.py [--rounds 3] [--cycles 2000] [--connections 1 --connections 8] [--requests 100000]

Each round runs both in turn, and each figure is the median of the rounds. Start-up is left out. CPU time and
memory are those of the command and its solver process. `oat run` reads a file and prints JSON to /dev/null.
The client keeps one request in flight on each connection. No situation repeats.
"""

import json
import os
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from itertools import count, islice
from pathlib import Path

import click

from oat_asp.stream.store import Stream

OAT = [sys.executable, "-m", "oat_asp"]
WARM_UP = 500


def situations():
    """Half of the cars are near enough for a warning."""
    for n in count():
        meters = (5 if n % 2 else 30) + n % 90 / 10
        yield json.dumps([{"@type": "distance", "object": f"Car#{n}", "meters": meters}])


def family(pid):
    threads = Path(f"/proc/{pid}/task").iterdir()
    return [pid, *(int(child) for each in threads for child in (each / "children").read_text().split())]


def status(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def clocks(pid):
    """Wall seconds, and the CPU seconds of a process and of its children, living or not."""
    ticks = sum(int(field) for each in family(pid) for field in status(each)[11:15])
    return time.perf_counter(), ticks / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(status(pid)[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([*OAT, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def measure_run(folder, cycles):
    """The wall and CPU seconds of a cycle, read off the growing store."""
    file, store = folder / "input.jsonl", folder / "run.db"
    file.write_text("\n".join(islice(situations(), 2 * cycles + 20 * WARM_UP)))
    with running(
        "run", "crossing", file, "--store", store, "--format", "json", stdout=subprocess.DEVNULL
    ) as run:

        def wait_for(condition):
            while not condition():
                assert run.poll() is None, "oat run ended early"
                time.sleep(0.05)

        wait_for(store.exists)
        with Stream(store) as stream:
            wait_for(lambda: stream.length >= WARM_UP)
            first, before = stream.length, clocks(run.pid)
            wait_for(lambda: stream.length >= first + cycles)
            done, after = stream.length - first, clocks(run.pid)
    return [(end - start) / done for start, end in zip(before, after, strict=True)]


@contextmanager
def served(store):
    with running(
        "serve", "crossing", "--port", 0, "--store", store, stderr=subprocess.PIPE, text=True
    ) as server:
        yield server.pid, int(server.stderr.readline().rpartition(":")[2])


def post(port, bodies, connections, keyed=False):
    """Sends each body, and checks that each answer is a cycle."""
    with ExitStack() as stack, selectors.DefaultSelector() as selector:

        def send_next(connection):
            if (body := next(bodies, None)) is None:
                selector.unregister(connection)
                return
            key = f"Idempotency-Key: {os.urandom(16).hex()}\r\n" if keyed else ""
            head = (
                f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n{key}"
            )
            connection.sendall(f"POST /situations HTTP/1.1\r\n{head}\r\n{body}".encode())

        for _ in range(connections):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            selector.register(connection, selectors.EVENT_READ, bytearray())
            send_next(connection)
        while selector.get_map():
            for (connection, _, _, received), _ in selector.select():
                received += (more := connection.recv(65536))
                assert more, "the server closed the connection"
                if received.endswith(b"}\n"):
                    assert received.startswith(b"HTTP/1.1 200") and b'"primary"' in received, received
                    received.clear()
                    send_next(connection)


def measure_served(folder, cycles, connections):
    bodies, store = situations(), folder / f"served{connections}.db"
    with served(store) as (pid, port):
        post(port, islice(bodies, WARM_UP), connections)
        before = clocks(pid)
        post(port, islice(bodies, cycles), connections)
        after = clocks(pid)
    with Stream(store) as stream:
        assert stream.length == WARM_UP + cycles
    return [(end - start) / cycles for start, end in zip(before, after, strict=True)]


def compare(rounds, cycles, connections):
    rows = {}
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as temporary:
            base = measure_run(Path(temporary), cycles)
            found = {"oat run": base}
            for n in connections:
                found[f"served, {n} connection{'s' * (n > 1)}"] = measure_served(Path(temporary), cycles, n)
        for name, (wall, cpu) in found.items():
            rows.setdefault(name, []).append((1 / wall, base[0] / wall, 1000 * cpu, base[1] / cpu))
    for name, row in rows.items():
        rate, ratio, cpu, cpu_ratio = map(statistics.median, zip(*row, strict=True))
        spread = f"{min(each[1] for each in row):.2f}-{max(each[1] for each in row):.2f}"
        print(f"{name:24}{rate:9.0f}{ratio:7.2f}{spread:>11}{cpu:8.2f}{cpu_ratio:11.2f}", flush=True)


def watch_memory(requests, connections):
    print(f"\nsituations, each with an idempotency key, on {connections} connections")
    print("requests  server MB  solver MB  solver restarts")
    bodies, step, solvers = situations(), requests // 10, set()
    with tempfile.TemporaryDirectory() as temporary, served(Path(temporary) / "memory.db") as (pid, port):
        for done in range(step, requests + 1, step):
            post(port, islice(bodies, step), connections, keyed=True)
            _, solver = family(pid)
            solvers.add(solver)
            print(f"{done:8}{megabytes(pid):11.1f}{megabytes(solver):11.1f}{len(solvers) - 1:17}", flush=True)


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(0), default=3)
@click.option("--cycles", type=click.IntRange(500), default=2000)
@click.option("--connections", type=click.IntRange(1), multiple=True, default=(1, 8))
@click.option("--requests", type=click.IntRange(0), default=100_000)
def main(rounds, cycles, connections, requests):
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    print(f"{'':24}{'cycles/s':>9}{'ratio':>7}{'range':>11}{'CPU ms':>8}{'CPU ratio':>11}")
    compare(rounds, cycles, connections)
    if requests >= 10:
        watch_memory(requests, max(connections))


if __name__ == "__main__":
    main()
