"""Runs `oncall` behind a real Alertmanager, into mocks that check each receiver's required fields.

    python bench/alertmanager.py

It needs Debian's prometheus-alertmanager, which it starts on loopback with clustering off. It exits 1
at the first step that fails.
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
from receivers import URLS, Receivers

PATIENCE = 60
client = httpx.Client(trust_env=False, timeout=PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def until(what, condition):
    started = time.monotonic()
    while time.monotonic() < started + PATIENCE:
        with suppress(httpx.TransportError):
            if condition():
                return print(f"{time.monotonic() - started:5.1f} s  {what}", flush=True)
        time.sleep(0.1)
    sys.exit(f"FAILED: {what}")


def stamp(seconds=0):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def alert(name, summary="", **labels):
    labels = {"alertname": name, "severity": "critical"} | labels
    notes = {"summary": summary, "runbook_url": "https://wiki.invalid/" + name}
    return {"labels": labels, "annotations": notes, "startsAt": stamp(), "endsAt": stamp(3600)}


class Rig:
    """The two servers. The Operator has three services, and the Lead a webhook."""

    def __init__(self, folder, receivers):
        self.folder, self.receivers, self.running = folder, receivers, {}
        self.oat_port, self.port = free_port(), free_port()
        self.oat, self.api = f"http://127.0.0.1:{self.oat_port}", f"http://127.0.0.1:{self.port}/api/v2"
        hook = {"url": f"{self.oat}/alertmanager", "send_resolved": True}
        route = {"receiver": "oat", "group_by": ["alertname"], "group_wait": "0s", "group_interval": "1s"}
        route["routes"] = [{"matchers": ['alertname="Cut"'], "receiver": "cut"}]
        # An outage that follows a hidden resolve is no news to Alertmanager, which sends it only as a repeat.
        route["routes"] += [{"matchers": ['alertname="DiskFull"'], "repeat_interval": "3s"}]
        hooks = [
            {"name": "oat", "webhook_configs": [hook]},
            {"name": "cut", "webhook_configs": [hook | {"max_alerts": 2}]},
        ]
        (folder / "config.yml").write_text(json.dumps({"route": route, "receivers": hooks}))

    def start_alertmanager(self):
        flags = [f"--config.file={self.folder}/config.yml", f"--storage.path={self.folder}/data"]
        flags += [f"--web.listen-address=127.0.0.1:{self.port}", "--cluster.listen-address="]
        self.start("alertmanager", ["prometheus-alertmanager", *flags], f"{self.api}/status")

    def start_oat(self):
        command = [sys.executable, Path(__file__).with_name("receivers.py"), self.receivers.server_port]
        command += ["serve", "oncall", "--port", self.oat_port, "--store", self.folder / "oncall.db"]
        command += [
            *(f"--notify=Operator={url}" for url in URLS.values()),
            f"--webhook=Lead={self.receivers.url}/lead",
        ]
        self.start("oat", command, f"{self.oat}/health")

    def start(self, name, command, probe):
        with (self.folder / f"{name}.log").open("a") as log:
            self.running[name] = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.DEVNULL, stderr=log
            )
        until(f"{name} is up", lambda: client.get(probe).is_success)

    def kill(self, *names):
        for name in names or list(self.running):
            self.running[name].kill()
            self.running.pop(name).wait()

    def fire(self, *alerts):
        client.post(f"{self.api}/alerts", json=alerts).raise_for_status()

    def resolve(self, *alerts):
        self.fire(*(each | {"endsAt": stamp()} for each in alerts))

    def say(self, words):
        client.post(f"{self.oat}/speech", json={"sender": "Operator", "utterance": words}).raise_for_status()

    def told(self, what, *words, times=1):
        until(what, lambda: all(len(self.receivers.heard(name, *words)) >= times for name in URLS))


def silenced_outage(rig):
    disk = alert("DiskFull", "98% <!channel> @everyone \0", instance="db-1")
    rig.fire(disk)
    rig.told(
        "a page with mentions, a NUL and a runbook reaches each service", "DiskFull", "wiki.invalid/DiskFull"
    )
    rig.say("looking at DiskFull")
    rig.told("the acknowledgment is confirmed", "Acknowledged", "DiskFull")
    matchers = [{"name": "alertname", "value": "DiskFull", "isRegex": False}]
    silence = {
        "matchers": matchers,
        "startsAt": stamp(),
        "endsAt": stamp(600),
        "createdBy": "o",
        "comment": "c",
    }
    id = client.post(f"{rig.api}/silences", json=silence).json()["silenceID"]
    rig.resolve(disk)
    time.sleep(3)
    client.delete(f"{rig.api}/silence/{id}").raise_for_status()
    rig.fire(alert("DiskFull", "anew", instance="db-1"))
    rig.told("after a silence that hid the resolve, the next outage pages", "DiskFull", "anew")


def twins(rig):
    prod, test = (alert("PodDown", namespace=name) for name in ("prod", "test"))
    rig.fire(prod, test)
    rig.told("twins are told apart", "PodDown is firing", "namespace=prod")
    rig.resolve(test)
    rig.told("the all clear says which twin", "is resolved", "namespace=test")
    assert not rig.receivers.heard("slack", "is resolved", "namespace=prod")


def storm(rig):
    for start in range(0, 1201, 401):
        rig.fire(*(alert("NodeDown", instance=f"n{n}") for n in range(start, min(start + 401, 1201))))
    rig.fire(alert("ApiDown"))
    rig.told("a critical alert among 1,201 others has its own page", "ApiDown is firing")
    until(
        "the storm is told in full",
        lambda: rig.say("status") or time.sleep(3) or rig.receivers.heard("slack", "1201 × NodeDown"),
    )
    pages = rig.receivers.heard("slack", "NodeDown is firing")
    until(f"it took {len(pages)} pages", lambda: 1 <= len(pages) <= 5)
    rig.fire(*(alert("Cut", instance=f"c{n}") for n in range(9)))
    rig.told("a truncated group is told of", "did not reach me", "7 in all")


def outages(rig):
    rig.receivers.down |= set(URLS)
    rig.fire(alert("QueueStalled"))
    until(
        "with the Operator's services down, the Lead is told",
        lambda: rig.receivers.heard("lead", "QueueStalled"),
    )
    rig.kill("oat")
    rig.fire(alert("WhileDown"))
    rig.receivers.down.clear()
    rig.start_oat()
    rig.told("the Operator's page outlives kill -9", "QueueStalled is firing")
    rig.told("an alert that came meanwhile is told", "WhileDown is firing")
    rig.say("ack WhileDown")
    rig.kill("alertmanager")
    rig.start_alertmanager()
    rig.fire(alert("WhileDown", "anew"))
    rig.told("after Alertmanager lost the resolve, the next outage pages", "WhileDown", "anew")


def main():
    with ExitStack() as opened:
        receivers = opened.enter_context(Receivers())
        rig = Rig(Path(opened.enter_context(tempfile.TemporaryDirectory())), receivers)
        opened.callback(lambda: print((rig.folder / "oat.log").read_text()))
        opened.callback(rig.kill)
        rig.start_oat()
        rig.start_alertmanager()
        for story in (silenced_outage, twins, storm, outages):
            story(rig)
    print(f"{len(receivers.taken)} messages were taken, and {len(receivers.refused)} refused as unfit.")
    sys.exit(bool(receivers.refused))


if __name__ == "__main__":
    main()
