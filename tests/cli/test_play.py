import gymnasium
import pytest
from gymnasium import spaces
from support import json_lines, oat, refusal


def play(*arguments):
    result = oat("play", *arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json_lines(result.stdout)


def fewest_steps(environment, state):
    frontier, steps = {state}, 1
    while not any(outcomes[0][3] for each in frontier for outcomes in environment.P[each].values()):
        frontier = {outcomes[0][1] for each in frontier for outcomes in environment.P[each].values()}
        steps += 1
    return steps


def test_taxi_takes_the_fewest_steps_from_each_seed():
    environment = gymnasium.make("Taxi-v4").unwrapped
    fewest = [fewest_steps(environment, environment.reset(seed=seed)[0]) for seed in (40, 41, 42, 43)]
    episodes = play("taxi", "Taxi-v4", "--episodes", 4, "--seed", 40)
    assert [(each["steps"], each["reward"], each["terminated"]) for each in episodes] == [
        (steps, 21 - steps, True) for steps in fewest
    ]


def test_taxi_delivers_in_the_rain():
    episodes = play("taxi", "Taxi-v4", "--episodes", 4, "--with", "is_rainy=True")
    assert all(each["terminated"] and each["reward"] == 21 - each["steps"] for each in episodes)


def test_doorkey_gets_out_of_one_maze_after_another():
    assert all(each["reward"] > 0.9 for each in play("doorkey", "MiniGrid-DoorKey-6x6-v0", "--episodes", 2))


class Lock(gymnasium.Env):
    """Pays for the two dials that match what it shows."""

    observation_space = spaces.Dict(shown=spaces.MultiDiscrete([2, 2]), lit=spaces.Discrete(1, start=-1))
    action_space = spaces.MultiDiscrete([2, 2])

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.shown = self.np_random.integers(2, size=2)
        return {"shown": self.shown, "lit": -1}, {}

    def step(self, action):
        return {"shown": self.shown.copy(), "lit": -1}, float((action == self.shown).all()), True, False, {}


def test_the_learner_learns_compound_spaces_repeats_and_goes_on_from_a_store(tmp_path):
    gymnasium.register("Lock-v0", Lock, disable_env_checker=True)
    first = play("learner", "Lock-v0", "--episodes", 40, "--store", tmp_path / "s.db")
    assert first == play("learner", "Lock-v0", "--episodes", 40, "--plot", tmp_path / "curve.svg")
    assert min(each["reward"] for each in first) == 0
    later = play("learner", "Lock-v0", "--episodes", 10, "--seed", 40, "--store", tmp_path / "s.db")
    assert [each["reward"] for each in later] == [1] * 10
    assert "<svg" in (tmp_path / "curve.svg").read_text()


class Corridor(gymnasium.Env):
    """Pays the prize for one action of a nested space, taken twice running."""

    observation_space = spaces.Discrete(3, start=2**40)
    action_space = spaces.Dict(
        pace=spaces.Box(-1, 0, (1,), int),
        way=spaces.Tuple([spaces.Discrete(2, start=5), spaces.MultiBinary(1)]),
    )

    def __init__(self, prize):
        self.prize = prize

    def reset(self, *, seed=None, options=None):
        self.place = 0
        return 2**40, {}

    def step(self, action):
        assert self.action_space.contains(action)
        onward = (action["pace"][0], action["way"][0], action["way"][1][0]) == (0, 5, 1)
        self.place += int(onward)
        reward = self.prize if self.place == 2 else 0 if onward else self.prize / 3
        return 2**40 + self.place, reward, self.place == 2 or not onward, False, {}


@pytest.mark.parametrize("prize", [1e-9, 1e-4, 1e12])
def test_the_learner_takes_nested_actions_and_rewards_of_any_size(prize):
    name = f"Corridor{prize:.9f}-v0"
    gymnasium.register(name, Corridor, disable_env_checker=True, kwargs={"prize": prize})
    assert [each["reward"] for each in play("learner", name, "--episodes", 24)][-3:] == [prize] * 3


def test_agent_py_translates_other_spaces(write):
    rules = """proposition(lean(side)). attachment("Self", now, 1).
        candidate(push(Side)) :- lean(_, Side).
        effect(push(Side), "Self", now, 1, upright) :- lean(_, Side)."""
    write("pole/pole.lp", rules)
    code = """
def from_observation(observation, info):
    return [{"@type": "lean", "side": int(observation[2] + observation[3] > 0)}]
def to_action(action):
    return action["arg1"]
"""
    (episode,) = play(write("pole/agent.py", code).parent, "CartPole-v1", "--with", "max_episode_steps=60")
    assert (episode["steps"], episode["truncated"]) == (60, True)


@pytest.mark.parametrize("value", ["numpy.array([1, 0, 1])", "(numpy.int64(1), numpy.float32(0), 1)"])
def test_agent_py_may_return_numpy_values_and_tuples_keep_their_order(write, value):
    rules = """#include "oat/gym.lp". attachment("Self", now, 1). effect(act(0), "Self", now, 1, seen).
        candidate(act(0)) :- observation(_, (1, 0, 1))."""
    write("pole/pole.lp", rules)
    code = f"import numpy\ndef from_observation(*_): return {{'@type': 'observation', 'value': {value}}}"
    (episode,) = play(write("pole/agent.py", code).parent, "CartPole-v1", "--with", "max_episode_steps=2")
    assert episode["steps"] == 2


def test_an_agent_that_never_acts_is_cut_off(write):
    result = oat("play", write("idle.lp", '#include "oat/gym.lp".'), "FrozenLake-v1")
    assert "took no action in 100 cycles" in result.stderr and "0 of 1" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["learner", "CartPole-v1"], "define from_observation"),
        (["learner", "FrozenLak-v1"], "Did you mean"),
        (["learner", "FrozenLake-v1", "--with", "slippery"], "KEY=VALUE"),
        (["learner", "FrozenLake-v1", "--with", "slippery=1"], "slippery"),
        (["crossing", "FrozenLake-v1"], "oat/gym.lp"),
    ],
)
def test_what_cannot_be_played_says_why(arguments, cause):
    assert cause in refusal("play", *arguments)
