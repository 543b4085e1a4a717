"""Hearing English: the force, content, urgency and time of what a person says."""
