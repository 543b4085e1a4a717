"""Agents that make whichever legal move they are told to prefer, and the post between them."""

from support import lifted

from oat_asp.conversations.commitments import commitments
from oat_asp.conversations.moves import conversations
from oat_asp.cycle.agent import loop_of
from oat_asp.notation.values import Proposition, Symbol, map_leaves

PUPPET = """
proposition(wish(party, task, move, detail, optional(number(deadline)))).
attachment("Self", near, 1).
subordinate_limit(24).

intends(Protocol, Party, Task, Wish) :-
    wish(Wish, Party, Task, Move, _, _), transition(Protocol, start, _, Move, _).
opening_terms(Party, Task, Detail, Deadline) :- wish(_, Party, Task, _, Detail, Deadline).
effect(Speech, "Self", near, 1, wished) :- opening(Speech, _, _, _).

wished(Thread, Move, Detail, Deadline) :-
    wish(_, Party, Task, Move, Detail, Deadline), conversation(Thread, _, _, Party, Task, _).
detail(Thread, Move, Detail, Deadline) :-
    wished(Thread, Move, Detail, Deadline), (Detail, Deadline) != (none, none).
detail(Thread, Move, something) :-
    wished(Thread, Move, none, none), conversation(Thread, Protocol, _, _, _, _),
    needs_detail(Protocol, Move).
effect(Speech, "Self", near, 1, wished) :- option(Speech, Thread, Move), wished(Thread, Move, _, _).
"""
REPAIRS = 'effect(Speech, "Self", near, 1, clarity) :- repair(Speech, _, _).'


def including(protocol):
    return f'#include "oat/protocols/{protocol}.lp".\n'


def wish(party, move, task="job", detail=None, deadline=None):
    return {
        "@type": "wish",
        "party": party,
        "task": task,
        "move": move,
        "detail": detail,
        "deadline": deadline,
    }


def plain(speaker, move, content=None, **roles):
    """A person's speech: with roles a move, and otherwise bare content."""
    content = {"@type": "move", **roles} if roles else content
    return {"@type": "speech_act", "speaker": speaker, "type": move, "content": content}


def missteps(decision):
    return sorted(each["why"] for each in lifted(decision, "misstep"))


class Puppet:
    def __init__(self, name, agent):
        self.name, self.agent = name, agent
        self.decision = None

    @property
    def streams(self):
        return {self.name: loop_of(self.agent).stream}

    def step(self, *percepts, time=None):
        """Runs a cycle, and returns its speech as the hearers would perceive it."""
        self.decision = self.agent.step(list(percepts), time=time)
        assert self.decision.optimal and not self.decision.blocked and not self.decision.warnings
        return [self._sent(speech) for speech in self.decision.speech]

    def _sent(self, speech):
        names = {Symbol("Self"): Symbol(self.name), speech.get("to"): Symbol("Self")}
        content = map_leaves(speech.get("content"), lambda leaf: names.get(leaf, leaf))
        return Proposition(
            "speech_act", (("speaker", Symbol(self.name)), ("type", speech.get("type")), ("content", content))
        )

    def conversations(self):
        return conversations(self.streams, closed=True)

    def conversation(self):
        (only,) = self.conversations()
        return only

    def debts(self):
        return [(one.debtor, one.status) for one in commitments(self.streams, settled=True)]

    def trust(self, party):
        records = (entry.proposition for _, entry in loop_of(self.agent).stream.of_type("reputation"))
        return [record["level"] for record in records if record["party"] == party]


def play(first, second, *moves, task="job"):
    """Has the two make these moves in turn, each heard at once. None skips a turn."""
    for turn, move in enumerate(moves):
        speaker, hearer = (second, first) if turn % 2 else (first, second)
        if move:
            name, *given = (move,) if isinstance(move, str) else move
            (sent,) = speaker.step(wish(hearer.name, name, task, *given))
            hearer.step(sent)
