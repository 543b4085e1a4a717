"""Plays episodes: each observation is a cycle, and further cycles run while the agent thinks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import gymnasium
from attrs import frozen

from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.cycle.plugins import blaming, defined_in_agent_py
from oat_asp.errors import Fault
from oat_asp.tools.play.environment import (
    action_numbered,
    as_json,
    as_term,
    is_discrete,
    numbered_actions,
    reward_percepts,
)

# An episode is cut off when the agent takes no action in this many cycles running.
MAX_THINKING = 100
MAX_ACTIONS = 10_000

Percepts = list[dict[str, Any]]


@frozen
class EpisodeResult:
    """An episode that is neither `terminated` nor `truncated` ended because the agent took no action."""

    seed: int
    reward: float
    steps: int
    terminated: bool
    truncated: bool


class EpisodeRunner:
    def __init__(
        self, agent: Agent, environment: gymnasium.Env[Any, Any], warn: Callable[[str], None]
    ) -> None:
        self.agent, self.environment, self.warn = agent, environment, warn
        loop = loop_of(agent)
        self._from_observation = defined_in_agent_py(loop.path, "from_observation")
        self._to_action = defined_in_agent_py(loop.path, "to_action")
        actions = numbered_actions(environment.action_space)
        self._actions = None if not actions or actions[MAX_ACTIONS:] else actions
        if not self._from_observation and not is_discrete(environment.observation_space):
            cause = (
                "its observations are not discrete; define from_observation(observation, info) in agent.py"
            )
            raise Fault(f"cannot play this environment: {cause}")
        if not self._to_action and not self._actions:
            cause = (
                f"its actions are not discrete, or over {MAX_ACTIONS:,}; define to_action(action) in agent.py"
            )
            raise Fault(f"cannot play this environment: {cause}")
        if not self._to_action and ("_oat_environment_action", 1) not in loop.schema.reports:
            raise Fault('this agent has no way to act here; add #include "oat/gym.lp".', str(loop.path))

    def play(self, seed: int) -> EpisodeResult:
        with blaming("the environment"):
            observation, info = self.environment.reset(seed=seed)
        news: Percepts = [{"@type": "first_step"}]
        total, steps, terminated, truncated = 0.0, 0, False, False
        seen = self._percepts(observation, info)
        while not (terminated or truncated) and (action := self._choose(seen, news)) is not None:
            with blaming("the environment"):
                observation, reward, terminated, truncated, info = self.environment.step(action)
            total, steps = total + float(reward), steps + 1
            seen, news = self._percepts(observation, info), reward_percepts(float(reward))
        last = {"@type": "last_step", "how": "terminal" if terminated else "cut"}
        self._step([*seen, *(news if terminated or truncated else ()), last])
        return EpisodeResult(seed, total, steps, bool(terminated), bool(truncated))

    def _percepts(self, observation: Any, info: dict[str, Any]) -> Percepts:
        if not self._from_observation:
            return [{"@type": "observation", "value": as_term(observation)}]
        with blaming("from_observation"):
            found = self._from_observation(observation, info)
            return list(map(as_json, [found] if isinstance(found, dict) else found))

    def _choose(self, seen: Percepts, news: Percepts) -> Any:
        if self._actions:
            seen = [*seen, {"@type": "action_space", "first": self._actions[0], "last": self._actions[-1]}]
        for thought in range(MAX_THINKING):
            if (action := self._action(self._step(seen if thought else [*seen, *news]))) is not None:
                return action
        self.warn(f"warning: the agent took no action in {MAX_THINKING} cycles, so the episode was cut off")
        return None

    def _step(self, percepts: Percepts) -> Decision:
        decision = self.agent.step(percepts)
        for warning in decision.warnings:
            self.warn(warning)
        return decision

    def _action(self, decision: Decision) -> Any:
        """The environment's action for a decision, or None if the agent only thought or spoke."""
        if self._to_action:
            with blaming("to_action"):
                return self._to_action(decision.primary)
        numbers = [atom[1] for atom in record_of(decision).reports if atom[0] == "_oat_environment_action"]
        if len(numbers) > 1 or any(
            type(each) is not int or each not in (self._actions or ()) for each in numbers
        ):
            space = self.environment.action_space
            raise Fault(f"in cycle {decision.cycle} the agent took no single action of {space}: {numbers}")
        return action_numbered(self.environment.action_space, numbers[0]) if numbers else None
