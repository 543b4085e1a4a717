"""The shipper as a process of its own: on a pipe, served, and in a served society."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx

SHIPPER = Path(__file__).parent
OAT = (sys.executable, "-m", "oat_asp")
MANIFEST = f"""
[members.Shipper]
agent = {json.dumps(str(SHIPPER))}
[members.Ledger]
agent = "ledger.lp"
[members.Customer]
person = true
"""


class Target:
    """`accepted` holds the orders for which it has answered."""

    agent = SHIPPER

    def __init__(self, folder):
        self.folder, self.store = folder, folder / "store"
        self.log, self.shipped = folder / "log", folder / "shipped"
        self.accepted = set()
        self.process = None

    def launch(self, *arguments, **pipes):
        with self.log.open("w") as log:
            environment = os.environ | {"SHIPPED": str(self.shipped)}
            command = [*OAT, *map(str, arguments), "--store", self.store]
            self.process = subprocess.Popen(command, stderr=log, env=environment, text=True, **pipes)

    def send(self, line, order):
        """Returns once the order has been accepted."""
        self.offer(line, order)
        self.wait_for(order)

    def stop(self, signal):
        self.process.send_signal(signal)
        self.process.wait(60)
        if "Traceback" in (log := self.log.read_text()):
            sys.exit(f"the agent crashed:\n{log[-3000:]}")

    def stream_of(self, store):
        return store


class Piped(Target):
    def start(self):
        self.launch("run", self.agent, "-", "--format", "json", stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def offer(self, line, order=None):
        """Sends a line without waiting."""
        print(line, file=self.process.stdin, flush=True)

    def wait_for(self, order):
        while order not in self.accepted:
            self._note(self.process.stdout.readline() or sys.exit(f"the run ended:\n{self.log.read_text()}"))

    def stop(self, signal):
        super().stop(signal)
        for line in self.process.stdout:
            with suppress(ValueError):
                self._note(line)

    def _note(self, line):
        self.accepted.update(
            each["arg1"] for each in json.loads(line)["subordinates"] if each["@type"] == "ship"
        )


class Served(Target):
    query = ""

    def start(self):
        self.launch("serve", self.agent, "--port", 0)
        while " at http://" not in (log := self.log.read_text()) or not log.endswith("\n"):
            if self.process.poll() is not None:
                sys.exit(f"the service did not start:\n{log}")
            time.sleep(0.02)
        address = log.partition(" at http://")[2].split()[0]
        self.client = httpx.Client(base_url=f"http://{address}", trust_env=False, verify=False, timeout=60)
        self._requests, self._answers = ThreadPoolExecutor(1), {}

    def offer(self, line, order=None):
        self._answers[order] = self._requests.submit(self._post, line, order)

    def wait_for(self, order):
        if (response := self._answers[order].result()).status_code != 200:
            sys.exit(f"order {order} was refused: {response.text}")

    def stop(self, signal):
        super().stop(signal)
        self._requests.shutdown()
        self.client.close()

    def _post(self, line, order):
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": str(order)} if order else {})
        response = self.client.post(f"/situations{self.query}", content=line, headers=headers)
        if order and response.status_code == 200:
            self.accepted.add(order)
        return response


class ServedSociety(Served):
    query = "?member=Shipper"

    def __init__(self, folder):
        super().__init__(folder)
        self.agent = folder / "society.toml"
        self.agent.write_text(MANIFEST)
        (folder / "ledger.lp").write_text('attachment("Self", now, 1).')

    def ask(self, parcels):
        speech = {"sender": "Customer", "to": "Shipper", "type": "ask", "content": parcels}
        self._requests.submit(self.client.post, "/speech", json=speech).result().raise_for_status()

    def stream_of(self, store):
        return store / "Shipper.db"
