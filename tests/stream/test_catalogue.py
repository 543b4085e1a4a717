"""The indexes that are written only on a change, against a scan of the records."""

import random

from oat_asp.cycle.agent import loop_of


def test_types_names_and_situations_are_found_across_restarts(agent_of, tmp_path):
    rng = random.Random(1)
    for _ in range(4):
        agent = agent_of("", tmp_path / "store.db")
        for _ in range(15):
            percepts = [{"@type": kind, "@id": kind * 2} for kind in "abc" if rng.random() < 0.6]
            agent.step({"@id": rng.choice([None] * 8 + [f"S{rng.randrange(70)}"]), "propositions": percepts})
        stream = loop_of(agent).stream
        cycles = list(stream.cycles())
        assert [stream.situation(each.situation).number for each in cycles] == [
            each.number for each in cycles
        ]
        for kinds in ("a", "bc"):
            ids = [p.id for cycle in cycles for p in cycle.propositions if p.type in kinds]
            assert [entry.proposition.id for _, entry in stream.of_type(*kinds)] == ids
            assert [entry.proposition.id for _, entry in stream.of_type(*kinds, latest_first=True)] == ids[
                ::-1
            ]
            assert stream.resolve(kinds[0] * 2) == [id for id in ids if id.endswith(kinds[0])][-1]
            early = [p.id for cycle in cycles[:7] for p in cycle.propositions if p.type in kinds]
            assert [entry.proposition.id for _, entry in stream.of_type(*kinds, last=7)] == early
            for first in range(stream.length + 2):
                late = [entry for cycle, entry in stream.of_type(*kinds) if cycle.number >= first]
                assert [entry for _, entry in stream.of_type(*kinds, first=first)] == late
                assert [e for _, e in stream.of_type(*kinds, first=first, latest_first=True)] == late[::-1]
        agent.close()
