"""Feeds orders to a live agent through a mix of faults, and then audits what it stored and did.

    python bench/resilience.py [--faults 1000] [--target pipe|served|society]... [--seed 1]

The faults are poison input, hung effectors, clock jumps, live backups, SIGINT and SIGKILL. Both signals fall
in a burst of orders, which is then sent again, as a careful client would. It exits 1 if the audit fails.
"""

import json
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count, cycle, islice, pairwise
from pathlib import Path

import click
from shipper.targets import OAT, Piped, Served, ServedSociety

from oat_asp.runtime.opening import open_runtime
from oat_asp.stream.set_aside import all_set_aside
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.replay import Replay

TARGETS = {"pipe": Piped, "served": Served, "society": ServedSociety}
# Each round of ten holds every kind.
ROUND = ["poison", "kill", "jump", "backup", "hang", "interrupt", "poison", "jump", "hang", "poison"]
START, STEP, DAY = 1_700_000_000, 10, 86400
JUMPS = [3650 * DAY, 400 * DAY, 2 * DAY, 7200, -7200, -3650 * DAY, -START]
BURST = 8
# The stock is counted every 6 orders. After a jump, one count may come late.
MOST_ORDERS_UNCOUNTED = 14
STALL = 120
FAILURES = (
    "stores not whole",
    "accepted orders missing",
    "orders run twice",
    "effectors run twice",
    "poison not kept",
    "messages lost or doubled",
    "follow-ups that stopped",
    "decisions that replay differently",
)


class Trial:
    """One target, with a method for each kind of fault. `found` counts the faults and the failures."""

    def __init__(self, target, chance, found):
        self.target, self.chance, self.found = target, chance, found
        self.numbers, self.poisons = count(1), 0

    def order(self, jump=0, **roles):
        n = next(self.numbers)
        percepts = [{"@type": "order", "n": n, "parcels": 3, "carrier": "van"} | roles]
        percepts += [{"@type": "depot", "name": "main"}] * (n == 1)
        return json.dumps({"time": START + n * STEP + jump, "propositions": percepts}), n

    def trade(self, orders=3):
        for _ in range(orders):
            self.target.send(*self.order())

    def poison(self):
        target, kinds = self.target, ["zero", "word", "huge", "standing", "result"]
        kinds += {Piped: ["malformed"], ServedSociety: ["speech"]}.get(type(target), [])
        self.poisons += 1
        match self.chance.choice(kinds):
            case "malformed":
                target.offer(self.order()[0][:-7])
            case "speech":
                target.ask(0)
            case "standing":
                contract = {"@type": "contract", "weeks": 0}
                target.offer(json.dumps(json.loads(self.order()[0]) | {"propositions": [contract]}))
            case "result":
                target.send(*self.order(carrier="free"))
            case kind:
                target.offer(self.order(parcels={"zero": 0, "word": "some", "huge": 2**40}[kind])[0])

    def hang(self):
        self.target.send(*self.order(carrier="hung"))

    def jump(self):
        self.target.send(*self.order(self.chance.choice(JUMPS)))

    def interrupt(self, by=signal.SIGINT):
        burst = [self.order() for _ in range(BURST)]
        for order in burst:
            self.target.offer(*order)
        self.target.wait_for(self.chance.choice(burst[:3])[1])
        time.sleep(self.chance.uniform(0, 0.01))
        self.target.stop(by)
        self.found["signals that fell inside a burst"] += burst[-1][1] not in self.target.accepted
        self.target.start()
        for order in burst:
            self.target.offer(*order)

    def kill(self):
        self.interrupt(signal.SIGKILL)

    def backup(self):
        target, accepted = self.target, set(self.target.accepted)
        copy = target.folder / "copy/store"
        with subprocess.Popen([*OAT, "backup", target.store, copy]) as backup:
            while backup.poll() is None:
                self.trade(1)
                time.sleep(0.02)
        self.found["stores not whole"] += backup.returncode != 0
        self.audit_store(copy, accepted)
        shutil.rmtree(copy.parent)

    def audit_store(self, store, accepted):
        """The store must open, run on, and hold each accepted order once."""
        with open_runtime(str(self.target.agent), str(store), live=False) as runtime:
            runtime.wait(2)
            for stream in runtime.streams.values():
                [(cycles,)] = stream.query("SELECT count(*) FROM cycles")
                sound = stream.query("PRAGMA integrity_check") == [("ok",)] and cycles == stream.length
                self.found["stores not whole"] += not sound
            shipper, *others = runtime.streams.values()
            orders = Counter(entry.proposition["n"] for _, entry in shipper.of_type("order"))
            for ledger in others:
                heard = Counter(entry.proposition["content"] for _, entry in ledger.of_type("speech_act"))
                self.found["messages lost or doubled"] += (heard - orders).total() + (orders - heard).total()
        self.found["stores audited"] += 1
        self.found["accepted orders missing"] += len(accepted - orders.keys())
        self.found["orders run twice"] += orders.total() - len(orders)

    def audit(self):
        target, found = self.target, self.found
        self.audit_store(target.store, target.accepted)
        shipped = target.shipped.read_text().split()
        found["effectors run twice"] += len(shipped) - len(set(shipped))
        found["orders accepted"] += len(target.accepted)
        with Stream(target.stream_of(target.store)) as stream:
            found["poison not kept"] += max(self.poisons - len(all_set_aside(stream)), 0)
            deeds = [entry.proposition.type for _, entry in stream.of_type("order", "count_stock")]
            counts = [place for place, deed in enumerate([*deeds, "count_stock"]) if deed == "count_stock"]
            found["follow-ups that stopped"] += sum(
                b - a > MOST_ORDERS_UNCOUNTED for a, b in pairwise(counts)
            )
            found["decisions that replay differently"] += sum(each.changed for each in Replay(stream).run())

    def run(self, faults):
        self.target.start()
        try:
            for fault in faults:
                signal.alarm(STALL)
                self.trade()
                getattr(self, fault)()
                self.found[fault] += 1
            self.trade()
        finally:
            signal.alarm(0)
            self.target.stop(signal.SIGKILL)
        self.audit()


@click.command(help=__doc__)
@click.option("--faults", type=click.IntRange(1), default=1000, help="In all, shared among the targets.")
@click.option("--target", "names", type=click.Choice(list(TARGETS)), multiple=True, default=list(TARGETS))
@click.option("--seed", default=1)
def main(faults, names, seed):
    found, started = Counter(dict.fromkeys((*ROUND, *FAILURES), 0)), time.monotonic()
    # A shell's background job ignores SIGINT, and so would the agents that it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"the agent has not answered for {STALL} s"))
    for place, name in enumerate(names):
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(TARGETS[name](Path(folder)), random.Random(f"{seed} {name}"), found)
            trial.run(islice(cycle(ROUND), len(range(place, faults, len(names)))))
    found["seconds"] = round(time.monotonic() - started)
    print("\n".join(f"{name}: {value}" for name, value in found.items()))
    sys.exit(any(found[name] for name in FAILURES))


if __name__ == "__main__":
    main()
