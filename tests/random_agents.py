"""Random agents, and a brute-force scorer that shares nothing with the product."""

import itertools
import random
from fractions import Fraction

import clingo

CELLS = [('"Self"', "near"), ('"Self"', "far"), ('"Guest"', "near")]
HEARERS = ['"Self"', '"Guest"', '"Host"']
MATTERS = ["m(1)", "m(2)"]


class RandomAgent:
    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.coarse = rng.random() < 0.4
        deeds = rng.sample(["a", "b", "c", "zip", "go(1)", "go(2)", '"Run"', "7"], rng.randint(1, 5))
        forms = itertools.product(HEARERS, ["note"], ["x", "y"], ["plain", "curt"])
        self.speech = {
            f"speak({','.join(form)})": form for form in rng.sample(list(forms), rng.randint(0, 4))
        }
        actions = [*deeds, *self.speech]
        self.candidates = self.some(actions, 0.55)
        self.free = self.some(actions, 0.5)
        self.tied = [(a, rng.choice([*actions, "silence"])) for a in self.some(actions, 0.25)]
        self.limit = rng.choice([None, None, 0, 1, 2])
        self.about = {speech: self.some(MATTERS, 0.65) for speech in self.speech}
        self.weights = {cell: rng.choice([0, 10] if self.coarse else [0, 1, 35, 100]) for cell in CELLS}
        self.futures = rng.choice([{}, {}, {"dry": 67, "wet": 33}, {"dry": 50, "wet": 50, "odd": 0}])
        self.silences = [f"silence({matter},{to})" for matter in MATTERS for to in HEARERS]
        terms = [*actions, *actions, "silence", "idle", *self.some(self.silences, 0.5)]
        self.effects = [
            (term, rng.choice(CELLS), self.delta(), f"why({n})", rng.choice([None, *self.futures]))
            for n, term in enumerate(self.some(terms, 0.8))
        ]
        self.levels = {cell: rng.randint(-5, 20) for cell in CELLS}
        cells = rng.choices(CELLS, k=rng.choice([0, 0, 1, 3]))
        self.guardrails = {(cell, rng.randint(-10, 20), rng.choice([10, 333, 5000])) for cell in cells}
        self.vetoed = self.some([*actions, "silence"], 0.1)
        self.constraints = [self.constraint([*actions, "silence"]) for _ in range(rng.choice([0, 1, 1, 3]))]

    def some(self, items, chance):
        return [item for item in items if self.rng.random() < chance]

    def delta(self):
        return self.rng.choice([-1, 0, 1, 1]) if self.coarse else self.rng.randint(-30, 30)

    def constraint(self, actions):
        a, b = self.rng.choice(actions), self.rng.choice(actions)
        return self.rng.choice(
            [
                (f":- do({a}).", lambda p, done: a in done),
                (f":- primary({a}).", lambda p, done: p == a),
                (f":- do({a}), do({b}).", lambda p, done: a in done and b in done),
                (f":- do({a}), not do({b}).", lambda p, done: a in done and b not in done),
                (f":- primary({a}), do({b}).", lambda p, done: p == a and b in done),
                (f":- not do({a}).", lambda p, done: a not in done),
                (":- #count { A : do(A) } > 2.", lambda p, done: len(done) > 2),
                (":- do(speak(_,_,x,_)).", lambda p, done: any(",x," in each for each in done)),
                (f"veto(clash,{a}) :- do({b}).", lambda p, done: b in done and a in done),
                (f"busy({a}) :- do({a}). :- busy({a}), primary({b}).", lambda p, done: a in done and p == b),
            ]
        )

    def rules(self):
        lines = ["proposition(matter(n)). matter(m(N), N) :- N = 1..2."]
        lines += [f"candidate({a})." for a in self.candidates] + [f"subordinate({a})." for a in self.free]
        lines += [f"subordinate({a},{p})." for a, p in self.tied]
        lines += [] if self.limit is None else [f"subordinate_limit({self.limit})."]
        lines += [f"about({a},{m})." for a, matters in self.about.items() for m in matters]
        lines += [f"attachment({e},{h},{weight})." for (e, h), weight in self.weights.items()]
        lines += [f"future({name},{percent})." for name, percent in self.futures.items()]
        for term, (entity, horizon), delta, because, future in self.effects:
            lines.append(
                f"effect({term},{entity},{horizon},{delta},{because}{f',{future}' if future else ''})."
            )
        lines += [f"wellbeing({e},{h},{level})." for (e, h), level in self.levels.items()]
        lines += [f"guardrail({e},{h},{floor},{cost})." for (e, h), floor, cost in sorted(self.guardrails)]
        lines += [f"veto(never,{a})." for a in self.vetoed]
        return "\n".join([*lines, *(text for text, _ in self.constraints)])

    def allowed(self, primary, subordinates):
        done = {primary, *subordinates}
        said = [self.speech[a][:3] for a in done if a in self.speech]
        return (
            len(said) == len(set(said))
            and all(self.about[a] for a in done if a in self.speech)
            and not done & set(self.vetoed)
            and not any(broken(primary, done) for _, broken in self.constraints)
        )

    def score(self, primary, subordinates):
        counted = {primary, *subordinates} - {"silence"}
        spoken = [a for a in counted if a in self.speech]
        broken = {f"silence({m},{self.speech[a][0]})" for a in spoken for m in self.about[a]}
        counted |= set(self.silences) - broken
        if all(self.speech[a][0] == '"Self"' for a in spoken):
            counted.add("silence")
        if primary == "silence" or primary in self.speech:
            counted.add("idle")
        total = Fraction(0)
        for future, percent in (self.futures or {"only": 100}).items():
            moves = [(c, d) for term, c, d, _, f in self.effects if term in counted and f in (None, future)]
            points = sum(self.weights[cell] * delta for cell, delta in moves)
            for cell, floor, cost in self.guardrails:
                if self.levels[cell] + sum(delta for other, delta in moves if other == cell) < floor:
                    points -= cost
            total += Fraction(percent, 100) * points
        return total

    def bundles(self):
        """Each primary with each set of subordinates that may go with it, whatever the critics say."""
        for primary in [*self.candidates, "silence"]:
            able = {*self.free, *(a for a, p in self.tied if p == primary)} - {primary}
            for size in range((3 if self.limit is None else self.limit) + 1):
                for subordinates in itertools.combinations(sorted(able, key=clingo.parse_term), size):
                    yield primary, subordinates

    def best(self):
        """The score, primary and subordinates of the best allowed bundle, or None."""
        ranked = []
        for primary, subs in self.bundles():
            if self.allowed(primary, subs):
                silent = primary == "silence"
                order = [clingo.parse_term(each) for each in (primary, *subs)]
                ranked.append((-self.score(primary, subs), len(subs) + (not silent), silent, order))
        if not ranked:
            return None
        loss, _, _, order = min(ranked)
        return -loss, str(order[0]), [str(each) for each in order[1:]]
