"""Makes a Gymnasium environment, and puts its discrete values in the form of percepts."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from math import prod
from typing import Any

import gymnasium
import numpy
from gymnasium import spaces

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
        return {"@type": "Tuple", **{f"arg{n}": as_term(part) for n, part in enumerate(value, 1)}}
    return value if isinstance(value, str) else int(value)


def numbered_actions(space: spaces.Space[Any]) -> range | None:
    """The numbers of a discrete space's actions. Those of several parts are counted from 0."""
    if isinstance(space, spaces.Discrete):
        return range(int(space.start), int(space.start + space.n))
    sizes = _sizes(space)
    return range(prod(sizes)) if sizes else None


def action_numbered(space: spaces.Space[Any], number: int) -> Any:
    if isinstance(space, spaces.Discrete):
        return number
    parts = numpy.unravel_index(number, _sizes(space))
    if isinstance(space, spaces.Tuple):
        return tuple(int(part + getattr(each, "start", 0)) for part, each in zip(parts, space, strict=True))
    return (numpy.reshape(parts, space.shape or -1) + getattr(space, "start", 0)).astype(space.dtype)


def _sizes(space: spaces.Space[Any]) -> list[int]:
    if isinstance(space, spaces.MultiDiscrete):
        return [int(size) for size in space.nvec.flat]
    if isinstance(space, spaces.MultiBinary):
        return [2] * prod(space.shape)
    parts = space.spaces if isinstance(space, spaces.Tuple) else ()
    sizes = [int(each.n) for each in parts if isinstance(each, spaces.Discrete)]
    return sizes if len(sizes) == len(parts) else []
