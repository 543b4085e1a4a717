"""Reads `.verify` files in the solver process: what must never happen, and what may be perceived."""
