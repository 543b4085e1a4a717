"""A Datalog engine for the stratified part of an agent's rules, which keeps their atoms by their changes.

It runs in the caller's process. It gives exactly clingo's answer, or raises `Unsupported` and leaves the
cycle to clingo. `compiling` lays a program out, `network` runs it, and `solve` takes a cycle through it.
"""
