"""A story, and the one proposition in which it travels.

Inside that proposition a reference is `(:story_ref :label "S1.f1")`, so it means nothing in the stream of
whoever holds the story, and survives any number of tellings.
"""

from __future__ import annotations

from decimal import Decimal

from attrs import frozen
from msgspec.structs import replace

from oat_asp.errors import Fault
from oat_asp.notation.values import (
    SELF,
    Proposition,
    Ref,
    SetOf,
    Symbol,
    Value,
    leaves,
    made,
    map_roles,
    members,
    swapping,
)

MAX_EVENTS = 1000
MAX_NESTING = 4
MAX_CHARACTERS = 500_000
PARTS = ("percept", "thought", "deed")


@frozen
class Event:
    """A story's percept, thought or deed, as `part` says. Its id and references are labels."""

    proposition: Proposition
    part: str
    time: int | Decimal | None = None


@frozen
class Story:
    """Events in order. `teller` is who tells them now, and `hero` whom they happened to."""

    events: tuple[Event, ...]
    kind: str = "experience"
    teller: Value = SELF
    hero: Value = SELF

    def renamed(self, old: Value, new: Value) -> Story:
        """The story with one name changed throughout, in the stories within it too."""
        return read_story(map_roles(self.packed(), swapping(old, new)))

    def packed(self) -> Proposition:
        events = []
        for event in self.events:
            content = replace(map_roles(event.proposition, _to_label), name=None, situation=None)
            label, part = event.proposition.id, Symbol(event.part)
            events.append(made("event", label=label, part=part, time=event.time, content=content))
        return made(
            "story", teller=self.teller, hero=self.hero, kind=Symbol(self.kind), events=SetOf(tuple(events))
        )


def is_story(value: Value | None) -> bool:
    return isinstance(value, Proposition) and value.type == "story" and "events" in value


def read_story(value: Proposition) -> Story:
    """The story in a proposition. A malformed or oversized one is a fault."""
    if _size(value, 1) > MAX_EVENTS:
        raise Fault(f"a story may hold at most {MAX_EVENTS:,} events, counting those of stories within it")
    if (
        sum(len(leaf.name if isinstance(leaf, Symbol) else str(leaf)) for leaf in leaves(value))
        > MAX_CHARACTERS
    ):
        raise Fault(f"a story may hold at most {MAX_CHARACTERS:,} characters")
    events = tuple(map(_event, members(value.get("events"))))
    labels = [event.proposition.id for event in events]
    if not events:
        raise Fault("this story has no events")
    if len(set(labels)) < len(labels):
        raise Fault(f"two events of this story have the label {max(labels, key=labels.count)}")
    for event in events:
        if is_story(event.proposition):
            read_story(event.proposition)
    teller = value.get("teller") or Symbol("Teller")
    hero, kind = value.get("hero") or teller, value.get("kind") or Symbol("experience")
    if not isinstance(kind, Symbol) or not all(isinstance(name, Symbol | str) for name in (teller, hero)):
        raise Fault("the teller, hero and kind of a story must be names, such as :Veteran and :fiction")
    return Story(events, kind.name, teller, hero)


def _size(story: Proposition, depth: int) -> int:
    if depth > MAX_NESTING:
        raise Fault(f"stories may be nested at most {MAX_NESTING} deep")
    contents = [each.get("content") for each in members(story.get("events")) if isinstance(each, Proposition)]
    inner = [each for each in contents if isinstance(each, Proposition) and is_story(each)]
    return len(members(story.get("events"))) + sum(_size(each, depth + 1) for each in inner)


def _event(value: Value) -> Event:
    event = value if isinstance(value, Proposition) else Proposition("event")
    label, content, time = _name(event.get("label")), event.get("content"), event.get("time")
    part = _name(event.get("part")) or "percept"
    if not label or not isinstance(content, Proposition):
        raise Fault("each event of a story needs a label, and a proposition as its content")
    if part not in PARTS:
        raise Fault(f"the part of the event {label} must be one of {', '.join(PARTS)}")
    situation, _, name = label.rpartition(".")
    restored = _restored(content)
    assert isinstance(restored, Proposition)
    named = replace(restored, name=name or label, situation=situation if name and situation else None)
    return Event(named, part, time if isinstance(time, int | Decimal) else None)


def _name(value: Value | None) -> str | None:
    return value.name if isinstance(value, Symbol) else value if isinstance(value, str) else None


def _to_label(leaf: Value) -> Value:
    return Proposition("story_ref", (("label", leaf.id),)) if isinstance(leaf, Ref) else leaf


def _restored(value: Value) -> Value:
    """Labels become references again, except among the events of a story within the story."""
    if isinstance(value, SetOf):
        return SetOf(tuple(_restored(item) for item in value.items))
    if not isinstance(value, Proposition):
        return value
    if value.type == "story_ref" and (label := _name(value.get("label"))):
        return Ref(label)
    inner = "events" if is_story(value) else None
    return Proposition(value.type, tuple((r, v if r == inner else _restored(v)) for r, v in value.roles))
