import asyncio
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

import pytest
from attrs import evolve
from support import OAT, oat, refusal

from oat_asp.errors import Fault
from oat_asp.runtime.society.manifest import read_manifest
from oat_asp.runtime.society.messages import Message, encode
from oat_asp.stream.store import Stream

nats = pytest.importorskip("nats", reason="nats-py is missing, so the broker's tests are skipped")

from oat_asp.runtime.nats import lease  # noqa: E402
from oat_asp.runtime.nats.broker import Broker  # noqa: E402
from oat_asp.runtime.nats.subjects import Subjects  # noqa: E402

SERVER = shutil.which("nats-server", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
pytestmark = pytest.mark.skipif(
    SERVER is None, reason="nats-server is missing, so the broker's tests are skipped"
)

NAMES = count()
HELLO = Message("Asker#1", "Asker", "Lender", "greeting", None, None, "Hello.", "plain", 0)

ASK = "@Lender request (:loan :item :axe :lender :Lender :borrower :Self)"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(folder, *options, port=None):
    port = port or free_port()
    command = [SERVER, "-a", "127.0.0.1", "-p", str(port), "-sd", str(folder), *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield f"nats://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("broker"), "-js") as url:
        yield url


@pytest.fixture
def society(lending):
    """The lending society, with one wish, under a name that the broker has not seen."""
    manifest = lending / "society.toml"
    manifest.write_text(f'name = "prêt {next(NAMES)}"\nquiet = 1\n{manifest.read_text()}')
    (lending / "wishes.jsonl").write_text('[{"@type": "wish", "item": "saw"}]')
    return lending


@contextmanager
def running(society, url, *arguments, store="store"):
    command = [*OAT, "run", society, "--nats", url, "--store", society / store]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--for", "60", *arguments], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def hear(process, lines):
    return [process.stdout.readline().partition(":")[0] for _ in range(lines)]


def run_member(society, url, name, store, *arguments):
    return oat("run", society, "--nats", url, "--member", name, "--store", society / store, *arguments)


def test_mail_waits_for_a_member_and_a_restart_doubles_nothing(society, url, monkeypatch):
    with running(society, url, "--member", "Asker") as asker:
        assert hear(asker, 1) == ["Asker to Lender (request)"]
    shutil.copytree(society / "store", society / "backup")
    with (
        running(society, url, "--member", "Asker") as asker,
        running(society, url, "--member", "Lender") as lender,
    ):
        assert hear(asker, 3) == [
            "Lender to Asker (promise)",
            "Asker to Lender (thanks)",
            "Lender to Asker (welcome)",
        ]
        second = run_member(society, url, "Lender", "other", "--for", 30)
        assert "Lender is already running" in second.stderr
        lender.terminate()
        assert lender.wait(30) == 0
    with Stream(society / "store" / "Lender.db") as stream:
        assert [entry.proposition["type"] for _, entry in stream.of_type("speech_act")] == [
            "request",
            "thanks",
        ]
    monkeypatch.setattr(lease, "LEASE", 0.1)
    stale = run_member(society, url, "Lender", "other", "--for", 30)
    assert "not the store that Lender last acted from" in stale.stderr
    behind = run_member(society, url, "Asker", "backup", "--for", 30)
    assert "not the store that Asker last acted from" in behind.stderr
    assert "continue it with --nats" in oat("run", society, "--store", society / "store").stderr


def test_a_person_takes_part_through_the_broker(society, url):
    with running(society, url, "-", "--member", "Guest", "--member", "Lender") as node:
        print(ASK, file=node.stdin, flush=True)
        assert hear(node, 2) == ["Guest to Lender (request)", "Lender to Guest (promise)"]
        print("/quit", file=node.stdin, flush=True)
        assert (node.wait(30), node.stderr.read()) == (0, "")


def test_a_message_that_faults_is_set_aside_and_runs_once_the_rules_are_mended(society, url):
    rules = society / "lender.lp"
    sound = rules.read_text()
    rules.write_text(sound + "candidate(weigh(1 / Grams)) :- speech_act(_, _, _, parcel(Grams), _).")

    with running(society, url, "-", "--member", "Guest", "--member", "Lender") as node:
        print("@Lender :inform (:parcel :grams 0)", file=node.stdin, flush=True)
        assert hear(node, 2) == ["Guest to Lender (inform)", "Lender to Guest (set_aside)"]
        print(ASK, file=node.stdin, flush=True)
        assert hear(node, 2) == ["Guest to Lender (request)", "Lender to Guest (promise)"]
    assert "Lender:1" in oat("set-aside", society / "store").stdout
    rules.write_text(sound)
    assert run_member(society, url, "Lender", "store", "--retry", "all", "--for", 1).exit_code == 0
    assert not oat("set-aside", society / "store").stdout


def test_a_script_that_was_interrupted_says_no_line_twice(society, url):
    (society / "guest.txt").write_text("@Lender :greeting\n@Lender :farewell\n")
    for said in ("greeting", "farewell"):
        with running(society, url, society / "guest.txt", "--member", "Guest") as guest:
            assert guest.stdout.readline().startswith(f"Guest to Lender ({said})")


def test_a_full_broker_is_reported_and_the_speech_is_kept(society, tmp_path, caplog):
    async def fill(url):
        async with await nats.connect(url) as client:
            await client.jetstream().add_stream(name="ballast", subjects=["ballast"])
            with pytest.raises(nats.js.errors.APIError):
                for _ in range(100):
                    await client.jetstream().publish("ballast", bytes(10_000))

    (tmp_path / "small.conf").write_text("jetstream { max_file_store: 100000 }")
    with serving(tmp_path / "broker", "-c", tmp_path / "small.conf") as url:
        assert oat("mailboxes", society, "--nats", url).exit_code == 0
        asyncio.run(fill(url))
        result = run_member(society, url, "Asker", "s", "--for", 1)
    assert result.exit_code == 1 and "the broker can store no more" in result.stderr


def test_replicas_that_cannot_be_had_are_refused(society, url):
    assert oat("mailboxes", society, "--nats", url).exit_code == 0
    assert "not part of a cluster" in refusal("mailboxes", society, "--nats", url, "--replicas", 3)


def test_a_copy_that_lost_its_lease_cannot_be_heard(society, url, monkeypatch):
    monkeypatch.setattr(lease, "LEASE", 0.1)

    async def contest():
        async with Broker(read_manifest(society)).connected(url, "Asker") as broker:
            await broker.provide(["Asker"])
            old, new = [
                lease.Lease(broker, await broker.leases(), "Asker", place) for place in ("here", "there")
            ]
            await old.claim("one", bool)
            await new.claim("two", "one".__eq__)
            with pytest.raises(Fault, match="taken over, at there"):
                await old.advance("other")
            await new.advance("three")

    asyncio.run(contest())


def test_what_is_not_a_members_own_message_is_dropped(society, url, caplog):
    manifest = read_manifest(society)
    subject = Subjects(manifest.name).mail("Asker", "Lender")
    bad = [b"\xff", b'{"version": 1}', *(encode(evolve(HELLO, **{key: "Guest"})) for key in ("id", "sender"))]

    async def exchange():
        async with Broker(manifest).connected(url, "Lender") as broker, await nats.connect(url) as other:
            mailbox = await broker.mailbox("Lender")
            for data in bad:
                await other.jetstream().publish(subject, data)
            await broker.send(HELLO)
            await broker.send(HELLO)
            return [await mailbox.take(10) for _ in range(5)], await broker.waiting("Lender")

    assert asyncio.run(exchange()) == ([None] * 4 + [HELLO], 1)
    assert caplog.text.count("Lender refused a message") == 4


def test_a_mailbox_that_waits_in_vain_for_an_acknowledgment_is_reopened(society, url, monkeypatch):
    monkeypatch.setattr("oat_asp.runtime.nats.broker.ACK_WAIT", 600)
    monkeypatch.setattr("oat_asp.runtime.nats.broker.JAMMED", 0)
    sent = [evolve(HELLO, id=f"Asker#{n}") for n in range(3)]

    async def exchange():
        async with Broker(read_manifest(society)).connected(url, "Lender") as broker:
            mailbox, taken = await broker.mailbox("Lender"), []
            for message in sent:
                await broker.send(message)
            assert await mailbox.take(10) == sent[0]
            assert await mailbox.take(0.1) is None
            for _ in sent:
                taken.append(await mailbox.take(10))
                await mailbox.acknowledge()
            return taken

    assert asyncio.run(exchange()) == sent


def test_the_printed_permissions_let_a_member_speak_only_as_itself(society, tmp_path, monkeypatch):
    for name in ("ADMIN_PASSWORD", "PASSWORD_ASKER", "PASSWORD_LENDER", "PASSWORD_GUEST"):
        monkeypatch.setenv(f"OAT_{name}", f"test_{name}")
    monkeypatch.setattr("oat_asp.runtime.nats.broker.TIMEOUT", 1)
    (tmp_path / "users.conf").write_text(oat("mailboxes", society, "--permissions").stdout)

    async def exchange(url):
        manifest = read_manifest(society)
        async with Broker(manifest).connected(url, "Asker") as broker:
            await broker.mailbox("Asker")
            await broker._context.delete_consumer(broker.subjects.stream, "Asker")
            await broker.mailbox("Asker")
            await lease.Lease(broker, await broker.leases(), "Asker", "here").claim("", bool)
            await broker.send(HELLO)
            with pytest.raises(Fault, match="permissions violation"):
                await broker.send(evolve(HELLO, sender="Guest", id="Guest#1"))

    with serving(tmp_path, "-js", "-c", tmp_path / "users.conf") as url:
        assert oat("mailboxes", society, "--nats", url).exit_code == 0
        asyncio.run(exchange(url))
        assert "Lender: 1 waiting" in oat("mailboxes", society, "--nats", url).stdout


def test_a_broker_that_cannot_serve_is_named_without_its_password(society, tmp_path):
    with serving(tmp_path) as url:
        assert "nats-server -js" in oat("mailboxes", society, "--nats", url).stderr
    gone = oat("mailboxes", society, "--nats", url.replace("//", "//user:secret@"))
    assert "cannot reach the broker at 127.0.0.1:" in gone.stderr
    assert "secret" not in gone.stderr


def test_an_outage_is_told_and_a_broker_that_lost_its_data_is_a_fault(society, tmp_path):
    port = free_port()
    with ExitStack() as first, ExitStack() as member:
        url = first.enter_context(serving(tmp_path / "first", "-js", port=port))
        asker = member.enter_context(running(society, url, "--member", "Asker"))
        assert hear(asker, 1) == ["Asker to Lender (request)"]
        first.close()
        assert "has lost the broker" in asker.stderr.readline()
        assert oat("run", society, "--nats", url, "--store", tmp_path / "other", "--for", 0.1).exit_code == 1
        with serving(tmp_path / "second", "-js", port=port):
            assert asker.wait(40) == 1
        assert "came back without its mailboxes" in asker.stderr.read()
