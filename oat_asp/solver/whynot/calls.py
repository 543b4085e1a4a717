"""The entry points of `oat why` and `oat why-not`, for `Solver.call`."""

from __future__ import annotations

from collections import Counter, defaultdict
from time import perf_counter

from oat_asp.asp.syntax import Atom
from oat_asp.asp.terms import ANY, SILENCE, Function, Signature, Term, Var, name_of, signature, unify
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.unsat_core import smallest_core
from oat_asp.solver.vocabulary import WEIGHED
from oat_asp.solver.whynot.findings import (
    Actions,
    Contest,
    CycleSurvey,
    FailedLiteral,
    KnownNames,
    Objection,
    Origin,
    Rivals,
    Sheet,
)
from oat_asp.solver.whynot.nearest import Nearest
from oat_asp.solver.whynot.sensitivity import SensitivitySearch
from oat_asp.solver.whynot.tracing import Trace
from oat_asp.solver.whynot.trial import Trial, doing, exactly, led_by, waivable

PHRASES = (("phrase", 3), ("default_phrase", 3))


def survey(program: Program, problem: Problem, consult: Consult, recorded: Actions | None) -> CycleSurvey:
    """Runs the cycle again, with the bundle that was recorded if one is given, and traces its rules."""
    trial, schema = Trial(program, problem, consult, recorded), program.outline.schema
    trace = Trace(program, trial.grounding, trial.problem.atoms)
    trial.observe()
    trace.after("observe")
    trial.orient()
    trace.after("orient")
    trial.weigh()
    options = trial.options()
    trial.decide()
    if trial.bundle:
        trace.after("decide")
    trial.act()
    trace.after("act")
    origins = trace.origins()
    vetoes = [
        Objection(critic, action, origins.get(("veto", critic, action)) or _critic(program, critic, action))
        for critic, action in trial.answer.vetoes
    ]
    wanted = [a for a in origins if signature(a) in (*WEIGHED, *PHRASES, ("veto", 2)) or schema.declares(a)]
    kept = {atom: origins[atom] for atom in wanted}
    for atom in wanted:
        below = [each.term for each in (*kept[atom].premises, *(why for _, why in kept[atom].excluded))]
        found = {each: origins[each] for each in below if each in origins and each not in kept}
        kept |= found
        wanted += found
    return CycleSurvey(trial.answer, options, kept, vetoes)


def _critic(program: Program, critic: Term, action: Term = ANY) -> Origin | None:
    constraints = (rule for rule in program.phases.critics if rule.label == critic)
    vetoing = (r for r in program.rules if any(unify(head, ("veto", critic, action)) for head in r.heads()))
    rule = next(constraints, None) or next(vetoing, None)
    return Origin(rule.file, rule.line) if rule else None


def rivals(
    program: Program,
    problem: Problem,
    consult: Consult,
    chosen: Actions,
    place: int,
    further: int,
    vetoed: list[Term],
) -> Rivals:
    """What stood against the chosen action at this place, with at most so many further primaries.

    Each of the `vetoed` actions is tried, to see whether some bundle may hold it.
    """
    trial = Trial(program, problem, consult).opened()
    if not chosen:
        return Rivals(None, [], *trial.silence())
    without = (led_by if chosen[place] == SILENCE else doing)([chosen[place]]).denied()
    runner_up = trial.best(without) or trial.best(exactly(chosen).denied())
    seen = [chosen[0], SILENCE, *(runner_up.actions[:1] if runner_up else ())]
    others: list[Sheet] = []
    while runner_up and len(others) < further and (sheet := trial.best(without, led_by(seen).denied())):
        others.append(sheet)
        seen.append(sheet.actions[0])
    possible = [action for action in vetoed if trial.best(doing([action]))]
    aloud = [option for option in trial.options() if speaks_aloud(option)]
    speech = trial.best(doing(aloud)) if aloud and not any(map(speaks_aloud, chosen)) else None
    return Rivals(runner_up, others, *trial.silence(), speech, possible)


def speaks_aloud(action: Term) -> bool:
    """Whether the action is speech to another."""
    return type(action) is tuple and signature(action) == ("speak", 4) and action[1] != "Self"


def contest(
    program: Program, problem: Problem, consult: Consult, chosen: Actions, actions: list[Term], seconds: float
) -> Contest:
    """Why none of these options was done. The searches for a weight or critics get `seconds`."""
    demand, until = doing(actions), perf_counter() + seconds
    trial = Trial(program, problem, consult).opened()
    if chosen and trial.best(exactly(chosen), demand):
        return Contest(None, done=True)
    if sheet := trial.best(demand):
        sensitivity = SensitivitySearch(trial, demand, sheet, until)
        return Contest(sheet, flip=sensitivity.smallest(), exhaustive=sensitivity.exhaustive)
    trial = Trial(waivable(program), problem, consult).opened()
    if not (sheet := trial.best(demand, waived=True)):
        return Contest(None)
    with trial.demanding(demand):
        critics, proved = smallest_core(trial.critics, trial.is_possible, until)
    return Contest(sheet, [Objection(c, None, _critic(program, c)) for c in critics], exhaustive=proved)


def nearest_rules(
    program: Program, problem: Problem, consult: Consult, wanted: list[Function]
) -> list[FailedLiteral]:
    """The rules that came nearest to deriving any of these atoms."""
    trial = Trial(program, problem, consult)
    trial.observe()
    trial.orient()
    return Nearest(program, trial.grounding).failures(wanted)


def _labels(program: Program) -> dict[tuple[Signature, int], str]:
    uses = Counter(
        (not rule.library, signature(atom), n, part.name)
        for rule in program.rules
        for atom in (*rule.heads(), *(read for read, _ in rule.reads()))
        for n, part in enumerate(atom[1:])
        if type(part) is Var and len(part.name) > 2 and part.name[0] != "_"
    )
    ranks: dict[tuple[Signature, int], dict[tuple[bool, int], str]] = defaultdict(dict)
    for (own, predicate, n, name), count in uses.items():
        ranked = ranks[predicate, n]
        ranked[own, count] = "" if (own, count) in ranked else name
    return {place: ranked[max(ranked)] for place, ranked in ranks.items()}


def known_names(program: Program) -> KnownNames:
    facts = [rule.heads()[0] for rule in program.rules if rule.is_fact]
    phrases = [atom[1:] for name in PHRASES for atom in facts if signature(atom) == name]
    found = KnownNames(defaultdict(set), set(), set(), _labels(program), set(), phrases)
    for rule in program.rules:
        found.negated.update(
            signature(each.term) for each in rule.body if isinstance(each, Atom) and each.nots
        )
        for part in rule.subterms():
            if type(part) is tuple:
                found.arities[name_of(part)].add(len(part) - 1)
            elif type(part) is str:
                found.strings.add(part)
            elif type(part) is Var and not rule.library:
                found.variables.add(part.name)
    return found
