"""Rules, and the clingo process that runs them.

Clingo is imported only inside the functions that use it, which run in the worker. So any module here can be
imported to name one of its functions in `Solver.call`.
"""
