"""Hearing stories as `told/2`, and filling in the stories that the rules choose to tell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from attrs import evolve
from msgspec.structs import replace

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.observe import fresh_names, place
from oat_asp.cycle.to_terms import ToTerms
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value
from oat_asp.stories.composing import compose
from oat_asp.stories.episode import Recollector
from oat_asp.stories.form import Story, is_story, read_story
from oat_asp.stories.lessons import MAX_CASES, Cell, fit
from oat_asp.stories.prose import prose
from oat_asp.stream.record import Cycle, Entry, Handle, OpenTerm
from oat_asp.stream.store import Stream

# This many of the latest stories stay told.
MAX_STORIES = 32
MAX_PENALTY = 10_000_000


class Stories(Extension):
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.told: dict[Handle, list[OpenTerm]] = {}
        heard = (each for each in loop.stream.of_type("story", latest_first=True) if _is_heard(each[1]))
        for cycle, entry in reversed(list(islice(heard, MAX_STORIES))):
            handle = cycle.handle(cycle.entries.index(entry))
            try:
                self.told[handle] = self._atoms(read_story(entry.proposition), handle, handle)
            except Fault as fault:
                loop.warnings.append(f"warning: the story {handle.label} is not told: {fault.cause}")

    def perceive(self, situation: Situation) -> Situation:
        for index, percept in enumerate(situation.propositions):
            try:
                if is_story(percept):
                    read_story(percept)
            except Fault as fault:
                raise fault.at(*place(situation, index)) from None
        return situation

    def prepare(self, cycle: Cycle) -> None:
        for entry in cycle.entries[:]:
            if entry.proposition.type == "speech_act" and is_story(entry.proposition.get("content")):
                self._overhear(entry.proposition, cycle)
        self.told = {handle: atoms for handle, atoms in self.told.items() if handle.cycle < cycle.number}
        for index, entry in enumerate(cycle.entries):
            if _is_heard(entry):
                handle = cycle.handle(index)
                self.told[handle] = self._atoms(read_story(entry.proposition), handle, handle)
        cycle.facts += [atom for atoms in list(self.told.values())[-MAX_STORIES:] for atom in atoms]

    def sense(self) -> Iterator[Proposition]:
        """The weights that would explain the choices in a story of the cycle before."""
        previous = self.loop.previous
        self.told = dict(list(self.told.items())[-MAX_STORIES - 1 :])
        reports = previous.reports if previous else []
        held = {atom[1:3]: atom[3] for atom in reports if atom[0] == "_oat_story_weight"}
        free = {atom[1:3] for atom in reports if atom[0] == "_oat_story_pliable"}
        stories: dict[OpenTerm, dict[OpenTerm, dict[OpenTerm, dict[Cell, int]]]] = defaultdict(dict)
        for _, story, scene, option, *stake in (atom for atom in reports if atom[0] == "_oat_story_stake"):
            cells = stories[story].setdefault(scene, {}).setdefault(option, {})
            cells[stake[0], stake[1]] = stake[2]
        value = FromTerms(self.loop.schema).value
        for story, scenes in stories.items():
            ranked = [
                sorted(options, key=lambda option: option[0] != "chosen") for options in scenes.values()
            ]
            choices = [
                [options[o] for o in order]
                for options, order in zip(scenes.values(), ranked, strict=True)
                if order[0][0] == "chosen"
            ]
            weights = fit(self.loop.solver, choices, held, free)
            if weights is None:
                self.loop.warnings.append(
                    f"warning: no weights explain the choices in the story {story.label}"
                )
            elif weights:
                claims = tuple(value(("weight", *cell, weight)) for cell, weight in weights.items())
                yield Proposition("fitted", (("story", Ref(story.label)), ("claims", SetOf(claims))))

    def conclude(self, cycle: Cycle) -> None:
        """Puts the story itself into each speech act whose content is `tale(Kind, Subject)`."""
        for entry in cycle.entries:
            match entry.term if entry.kind == "action" else None:
                case ("speak", _, _, ("tale", (str(kind),), Handle(label=subject)), _):
                    try:
                        story = compose(
                            Recollector(self.loop.stream, cycle), kind, subject, lambda _: self.loop.solver
                        )
                    except Fault as fault:
                        self.loop.warnings.append(
                            f"warning: {entry.proposition.id} tells no story: {fault.cause}"
                        )
                        continue
                    told: dict[str, Value] = {
                        "content": story.packed(),
                        "utterance": " ".join(line.strip() for line in prose(story)),
                    }
                    entry.proposition = replace(
                        entry.proposition, roles=tuple((dict(entry.proposition.roles) | told).items())
                    )

    def _overhear(self, act: Proposition, cycle: Cycle) -> None:
        """Whoever speaks a story is its teller, whatever it says. A bad one must not stop the hearer."""
        content = act.get("content")
        assert isinstance(content, Proposition)
        try:
            story = evolve(read_story(content), teller=act.get("speaker") or Symbol("Teller")).packed()
            read_story(story)
        except Fault as fault:
            self.loop.warnings.append(f"warning: the story in {act.id} is refused: {fault.cause}")
            return
        name = next(fresh_names("story", {entry.proposition.name for entry in cycle.entries}))
        roles = (*story.roles, ("heard_in", Ref(str(act.id))))
        cycle.entries.append(Entry(Proposition("story", roles, name, cycle.situation), "inner"))

    def _atoms(self, story: Story, id: OpenTerm, root: Handle) -> list[OpenTerm]:
        """A story's `told` atoms. The id of each event is `part(Story, Label)`."""
        types = self.loop.schema.types
        to_terms = ToTerms(self.loop.schema, lambda reference: _part(id, reference.id))
        teller, hero = to_terms.term(story.teller), to_terms.term(story.hero)
        found: list[OpenTerm] = [
            ("teller", teller),
            ("hero", hero),
            ("kind", to_terms.term(Symbol(story.kind))),
        ]
        inner: list[OpenTerm] = [("_oat_story_root", id, root)] if id != root else []
        for event in story.events:
            proposition, part = event.proposition, _part(id, str(event.proposition.id))
            if cause := _teaches_nothing(proposition, story):
                self.loop.warnings.append(
                    f"warning: {proposition.id} in the story {root.label} teaches nothing: {cause}"
                )
            try:
                if is_story(proposition):
                    found.append(("story", part))
                    inner += self._atoms(read_story(proposition), part, root)
                elif event.part == "deed":
                    roles = tuple(
                        role for role in proposition.roles if role[0] not in ("about", "in_response_to")
                    )
                    found.append(("did", part, to_terms.term(Proposition(proposition.type, roles))))
                elif proposition.type in types:
                    found.append(to_terms.atom(proposition, part))
                else:
                    continue
                found.append(("in", part, _part(id, proposition.situation or "")))
            except Fault as fault:
                self.loop.warnings.append(
                    f"warning: {proposition.id} in the story {root.label} is not told: {fault.cause}"
                )
        return [*(("told", id, atom) for atom in found), *inner]


