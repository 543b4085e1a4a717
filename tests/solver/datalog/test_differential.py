"""The fast paths against the plain one: whole records must be equal, cycle after cycle."""

import random
from contextlib import suppress

import pytest
from attrs import evolve

from oat_asp import Fault
from oat_asp.cycle.agent import UncheckedAgent, loop_of
from oat_asp.cycle.decision import record_of
from oat_asp.notation.inputs import situation_from_json

BASE = """
proposition(offer(number(item), number(gain), number(cost))).
proposition(alarm(number(item))).
proposition(concern(about, number(item))).
attachment("Self", near, 10). attachment("Guest", near, 3).
candidate(go(Item)) :- offer(_, Item, _, _), Item \\ 3 != 0.
effect(go(Item), "Guest", near, Gain, Id) :- offer(Id, Item, Gain, _).
effect(go(Item), "Self", near, -Cost, cost(Id)) :- offer(Id, Item, _, Cost).
concern(concern(Id), Id, Item) :- alarm(Id, Item).
"""

PARTS = [
    "subordinate(go(Item)) :- offer(_, Item, _, _), Item \\ 2 = 0.",
    "subordinate(go(Item), go(Item + 1)) :- offer(_, Item, _, _).",
    "subordinate_limit(LIMIT).",
    """subordinate(speak(("Guest"; "Self"), note, item(Item), (plain; curt))) :- concern(_, _, Item).
       about(speak(To, note, item(Item), Manner), C) :-
           subordinate(speak(To, note, item(Item), Manner)), concern(C, _, Item), Item != 2.
       effect(S, "Guest", near, -SMALL, noise) :- subordinate(S), S = speak(_, _, _, _).
       effect(silence(C, "Guest"), "Guest", near, 3 - Item, unsaid) :- concern(C, _, Item).""",
    'effect(silence, "Self", near, SMALL - 2, peace). effect(idle, "Self", near, 1 - SMALL, rest).',
    'future(dry, 67). future(wet, 33). effect(go(I), "Self", near, -C / 2, rain, wet) :- offer(_, I, _, C).',
    'wellbeing("Self", near, SMALL). guardrail("Self", near, 0, 50). guardrail("Self", near, -9, 400).',
    """future(dry, 67). future(wet, 33). effect(go(I), "Guest", near, G, Id, wet) :- offer(Id, I, G, 0).
       effect(go(I), "Guest", near, G, Id) :- offer(Id, I, G, _), alarm(_, _).""",
    'veto(costly, A) :- effect(A, "Self", _, -SMALL, cost(_)), candidate(A).',
    "veto(alarmed, go(Item)) :- alarm(_, Item).",
    "veto(crowded, go(Item + 2)) :- do(go(Item)).",
    'veto(owed, silence(C, "Guest")) :- concern(C, _, 1).',
    "veto(restless, (idle; silence)) :- alarm(_, 3).",
    "kind(Item, Item \\ 4) :- offer(_, Item, _, _). :- do(go(A)), do(go(B)), kind(A, K), kind(B, K), A < B.",
    ":- #sum { Cost, Item : do(go(Item)), offer(_, Item, _, Cost) } > 2 * SMALL.",
    ":- alarm(_, Item), offer(_, Item + 1, _, _), not do(go(Item + 1)).",
    "spent(C) :- do(go(I)), offer(_, I, _, C). :- spent(C), primary(go(I)), C + I > 18.",
    ":- primary(go(Item)), Item > SMALL, do(go(Other)) : alarm(_, Other).",
    'effect(go(I), "Self", near, -3, again(Id)) :- did(Id, go(I)), age(Id, Age), Age < 3.',
    """proposition(habit(number(item))). standing(habit, item). habit(habit(I), I) :- do(go(I)).
       effect(go(I), "Guest", near, 2, H) :- habit(H, I). ended(H) :- habit(H, I), alarm(_, I).""",
    """near(I) :- alarm(_, I). near(I + 1) :- near(I), past(offer(_, I, _, 0), 1).
       veto(near, go(I)) :- near(I).""",
    'candidate(speak("Guest", why, none, plain)). about(speak("Guest", why, none, plain), this_decision).',
]

