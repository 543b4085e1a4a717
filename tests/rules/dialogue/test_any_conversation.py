"""Whatever two people say to the assistant, in any order, each line gets a reply and no promise is left."""

import random

from talker import Talker

from oat_asp import Agent

LINES = (
    *("migrate the data", "deploy the release", "fix the website", "fix the mail server in 10 seconds"),
    *("the website is down!", "prod is down", "write a report on sales", "write a report by Friday"),
    *("fix the printer", "the website", "tomorrow", "yes", "no", "never mind", "don't migrate the data"),
    *("how is it going?", "why did you say that?", "thanks", "hello", "walk my dog", "is it raining?"),
    *("I'm busy", "I'm back", "fix the website and deploy the release", "I'll fix the website"),
)


def converse(seed, turns):
    dice = random.Random(seed)
    with Agent("assistant") as assistant:
        agent, log = Talker(assistant), []

        def say(speaker, line):
            log.append(f"{speaker}: {line}")
            before = len(agent.speech)
            agent.step([{"@type": "speech_act", "speaker": speaker, "utterance": line}])
            assert not agent.decision.vetoes, log
            agent.step()
            return [action for _, action in agent.speech[before:] if action["to"] == speaker]

        for _ in range(turns):
            speaker, line = dice.choice(("User", "User", "Visitor")), dice.choice(LINES)
            assert say(speaker, line) or line in ("yes", "no"), log
            agent.wait(dice.choice((0, 0, 1, 3)), every=dice.choice((1, 5)))
        for speaker in ("User", "Visitor"):
            say(speaker, "don't deploy the release")
            say(speaker, "forget about the report")
        agent.wait(30, every=5)
        assert not [each for each in agent.standing("commitment") if each["debtor"] == "Self"], log
        left = {each.type for each in agent.standing()}
        assert left <= {"claim", "presence", "commitment", "need", "contradiction"}, log


def test_a_random_conversation():
    converse(seed=1, turns=25)
