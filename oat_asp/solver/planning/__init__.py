"""Finds plans for rules/plans.lp. This runs in the solver process."""
