"""Which of the inputs that were set aside a user means."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.stream.set_aside import SetAsideInput

_WANTED = re.compile(r"(?:([\w\-]+):)?([0-9]{1,9}|all)", re.IGNORECASE)


def choose(records: Mapping[str, Sequence[SetAsideInput]], wanted: str) -> list[tuple[str, SetAsideInput]]:
    """The waiting records, with their members, that NUMBER or `all` names. Either may follow `MEMBER:`."""
    found = _WANTED.fullmatch(wanted)
    if not found:
        raise Fault(f'"{excerpt(wanted)}" is not a number that `oat set-aside` lists, or all')
    member, everything = (found[1] or "").casefold(), found[2].lower() == "all"
    if member and member not in map(str.casefold, records):
        raise Fault(f'no agent here is called "{excerpt(found[1])}"; the agents are {", ".join(records)}')
    chosen = [
        (name, record)
        for name, own in records.items()
        for record in own
        if member in ("", name.casefold()) and record.state == "waiting"
        if everything or record.number == int(found[2])
    ]
    if not everything and not chosen:
        raise Fault(f"nothing waits as number {wanted}; `oat set-aside STORE` lists what does")
    if not everything and len(chosen) > 1:
        raise Fault(f"say whose number this is, as in {chosen[0][0]}:{wanted}")
    return chosen
