"""One step of a chain: a proposition, the rule that gave it, and what it rests on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from oat_asp.notation.values import references
from oat_asp.stream.chains import NOT_GROUNDS
from oat_asp.stream.record import Cycle, Effect, Entry, OpenTerm, ids_in
from oat_asp.tools.explain.proof import Proof
from oat_asp.tools.explain.rerun import Reason, Rerun
from oat_asp.tools.explain.stored_rules import RuleText

NOT_ACTING = ("silence", "idle")


class Link(NamedTuple):
    """`via` is a role, or else `because`, `answers` or `read`, which are not `stated` grounds."""

    via: str
    id: str
    stated: bool = True


def stated_links(cycle: Cycle, place: int) -> list[Link]:
    """The references that make up the chain. A decision leads to its actions, not to their options."""
    entry = cycle.entries[place]
    roles = [(role, value) for role, value in entry.proposition.roles if role not in NOT_GROUNDS]
    links = [Link(role, ref.id) for role, value in roles for ref in references(value) if not ref.dangling]
    if entry.kind == "decision":
        done = [Link("subordinate" if n else "primary", str(each.id)) for n, each in enumerate(cycle.actions)]
        return [*done, *(link for link in links if link.via == "reason" and not done)]
    return sorted(links, key=lambda link: link.via != "about")


def step(cycle: Cycle, place: int, rerun: Rerun | None) -> tuple[RuleText | None, list[Link]]:
    """The rule, and each link once. Without a rerun, only what the record itself says.

    Where a library only offered an action, the rule is the one that holds its reason.
    """
    entry = cycle.entries[place]
    links = stated_links(cycle, place)
    reasons = [Reason()]
    if rerun and entry.kind == "derived":
        reasons = [rerun.reason(rerun.derived_atom(cycle.handle(place)))]
    elif rerun and entry.kind in ("action", "option"):
        beside = entry.kind == "action" and entry.proposition is not cycle.actions[0]
        reasons = [rerun.reason(*rerun.offers(entry.term)[:: -1 if beside else 1])]
    if entry.kind == "action":
        effects = list(_effects_of(entry.term, cycle))
        links += [Link("because", h.label, False) for e in effects for h in ids_in(("", e.action, e.because))]
        answered = entry.proposition.get("in_response_to")
        links += [Link("answers", ref.id, False) for ref in references(answered or "") if not ref.dangling]
        reasons += [rerun.reason(effect_atom(effect)) for effect in effects] if rerun else []
    links += [Link("read", id, False) for reason in reasons for id in reason.reads]
    unique: dict[str, Link] = {}
    for link in links:
        if link.stated or link.id != entry.proposition.id:
            unique.setdefault(link.id, link)
    site = reasons[0].site
    if rerun and site and site.library and not rerun.rules.full and entry.kind in ("action", "option"):
        gains = [effect_atom(each) for each in _effects_of(entry.term, cycle) if each.delta > 0]
        site = Proof(rerun, [*rerun.offers(entry.term), *gains], entry.term).reasons()[0][0].rule
    return site, list(unique.values())


def plain_text(entry: Entry, site: RuleText | None, rerun: Rerun | None) -> str:
    """What a library derived, without its bookkeeping; "" for any other entry, or if it is to be in full."""
    if entry.kind == "derived" and rerun and site and site.library and not rerun.rules.full:
        return rerun.words.proposition(entry.proposition)
    return ""


def effect_atom(effect: Effect) -> OpenTerm:
    return ("effect", *effect[:5], *(() if effect.future is None else (effect.future,)))


def _effects_of(action: OpenTerm, cycle: Cycle) -> Iterator[Effect]:
    for effect in cycle.effects:
        passive = type(effect.action) is tuple and effect.action[0] in NOT_ACTING
        if effect.action == action or (passive and action == ("silence",)):
            yield effect
