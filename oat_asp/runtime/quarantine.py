"""Keeps an agent going past input that makes a cycle fault, by setting that input aside in its store."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, cast

from attrs import evolve

from oat_asp.cycle.decision import Decision
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault, StoreFault
from oat_asp.extensions.set_aside import TYPE, SetAsideNotices, pass_over_notices, unperceived
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Symbol
from oat_asp.runtime.blame import Rehearsals, as_fault
from oat_asp.runtime.idempotency import digest
from oat_asp.runtime.society.messages import NOTICE
from oat_asp.stream.set_aside import (
    SetAsideInput,
    add_set_aside,
    all_set_aside,
    count_set_aside,
    find_set_aside,
)

# A fault that took longer is a runaway, and is not provoked a second time to see whether it was chance.
_SLOW_SECONDS = 1


class SetAside(Fault):
    """The input made a cycle fault. No cycle ran, and the input is kept under `number`."""

    def __init__(self, fault: Fault, record: SetAsideInput, what: str = "the input") -> None:
        super().__init__(
            f"{fault.cause}; {what} is set aside as number {record.number}", fault.file, fault.line
        )
        self.number = record.number


class Quarantine:
    """Runs a loop's cycles. `faults` counts what it has set aside, or has tried again in vain."""

    def __init__(self, loop: Loop) -> None:
        self.loop, self.stream = loop, loop.stream
        self.faults = 0
        self.latest: SetAsideInput | None = None
        self.retries: deque[int] = deque()
        self._earlier = self.stream.length
        self._has_notices = bool(unperceived(self.stream))
        waiting = (
            (each for each in all_set_aside(self.stream) if each.state == "waiting") if loop.hidden else ()
        )
        for record in (each for each in waiting if loop.hidden.intersection(each.ids)):
            ids = ", ".join(record.ids[:5])
            loop.warnings.append(
                f"warning: {ids} is still hidden from the rules; --retry {record.number} shows it"
            )

    def cycle(
        self,
        situation: Situation,
        notes: Mapping[str, str],
        key: str | None = None,
        mail: Sequence[Proposition] = (),
        strict: bool = False,
    ) -> Decision:
        """Runs a cycle on the situation and the mail, and stores `notes` and the receipt `key` with it.

        Mail or an earlier proposition that faults is set aside, and the cycle runs without it. A situation
        that faults is set aside and raises SetAside, unless it is `strict`, as a file's is. The fault itself
        is raised then, and also if the rules fault whatever they are given.
        """
        if self._has_notices:
            self._notices.withheld, self._notices.again = frozenset(), ()
        notes, hidden = {**notes, key: ""} if key else dict(notes), None
        if self.retries and not situation.propositions and not mail:
            situation, hidden = self._take_retry(situation, notes)
        before, started = self.loop.previous, time.monotonic()
        try:
            return self.loop.cycle(_joined(situation, mail), notes, hidden=hidden)
        except Exception as error:
            was_stored = self.loop.previous is not before
            if isinstance(error, StoreFault) or was_stored or strict and not mail and not self.stream.path:
                raise
            fault = as_fault(error)
        slow = fault if time.monotonic() > started + _SLOW_SECONDS and not mail else None
        trials = Rehearsals(self.loop, situation)
        if idle_fault := trials.fault(()):
            if not self._clear_the_way(trials, idle_fault, strict):
                raise fault
            slow = None
        taken = list(situation.propositions)
        if taken and (own := self._judge(trials, [], taken, strict, slow)):
            raise own if strict else SetAside(own, self.keep(own, situation=situation, key=key))
        for act in mail:
            if own := self._judge(trials, taken, [act], False):
                alone = Situation((act,), situation.time)
                self._warn(self.keep(own, situation=alone, key=f"message:{act.get('message')}"))
            else:
                taken.append(act)
        return self.loop.cycle(evolve(situation, propositions=tuple(taken)), notes, hidden=trials.hidden)

    @property
    def _notices(self) -> SetAsideNotices:
        """Attached only once it is needed, so that an agent that meets no fault pays nothing for it."""
        self._has_notices = True
        return cast(SetAsideNotices, self.loop.extension("set_aside"))

    def _clear_the_way(self, trials: Rehearsals, fault: Fault, strict: bool) -> bool:
        """Sets aside what makes even an empty cycle fault. Returns False if only the rules are to blame."""
        notices = self._notices
        trials.fault(())
        inner = notices.inner if not strict or self.stream.length == self._earlier else ()
        types = sorted({each.type for each in inner})
        for notices.withheld in map(frozenset, [*([each] for each in types), *[types] * (len(types) > 1)]):
            if not trials.fault(()):
                self._withhold([each for each in inner if each.type in notices.withheld], fault)
                return True
        notices.withheld = frozenset()
        if culprits := trials.culprits(()):
            self._hide(trials, culprits, fault, strict)
        return bool(culprits)

    def _withhold(self, inner: list[Proposition], fault: Fault) -> None:
        """A notice that faults is not set aside in its turn, as that would bring another."""
        if TYPE in self._notices.withheld:
            pass_over_notices(self.stream)
            self.loop.warnings.append(f"{fault}; the agent has not perceived that input was set aside")
        if held := tuple(each for each in inner if each.type != TYPE):
            key = f"inner:{digest(repr(held))}"
            self._warn(self.keep(fault, situation=Situation(held), inner=True, key=key))

    def _judge(
        self,
        trials: Rehearsals,
        taken: list[Proposition],
        new: list[Proposition],
        strict: bool,
        known: Fault | None = None,
    ) -> Fault | None:
        """The fault for which the new percepts are to blame, if any."""
        fault = known or trials.fault(taken + new)
        culprits = trials.culprits_behind(new) if fault and not known else []
        if fault and culprits and not trials.fault(taken + new, culprits):
            self._hide(trials, culprits, fault, strict)
            return None
        return fault

    def _hide(self, trials: Rehearsals, ids: list[str], fault: Fault, strict: bool) -> None:
        """A file stops at a fault that its own rows caused, but not at one that an earlier run left."""
        if strict and any(trials.cycle_of(id) > self._earlier for id in ids):
            advice = "mend the rules, or run on with this store, which sets that aside"
            cause = f"{fault.cause}, because of {', '.join(ids[:5])} from an earlier cycle; {advice}"
            raise Fault(cause, fault.file, fault.line)
        held = Situation(tuple(filter(None, map(self.stream.get, ids))))
        self._warn(self.keep(fault, situation=held, ids=ids, key=f"hidden:{' '.join(ids)}"))
        trials.hide(ids)

    def keep(self, fault: Fault, situation: Situation | None = None, **fields: Any) -> SetAsideInput:
        """Sets input aside durably, for the agent to perceive in its next cycle."""
        acts = [each for each in (situation.propositions if situation else ()) if each.type == "speech_act"]
        if acts and isinstance(speaker := acts[0].get("speaker"), Symbol):
            fields["sender"] = speaker.name
        # A notice is never answered with another, or two members could trade them for ever.
        if (
            acts
            and acts[0].get("type") != Symbol(NOTICE)
            and isinstance(id := acts[0].get("message"), Symbol)
        ):
            fields["message"] = id.name
        number, place = count_set_aside(self.stream) + 1, fault.place
        record = SetAsideInput(number, round(time.time(), 3), fault.cause, place, situation, **fields)
        self.latest = add_set_aside(self.stream, record)
        self.faults += 1
        self._has_notices = True
        self.loop.extension("set_aside")
        return self.latest

    def keep_text(self, fault: Fault, text: str, unsent: str | None = None) -> str:
        """Sets aside text that is no situation, or the message whose id is `unsent`. Returns the report."""
        record = self.keep(fault, text=text, key=unsent and f"unsent:{unsent}")
        return str(SetAside(fault, record, "the message" if unsent else "the input"))

    def _warn(self, record: SetAsideInput) -> None:
        what = (
            f"{', '.join(record.ids[:5])}, from an earlier cycle,"
            if record.ids
            else f"what {record.sender} said"
        )
        what = f"the {record.situation.propositions[0].type}" if record.inner and record.situation else what
        self.loop.warnings.append(f"{record.reason}; {what} is set aside as number {record.number}")

    def retry(self, number: int) -> None:
        """Has a coming cycle with no other input run what was set aside. Raises a Fault if it cannot be."""
        record = find_set_aside(self.stream, number)
        if record.state != "waiting":
            raise Fault(f"number {number} has already been {record.state}")
        if record.situation is None:
            raise Fault(f"number {number} is text that could not be read; mend it, and send it as new input")
        if number not in self.retries:
            self.retries.append(number)

    def _take_retry(self, empty: Situation, notes: dict[str, str]) -> tuple[Situation, frozenset[str] | None]:
        """The next retry as this cycle's input, with what is then hidden. Adds its receipts to `notes`."""
        record = find_set_aside(self.stream, self.retries.popleft())
        trials, given = Rehearsals(self.loop, empty), empty
        trials.hidden = trials.hidden.difference(record.ids)
        if record.situation and record.inner:
            self._notices.again = record.situation.propositions
        # Its sender may have sent it again since the rules were mended, and then it has run.
        elif record.situation and not record.ids and not (record.key and self.stream.note(record.key)):
            given = evolve(record.situation, time=empty.time, stamp=empty.stamp)
        if fault := trials.fault(given.propositions):
            self.stream.put_notes(evolve(record, cause=fault.cause, place=fault.place).notes())
            self.loop.warnings.append(f"{fault}; number {record.number} stays set aside")
            self.faults += 1
            self._notices.again = ()
            return empty, None
        if ended := sorted(trials.ended_meanwhile(record.ids)):
            trials.hide(ended)
            self.loop.warnings.append(f"{', '.join(ended)} stays out of sight, as later input has ended it")
        notes |= evolve(record, state="retried").notes() | ({record.key: ""} if record.key else {})
        return given, trials.hidden


def _joined(situation: Situation, mail: Sequence[Proposition]) -> Situation:
    return evolve(situation, propositions=(*situation.propositions, *mail)) if mail else situation
