"""The effectors: a search that ranks the made-up places of restaurants.csv, and a book of reservations."""

import csv
from pathlib import Path

from oat_asp import Agent, Proposition


def setup(agent: Agent) -> None:
    with (Path(__file__).parent / "restaurants.csv").open(encoding="utf-8-sig") as file:
        places = {row["name"]: row for row in csv.DictReader(file)}
    # A real agent would ask the restaurant. This one counts the reservations in its own stream.
    failed = {
        each["action"]["@id"] for _, each in agent.history("action_result") if each["status"] == "failed"
    }
    book = [action for _, action in agent.history("reserve") if action.id not in failed]

    def has_room(name: str, wanted: Proposition) -> bool:
        sitting = (name, wanted["day"], wanted["meal"])
        taken = sum(
            each["people"] for each in book if (each["restaurant"], each["day"], each["meal"]) == sitting
        )
        return bool(
            places[name]["closed"] != wanted["day"] and taken + wanted["people"] <= int(places[name]["seats"])
        )

    def search(wanted: Proposition) -> str | None:
        """The best-rated place of that cuisine that is open and has room."""
        fitting = [
            name
            for name, row in places.items()
            if row["cuisine"] == wanted["cuisine"] and has_room(name, wanted)
        ]
        return max(fitting, key=lambda name: float(places[name]["rating"]), default=None)

    def reserve(wanted: Proposition) -> int:
        """The reservation's number. Another guest may have taken the seats since the search."""
        if not has_room(wanted["restaurant"], wanted):
            raise ValueError("the seats have just been taken")
        book.append(wanted)
        return 100 + len(book)

    agent.add_effector("search", search)
    agent.add_effector("reserve", reserve)
