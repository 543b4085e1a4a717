"""A cycle happens whole or not at all: for sensors, for memory and for the store."""

import os
import random
import signal
import sys
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pytest

from oat_asp import Agent, Fault, Situation
from oat_asp.cycle.agent import loop_of

RULES = """attachment("Self", now, 1). proposition(p(number(n))). proposition(tally(number(n))).
candidate(saw(N)) :- tally(_, N). candidate(learn(A, Status)) :- action_result(_, A, Status, _).
candidate(ship) :- p(_, 7). effect(A, "Self", now, 1, worth) :- candidate(A).
"""
GOOD, BAD = {"@type": "p", "n": 1}, {"@type": "p", "n": "many"}
SEEN = 0


def tally(n):
    return [{"@type": "tally", "n": n}]


def in_a_closure():
    count = 0

    def sensor(_):
        nonlocal count
        count += 1
        return tally(count)

    return sensor


def in_a_global():
    global SEEN
    SEEN = 0

    def bump():
        global SEEN
        SEEN += 1
        return SEEN

    return lambda _: tally(bump())


@dataclass(slots=True)
class Log:
    times: deque = field(default_factory=lambda: deque(range(100), maxlen=100))
    kinds: set = field(default_factory=set)


class InAnObject:
    def __init__(self):
        self.logs, self.lock = {}, threading.Lock()

    def __call__(self, situation):
        log = self.logs.setdefault("all", Log())
        log.times.append(log.times[-1] + 1)
        log.kinds.add(len(log.kinds))
        assert len(log.kinds) == log.times[0]
        return tally(len(log.kinds))


class Replayable(InAnObject):
    replayable = True


@pytest.mark.parametrize(
    "make", [in_a_closure, in_a_global, InAnObject, lambda: InAnObject().__call__, Replayable]
)
def test_a_refused_or_rehearsed_cycle_leaves_a_sensor_as_it_was(agent_of, make):
    agent = agent_of(RULES)
    agent.add_sensor(make())
    assert agent.step(GOOD).primary["arg1"] == 1
    for _ in range(3):
        with pytest.raises(Fault, match="must be a number"):
            agent.step([GOOD, BAD])
    assert loop_of(agent).rehearse(Situation()).actions[0]["arg1"] == 2
    assert [agent.step(GOOD).primary["arg1"] for _ in range(2)] == [2, 3]


def test_what_a_sensor_drained_comes_back_before_what_came_since(agent_of):
    agent, inbox = agent_of(RULES), [1]
    agent.add_sensor(lambda _: tally(inbox.pop(0)))
    loop_of(agent).solver.evaluate = lambda *_: inbox.append(2) or 1 / 0
    with pytest.raises(ZeroDivisionError):
        agent.step()
    del loop_of(agent).solver.evaluate
    assert [agent.step().primary["arg1"] for _ in range(2)] == [1, 2]


def test_a_sensor_is_not_put_back_to_its_own_bad_reading_for_ever(agent_of):
    agent, readings = agent_of(RULES), ["many", 5]
    agent.add_sensor(lambda _: tally(readings.pop(0)))
    for _ in range(2):
        with pytest.raises(Fault):
            agent.step(GOOD)
    assert agent.step(GOOD).primary["arg1"] == 5


def test_oncall_tells_of_an_outage_whose_first_batch_was_refused():
    def row(latency):
        return {"@type": "row", "latency": latency}

    with Agent("oncall") as agent:
        for minute in range(330):
            agent.step(row(100 + minute % 7), time=300 * minute)
        with pytest.raises(Fault):
            agent.step(
                [row(9000), {"@type": "alert", "@id": "x"}, {"@type": "alert", "@id": "x"}], time=99_000
            )
        assert "symptom" in [each.type for each in agent.step(row(9000), time=99_000).propositions]


