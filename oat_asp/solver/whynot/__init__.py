"""Second solves of a recorded cycle, run only when someone asks why.

`calls` holds the entry points. `findings` and `rewriting` need no clingo, so the asker may import them.
"""
