"""Hears each speech act that has an utterance and no type. Any agent gets this when it first needs it."""

from __future__ import annotations

from datetime import datetime, time, timedelta
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from attrs import evolve
from dateutil import tz
from msgspec.structs import replace

from oat_asp.conversations.moves import open_moves
from oat_asp.cycle.extension import Extension, is_unheard
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.observe import fresh_names, place
from oat_asp.errors import Fault
from oat_asp.extensions.language_model import LanguageModel
from oat_asp.language.confirmation import CONFIRMING
from oat_asp.language.heard import UNCLEAR, Heard, Spoken
from oat_asp.language.percepts import guess, orientation, typed
from oat_asp.language.replies import WHY, Listener
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import PatternRole, Types, Words, literals
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, Symbol, Value, members, spelling_of, type_of
from oat_asp.solver import schema
from oat_asp.solver.lexicon import Lexicon, lexicon
from oat_asp.stream.chains import chain, grounds
from oat_asp.stream.record import Cycle, Entry

# How many turns of talk back an open question is looked for, and how much of a chain is brought to mind.
TURNS = 100
CHAIN = 40
# Speech that asks nothing matters to hearing only while it is the last thing said.
_TELLING = ("report", "acknowledgment", "answer", "promise", "greeting")
# Times before this, in 1973, count from the start of a run and name no date.
_DATED = 1e8
_PREFIXES = {"interpretation": "i", "time_said": "t", "start_said": "b", "value_said": "v", "need": "n"}
_PREFIXES["partial_reading"] = "g"


def attach(loop: Loop) -> Hearing:
    return Hearing(loop)