FAULTS = [
    'effect(go(I), "Guest", near, 1001, big) :- alarm(_, I), I < 4.',
    'effect(go(1), "Guest", near, I, twice) :- alarm(_, I).',
    'effect(go(I), "Nobody", near, 1, lost) :- alarm(_, I), I < 4.',
    'effect(go(99), "Guest", near, none, odd) :- alarm(_, _).',
    'effect(go(I), "Guest", near, 7, Id) :- offer(Id, I, _, _), alarm(_, I).',
    'effect(go(1), "Guest", near, 1, lost, rainy) :- alarm(_, _).',
    'future(dry, 100). effect(go(I), "Guest", near, 7, Id, dry) :- offer(Id, I, _, _), alarm(_, I).',
    "attachment(a, b, 100). effect(go(1), a, b, 1000, 1..101) :- alarm(_, _).",
    "candidate(speak(I)) :- alarm(_, I).",
    "ratio(10 / I) :- alarm(_, I).",
    "huge(I * 900000000) :- alarm(_, I).",
    "{ guess(I) } :- alarm(_, I), I < 4.",
    "mark(I, none) :- alarm(_, I). :- do(go(I)), do(go(J)), mark(I, M), M + J > 3.",
    ":- do(go(I)), do(go(J)), 10 / (I - 1) > J.",
    "on(I) :- alarm(_, I). -on(1..5).",
]


def situation(rng, spread):
    items = rng.sample(range(24), rng.choice([0, 5, 18, 18, 24]))
    offers = [
        {"@type": "offer", "item": item, "gain": rng.randint(-1, 6 * spread), "cost": rng.randint(0, spread)}
        for item in items
    ]
    return offers + [
        {"@type": "alarm", "item": item} for item in rng.sample(range(12), rng.choice([0, 1, 3]))
    ]


def outcome(agent, percepts):
    try:
        return evolve(record_of(agent.step(percepts)), timings={})
    except Fault as fault:
        return fault.cause.replace(str(loop_of(agent).path), ""), fault.line


def compare(agent_of, seed, extra=""):
    """How many cycles stayed on the fast paths."""
    rng = random.Random(seed)
    rules = "\n".join([BASE, *(part for part in PARTS if rng.random() < 0.3), extra])
    rules = rules.replace("LIMIT", str(rng.randint(0, 4))).replace("SMALL", str(rng.randint(0, 6)))
    fast, plain = agent_of(rules), agent_of(rules, fast=False)
    known = [situation(rng, rng.choice([1, 1, 9])) for _ in range(3)]
    kept = 0
    for percepts in [*known, known[0], known[0][1:]]:
        expected = outcome(plain, percepts)
        assert outcome(fast, percepts) == expected, f"seed {seed}\n{rules}\n{percepts}"
        kept += not loop_of(fast).previous.fallback_reason
    fast.close()
    plain.close()
    return kept


def test_random_agents_give_equal_records(agent_of, seeds=range(20)):
    kept = sum(compare(agent_of, seed) for seed in seeds)
    assert kept > 0.7 * 5 * len(seeds)


WORLD = """
memory(4). attachment("Self", near, 10). attachment("Guest", near, 3).
proposition(road(number(from), number(to), number(toll))). standing(road, (from, to)).
proposition(closed(number(from))). proposition(visit(number(place), set(with))).
proposition(note(number(place), on)). standing(note, place).
ended(Road) :- road(Road, From, _, _), closed(_, From).
candidate(go(To)) :- road(_, _, To, _).
effect(go(To), "Guest", near, 9 - Toll, Road) :- road(Road, _, To, Toll).
about(go(To), Note) :- note(Note, To, _).
note(note(Place), Place, Visit) :- visit(Visit, Place, _), Visit >= Other : visit(Other, Place, _).
"""

