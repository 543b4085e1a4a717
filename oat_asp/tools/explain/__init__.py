"""Why an agent did something, why it did not, and what it would do again. All work from a stream alone."""

from oat_asp.tools.explain.absence import WhyNot, why_not
from oat_asp.tools.explain.account import Why, why

__all__ = ["Why", "WhyNot", "why", "why_not"]
