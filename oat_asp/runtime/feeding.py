"""Runs a lone agent on files and pipes, a cycle for each situation."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from attrs import evolve

from oat_asp.errors import Fault, StoreFault
from oat_asp.notation.inputs import STANDARD_INPUT, read_pipe
from oat_asp.notation.situation import Situation
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.arrivals import arrivals
from oat_asp.runtime.clock import SKEW, Clock, time_text
from oat_asp.runtime.ordering import RowReceipts, past_midnight
from oat_asp.runtime.quarantine import SetAside
from oat_asp.runtime.sources import is_live, is_pipe, situations


class Feeder:
    """One input. A file stops at its first fault. In a pipe, what faults is set aside, and the rest runs."""

    def __init__(self, runtime: AgentRuntime, path: str) -> None:
        self._runtime, self._path, self._warn = runtime, path, runtime.warn
        self._piped = is_pipe(path)
        self._receipts = RowReceipts(runtime.loop.stream)
        self._idle_fault: str | None = None

    def situations(self) -> Iterator[tuple[Situation, str | None]]:
        """Each situation that the store has not run yet, with its receipt."""
        live = is_live(self._path)
        clock = Clock(self._warn, has_history=self._runtime.loop.previous is not None)
        loop, watching = self._runtime.loop, True
        for given in self._piped_situations(live) if self._piped else situations([self._path], self._warn):
            known = loop.stream.path and (given.time is not None or not self._piped)
            receipt = self._receipts.of(given) if known else None
            if self._receipts.has_run(receipt):
                continue
            if watching and given.time is not None:
                # A file's own order has been checked, and one warning is enough for a pipe.
                watching = not self._warn_if_backwards(given, SKEW * live) and self._piped
            if live:
                timed, given = given, clock.checked(given)
                if given is timed or timed.propositions:
                    clock.follow(given.time or 0)
            yield given, receipt
        if self._receipts.skipped:
            self._warn(self._receipts.notice(STANDARD_INPUT if self._path == "-" else self._path))

    def _warn_if_backwards(self, given: Situation, tolerance: float) -> bool:
        last = self._runtime.loop.previous
        # In a live pipe, an empty cycle had its time from the clock and not from the input.
        if not last or (given.time or 0) >= last.time - tolerance or tolerance and not last.raw.propositions:
            return False
        cause = f"from {time_text(evolve(last.raw, time=last.time))} to {time_text(given)}"
        self._warn(given.warning(f"time runs backwards here, {cause}"))
        return True

    def _piped_situations(self, live: bool) -> Iterator[Situation]:
        """With a `tick`, a live pipe that stays quiet for that many seconds gives an empty situation."""
        tick = self._runtime.loop.settings.tick
        if not (live and tick):
            yield from past_midnight(read_pipe(self._path, self._keep_text))
            return
        # The reader has a thread of its own, which must not touch the store.
        malformed: deque[tuple[Fault, str]] = deque()
        rows = past_midnight(read_pipe(self._path, lambda *line: malformed.append(line)))
        for arrival in arrivals(rows, tick):
            while malformed:
                self._keep_text(*malformed.popleft())
            yield arrival or Situation()
        for line in malformed:
            self._keep_text(*line)

    def _keep_text(self, fault: Fault, text: str) -> None:
        self._warn(self._runtime.quarantine.keep_text(fault, text))

    def run(self, situation: Situation, receipt: str | None) -> None:
        try:
            self._runtime.run(situation, receipt, strict=not self._piped)
            self._idle_fault = None
        except Fault as raised:
            fault = _placed(raised, situation)
            if not self._piped or isinstance(raised, StoreFault):
                raise fault from None
            if not isinstance(raised, SetAside):
                self._go_on_broken(fault, situation, receipt)
            else:
                self._warn(str(fault))

    def _go_on_broken(self, fault: Fault, situation: Situation, receipt: str | None) -> None:
        """The rules or a sensor fail on any input. That may pass, and a pipe's writer will not send again."""
        quarantine = self._runtime.quarantine
        if situation.propositions:
            self._warn(str(SetAside(fault, quarantine.keep(fault, situation, key=receipt))))
        elif self._idle_fault != str(fault):
            self._idle_fault = str(fault)
            quarantine.faults += 1
            self._warn(self._idle_fault)


def _placed(fault: Fault, situation: Situation) -> Fault:
    """The fault with the place of its input, beside that of the rule if it has one."""
    if fault.file and situation.file and fault.file != situation.file:
        where = ":".join(str(part) for part in (situation.file, situation.line) if part)
        return Fault(f"{fault.cause} (on the input at {where})", fault.file, fault.line)
    return fault.at(situation.file, situation.line)
