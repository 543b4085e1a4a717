"""An agent on a clock, with what it says and does written down, for the dialogue and plan tests."""

from support import lifted

from oat_asp.cycle.agent import loop_of


class Talker:
    def __init__(self, agent):
        self.agent, self.time, self.decision = agent, 0, None
        self.speech, self.deeds = [], []

    def step(self, percepts="", after=1):
        """One cycle. Returns its utterances."""
        self.time += after
        self.decision = self.agent.step(percepts or [], time=self.time)
        actions = (self.decision.primary, *self.decision.subordinates)
        self.speech += [(self.time, action) for action in actions if action.type == "speak"]
        self.deeds += [action.type for action in actions if action.type not in ("speak", "silence")]
        return [action["utterance"] for action in actions if action.type == "speak"]

    def wait(self, cycles, every=1):
        return [words for _ in range(cycles) for words in self.step(after=every)]

    def hear(self, type, content="", speaker="Operator", more=""):
        content = f":content {content}" if content else ""
        return self.step(f"(:speech_act (:as .sa) :speaker :{speaker} :type :{type} {content}) {more}")

    def reply(self, type, content=":none", more=""):
        """Responds to the agent's last speech."""
        last = self.speech[-1][1]
        return self.hear(type, f"{content} :in_response_to .{last.id}", last["to"], more)

    def lifted(self, type):
        return lifted(self.decision, type)

    def standing(self, type=None):
        """Without a type, all but the protocol engine's own records."""
        found = (each.sensed.entry.proposition for each in loop_of(self.agent).memory.standing.values())
        records = ("turn", "conversations_opened")
        return [each for each in found if (each.type == type if type else each.type not in records)]

    def about(self, action):
        """The types of what an action rests on."""
        return sorted(loop_of(self.agent).stream.get(ground["@id"]).type for ground in action["about"])
