"""Runs an agent or a society, in one process or on NATS."""
