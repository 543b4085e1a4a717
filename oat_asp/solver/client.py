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

from oat_asp.asp.terms import Row
from oat_asp.errors import Fault
from oat_asp.solver.channel import Channel, RemoteConsult, Request
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.compiling import Compiled, compile_for_engine
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.datalog.shortlist import search_among
from oat_asp.solver.datalog.solve import DatalogSolve
from oat_asp.solver.exchange import Answer, Chains, Consult, Outline, Problem
from oat_asp.solver.program import Program, outline_of
from oat_asp.solver.search import Outcome
from oat_asp.solver.solve import solve_plain
from oat_asp.solver.source import Source, revision

_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from oat_asp.solver.worker import main; main(int(sys.argv[1]))"
)
_STEPS_A_MEGABYTE = 2000
_KEPT_PROGRAMS = 32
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
_compiled: dict[tuple[Source, ...], Compiled] = {}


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
    """Compiled rules. A call that outlasts `seconds` or outgrows `megabytes` ends as a fault."""

    def __init__(self, sources: Sequence[Source], seconds: float = 10, megabytes: int = 2048) -> None:
        self.sources = tuple(sources)
        self.revision = revision(sources)
        self.seconds, self.megabytes = seconds, megabytes
        self._key = next(_keys)
        self._evaluation: Evaluation | None = None
        weakref.finalize(self, _dropped.append, self._key)
        self.outline: Outline = self.call(outline_of)

    def solve(self, problem: Problem, consult: Consult) -> Answer:
        """Solves a cycle with clingo alone."""
        return self.call(solve_plain, problem, consult, extra=problem.budget)

    @property
    def evaluation(self) -> Evaluation:
        """The Datalog engine, with the atoms of the last cycle that it evaluated."""
        if self._evaluation is None:
            compiled = _compiled.pop(self.sources, None) or self.call(compile_for_engine, extra=_LOAD_SECONDS)
            _compiled[self.sources] = compiled
            if len(_compiled) > _KEPT_PROGRAMS:
                _compiled.pop(next(iter(_compiled)), None)
            self._evaluation = Evaluation(compiled)
        return self._evaluation

    def evaluate(self, feed: Callable[[], None], problem: Problem, consult: Consult) -> Answer:
        """Solves a cycle with the Datalog engine, once `feed` has told it what changed.

        Raises `Unsupported` for a cycle that only clingo can judge. That includes one that would take more
        than a part of the time or the memory.
        """
        evaluation, self._evaluation = self.evaluation, None
        evaluation.budget = budget = Budget(_STEPS_A_MEGABYTE * self.megabytes, self.seconds / 4)
        # An interruption may leave the tables in mid-change, so the engine is kept only after these.
        try:
            feed()
            answer = DatalogSolve(evaluation, problem, consult, self._search).complete()
        except Unsupported:
            self._evaluation = evaluation if evaluation.network.size() < budget.steps else None
            raise
        self._evaluation = evaluation
        return answer

    def _search(self, facts: list[Row], seconds: float) -> tuple[Outcome, float]:
        if found := self.call(search_among, facts, seconds, extra=max(seconds, 0)):
            return found
        raise Unsupported("a fault in the search")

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
