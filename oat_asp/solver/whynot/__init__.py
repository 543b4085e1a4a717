"""Second solves of a recorded cycle, run only when someone asks why.

`calls` holds the entry points, and `findings` what they return.
"""
