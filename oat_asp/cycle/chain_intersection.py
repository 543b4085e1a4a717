"""Follows chains through the whole stream, for the critics in rules/core/critics.lp."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from oat_asp.asp.terms import Term, show
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.slots import Slots
from oat_asp.notation.values import Proposition, Ref, references
from oat_asp.solver.exchange import Chains
from oat_asp.stream.chains import NOT_GROUNDS, grounds, walk
from oat_asp.stream.record import Cycle, Handle, OpenTerm

# A link in a chain: an id, or the name of a proposition that was derived in this cycle.
Link = Term


class ChainIntersection:
    """Answers the solver's question: which replies share a ground with the act that they answer."""

    def __init__(self, question: Chains, cycle: Cycle, memory: Memory, slots: Slots) -> None:
        self.question, self.cycle, self.memory, self.slots = question, cycle, memory, slots
        self.derived = {slots.open(atom[1]): slots.open(atom) for atom in question.derived}
        self.same = {slots.open(name): slots.open(id) for name, id in question.same}
        self.members: dict[OpenTerm, list[OpenTerm]] = defaultdict(list)
        for handle, member in question.members:
            self.members[slots.open(handle)].append(slots.open(member))
        unlifted = map(slots.open, question.unlifted)
        self.unlifted = {
            term.label if type(term) is Handle else term
            for term in unlifted
            if type(term) is not Handle or term.cycle == cycle.number
        }

    def facts(self) -> str:
        """`_oat_meets(Ground, Act)` and `_oat_reasoned(Primary)`, where they hold."""
        question = self.question
        reasons: dict[Term, list[Link]] = defaultdict(list)
        for primary, because in question.becauses:
            reasons[primary] += self._links(self.slots.open(because))
        found: set[Term] = {
            ("_oat_reasoned", primary) for primary, links in reasons.items() if any(walk(links, self._onward))
        }
        rests: dict[Term, list[Term]] = defaultdict(list)
        for action, ground in question.grounds:
            rests[action].append(ground)
        asked: dict[Term, dict[Term, list[Link]]] = defaultdict(dict)
        for speech, act in question.replies:
            asked[act] |= {ground: list(self._links(self.slots.open(ground))) for ground in rests[speech]}
        for act, starts in asked.items():
            starts |= {("_oat_decision", primary): links for primary, links in reasons.items()}
            answered = self._answered(self.slots.open(act))
            found |= {("_oat_meets", g, act) for g, links in starts.items() if self._meet(links, answered)}
        return "".join(f"{text}.\n" for text in sorted(map(show, found)))

    def _answered(self, act: OpenTerm) -> list[Link]:
        """The act, and the agent's own action that it answered."""
        links = list(self._links(act))
        for link in links[:]:
            heard = self._proposition(link) if isinstance(link, str) else None
            answered = heard.get("in_response_to") if heard else None
            for reference in references(answered) if answered is not None else ():
                entry = None if reference.dangling else self.memory.stream.entry(reference.id)
                links += [reference.id] if entry and entry.kind == "action" else []
        return links

    def _meet(self, ours: list[Link], theirs: list[Link]) -> bool:
        """Walks both chains in turn, so a near meeting is found early however long they are."""
        walks = [walk(ours, self._onward), walk(theirs, self._onward)]
        seen: list[set[Link]] = [set(), set()]
        moved = True
        while moved:
            moved = False
            for side, links in enumerate(walks):
                if (link := next(links, None)) is not None:
                    if link in seen[1 - side]:
                        return True
                    seen[side].add(link)
                    moved = True
        return False

    def _onward(self, link: Link) -> Iterable[Link] | None:
        if link in self.unlifted:
            return None
        if isinstance(link, str):
            proposition = self._proposition(link)
            return grounds(proposition) if proposition else None
        kind, _, *values = self.derived[link]
        return self._links((kind, *values), named=False)

    def _proposition(self, id: str) -> Proposition | None:
        handle = self.memory.handle(Ref(id))
        if handle.kind == "id" and handle.cycle == self.cycle.number:
            return self.cycle.entries[handle.place].proposition
        return self.memory.stream.get(id)

    def _links(self, term: OpenTerm, named: bool = True, built: bool = False) -> Iterator[Link]:
        """The ids and names in a term. `built` says that it fills a set role."""
        term = self.same.get(term, term) if named else term
        if type(term) is Handle:
            yield from (term.label,) if term.kind == "id" else ()
            for member in term.members:
                yield from self._links(member)
        elif built and term in self.members:
            for member in self.members[term]:
                yield from self._links(member)
        elif named and type(term) is tuple and term in self.derived:
            yield term
        elif type(term) is tuple:
            roles = self.memory.schema.types.get(term[0], ())
            for n, argument in enumerate(term[1:]):
                role = roles[n] if len(roles) == len(term) - 1 else None
                if not role or role.name not in NOT_GROUNDS:
                    yield from self._links(argument, built=bool(role and role.kind == "set"))
