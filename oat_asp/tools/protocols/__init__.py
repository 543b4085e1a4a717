"""Protocols as their authors see them: read from rules, checked by clingo, and drawn."""
