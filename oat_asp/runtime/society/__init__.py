"""Agents and people whose loops are coupled by speech: one's Act is another's Observe."""
