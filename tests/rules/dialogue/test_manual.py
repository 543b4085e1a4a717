"""The examples in the manual give the output that it shows."""

import re
import shutil

from support import ROOT, blocks, oat
from talker import Talker

ASSISTANT = ROOT / "rules/examples/assistant"


def escalation(agent_of, more=""):
    agent = Talker(agent_of(blocks("docs/dialogue.md", "prolog")[0] + more))
    agent.step("(:order :item :parcel)", after=0)
    agent.wait(13, every=60)
    return "".join(
        f"minute {time // 60:2}  to {said['to']:8}  {said['manner']:6}  {said['utterance']}\n"
        for time, said in agent.speech
    )


def tea(agent_of):
    agent, lines = Talker(agent_of(blocks("docs/plans.md", "prolog")[0])), []
    for percepts in ["(:thirst)", *[""] * 8]:
        said = agent.step(percepts)
        lines.append(f"{agent.decision.primary.type:10} {' '.join(said)}".rstrip() + "\n")
    return "".join(lines)


def test_the_escalation(agent_of):
    assert escalation(agent_of) == blocks("docs/dialogue.md", "text")[0]
    assert not re.search("firm|Lead", escalation(agent_of, 'attachment("Self", far, 20).'))


def test_the_tea(agent_of):
    assert tea(agent_of) == blocks("docs/plans.md", "text")[0]


def test_the_assistants_sample_and_the_weight_that_changes_it(tmp_path):
    shown = blocks(ASSISTANT / "README.md", "console")[0].partition("\n")[2]
    assert oat("run", "assistant").stdout.startswith(shown.removesuffix("...\n"))
    rules = shutil.copytree(ASSISTANT, tmp_path / "cool") / "assistant.lp"
    rules.write_text(rules.read_text().replace('"User", far, 80', '"User", far, 15'))
    done = re.findall(r"Done: (\w+)", oat("run", rules.parent, ASSISTANT / "sample.oat").stdout)
    assert done[:2] == ["migrate", "fix"]
