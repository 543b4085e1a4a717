"""Propositions: their values, their written and JSON forms, and the files that hold them."""
