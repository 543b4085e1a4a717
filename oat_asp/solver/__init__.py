"""Rules, and the clingo process that runs them.

`reader`, `grounding` and the modules built on them import clingo and run only in the worker.
"""
