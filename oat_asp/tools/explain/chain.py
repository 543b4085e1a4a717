"""A grounding chain as a tree. Each proposition is opened once, as near the root as it occurs."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from attrs import define, field

from oat_asp.notation.values import references, to_json
from oat_asp.stream.record import Cycle, Entry
from oat_asp.tools.explain.formatting import clipped, counted, proposition_text
from oat_asp.tools.explain.links import Link, reached, step
from oat_asp.tools.explain.rerun import Reruns
from oat_asp.tools.explain.stored_rules import RuleText, site_json

# Past the tree's limits, the chain is followed this far to name the percepts at its end.
_REACH = 500
_ENDS = 3
_DEEPEST_INDENT = 20
_KINDS = {"percept": "perceived", "inner": "sensed", "option": "an option"}


@define(eq=False)
class ChainNode:
    """One proposition of the tree. It is `again` if expanded elsewhere; `folded` counts its omitted links."""

    via: str
    cycle: Cycle
    place: int
    depth: int = 0
    parent: ChainNode | None = None
    again: bool = False
    site: RuleText | None = None
    plain: str = ""
    children: list[ChainNode] = field(factory=list)
    folded: int = 0

    @property
    def entry(self) -> Entry:
        return self.cycle.entries[self.place]

    @property
    def id(self) -> str:
        return str(self.entry.proposition.id)


class Chain:
    """The tree below one entry. `beyond` counts what was cut off, and `ends` are the last percepts."""

    def __init__(self, reruns: Reruns, cycle: Cycle, place: int, depth: int, limit: int) -> None:
        self._reruns, self._stream = reruns, reruns.stream
        self.root = ChainNode("", cycle, place)
        self._opened = {self.root.id}
        cut = self._grow(depth, limit)
        rest = [
            ChainNode("", *found) for found in islice(reached(self._stream, cut, self._opened), _REACH + 1)
        ]
        self.beyond, self.endless = min(len(rest), _REACH), len(rest) > _REACH
        self.ends = [node for node in rest if node.entry.kind == "percept" and not self.endless][-_ENDS:]

    def _grow(self, depth: int, limit: int) -> list[str]:
        """Breadth first, and stated grounds before what rules merely read. Returns the ids left out."""
        stated: deque[tuple[ChainNode, Link]] = deque()
        implied: deque[tuple[ChainNode, Link]] = deque()

        def open_node(node: ChainNode) -> None:
            node.site, links = step(node.cycle, node.place, rerun := self._reruns.get(node.cycle, node.place))
            node.plain = rerun.words.gist(node.entry) if rerun else ""
            for link in links:
                (stated if link.stated else implied).append((node, link))

        open_node(self.root)
        cut, size = [], 1
        while stated or implied:
            parent, link = (stated or implied).popleft()
            again = link.id in self._opened
            if again and not link.stated and link.via != "answers" and not _is_primary(parent, link):
                continue
            if again and parent.plain:
                continue
            if size >= limit or parent.depth >= depth:
                parent.folded += 1
                cut.append(link.id)
            elif found := self._stream.locate(link.id):
                parent.children.append(node := ChainNode(link.via, *found, parent.depth + 1, parent, again))
                size += 1
                self._opened.add(link.id)
                if not again:
                    open_node(node)
        return cut

    def nodes(self) -> Iterator[ChainNode]:
        """Depth first."""
        waiting = [self.root]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def lines(self) -> Iterator[str]:
        stems = {self.root: ""}
        for node in self.nodes():
            lead = ""
            if parent := node.parent:
                last = node is parent.children[-1]
                if node.depth > _DEEPEST_INDENT:
                    stems[node], lead = stems[parent], f"{stems[parent]}[{node.depth}] {node.via}: "
                else:
                    stems[node] = stems[parent] + ("   " if last else "│  ")
                    lead = f"{stems[parent]}{'└─' if last else '├─'} {node.via}: "
            yield lead + self._heading(node)
            inner = stems[node] + ("│  " if node.children or node.folded else "   ")
            if node.site:
                yield f"{inner}by {node.site}  {clipped(node.site.text, 160)}"
            lost = [ref.id for ref in references(node.entry.proposition) if ref.dangling and not node.again]
            yield from (f"{inner}{id} is not in the stream, and grounds nothing" for id in lost[:_ENDS])
            if node.folded:
                branch = "├─" if node.children else "└─"
                yield f"{stems[node]}{branch} … {counted(node.folded, 'more link')} from {node.id}"
        if self.beyond:
            more = counted(self.beyond, "more proposition")
            yield f"The chain holds {'over ' * self.endless}{more}; raise --depth or --limit to see them."
        for end in self.ends:
            yield f"  it reaches {end.id}  {proposition_text(end.entry.proposition)}  [{_when(end)}]"

    def _heading(self, node: ChainNode) -> str:
        if node.again:
            ancestor = node.parent
            while ancestor and ancestor.id != node.id:
                ancestor = ancestor.parent
            where = "a loop, back to the same above" if ancestor else "opened elsewhere"
            return f"{node.id}  {node.entry.proposition.type}  [{where}]"
        entry = node.entry
        text = (
            "the decision" if entry.kind == "decision" else node.plain or proposition_text(entry.proposition)
        )
        does = "does " * (entry.kind == "action" and entry.proposition.type not in ("speak", "silence"))
        elsewhen = node.parent is None or node.parent.cycle.number != node.cycle.number
        remark = _when(node) if elsewhen else _KINDS.get(entry.kind)
        return f"{node.id}  {does}{clipped(text, 240)}" + (f"  [{remark}]" if remark else "")

    def to_json(self) -> dict[str, Any]:
        nodes = [
            {
                "id": node.id,
                "parent": node.parent.id if node.parent else None,
                "via": node.via or None,
                "depth": node.depth,
                "cycle": node.cycle.number,
                "kind": node.entry.kind,
                "phase": node.entry.phase,
                "proposition": to_json(node.entry.proposition),
                "rule": site_json(node.site),
                "again": node.again,
                "folded": node.folded,
            }
            for node in self.nodes()
        ]
        beyond = {"count": self.beyond, "more": self.endless, "percepts": [end.id for end in self.ends]}
        return {"chain": nodes, "beyond": beyond if self.beyond else None}


def _is_primary(node: ChainNode, link: Link) -> bool:
    """Whether the link is a primary action's reason, which is shown even if it repeats."""
    return link.via == "because" and node.via == "primary"


def _when(node: ChainNode) -> str:
    when = f"cycle {node.cycle.number}" + (f" at {node.cycle.raw.stamp}" if node.cycle.raw.stamp else "")
    return f"{_KINDS[node.entry.kind]} in {when}" if node.entry.kind in _KINDS else when