LAWS = [
    """reach(0). reach(To) :- reach(From), road(_, From, To, Toll), Toll < 4.
       veto(cut_off, go(To)) :- candidate(go(To)), not reach(To).""",
    """path(A, B) :- road(_, A, B, 0). path(A, C) :- path(A, B), path(B, C), not closed(_, B).
       effect(go(A), "Self", near, N, onward) :- candidate(go(A)), N = #count { B : path(A, B) }.""",
    'effect(go(To), "Self", near, -2, again(Id)) :- did(Id, go(To)), age(Id, Age), Age < 9.',
    'effect(go(To), "Self", near, Age / 4, old(Road)) :- road(Road, 1, To, _), age(Road, Age).',
    "ended(Road) :- road(Road, _, _, 8), age(Road, Age), Age > 20. ended(N) :- note(N, _, _), age(N, 7..99).",
    'effect(go(P), "Self", near, Ago, seen(V)) :- past(visit(V, P, _), Ago), not past(closed(_, P), 1).',
    """effect(go(P), "Guest", near, 4, met(N)) :-
           note(N, P, _), refers(N, on, V), past(visit(V, _, S), _), member(S, 2).""",
    'effect(go(P), "Self", near, 1, fresh(N)) :- note(N, P, _), in(N, Here), visit(V, _, _), in(V, Here).',
    'effect(go(P), "Self", near, 3, new(N)) :- note(N, P, _), age(N, Age), Age <= 2, not age(N, 1).',
    "veto(worn(R), go(To)) :- road(R, 2, To, Toll), Toll = #max { Each : road(_, _, To, Each) }.",
    """subordinate(tip(To)) :- road(_, 3, To, Toll), not road(_, To, 3, _). :- do(go(P)), do(tip(P)).
       effect(tip(To), "Guest", near, Toll - 4, R) :- road(R, 3, To, Toll).""",
    'future(dry, 67). future(wet, 33). effect(go(To), "Self", near, -Toll, R, wet) :- road(R, 4, To, Toll).',
    'wellbeing("Guest", near, 0). guardrail("Guest", near, 40, 90).',
    """attachment("Host", near, 2 * Place) :- Place = #max { 1; P : visit(_, P, _) }.
       effect(go(3), "Host", near, 1, h).""",
    'effect((go(T); silence(N, "Guest")), "Self", near, -1, twice) :- road(_, _, T, _), note(N, T, _).',
    """mean(S / (N + 1)) :- S = #sum { Toll, R : road(R, _, _, Toll) }, N = #count { R : road(R, _, _, _) }.
       effect(go(To), "Self", near, M, mean) :- mean(M), road(_, 5, To, _).""",
    """effect(go(To), "Self", near, -N, often) :-
           candidate(go(To)), N = #count { Id : did(Id, go(To)), age(Id, Age), Age < 12 }.""",
    """veto(dear, go(To)) :- candidate(go(To)), #min { Toll : road(_, _, To, Toll), not closed(_, To) } > 1.
       effect(go(P), "Self", near, 2, last(V)) :- note(_, P, V), V = #max { W : past(visit(W, _, _), _) }.""",
    "unlifted(V) :- visit(V, Place, _), Place > 8.",
    "ratio(100 / (Place - 5)) :- visit(_, Place, _), closed(_, _).",
]


def happenings(rng, count):
    def road():
        return {"@type": "road", "from": rng.randrange(12), "to": rng.randrange(12), "toll": rng.randrange(9)}

    percepts = [road() for _ in range(count)]
    percepts += [{"@type": "closed", "from": rng.randrange(12)}] * (rng.random() < 0.15)
    for _ in range(rng.choice([0, 0, 1, 2])):
        percepts.append({"@type": "visit", "place": rng.randrange(12), "with": rng.sample(range(4), 2)})
    return percepts


def test_long_runs_with_additions_removals_and_recursion_give_equal_records(agent_of, seeds=range(5)):
    fallbacks = 0
    for seed in seeds:
        rng = random.Random(seed)
        rules = "\n".join([WORLD, *LAWS[seed % 5 :: 5], *rng.sample(LAWS, 3)])
        with agent_of(rules) as fast, agent_of(rules, fast=False) as plain:
            time = 0
            for count in [80, *rng.choices([0, 1, 2, 3, 40], [4, 8, 8, 4, 1], k=30)]:
                time += rng.choice([0, 0.5, 1, 1, 3, -2 * (rng.random() < 0.2)])
                situation = {"time": time, "propositions": happenings(rng, count)}
                if rng.random() < 0.1:
                    with suppress(Fault):
                        loop_of(fast).rehearse(situation_from_json(happenings(rng, 3)))
                assert outcome(fast, situation) == outcome(plain, situation), (
                    f"seed {seed} at {time}\n{rules}"
                )
                fallbacks += bool(loop_of(fast).previous and loop_of(fast).previous.fallback_reason)
    assert fallbacks == 0


