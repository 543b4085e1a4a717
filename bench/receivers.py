"""Mocks of Slack, Discord, PagerDuty and a plain webhook, on loopback. Each refuses what the real one would.

    python bench/receivers.py PORT ARGUMENTS...

runs `oat ARGUMENTS` with Apprise's calls turned to the mocks on that port, since it fixes their hosts.
"""

import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch
from urllib.parse import urlsplit

from requests.adapters import HTTPAdapter

URLS = {
    "slack": "slack://T0000000000/B0000000000/aaaaaaaaaaaaaaaaaaaaaaaa",
    "discord": f"discord://{'1' * 18}/{'a' * 68}",
    "pagerduty": f"pagerduty://{'k' * 32}@apikey",
}
MENTION = re.compile(r"<[!@#]|@(everyone|here|channel)")


def slack(body):
    words = body.get("text") or " ".join(each.get("text", "") for each in body.get("attachments", ()))
    return words if isinstance(words, str) and len(words) <= 40_000 else None


def discord(body):
    words = body.get("content")
    return words if isinstance(words, str) and len(words) <= 2000 else None


def pagerduty(body):
    payload = body.get("payload", {})
    whole = (
        len(body.get("routing_key", "")) == 32
        and body.get("event_action") == "trigger"
        and payload.get("source")
    )
    sound = (
        payload.get("severity") in ("critical", "error", "warning", "info")
        and len(payload["summary"]) <= 1024
    )
    return payload["summary"] if whole and sound else None


def webhook(body):
    """The project's own body, or that of Apprise's json://."""
    return body.get("utterance") if {"delivery", "id", "to", "type"} <= body.keys() else body.get("message")


CHECKS = {"hooks.slack.com": slack, "discord.com": discord, "events.pagerduty.com": pagerduty}


class Receivers(ThreadingHTTPServer):
    """`taken` holds (receiver, words), and `refused` the unfit bodies.

    Those in `down` answer 503, with any `retry_after`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.taken, self.refused, self.down = [], [], set()
        self.retry_after = None
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def heard(self, receiver, *words):
        return [text for name, text in self.taken if name == receiver and all(word in text for word in words)]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        host = self.path.split("/")[1]
        check = CHECKS.get(host, webhook)
        name, words = host if check is webhook else check.__name__, check(body)
        if name in self.server.down:
            status = 503
        elif not words or (check is not webhook and MENTION.search(words)):
            status = 400
            self.server.refused.append((name, body))
        else:
            status = 202 if check is pagerduty else 200
            self.server.taken.append((name, words))
        self.send_response(status)
        if status == 503 and self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *_):
        pass


def redirected(port):
    """A context in which nothing that `requests` sends leaves this machine."""
    send = HTTPAdapter.send

    def to_mock(adapter, request, **options):
        address = urlsplit(request.url)
        request.url = f"http://127.0.0.1:{port}/{address.hostname}{address.path}"
        return send(adapter, request, **options | {"proxies": {}})

    return patch.object(HTTPAdapter, "send", to_mock)


if __name__ == "__main__":
    from oat_asp.cli import main

    with redirected(int(sys.argv.pop(1))):
        main()
