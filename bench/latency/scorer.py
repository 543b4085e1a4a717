"""The judge of every engine's choice: plain arithmetic that shares nothing with any of them."""

from __future__ import annotations

from collections.abc import Sequence

from bench.latency.tasks import ALARM, FUTURES, GUARDED, LIMIT, Bundles, Pick


def best_candidate(task: Pick, levels: Sequence[int]) -> int:
    scores = [0] * task.candidates
    for each in task.impacts:
        scores[each.action] += task.weights[each.entity, each.when] * each.slope * levels[each.sensor]
    return scores.index(max(scores))


class BundleScorer:
    """Scores are in hundredths of a point."""

    def __init__(self, task: Bundles, levels: Sequence[int]) -> None:
        self.task = task
        self.allowed = [levels[sensor] <= ALARM for sensor in task.watches]
        self.values = [0] * len(task.uses)
        self.shifts = {future: [0] * len(task.uses) for future in FUTURES}
        for each in task.impacts:
            delta = each.slope * levels[each.sensor]
            for future in FUTURES if each.when == "always" else [each.when]:
                self.values[each.action] += FUTURES[future] * task.weights[each.entity] * delta
                self.shifts[future][each.action] += delta * (each.entity == GUARDED)

    def score(self, bundle: Sequence[int]) -> int | None:
        """None if the bundle breaks a rule."""
        task = self.task
        primaries = sum(action < task.candidates for action in bundle)
        if primaries > 1 or len(bundle) - primaries > LIMIT or not all(self.allowed[a] for a in bundle):
            return None
        if len({task.uses[action] for action in bundle}) < len(bundle):
            return None
        breached = [f for f, shift in self.shifts.items() if sum(shift[a] for a in bundle) < task.floor]
        return sum(self.values[a] for a in bundle) - sum(FUTURES[f] * task.penalty for f in breached)

    def best_score(self) -> int:
        """By depth-first search, cut where even the best actions left could not catch up."""
        ranked = sorted(range(len(self.values)), key=lambda action: -self.values[action])
        others = [action for action in ranked if action >= self.task.candidates]
        gains = [max(self.values[action], 0) for action in others]
        best = 0

        def extend(bundle: list[int], start: int, room: int) -> None:
            nonlocal best
            score = self.score(bundle)
            if score is None:
                return
            best = max(best, score)
            value = sum(self.values[action] for action in bundle)
            for place in range(start, len(others) if room else 0):
                if value + sum(gains[place : place + room]) <= best:
                    break
                extend([*bundle, others[place]], place + 1, room - 1)

        for primary in [*([action] for action in ranked if action < self.task.candidates), []]:
            extend(primary, 0, LIMIT)
        return best