@pytest.mark.parametrize("stored", [True, False])
def test_ctrl_c_at_any_line_leaves_sensor_memory_and_stream_agreeing(agent_of, tmp_path, stored):
    agent = agent_of(
        """attachment("Self", now, 1). proposition(tally(number(n))). standing(tally). memory(3).
        candidate(saw(N, Count, Sum)) :- N = #max { X : tally(_, X) }, Count = #count { I : tally(I, _) },
            Sum = #count { I : did(I, _) }.
        effect(A, "Self", now, 1, worth) :- candidate(A).""",
        tmp_path / "s.db" if stored else None,
    )
    agent.add_sensor(in_a_closure())
    lines, chance, interrupted = 0, random.Random(1), 0

    def trace(frame, event, _):
        nonlocal lines
        if not any(part in frame.f_code.co_filename for part in ("oat_asp/cycle/", "oat_asp/stream/")):
            return None
        lines -= event == "line"
        if lines == 0:
            lines = -1
            raise KeyboardInterrupt
        return trace

    for _ in range(80):
        lines, before = chance.randrange(1, 1200), sys.gettrace()
        sys.settrace(trace)
        try:
            agent.step()
        except KeyboardInterrupt:
            interrupted += 1
        finally:
            sys.settrace(before)
        decision = agent.step()
        assert [decision.primary[f"arg{n}"] for n in (1, 2, 3)] == [
            *[decision.cycle] * 2,
            min(decision.cycle - 1, 3),
        ]
    assert interrupted > 25


@pytest.fixture(params=["main thread", "another thread"])
def call(request):
    with ThreadPoolExecutor(1) as pool:
        yield (
            (lambda f, *a: f(*a))
            if request.param == "main thread"
            else lambda f, *a: pool.submit(f, *a).result()
        )


def test_a_hung_effector_is_perceived_as_unknown(agent_of, call):
    agent, release = agent_of(RULES, plugin_timeout=0.05), threading.Event()
    agent.add_effector("ship", lambda _: release.wait(60))
    assert "timed out" in call(agent.step, {"@type": "p", "n": 7}).warnings[0]
    hung = loop_of(agent).plugins.watchdog.hung()
    release.set()
    assert hung == ["the effector of ship"] * len(hung)
    learnt = agent.step().primary
    assert (learnt["arg1"], learnt["arg2"]) == ({"@id": "S1.a1"}, "unknown")


def test_a_hung_sensor_is_perceived_as_unknown_and_loses_nothing(agent_of, call):
    agent, release, readings = agent_of(RULES, plugin_timeout=0.2), threading.Event(), [1, 2]

    def gauge(_):
        reading = readings.pop(0)
        release.wait(60)
        return tally(reading)

    agent.add_sensor(gauge)
    learnt = call(agent.step).primary
    assert (learnt["arg1"], learnt["arg2"]) == ({"@type": "sensor", "arg1": "gauge"}, "unknown")
    release.set()
    while loop_of(agent).plugins.watchdog.hung():
        time.sleep(0.01)
    assert agent.step().primary["arg1"] == 1


def test_the_programs_own_alarm_outlives_a_plugin(agent_of):
    agent = agent_of(RULES)
    agent.add_sensor(lambda _: [])
    before = signal.setitimer(signal.ITIMER_REAL, 500)
    agent.step()
    assert 400 < signal.setitimer(signal.ITIMER_REAL, *before)[0] < 500


def test_a_cycle_is_on_disk_before_its_effector_runs_and_a_quiet_one_is_not_waited_for(
    agent_of, tmp_path, monkeypatch
):
    agent, events = agent_of(RULES, tmp_path / "s.db"), []
    monkeypatch.setattr(os, "fsync", lambda file: events.append(os.fstat(file).st_ino))
    agent.add_effector("ship", lambda _: events.append("shipped"))
    agent.step(GOOD)
    agent.step({"@type": "p", "n": 7})
    assert events == [(tmp_path / "s.db-wal").stat().st_ino, "shipped"]


@pytest.mark.parametrize("store", [None, "s.db"])
def test_a_closed_agent_does_not_step(agent_of, tmp_path, store):
    agent = agent_of(RULES, store and tmp_path / store)
    agent.step()
    agent.close()
    with pytest.raises(Fault, match="this agent is closed"):
        agent.step()
