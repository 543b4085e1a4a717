"""What is sent to the planner in the solver process, and what comes back. Steps and fluents are numbers."""

from attrs import frozen


@frozen
class Planning:
    """`facts` are those that rules/plans/search.lp reads."""

    facts: str
    longest: int


@frozen
class Found:
    """`status` is found, uncertain (a plan exists if the `assumed` fluents hold), impossible or too_hard."""

    status: str
    steps: tuple[int, ...] = ()
    assumed: tuple[int, ...] = ()
