"""Runs an agent in a Gymnasium environment."""
