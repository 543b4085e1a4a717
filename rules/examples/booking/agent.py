"""The effectors: a search that ranks the made-up places of restaurants.csv, and a book of reservations."""

import csv
from datetime import datetime, timedelta
from pathlib import Path

from oat_asp import Agent, Proposition

MEAL = timedelta(hours=2)


def start_of(booking: Proposition) -> datetime:
    return datetime.fromisoformat(f"{booking['date']}T{booking['time']}")


def setup(agent: Agent) -> None:
    with (Path(__file__).parent / "restaurants.csv").open(encoding="utf-8-sig") as file:
        places = {row["name"]: row for row in csv.DictReader(file)}
    # A real agent would ask the restaurant. This one counts the reservations in its own stream.
    failed = {
        each["action"]["@id"] for _, each in agent.history("action_result") if each["status"] == "failed"
    }
    book = [action for _, action in agent.history("reserve") if action.id not in failed]

    def has_room(name: str, wanted: Proposition) -> bool:
        place, start = places[name], start_of(wanted)
        is_open = (
            place["closed"] != f"{start:%A}" and place["opens"] <= wanted["time"] <= place["last_seating"]
        )
        seated = [each for each in book if each["restaurant"] == name and abs(start_of(each) - start) < MEAL]
        return is_open and sum(each["people"] for each in [*seated, wanted]) <= int(place["seats"])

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
