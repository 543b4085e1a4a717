"""Clingo terms and rules as plain Python values."""
