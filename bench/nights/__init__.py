"""Plays nights on call against `oncall`, and judges what the people were told."""
