"""Finds what made a cycle fault, by rehearsing it with parts left out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from attrs import evolve

from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault, StoreFault
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition

_MOST_TRIED_ALONE = 100


def as_fault(error: Exception) -> Fault:
    """Input can also provoke an error that nobody foresaw, and that must not jam the agent either."""
    return error if isinstance(error, Fault) else Fault(f"{type(error).__name__}: {error}")


class Rehearsals:
    """Tries the cycle that would run at a situation's time. `hidden` grows by what `hide` is given."""

    def __init__(self, loop: Loop, situation: Situation) -> None:
        self._loop, self._situation = loop, situation
        self.hidden = loop.hidden

    def fault(self, percepts: Sequence[Proposition], without: Sequence[str] = ()) -> Fault | None:
        """The fault of a cycle on these percepts, with these earlier propositions hidden too."""
        try:
            self._loop.rehearse(
                evolve(self._situation, propositions=tuple(percepts)), self.hidden.union(without)
            )
        except StoreFault:
            raise
        except Exception as error:
            return as_fault(error)
        return None

    def hide(self, ids: Sequence[str]) -> None:
        self.hidden = self.hidden.union(ids)

    def culprits(self, percepts: Sequence[Proposition], after: int = 0) -> list[str]:
        """The fewest propositions of cycles past `after` without which these percepts run, if any will do."""
        suspects = [
            id for id in self._loop.remembered() if id not in self.hidden and self.cycle_of(id) > after
        ]

        def runs(without: list[str]) -> bool:
            return self.fault(percepts, without) is None

        if suspects and runs(suspects):
            return _fewest(runs, [], suspects)
        return next(([id] for id in suspects[::-1][:_MOST_TRIED_ALONE] if runs([id])), [])

    def culprits_behind(self, percepts: Sequence[Proposition]) -> list[str]:
        """Earlier propositions that are to blame, shown by the last good input of this kind now faulting."""
        types = {each.type for each in percepts}
        for cycle, _ in self._loop.stream.of_type(*types, latest_first=True):
            once_good = [each for each in cycle.raw.propositions if each.type in types]
            return self.culprits(once_good, cycle.number) if once_good and self.fault(once_good) else []
        return []

    def ended_meanwhile(self, ids: Sequence[str]) -> set[str]:
        """Those of these propositions that some input would have ended, had they not been hidden from it."""
        standing = {id for id in ids if id in self._loop.memory.standing}
        ended: set[str] = set()
        tried: set[object] = set()
        for cycle in self._loop.stream.cycles(min(map(self.cycle_of, standing))) if standing else ():
            percepts = cycle.raw.propositions
            if percepts and percepts not in tried and (missed := standing.intersection(cycle.hidden) - ended):
                tried.add(percepts)
                with suppress(Fault):
                    given = evolve(self._situation, propositions=percepts)
                    ended |= missed.intersection(self._loop.rehearse(given, self.hidden).ended)
        return ended

    def cycle_of(self, id: str) -> int:
        found = self._loop.stream.locate(id)
        return found[0].number if found else 0


def _fewest(runs: Callable[[list[str]], bool], settled: list[str], suspects: list[str]) -> list[str]:
    """Delta debugging: the suspects that must go, besides those settled. Of two that would do, the later."""
    if len(suspects) == 1:
        return suspects
    older, newer = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    for half in (newer, older):
        if runs(settled + half):
            return _fewest(runs, settled, half)
    needed = _fewest(runs, settled + newer, older)
    return needed + _fewest(runs, settled + needed, newer)
