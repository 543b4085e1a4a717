"""The fast paths. Each gives exactly the plain path's answer, or raises `Unsure` and leaves the cycle to it.

Rules that leave nothing open are grounded by generated joins (`code`, `plan`, `joins`), and only when what
they read has changed (`units`, `network`). Clingo then makes the choice among a `shortlist` of the options.
"""
