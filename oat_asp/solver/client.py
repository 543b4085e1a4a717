"""An agent's handle on the solver process, which all agents of this process share."""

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
from typing import Any

from oat_asp.errors import Fault
from oat_asp.solver.channel import Channel
from oat_asp.solver.exchange import Answer, Consult, Outline, Problem
from oat_asp.solver.source import Source, revision

_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from oat_asp.solver.worker import main; main(int(sys.argv[1]))"
)
_REMEMBERED_ATOMS = 10_000
_LOAD_SECONDS = 30
_THINK = {False: "oat_asp.solver.solve:think", True: "oat_asp.solver.datalog.solve:think"}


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
        self.owner = os.getpid()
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
        if _shared is None or _shared.owner != os.getpid() or _shared.process.poll() is not None:
            _shared = _Process()
        return _shared


@atexit.register
def stop_worker() -> None:
    global _shared
    if _shared is not None and _shared.owner == os.getpid():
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
        self.outline: Outline = self.call("oat_asp.solver.worker:outline")

    def solve(self, problem: Problem, consult: Consult) -> tuple[Answer, bool]:
        """The answer, and whether it is an earlier one to exactly the same problem."""
        if problem.fast and (answer := self._answers.pop(problem, None)):
            self._answers[problem] = answer
            return answer, True
        fresh: Answer = self.call(_THINK[problem.fast], problem, consult, problem.budget)
        if problem.fast and fresh.optimal and not fresh.consulted:
            self._answers[problem] = fresh
            self._remembered += len(problem.atoms) + 30
            while self._remembered > _REMEMBERED_ATOMS:
                oldest = next(iter(self._answers))
                self._remembered -= len(oldest.atoms) + 30
                del self._answers[oldest]
        return fresh, False

    def call(
        self,
        function: str,
        argument: Any = None,
        consult: Callable[[Any], Any] | None = None,
        extra: float = 0,
    ) -> Any:
        """Runs `module:function` in the solver process, as `function(program, argument, consult)`."""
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
                    (self._key, sources, function, argument, seconds, self.megabytes, dropped)
                )
                self.meanwhile()
                status, value, loaded, worn = worker.connection.recv()
                while status == "ask" and consult:
                    worker.connection.send(consult(value))
                    status, value, loaded, worn = worker.connection.recv()
            except (EOFError, ConnectionError):
                raise self._death(worker) from None
            except BaseException:
                stop_worker()
                raise
            if loaded:
                worker.loaded.add(self._key)
            if worn:
                stop_worker()
                start_worker()
        if status == "fault":
            raise value
        return value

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
