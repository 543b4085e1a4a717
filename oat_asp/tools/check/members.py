"""The findings of a society's members, as one list."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from oat_asp.runtime.society.manifest import Manifest, Member
from oat_asp.solver.lint.findings import Finding


def merged(manifest: Manifest, reviews: Sequence[tuple[Member, list[Finding]]]) -> Iterator[Finding]:
    """Members that share rules may each use a part of them, so a suspicion must hold for them all."""
    told = set()
    for member, findings in reviews:
        twins = [own for other, own in reviews if other.agent == member.agent]
        for finding in findings:
            place = finding.file, finding.line
            shared = all(any((each.file, each.line) == place for each in own) for own in twins)
            if finding.file == "facts":
                yield _in_manifest(manifest, member, finding)
            elif not shared and finding.fault:
                yield finding._replace(cause=f"{finding.cause} (for {member.name})")
            elif shared and (place, member.agent) not in told:
                yield finding
        told |= {((finding.file, finding.line), member.agent) for finding in findings}


def _in_manifest(manifest: Manifest, member: Member, finding: Finding) -> Finding:
    """A finding in a member's facts, at the line of the manifest that holds them."""
    text = Path(manifest.file).read_text("utf-8-sig") if manifest.file else ""
    header = re.search(rf"""^[^#\n]*\b{re.escape(member.name)}["']?\s*[\]=.]""", text, re.MULTILINE)
    own = (member.facts.split("\n")[(finding.line or 1) - 1 :] or [""])[0].strip()
    begin = header.start() if header else 0
    offset = max(text.find(own, begin), text.find("facts", begin), 0)
    return finding._replace(file=manifest.file or "facts", line=text.count("\n", 0, offset) + 1)