class Hearing(Extension):
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.types = {
            name: {role.name: _role(role) for role in roles} for name, roles in loop.schema.types.items()
        }
        files = _pattern_files(loop)
        # A pattern with no slots may also stand for a constant of the rules.
        constants: Types = {name: {} for name in self._lexicon.constants} if files else {}
        self.patterns = Words.read(*files, types={**constants, **self.types})
        self._heard: list[tuple[int, Heard]] = []

    @cached_property
    def _lexicon(self) -> Lexicon:
        return self.loop.solver.call(lexicon)

    @cached_property
    def words(self) -> Words:
        """The agent's patterns, with the phrases and names of its rules."""
        return evolve(self.patterns.with_phrases(self._lexicon.phrases), names=tuple(self._lexicon.names))

    def perceive(self, situation: Situation) -> Situation:
        self._heard = []
        if not any(map(is_unheard, situation.propositions)):
            return situation
        percepts = list(situation.propositions)
        for index, act in enumerate(situation.propositions):
            if is_unheard(act) and (given := _interpretation(act, situation)):
                percepts[index] = typed(act, Heard(spelling_of(given.get("type")), given.get("content")))
            elif is_unheard(act):
                try:
                    first, *further = self._hear(act, situation)
                except Fault as fault:
                    raise fault.at(*place(situation, index)) from None
                percepts[index] = typed(act, first)
                self._heard += [(index, first), *enumerate(further, len(percepts))]
                percepts += [typed(replace(act, name=None), heard) for heard in further]
        return evolve(situation, propositions=tuple(percepts))

    def prepare(self, cycle: Cycle) -> None:
        if not self._heard:
            return
        taken = {entry.proposition.name for entry in cycle.entries}
        names = {kind: fresh_names(prefix, taken) for kind, prefix in _PREFIXES.items()}
        for index, heard in self._heard:
            act, own = cycle.entries[index].proposition, next(names["interpretation"])
            for made in filter(self._is_ours, orientation(act, heard, f"{cycle.situation}.{own}")):
                name = own if made.type == "interpretation" else next(names[made.type])
                cycle.entries.append(
                    Entry(replace(made, name=name, situation=cycle.situation), "inner", "orient")
                )
            if heard.model:
                cycle.facts.append(("_oat_hearing_model", cycle.handle(index)))
            if heard.stalls:
                cycle.facts.append(("_oat_hearing_stall", cycle.handle(index)))
            # What is answered or asked about may lie beyond memory's reach.
            cycle.recalled += [heard.in_response_to] if heard.in_response_to else []
            if heard.content:
                cycle.recalled += islice(chain(grounds(heard.content), self.loop.stream.get), CHAIN)

    def listener(self, speaker: Value | None, situation: Situation, named: Value | None = None) -> Listener:
        """What hears this speaker now. `named` is the speech that their words say they respond to."""
        moves = open_moves({"Self": self.loop.stream}, spelling_of(speaker)) if "turn" in self.types else []
        spoken = self._spoken(speaker, named, situation.time or 0)
        # Where a force would be a protocol move, the model may not supply it.
        consult = partial(self._second_opinion, forceful=not moves)
        return Listener(
            self.words, self.loop.solver, _now(situation), spoken, moves, self._lexicon.read, consult
        )

    def _hear(self, act: Proposition, situation: Situation) -> list[Heard]:
        speaker, said = act.get("speaker"), Utterance.read(spelling_of(act.get("utterance")))
        acts = self.listener(speaker, situation, act.get("in_response_to")).hear(said)
        if type_of(acts[0].content) in WHY:
            return [self._about_the_last(acts[0], speaker, said)]
        return [heard if self._is_ours(heard.content) else evolve(heard, content=None) for heard in acts]

    def _second_opinion(self, said: Utterance, heard: Heard, forceful: bool) -> Heard:
        for model in self.loop.extensions:
            if isinstance(model, LanguageModel):
                return model.second_opinion(said, heard, self.words, self._sayable(), forceful)
        return heard

    def _sayable(self) -> list[str]:
        """The author's types that have a pattern, or all of them if none has."""
        declared = [name for name in self._lexicon.types if name in self.types]
        patterned = {pattern.type for pattern in self.patterns.patterns}
        return [name for name in declared if name in patterned] or declared

    def _is_ours(self, made: Value | None) -> bool:
        """False when the agent has declared a type of this name for some other purpose."""
        if not isinstance(made, Proposition) or made.type not in _ROLES:
            return True
        return set(self.types.get(made.type, ())) <= set(_ROLES[made.type].split())

    def _spoken(self, speaker: Value | None, named: Value | None, now: float) -> list[Spoken]:
        """What the agent has lately said to the speaker, oldest first."""
        stream, standing = self.loop.stream, self.loop.memory.standing
        responded: set[Value] = set()
        found: list[Spoken] = []
        for cycle, entry in islice(stream.of_type("speak", "speech_act", latest_first=True), TURNS):
            said, id = entry.proposition, str(entry.proposition.id)
            if said.type == "speech_act" and said.get("speaker") == speaker:
                is_answer = said.get("type") != Symbol(UNCLEAR)
                responded.update(members(said.get("in_response_to")) if is_answer else ())
            elif found and not named and spelling_of(said.get("type")) in _TELLING:
                continue
            elif entry.kind == "action" and said.get("to") == speaker:
                about = [ground.id for ground in members(said.get("about")) if isinstance(ground, Ref)]
                needs = [
                    id
                    for id in about
                    if "need" in self.loop.schema.standing and type_of(stream.get(id)) == "need"
                ]
                is_open = type_of(said.get("content")) == "clarification" and standing.keys() & needs
                spoken = Spoken(
                    id,
                    cycle.number,
                    spelling_of(said.get("type")),
                    said.get("content"),
                    spelling_of(said.get("utterance")),
                    responded=Ref(id) in responded,
                    named=isinstance(named, Ref) and stream.resolve(named.id) == id,
                    needs=tuple("standing" if need in standing else "met" for need in needs),
                    guesses=self._guesses(said, now) if is_open else (),
                )
                found.append(spoken)
        return found[::-1]

    def _guesses(self, question: Proposition, now: float) -> tuple[Heard, ...]:
        """The partial readings that a question of clarification asks about."""
        content = question.get("content")
        if not isinstance(content, Proposition) or spelling_of(content.get("problem")) not in CONFIRMING:
            return ()
        acts = members(question.get("in_response_to"))
        stored = islice(self.loop.stream.of_type("partial_reading", latest_first=True), TURNS)
        own = [(cycle, entry.proposition) for cycle, entry in stored if entry.proposition.get("of") in acts]
        return tuple(guess(each, max(round(now - cycle.time), 0)) for cycle, each in reversed(own))

    def _about_the_last(self, heard: Heard, speaker: Value | None, said: Utterance) -> Heard:
        """Fills in "that": the last thing that the agent said to the speaker, or the last that it did."""
        kind, stream = str(type_of(heard.content)), self.loop.stream
        if kind == "why_said":
            actions = (entry.proposition for _, entry in stream.of_type("speak", latest_first=True))
            heard_by = (each for each in islice(actions, TURNS) if each.get("to") == speaker)
            meant = iter(
                _likeliest([each for each in heard_by if each.get("manner") != Symbol("reason")], said)
            )
        else:
            cycles = filter(None, map(stream.cycle, range(stream.length, 0, -1)[: 10 * TURNS]))
            meant = (
                action
                for cycle in cycles
                for action in cycle.actions
                if action.type not in ("silence", "speak")
            )
        roles = tuple(("action", Ref(str(action.id))) for action in islice(meant, 1))
        return evolve(heard, type="question", content=Proposition(kind, roles), in_response_to=None)


