"""Real services and a real webhook receiver, each on a free loopback port."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from jsonschema import Draft202012Validator

from oat_asp.service.app import describe

DESCRIBED = describe()


def conform(value, content):
    schema = content["application/json"]["schema"] | {"components": DESCRIBED["components"]}
    Draft202012Validator(schema).validate(value)


def as_described(response):
    """Each answer in these tests, and each request that succeeds, must fit the OpenAPI description."""
    request = response.request
    if operation := DESCRIBED["paths"].get(request.url.path, {}).get(request.method.lower()):
        answers, status = operation["responses"], str(response.status_code)
        content = (answers.get(status) or answers[status[0] + "XX"])["content"]
        assert response.headers["content-type"].partition(";")[0] in content
        if "application/json" in content:
            conform(json.loads(response.read()), content)
        if response.is_success and "requestBody" in operation:
            conform(json.loads(request.content), operation["requestBody"]["content"])


class Served(httpx.Client):
    """`oat serve` in a process of its own, and a client for it."""

    def __init__(self, folders, *arguments):
        self.log_file = log = folders.mktemp("served") / "log"
        # Compiling modules would be most of each start, so the processes share a temporary cache.
        cache = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folders.getbasetemp() / "pyc")}
        with log.open("w") as file:
            command = [sys.executable, "-m", "oat_asp", "serve", "--port", "0", *map(str, arguments)]
            self.process = subprocess.Popen(
                command, stderr=file, stdin=subprocess.DEVNULL, env=os.environ | cache
            )
        self.until(lambda: "serving" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        address = self.log.partition(" at http://")[2].split()[0]
        super().__init__(base_url=f"http://{address}", trust_env=False, verify=False, timeout=60)
        self.event_hooks = {"response": [as_described]}

    @property
    def log(self):
        return self.log_file.read_text()

    @staticmethod
    def until(condition):
        """The condition's first true value."""
        end = time.monotonic() + 40
        while not (found := condition()):
            assert time.monotonic() < end, "this never happened"
            time.sleep(0.1)
        return found

    def ok(self, path, body=None, **options):
        response = self.get(path, **options) if body is None else self.post(path, json=body, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def cycles(self, member="Self", **options):
        return self.ok("/status", **options)["agents"][member]["cycles"]

    def events(self, count, path="/events", **options):
        """The first messages of an event stream, each with its id."""
        found, end = [], time.monotonic() + 40
        with self.stream("GET", path, **options) as response:
            assert response.headers["content-type"].startswith("text/event-stream")
            for line in response.iter_lines():
                assert time.monotonic() < end, f"only these events came: {found}"
                field, _, value = line.partition(": ")
                if field == "id":
                    id = value
                elif field == "data":
                    found.append((id, json.loads(value)))
                if len(found) == count:
                    break
        return found

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        code = self.process.wait(60)
        assert "Traceback" not in self.log, self.log
        return code


def _serving(folders):
    started = []

    def serve(*arguments):
        started.append(Served(folders, *arguments))
        return started[-1]

    yield serve
    for each in started:
        each.close()
        each.process.kill()
    for each in started:
        each.stop()


@pytest.fixture
def serve(tmp_path_factory):
    yield from _serving(tmp_path_factory)


@pytest.fixture(scope="module")
def serve_for_all(tmp_path_factory):
    yield from _serving(tmp_path_factory)


@pytest.fixture
def receiver():
    """Answers with `status`, or with what that gives for the body, and keeps each try in `calls`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = server.status(body) if callable(server.status) else server.status
            conform(body, DESCRIBED["webhooks"]["speech"]["post"]["requestBody"]["content"])
            server.calls.append((status, self.path, self.headers, body))
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.calls = 200, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.taken = lambda: [body for status, _, _, body in server.calls if status == 200]
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()
