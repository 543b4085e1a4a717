"""Translates between what one agent calls things and what the society calls them."""

from __future__ import annotations

import re

from oat_asp.conversations.payloads import restored
from oat_asp.extensions.set_aside import notices_in
from oat_asp.notation.values import (
    SELF,
    Proposition,
    Ref,
    SetOf,
    Symbol,
    Value,
    leaves,
    map_leaves,
    members,
    spelling_of,
)
from oat_asp.runtime.society.messages import (
    NOTICE,
    Message,
    Speech,
    is_aloud,
    plain_time,
    public_id,
    speech_act,
)
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream

_NOTE = "society:id:"
_HEARD = ("speech_act", "overheard")


class Viewpoint:
    """One agent's side of the translation.

    A heard speech act is known in public by its message's id, and anything else by a digest of its own id.
    The way back is kept in the agent's store: `unsaved` goes in with its next cycle.
    """

    def __init__(self, name: str, stream: Stream) -> None:
        self.name = name
        self.unsaved: dict[str, str] = {}
        self._stream = stream

    def public(self, local_id: str) -> str:
        """What the society calls one of the agent's propositions."""
        known = self._stream.get(local_id)
        heard = known.get("message") if known and known.type in _HEARD else None
        return heard.name if isinstance(heard, Symbol) else public_id(self.name, local_id)

    def local(self, public: str) -> str | None:
        """The agent's own id for something that it has heard, said or mentioned."""
        noted = self._stream.note(_NOTE + public)
        return noted[1] if noted else self.unsaved.get(_NOTE + public)

    def percept(self, message: Message) -> Proposition:
        """A message as the agent perceives it. Only a referee is given one that is meant for another."""
        is_own = str(message.in_response_to).startswith(f"{self.name}#")
        answered = self.local(str(message.in_response_to)) if is_own else None
        content = None if message.content is None else self.inward(message.content)
        speech = Speech(self.name, message.type, content, answered, message.utterance, message.manner)
        act = speech_act(self.inward(Symbol(message.sender)), speech, message.id)
        if message.to == self.name:
            return act
        return Proposition("overheard", (*act.roles, ("hearer", Symbol(message.to))))

    def inward(self, value: Value) -> Value:
        """A public value, with `Self` for the agent's name and its own ids for what it knows."""

        def change(leaf: Value) -> Value:
            if not isinstance(leaf, Symbol):
                return leaf
            known = self.local(leaf.name) if "#" in leaf.name else None
            return Ref(known) if known else SELF if leaf.name == self.name else leaf

        return map_leaves(value, change)

    def outward(self, value: Value) -> Value:
        """One of the agent's values, with its name for `Self` and with no private id."""
        if isinstance(value, Proposition):
            return Proposition(value.type, tuple((role, self.outward(inner)) for role, inner in value.roles))
        if isinstance(value, SetOf):
            return SetOf(tuple(map(self.outward, value.items)))
        if isinstance(value, Ref):
            return Symbol(self._published(value.id))
        return Symbol(self.name) if value == SELF else value

    def said_in(self, cycle: Cycle) -> list[Message]:
        """A stored cycle's speech to others. What it heard and said can be referred to from now on."""
        for each in cycle.propositions:
            if each.type in _HEARD and each.get("message") is not None:
                self._published(str(each.id))
        notices = [self._notice(each, cycle.time) for each in notices_in(cycle) if "message" in each]
        return notices + [self._message(action, cycle.time) for action in filter(is_aloud, cycle.actions)]

    def _notice(self, record: Proposition, time: float) -> Message:
        """Tells the sender of a message that it was set aside."""
        number, about = record["number"], spelling_of(record.get("message"))
        words = f"I could not act on that, and have set it aside as number {number}: {record['cause']}"
        id, to = public_id(self.name, NOTICE, str(number)), spelling_of(record.get("sender"))
        return Message(id, self.name, to, NOTICE, None, about, words, "plain", plain_time(time))

    def _message(self, action: Proposition, time: float) -> Message:
        content = action.get("content")
        answered = [act.id for act in members(action.get("in_response_to")) if isinstance(act, Ref)]
        utterance = spelling_of(action.get("utterance"))
        for leaf in () if content is None else leaves(content):
            if leaf == SELF or isinstance(leaf, Ref):
                private = leaf.id if isinstance(leaf, Ref) else SELF.name
                utterance = re.sub(rf"\b{re.escape(private)}\b", spelling_of(self.outward(leaf)), utterance)
        return Message(
            id=self._published(str(action.id)),
            sender=self.name,
            to=spelling_of(self.outward(action.get("to") or "")),
            type=spelling_of(action.get("type")),
            content=None if content is None else restored(self.outward(content), self._stream),
            in_response_to=self.public(answered[0]) if answered else None,
            utterance=utterance,
            manner=spelling_of(action.get("manner")),
            time=plain_time(time),
        )

    def _published(self, local_id: str) -> str:
        public = self.public(local_id)
        if self.local(public) is None:
            self.unsaved[_NOTE + public] = local_id
        return public
