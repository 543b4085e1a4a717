"""Timing an agent on its input, for `oat bench`."""
