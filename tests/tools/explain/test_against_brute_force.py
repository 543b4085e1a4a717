"""Explanations of random agents, held against a scorer that tries every bundle."""

import itertools

import pytest
from random_agents import RandomAgent

from oat_asp.tools.explain.absence import why_not
from oat_asp.tools.explain.account import why


def best_score(model, wanted):
    fitting = [b for b in model.bundles() if wanted({b[0], *b[1]}, b[0]) and model.allowed(*b)]
    return max((model.score(*bundle) * 100 for bundle in fitting), default=None)


def chooses(model, action, cell, weight):
    kept, model.weights = model.weights, model.weights | {cell: weight}
    _, primary, subordinates = model.best()
    model.weights = kept
    return action in (primary, *subordinates)


def smallest_flip(model, action):
    """Lines cross once, so only the weights at which two bundles cross or tie are tried."""
    allowed = [bundle for bundle in model.bundles() if model.allowed(*bundle)]
    distances = []
    for cell, weight in list(model.weights.items()):
        lines = set()
        for bundle in allowed:
            ends = []
            for model.weights[cell] in (0, 1):
                ends.append(model.score(*bundle))
            lines.add((action in (bundle[0], *bundle[1]), ends[0], ends[1] - ends[0]))
        model.weights[cell] = weight
        for changed in sorted(range(101), key=lambda each: abs(each - weight)):
            scores = [
                max(int(100 * a) + int(100 * b) * changed for has, a, b in lines if has == side)
                for side in (True, False)
            ]
            if scores[0] > scores[1] or (scores[0] == scores[1] and chooses(model, action, cell, changed)):
                distances.append(abs(changed - weight))
                break
    return min(distances, default=None)


def fewest_critics(model, action):
    """Each constraint is one critic, except that vetoes of one name are one together."""
    critics = {}
    for n, (text, broken) in enumerate(model.constraints):
        critics.setdefault("clash" if text.startswith("veto") else n, []).append(broken)
    critics["never"] = [lambda _, done: bool(done & set(model.vetoed))]
    critics["ungrounded"] = [lambda _, done: any(not model.about[a] for a in done if a in model.speech)]
    offended = []
    for primary, subordinates in model.bundles():
        done = {primary, *subordinates}
        said = [model.speech[a][:3] for a in done if a in model.speech]
        if action in done and len(said) == len(set(said)):
            offended.append({name for name, tests in critics.items() if any(t(primary, done) for t in tests)})
    sets = (set(some) for size in range(len(critics) + 1) for some in itertools.combinations(critics, size))
    return len(next(some for some in sets if all(some & each for each in offended)))


@pytest.mark.parametrize("seed", range(10))
def test_explanations_agree_with_brute_force(lived, seed):
    model = RandomAgent(seed)
    stream = lived(model.rules())
    best = model.best()
    choice = why(stream, 1).choice
    assert choice.silence.hundredths == model.score("silence", ()) * 100
    assert choice.silence_allowed == model.allowed("silence", ())
    if best and best[1] != "silence" and (second := best_score(model, lambda done, _: best[1] not in done)):
        assert choice.runner_up.hundredths == second

    for action in sorted({*model.candidates, *model.free, *(a for a, _ in model.tied)})[:4]:
        answer = why_not(stream, 1, action)
        score = best_score(model, lambda done, _, action=action: action in done)
        if best and action in (best[1], *best[2]):
            assert answer.verdict == "done"
        elif not any(action in (primary, *others) for primary, others in model.bundles()):
            assert answer.verdict == "never_candidate"
        elif score is None:
            assert answer.verdict == "vetoed"
            assert len(answer.critics) == fewest_critics(model, action)
        else:
            assert (answer.verdict, answer.margin) == ("outscored", best[0] * 100 - score)
            change = answer.change
            assert (change and abs(change.changed - change.weight)) == smallest_flip(model, action)
            assert not change or chooses(
                model, action, (f'"{change.entity}"', change.horizon[0]), change.changed
            )
        assert answer.exhaustive and answer.lines() and answer.to_json()
