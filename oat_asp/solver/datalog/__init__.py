"""A Datalog engine for the stratified part of an agent's rules.

It gives exactly clingo's answer, or raises `Unsupported` and leaves the cycle to clingo.
"""