@pytest.mark.parametrize("rule", FAULTS)
def test_faults_and_blocks_are_equal(write, rule):
    rules = write("agent.lp", "\n".join([BASE, PARTS[0], rule]))
    fast, plain = UncheckedAgent(rules), UncheckedAgent(rules, fast=False)
    offers = [{"@type": "offer", "item": item, "gain": item, "cost": 0} for item in range(24)]
    alarms = [{"@type": "alarm", "item": item} for item in range(4)]
    expected = outcome(plain, offers + alarms)
    assert isinstance(expected, tuple) or expected.blocked
    assert outcome(fast, offers + alarms) == expected
    assert outcome(fast, offers[2:]) == outcome(plain, offers[2:])
    fast.close()
    plain.close()


@pytest.mark.parametrize("seed", range(6))
def test_lone_primaries_with_many_ties_are_picked_alike(agent_of, seed):
    rules = "\n".join([BASE, *random.Random(seed).sample([PARTS[4], PARTS[9], PARTS[12]], seed % 3)])
    fast, plain = (agent_of(rules.replace("SMALL", "2"), fast=each) for each in (True, False))
    rng = random.Random(seed)
    for percepts in (situation(rng, 0) for _ in range(4)):
        assert outcome(fast, percepts) == outcome(plain, percepts)


def test_many_standing_ties_are_broken_alike(agent_of):
    rules = """proposition(job(number(n), number(pay))). standing(job, n). attachment(a, b, 1).
        proposition(seen(n)). standing(seen). seen(s(N), N) :- job(_, N, _).
        about(go(N), s(N)) :- job(_, N, _).
        candidate(go(N)) :- job(_, N, _). effect(go(N), a, b, Pay, s(N)) :- job(_, N, Pay)."""
    fast, plain, rng = agent_of(rules), agent_of(rules, fast=False), random.Random(1)
    for numbers in [range(60), *(rng.sample(range(9), 2) for _ in range(8))]:
        percepts = [{"@type": "job", "n": n, "pay": int(n > 8 or rng.random() < 0.5)} for n in numbers]
        assert outcome(fast, percepts) == outcome(plain, percepts)


def test_a_deadline_that_has_passed_still_gives_an_unvetoed_bundle(agent_of):
    agent = agent_of("\n".join([BASE, PARTS[0], PARTS[13]]), deadline=0.001)
    decision = agent.step([{"@type": "offer", "item": 4 * n, "gain": n, "cost": 0} for n in range(1, 200)])
    done = [action for action in (decision.primary, *decision.subordinates) if action.type == "go"]
    assert (len(done), decision.blocked, decision.optimal) == (1, False, False)


def test_a_term_that_deepens_each_cycle_ends_as_a_fault(agent_of):
    agent = agent_of(
        "memory(1). candidate(go). candidate(f(f(f(f(f(A)))))) :- did(_, A)."
        "veto(x, (silence; go)) :- did(_, _)."
    )
    with pytest.raises(Fault, match="nested more than"):
        for _ in range(15):
            agent.step()


RUNAWAYS = [
    "n(0) :- go(_). n(X + 1) :- n(X), X < 2000000000.",
    "n(1..2000000000) :- go(_).",
    "n(1..3000). never :- go(_), n(X), n(Y), n(Z), X + Y + Z < 0.",
    "t(0, a) :- go(_). t(N + 1, f(X, X, X, X)) :- t(N, X), N < 2000000000.",
]


@pytest.mark.parametrize("rules", RUNAWAYS)
def test_a_runaway_leaves_the_caller_and_ends_as_a_fault(agent_of, rules):
    agent = agent_of(f"proposition(go). {rules}", timeout=0.2, budget=0, memory_mb=512)
    with pytest.raises(Fault, match=r"passed its (deadline|memory cap)"):
        agent.step("(:go)")
    assert agent.step().primary.type == "silence"
