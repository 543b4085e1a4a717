"""One step of a chain: a proposition, the rule that gave it, and what it rests on."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from oat_asp.notation.values import references
from oat_asp.stream.chains import NOT_GROUNDS, walk
from oat_asp.stream.record import Breach, Cycle, Effect, OpenTerm, ids_in
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.proof import Proof
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.stored_rules import RuleText

NOT_ACTING = ("silence", "idle")


class Link(NamedTuple):
    """An id in a chain. `via` is a role, or `because`, `answers` or `read`, which are not `stated`."""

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


def reached(stream: Stream, ids: Iterable[str], known: Container[str | None]) -> Iterator[tuple[Cycle, int]]:
    """The cycle and place of these ids and of all that they rest on, nearest first, as far as `known` ids."""

    def onward(id: str) -> list[str] | None:
        found = None if id in known else stream.locate(id)
        return [link.id for link in stated_links(*found)] if found else None

    return filter(None, map(stream.locate, walk(ids, onward)))


def step(cycle: Cycle, place: int, rerun: Rerun | None) -> tuple[RuleText | None, list[Link]]:
    """The rule, and each link once. Without a rerun, only what the record itself says.

    Where a library only offered an action, the rule is the one that holds its reason.
    """
    entry = cycle.entries[place]
    links = stated_links(cycle, place)
    effects = list(_effects_of(entry.term, cycle)) if entry.kind == "action" else []
    links += [Link("because", h.label, False) for e in effects for h in ids_in(("", e.action, e.because))]
    answered = entry.proposition.get("in_response_to") if entry.kind == "action" else None
    links += [Link("answers", ref.id, False) for ref in references(answered or "") if not ref.dangling]
    site = None
    if rerun and (atoms := rerun.atoms(place)):
        origins = [rerun.origin(*atoms), *(rerun.origin(score_atom(effect)) for effect in effects)]
        site = rerun.site(origins[0])
        if site and site.library and not rerun.rules.full and entry.kind != "derived":
            gains = [score_atom(each) for each in effects if each.delta > 0]
            reason = Proof(rerun, [*atoms, *gains], entry.term).reasons()[0]
            site, origins = reason[0].rule, [*(each.origin for each in reason), *origins]
        # What a library read in order to keep its books is folded with the rest of that step.
        if not rerun.words.gist(entry):
            links += [Link("read", id, False) for origin in origins for id in rerun.read(origin)]
    unique: dict[str, Link] = {}
    for link in links:
        if link.stated or link.id != entry.proposition.id:
            unique.setdefault(link.id, link)
    return site, list(unique.values())


def score_atom(part: Effect | Breach) -> OpenTerm:
    """The atom that put this part into a score."""
    if isinstance(part, Breach):
        return ("guardrail", *part[:4])
    return ("effect", *part[:5], *(() if part.future is None else (part.future,)))


def _effects_of(action: OpenTerm, cycle: Cycle) -> Iterator[Effect]:
    for effect in cycle.effects:
        passive = type(effect.action) is tuple and effect.action[0] in NOT_ACTING
        if effect.action == action or (passive and action == ("silence",)):
            yield effect
