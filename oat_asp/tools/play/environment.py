"""Makes a Gymnasium environment, and puts its discrete values in the form of percepts."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from importlib import import_module
from math import isclose, isfinite, prod
from typing import Any

import gymnasium
import numpy
from gymnasium import spaces

from oat_asp.asp.terms import LARGEST
from oat_asp.errors import Fault

# An environment with no limit of its own is cut off after this many steps.
MAX_STEPS = 10_000


def make_environment(name: str, arguments: Sequence[str]) -> gymnasium.Env[Any, Any]:
    """`arguments` are KEY=VALUE, where a value is read as JSON if it can be. Raises Fault."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    keywords = dict(map(_keyword, arguments))
    try:
        if name.startswith(("MiniGrid-", "BabyAI-")):
            import_module("minigrid")
        environment = gymnasium.make(name, **keywords)
    except Exception as error:
        raise Fault(f"cannot make the environment {name}: {error}") from None
    limited = environment.spec and environment.spec.max_episode_steps
    return environment if limited else gymnasium.wrappers.TimeLimit(environment, MAX_STEPS)


def _keyword(argument: str) -> tuple[str, Any]:
    key, equals, text = argument.partition("=")
    if not key or not equals:
        raise Fault(f"write --with KEY=VALUE, not {argument}")
    try:
        return key, json.loads({"true": "true", "false": "false", "none": "null"}.get(text.lower(), text))
    except ValueError:
        return key, text


def is_discrete(space: spaces.Space[Any]) -> bool:
    if isinstance(space, spaces.Tuple | spaces.Dict):
        return all(map(is_discrete, space.values() if isinstance(space, spaces.Dict) else space.spaces))
    if isinstance(space, spaces.Box):
        return space.dtype is not None and space.dtype.kind in "iub"
    return isinstance(space, spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary | spaces.Text)


def as_term(value: Any) -> Any:
    """A discrete value in the JSON form of a number or a tuple. A mapping is a tuple of pairs, by key."""
    value = value.tolist() if hasattr(value, "tolist") else value
    value = sorted(value.items()) if isinstance(value, Mapping) else value
    if isinstance(value, list | tuple):
        return _tuple(map(as_term, value))
    return str(value) if isinstance(value, str) or abs(value) > LARGEST else int(value)


def as_json(value: Any) -> Any:
    """What agent.py returns, with NumPy's values as Python's. A tuple or an array is a tuple, not a set."""
    if isinstance(value, numpy.generic) or (isinstance(value, numpy.ndarray) and not value.ndim):
        return value.item()
    if isinstance(value, tuple | numpy.ndarray):
        return _tuple(map(as_json, value))
    if isinstance(value, dict):
        return {key: as_json(part) for key, part in value.items()}
    return list(map(as_json, value)) if isinstance(value, list) else value


def _tuple(parts: Iterable[Any]) -> dict[str, Any]:
    return {"@type": "Tuple", **{f"arg{n}": part for n, part in enumerate(parts, 1)}}


def reward_percepts(reward: float) -> list[dict[str, Any]]:
    """A reward within clingo's range, and also as text if whole thousandths do not come near it."""
    if not isfinite(reward):
        raise Fault(f"the environment gave the reward {reward}")
    amount = max(-LARGEST / 1000, min(reward, LARGEST / 1000))
    percepts: list[dict[str, Any]] = [{"@type": "reward", "amount": amount}]
    if not isclose(round(amount, 3), reward, rel_tol=1e-3):
        percepts.append({"@type": "exact_reward", "thousandths": f"{Decimal(repr(reward)).scaleb(3):f}"})
    return percepts


def numbered_actions(space: spaces.Space[Any]) -> range | None:
    """The numbers of a discrete space's actions. Those of several parts are counted from 0."""
    if isinstance(space, spaces.Discrete):
        return range(int(space.start), int(space.start + space.n))
    dials = _dials(space)
    return range(prod(each.stop - each.start for each in dials)) if dials else None


def action_numbered(space: spaces.Space[Any], number: int) -> Any:
    if isinstance(space, spaces.Discrete):
        return number
    dials = _dials(space)
    places = numpy.unravel_index(number, [len(each) for each in dials])
    return _assembled(space, (dial[place] for dial, place in zip(dials, places, strict=True)))


def _dials(space: spaces.Space[Any]) -> list[range]:
    """The values of each number in an action, or nothing if any part of it is not discrete."""
    if isinstance(space, spaces.Tuple | spaces.Dict):
        parts = list(map(_dials, space.values() if isinstance(space, spaces.Dict) else space.spaces))
        return [dial for part in parts for dial in part] if all(parts) else []
    if isinstance(space, spaces.Discrete):
        return [range(int(space.start), int(space.start + space.n))]
    if isinstance(space, spaces.MultiBinary):
        return [range(2)] * prod(space.shape)
    if isinstance(space, spaces.MultiDiscrete):
        low, high = space.start, space.start + space.nvec - 1
    elif isinstance(space, spaces.Box) and is_discrete(space):
        low, high = space.low, space.high
    else:
        return []
    return [range(int(first), int(last) + 1) for first, last in zip(low.flat, high.flat, strict=True)]


def _assembled(space: spaces.Space[Any], numbers: Iterator[int]) -> Any:
    """The action that holds these numbers, in the order of `_dials`."""
    if isinstance(space, spaces.Tuple):
        return tuple(_assembled(part, numbers) for part in space.spaces)
    if isinstance(space, spaces.Dict):
        return {key: _assembled(part, numbers) for key, part in space.items()}
    if isinstance(space, spaces.Discrete):
        return next(numbers)
    shape = space.shape or ()
    return numpy.fromiter(numbers, space.dtype, prod(shape)).reshape(shape)
