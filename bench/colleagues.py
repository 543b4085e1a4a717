"""The society that the benchmarks of scale and of faults run, and the audit of its stores."""

import json
import random
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from oat_asp.conversations.commitments import commitments
from oat_asp.conversations.moves import conversations
from oat_asp.runtime.society.viewpoint import Viewpoint
from oat_asp.stream.store import Stream

RULES = Path(__file__).resolve().with_name("colleague.lp")


def write_society(folder, agents, jobs, seed=1, spacing=0, sync=True):
    """Each agent's input asks for its share of the jobs, from others at random, with idle cycles between."""
    chance, names = random.Random(seed), [f"Agent{n}" for n in range(agents)]
    folder.mkdir(parents=True, exist_ok=True)
    manifest = [f"sync = {json.dumps(sync)}"]
    for place, name in enumerate(names):
        others = [other for other in names if other != name]
        asked = [
            {"@type": "job", "name": n, "performer": chance.choice(others)}
            for n in range(place, jobs, agents)
        ]
        (folder / f"{name}.jsonl").write_text(
            "".join(json.dumps([job]) + "\n" + "[]\n" * spacing for job in asked)
        )
        manifest += [f"[members.{name}]", f"agent = {json.dumps(str(RULES))}", f'input = "{name}.jsonl"']
    (folder / "society.toml").write_text("\n".join(manifest))
    return names


def audit(store, names):
    """Compares what each agent's own store says it said, heard and owed with what the others' say."""
    with ExitStack() as opened:
        streams = {name: opened.enter_context(Stream(store / f"{name}.db")) for name in names}
        said, heard = {}, {}
        for name, stream in streams.items():
            viewpoint = Viewpoint(name, stream)
            for _, entry in stream.of_type("speak", "speech_act"):
                act = entry.proposition
                if act.type == "speak":
                    said.setdefault((name, act["to"]), []).append(viewpoint.public(act.id))
                else:
                    heard.setdefault((act["speaker"], name), []).append(act["message"])
        talks = {}
        for each in conversations(streams, closed=True):
            talks.setdefault(each.thread, []).append(each.state)
        debts = [commitments({name: stream}, settled=True) for name, stream in streams.items()]
    sent, got = (Counter(each for ids in side.values() for each in ids) for side in (said, heard))
    views = {}
    for debt in (debt for own in debts for debt in own):
        views.setdefault((debt.debtor, debt.creditor, debt.conditions), []).append(debt.status)
    return {
        "speech acts": sent.total(),
        "lost": len(sent.keys() - got.keys()),
        "perceived twice": (got - sent).total(),
        "pairs out of order": sum(heard.get(pair, []) != ids for pair, ids in said.items()),
        "conversations done on both sides": sum(states == ["done", "done"] for states in talks.values()),
        "commitments": len(views),
        "commitments disputed": sum(len(each) != 2 or each[0] != each[1] for each in views.values()),
    }


def is_sound(found, jobs):
    faults = ("lost", "perceived twice", "pairs out of order", "commitments disputed")
    return not any(found[each] for each in faults) and found["conversations done on both sides"] == jobs
