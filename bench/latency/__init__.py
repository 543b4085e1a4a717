"""Decide latency, beside the peers. Run `python -m bench.latency`; docs/performance.md gives the method."""
