"""Turns an author's integrity constraints into named critics that Decide can report."""

from __future__ import annotations

from attrs import evolve

from oat_asp.asp.parsing import parse_rule
from oat_asp.asp.rewriting import Namer
from oat_asp.asp.syntax import Atom, Literal, Rule, atoms
from oat_asp.asp.terms import Function, Signature, Term, name_of, signature, unify
from oat_asp.solver.phases import Phases
from oat_asp.solver.vocabulary import CHOICE


def critic_rules(phases: Phases) -> tuple[list[Rule], list[Rule]]:
    """Rules that reject single actions before the search, and rules that judge bundles during it.

    In the search, `do` and `primary` are `_oat_do` and `_oat_primary`, and any other predicate that
    depends on them is `_oat_if_NAME`. The author's own names become facts once the choice is made.
    """
    heads = [head for rule in phases.trial for head in rule.heads()]
    varying = dict.fromkeys(map(signature, heads))

    def on_trial(atom: Function) -> Function:
        if signature(atom) in CHOICE:
            return (f"_oat_{atom[0]}", *atom[1:])
        return (trial_name(name_of(atom)), *atom[1:]) if signature(atom) in varying else atom

    def varies(literal: Literal) -> bool:
        found = [atom.term for atom in atoms(literal)]
        return any(signature(atom) in CHOICE or any(unify(atom, head) for head in heads) for atom in found)

    single = []
    joint = [rule.mapped(on_trial, on_trial) for rule in phases.trial] + [_carried(each) for each in varying]
    for critic in phases.critics:
        body, actions = _name_actions(critic)
        open_literals = [literal for literal in body if varies(literal)]
        if len(open_literals) == len(actions) == 1:
            role, action = actions[0]
            rest = [literal for literal in body if literal is not open_literals[0]]
            head = Atom(("_oat_barred", critic.label, action, (role,)))
            single.append(evolve(critic, head=(head,), body=(Atom(("_oat_option", action)), *rest)))
        else:
            head = Atom(("_oat_objection", critic.label, ("", *(action for _, action in actions))))
            joint.append(evolve(critic, head=(head,), body=body).mapped(on_trial))
    return single, joint


def trial_name(name: str) -> str:
    return f"-_oat_if_{name[1:]}" if name.startswith("-") else f"_oat_if_{name}"


def _carried(predicate: Signature) -> Rule:
    """What held before the choice holds for every bundle."""
    name, arity = predicate
    arguments = f"({','.join(f'X{n}' for n in range(arity))})" if arity else ""
    return parse_rule(f"{trial_name(name)}{arguments} :- {name}{arguments}.")


def _name_actions(critic: Rule) -> tuple[tuple[Literal, ...], list[tuple[str, Term]]]:
    """The body with every action that it requires made fit to stand in a head, and those actions."""
    namer = Namer("Action")
    body: list[Literal] = []
    actions = []
    for literal in critic.body:
        if isinstance(literal, Atom) and not literal.nots and signature(literal.term) in CHOICE:
            literal = Atom(namer.opened(namer.without_operations(literal.term)))
            actions.append((name_of(literal.term), literal.term[1]))
        body.append(literal)
    return (*body, *namer.equations), actions
