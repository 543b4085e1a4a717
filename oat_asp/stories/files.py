"""Stories as files of the notation: a heading, then ordinary situations."""

from __future__ import annotations

import os
from decimal import Decimal
from itertools import groupby, islice

from msgspec.structs import replace

from oat_asp.cycle.observe import fresh_names
from oat_asp.errors import Fault, placing
from oat_asp.notation.inputs import read_situations
from oat_asp.notation.printer import situation_to_text
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import SELF, Proposition, Ref, SetOf, Symbol, Value, map_roles, members
from oat_asp.spelling import likely_typo
from oat_asp.stories.form import MAX_EVENTS, Event, Story, is_story, read_story

MAX_BYTES = 2**20
_HEADING = "Story"
_HEADING_ROLES = ("teller", "hero", "kind", "thoughts", "deeds")


def story_text(story: Story) -> str:
    def having(part: str) -> SetOf:
        return SetOf(tuple(Ref(str(event.proposition.id)) for event in story.events if event.part == part))

    roles = [("teller", story.teller), ("hero", story.hero), ("kind", Symbol(story.kind))]
    roles += [(f"{part}s", found) for part in ("thought", "deed") if (found := having(part)).items]
    taken = {event.proposition.situation for event in story.events}
    name = next(name for n in range(len(taken) + 1) if (name := _HEADING + "_" * n) not in taken)
    situations = [Situation((Proposition("story", tuple(roles), "heading", name),), name=name)]
    for situation, group in groupby(story.events, lambda event: event.proposition.situation):
        events = list(group)
        time = None if events[0].time is None else float(events[0].time)
        situations.append(Situation(tuple(event.proposition for event in events), time, name=situation))
    return "\n\n".join(map(situation_to_text, situations))


def read_story_file(path: str) -> Story:
    """The story in any file of situations. Its `Self` becomes the teller."""
    if os.path.isfile(path) and os.path.getsize(path) > MAX_BYTES:
        raise Fault(f"a story file may be at most {MAX_BYTES >> 20} MB", path)
    propositions = _labelled(list(islice(read_situations(path), 2 * MAX_EVENTS)))
    heading = next((each for each, _ in propositions[:1] if each.type == "story"), None)
    with placing(path):
        if heading and is_story(heading) and len(propositions) == 1:
            story = read_story(heading)
        else:
            heading = heading if heading and not is_story(heading) else None
            story = _gathered(heading or Proposition("story"), propositions[bool(heading) :])
        if story.teller == SELF:
            raise Fault("the teller of a story that is heard cannot be Self; give the teller's name")
        return story.renamed(SELF, story.teller)


def _labelled(situations: list[Situation]) -> list[tuple[Proposition, float | None]]:
    """Each proposition with a full id, and with its references qualified as a stream would."""
    fresh = fresh_names("S", {situation.name for situation in situations})
    homes = [situation.name or next(fresh) for situation in situations]
    latest: dict[str, str] = {}
    found = []

    def qualified(leaf: Value) -> Value:
        return Ref(latest.get(leaf.id, leaf.id)) if isinstance(leaf, Ref) else leaf

    for situation, home in zip(situations, homes, strict=True):
        spare = fresh_names("f", {each.name for each in situation.propositions})
        named = [
            replace(each, name=each.name or next(spare), situation=home) for each in situation.propositions
        ]
        latest |= {str(each.name): str(each.id) for each in named}
        found += [(map_roles(each, qualified), situation.time) for each in named]
    return found


def _gathered(heading: Proposition, propositions: list[tuple[Proposition, float | None]]) -> Story:
    """Without a heading to say so, speech and whatever was an option in its situation count as deeds."""
    for role in (role for role, _ in heading.roles if role not in _HEADING_ROLES):
        if meant := likely_typo(role, _HEADING_ROLES):
            raise Fault(f"a story's heading has no role {role}; did you mean {meant}?")
    latest = {str(each.name): str(each.id) for each, _ in propositions}
    parts = {
        latest.get(reference.id, reference.id): part
        for part in ("thought", "deed")
        for reference in members(heading.get(f"{part}s"))
        if isinstance(reference, Ref)
    }
    options = [
        (each.situation, each.get("action")) for each, _ in propositions if each.type == "action_option"
    ]
    offered = {(home, action.type) for home, action in options if isinstance(action, Proposition)}
    events = []
    for each, time in propositions:
        done = not parts and (each.type == "speak" or (each.situation, each.type) in offered)
        events.append(Event(each, parts.get(str(each.id), "deed" if done else "percept"), exact(time)))
    given = tuple((role, value) for role, value in heading.roles if role in ("teller", "hero", "kind"))
    return read_story(Proposition("story", (*given, Story(tuple(events)).packed().roles[-1])))


def exact(time: float | None) -> int | Decimal | None:
    return None if time is None else int(time) if time == int(time) else Decimal(repr(time))
