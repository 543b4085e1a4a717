"""Scenario tests: the files that `oat test` reads, and how they are played and judged."""
