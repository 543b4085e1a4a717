"""Measures the memory and the time of a turn with many sessions, against a server that has ten.

    python bench/sessions.py      # Linux only

Both servers run the same agent with a store. The large one is given every session, and then its active ones
and the small one's ten take turns in alternating batches, so that both are timed under the same load and at
the same depth of conversation. A turn is a message and its replies. Memory includes the solver process.
"""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import mean, median
from time import perf_counter

import click
import httpx
import psutil

FEW = 10


class Server:
    def __init__(self, process, address):
        self.process = psutil.Process(process.pid)
        self.http = httpx.Client(base_url=address, trust_env=False, timeout=120)
        self.peak = 0

    def turn(self, session, words):
        started = perf_counter()
        query = {"session": f"customer-{session}@example.com", "wait": 0}
        response = self.http.post("/speech", params=query, json={"sender": "User", "utterance": words})
        assert response.json()["replies"], response.text
        return perf_counter() - started

    def weigh(self):
        processes = (self.process, *self.process.children())
        self.peak = max(self.peak, sum(each.memory_info().rss for each in processes))


@contextmanager
def serving(agent, folder):
    folder.mkdir()
    command = [sys.executable, "-m", "oat_asp", "serve", agent, "--sessions", "--idle", "3600", "--port", "0"]
    with subprocess.Popen([*command, "--store", folder], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process, next(line for line in process.stderr if "serving" in line).split()[-1])
        finally:
            process.terminate()


@click.command(help=__doc__)
@click.option("--agent", default="assistant", show_default=True)
@click.option("--sessions", default=10_000, show_default=True)
@click.option("--active", default=200, show_default=True)
@click.option("--turns", default=5, show_default=True, help="Timed turns of each active session.")
def main(agent, sessions, active, turns):
    lines = ["Hello", "Could you write a report on sales?", "By Friday", "Thanks", "Please migrate the data"]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        large = running.enter_context(serving(agent, Path(folder) / "large"))
        small = running.enter_context(serving(agent, Path(folder) / "small"))
        first = []
        for session in reversed(range(sessions)):
            first.append(large.turn(session, lines[0]))
            if session % 50 == 0:
                large.weigh()
        for session in range(FEW):
            small.turn(session, lines[0])
        many, few = [], []
        for turn in range(1, turns + 1):
            words = lines[turn % len(lines)]
            for session in range(active):
                many.append(large.turn(session, words))
                if session % (active // FEW) == 0:
                    few.append(small.turn(session // (active // FEW), words))
            large.weigh()
            small.weigh()
        returning = [large.turn(session, lines[2]) for session in range(sessions - FEW, sessions)]
        disk = sum(file.stat().st_size for file in (Path(folder) / "large").rglob("*.db"))

    def ms(times):
        return f"{1000 * median(times):.1f} ms"

    print(f"{FEW} sessions: {small.peak / 1e6:.0f} MB, {ms(few)} a turn")
    print(f"{sessions:,} sessions, {active} active: {large.peak / 1e6:.0f} MB, {ms(many)} a turn")
    print(f"ratio: {median(many) / median(few):.2f} of medians, {mean(many) / mean(few):.2f} of means")
    print(f"a first turn: {ms(first)}; one that reopens a session: {ms(returning)}")
    print(f"on disk: {disk / sessions / 1e3:.0f} kB a session")


if __name__ == "__main__":
    main()
