"""The subject stream: each cycle's propositions, and the record of how they came about."""