def _teaches_nothing(event: Proposition, story: Story) -> str | None:
    penalty, conduct = event.get("penalty"), event.get("conduct")
    if event.type == "norm" and isinstance(penalty, int) and not 0 < penalty <= MAX_PENALTY:
        return f"a penalty is from 1 to {MAX_PENALTY:,}"
    if event.type == "outcome" and isinstance(conduct, Ref):
        is_told = any(each.proposition.id == conduct.id for each in story.events)
        return None if is_told else f"its conduct {conduct.id} is not in the story"
    return None


def _part(story: OpenTerm, label: str) -> OpenTerm:
    return "part", story, label


def _is_heard(entry: Entry) -> bool:
    return entry.kind in ("percept", "inner") and entry.lifted and is_story(entry.proposition)


def needs(stream: Stream) -> Iterator[str]:
    """What pruning must keep: the stories that stay told, and the cases from which lessons are drawn."""
    heard = (entry for _, entry in stream.of_type("story", latest_first=True) if _is_heard(entry))
    cases = (entry for _, entry in stream.of_type("conduct", "outcome", latest_first=True))
    return (str(each.proposition.id) for each in (*islice(heard, MAX_STORIES), *islice(cases, 4 * MAX_CASES)))


def attach(loop: Loop) -> Extension:
    return Stories(loop)
