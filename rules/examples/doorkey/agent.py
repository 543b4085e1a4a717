"""Turns MiniGrid's view into percepts. The agent is told nothing else about the maze."""

from collections.abc import Iterator
from typing import Any

# MiniGrid's numbers for what a square holds, and for the state of a door.
THINGS = {1: "floor", 2: "wall", 4: "floor", 5: "key", 8: "goal"}
DOOR, OPEN = 4, 0


def from_observation(observation: dict[str, Any], info: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The agent is at the middle of the view's last row, and that square shows what it carries."""
    image = observation["image"].tolist()
    for column, squares in enumerate(image):
        for row, (number, _, state) in enumerate(squares):
            ahead, right = len(squares) - 1 - row, column - len(image) // 2
            thing = "locked_door" if number == DOOR and state != OPEN else THINGS.get(number)
            if (ahead, right) == (0, 0) and thing == "key":
                yield {"@type": "key_in_hand"}
                thing = "floor"
            if thing:
                yield {"@type": "sight", "ahead": ahead, "right": right, "thing": thing}
    yield {"@type": "compass", "facing": int(observation["direction"])}
