"""Solves the ordinary clingo programs in an agent's `problems` folder. This runs in the solver process."""
