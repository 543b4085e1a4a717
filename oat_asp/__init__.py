"""Agents that decide what to do and whether to speak, keep their promises, and show why."""