# The roles of the types that hearing makes.
_ROLES = {
    "interpretation": "of type urgency content source model",
    "time_said": "of seconds words at",
    "start_said": "of seconds words at",
    "value_said": "of role value",
    "partial_reading": "of type content leftover",
    "need": "agent content because",
    "words": "text",
    "answer": "value",
    "negation": "content",
}


def _pattern_files(loop: Loop) -> list[Path]:
    """An agent's folder, and the NAME.words beside each NAME.lp that it takes in."""
    beside = (
        Path(source.path).with_suffix(".words") for source in loop.solver.sources if source.name != "facts"
    )
    inside = sorted(loop.path.glob("[!.]*.words")) if loop.path.is_dir() else []
    return list({file.resolve(): file for file in (*inside, *beside) if file.is_file()}.values())


def _likeliest(speeches: list[Proposition], said: Utterance) -> list[Proposition]:
    """The speeches of a type that the question names, as "why did you promise that?" does, or else all."""
    named = {"question" if stem in ("ask", "know", "need") else stem for stem in said.stems}
    return [
        each for each in speeches if named.intersection(literals(spelling_of(each.get("type")))[:1])
    ] or speeches


def _role(role: schema.Role) -> PatternRole:
    return PatternRole("decimal" if role.places else role.kind, role.kind == "number" and not role.optional)


def _interpretation(act: Proposition, situation: Situation) -> Proposition | None:
    """An interpretation that came with the act."""
    ids = (Ref(str(act.name)), Ref(str(act.id)))
    given = (each for each in situation.propositions if each.type == "interpretation" and each.get("type"))
    return next((each for each in given if act.name and each.get("of") in ids), None)


def _now(situation: Situation) -> datetime:
    """The cycle's date and time as the speaker has them. A run with no dates starts today at midnight."""
    seconds = situation.time or 0
    if situation.stamp and situation.stamp[4:5] == "-":
        stamped = datetime.fromisoformat(situation.stamp)
        # An offset that is this machine's own stands for its zone, which also knows when the clocks change.
        is_local = stamped.tzinfo and stamped.utcoffset() == stamped.astimezone().utcoffset()
        return stamped.astimezone(tz.tzlocal()) if is_local else stamped
    if seconds > _DATED:
        return datetime.fromtimestamp(seconds)
    return datetime.combine(datetime.now(), time()) + timedelta(seconds=max(seconds, 0))
