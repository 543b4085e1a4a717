"""Puts an agent with oat/guard.lp between a language model and its tools."""
