"""Starts the solver process, which all agents of this process share, and makes calls to it."""

from __future__ import annotations

import atexit
import os
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from itertools import count
from typing import TypeVar, TypeVarTuple, cast

from oat_asp.errors import Fault
from oat_asp.solver.channel import Channel, RemoteConsult, Request
from oat_asp.solver.datalog.solve import solve_fast
from oat_asp.solver.exchange import Answer, Chains, Consult, Outline, Problem
from oat_asp.solver.program import Program, outline_of
from oat_asp.solver.solve import solve_plain
from oat_asp.solver.source import Source, revision

_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from oat_asp.solver.worker import main; main(int(sys.argv[1]))"
)
_REMEMBERED_ATOMS = 10_000
_LOAD_SECONDS = 30

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class _Process:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        package = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        with theirs:
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-S",
                    "-P",
                    "-c",
                    _START,
                    str(theirs.fileno()),
                    *filter(None, sys.path),
                    package,
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        self.connection = Channel(ours)
        self.loaded: set[int] = set()

    def stop(self) -> str:
        """Ends the process, and returns what it wrote to standard error."""
        self.process.kill()
        self.connection.close()
        return self.process.communicate()[1].decode(errors="replace")


_lock = threading.RLock()
_shared: _Process | None = None
_keys = count()
_dropped: list[int] = []


def start_worker() -> _Process:
    """The solver process, started if need be. Calling this early hides its start-up time."""
    global _shared
    with _lock:
        if _shared is None or _shared.process.poll() is not None:
            _shared = _Process()
        return _shared


def _forget_worker() -> None:
    """A forked child starts its own solver process. The thread that held the lock did not come along."""
    global _lock, _shared
    _lock, _shared = threading.RLock(), None


os.register_at_fork(after_in_child=_forget_worker)


@atexit.register
def stop_worker() -> None:
    global _shared
    if _shared is not None:
        _shared.stop()
    _shared = None


def worker_pid() -> int:
    return start_worker().process.pid


class Solver:
    """Compiled rules. A call that outlasts `seconds` or outgrows `megabytes` ends as a fault.

    `meanwhile` is work for this process to do while the solver process is busy with a call.
    """

    def __init__(self, sources: Sequence[Source], seconds: float = 10, megabytes: int = 2048) -> None:
        self.sources = tuple(sources)
        self.revision = revision(sources)
        self.meanwhile: Callable[[], None] = lambda: None
        self.seconds, self.megabytes = seconds, megabytes
        self._key = next(_keys)
        self._answers: dict[Problem, Answer] = {}
        self._remembered = 0
        weakref.finalize(self, _dropped.append, self._key)
        self.outline: Outline = self.call(outline_of)

    def solve(self, problem: Problem, consult: Consult) -> tuple[Answer, bool]:
        """The answer, and whether it is an earlier one to exactly the same problem."""
        if problem.fast and (answer := self._answers.pop(problem, None)):
            self._answers[problem] = answer
            return answer, True
        fresh = self.call(solve_fast if problem.fast else solve_plain, problem, consult, extra=problem.budget)
        if problem.fast and fresh.optimal and not fresh.consulted:
            self._answers[problem] = fresh
            self._remembered += len(problem.atoms) + 30
            while self._remembered > _REMEMBERED_ATOMS:
                oldest = next(iter(self._answers))
                self._remembered -= len(oldest.atoms) + 30
                del self._answers[oldest]
        return fresh, False

    def call(
        self, function: Callable[[Program, *Arguments], Result], *arguments: *Arguments, extra: float = 0
    ) -> Result:
        """Runs `function(program, *arguments)` in the solver process, with `extra` more seconds.

        The function must be at the top level of its module. An argument that is a `Consult` stays in this
        process, and the solver process calls back to it. Raises the function's `Fault`, or one for a limit.
        """
        given: tuple[object, ...] = arguments
        consults = [each for each in given if callable(each)]
        sent = [RemoteConsult() if callable(each) else each for each in given]
        with _lock:
            worker = start_worker()
            sources = None if self._key in worker.loaded else self.sources
            seconds = (
                self.seconds + extra + (_LOAD_SECONDS if sources and not hasattr(self, "outline") else 0)
            )
            dropped = [_dropped.pop() for _ in range(len(_dropped))]
            worker.loaded.difference_update(dropped)
            try:
                worker.connection.send(
                    Request(self._key, sources, function, sent, seconds, self.megabytes, dropped)
                )
                self.meanwhile()
                while isinstance(reply := worker.connection.recv(), Chains):
                    worker.connection.send(consults[0](reply))
            except (EOFError, ConnectionError):
                raise self._death(worker) from None
            except BaseException:
                stop_worker()
                raise
            if reply.loaded:
                worker.loaded.add(self._key)
            if reply.replace_worker:
                stop_worker()
                start_worker()
        if reply.fault:
            raise reply.fault
        return cast(Result, reply.value)

    def _death(self, worker: _Process) -> Fault:
        global _shared
        code = worker.process.wait()
        output = worker.stop().strip()
        _shared = None
        runaway = "look for a rule that counts or nests without end, or raise {} in settings.toml"
        if code == -signal.SIGALRM:
            cause = f"grounding passed its deadline of {self.seconds:g} s; {runaway.format('timeout')}"
        elif code == 3 or "alloc" in output or "MemoryError" in output:
            cause = f"grounding passed its memory cap of {self.megabytes} MB; {runaway.format('memory_mb')}"
        elif code == -signal.SIGFPE:
            cause = "the solver crashed on an overflow in a division, such as -2147483648 / -1"
        else:
            how = signal.Signals(-code).name if code < 0 else output.rpartition("\n")[2]
            cause = f"the solver crashed ({how})"
        fault = Fault(cause, self.sources[0].path)
        fault.add_note(output)
        return fault
