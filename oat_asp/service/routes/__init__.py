"""The HTTP routes, one topic to a module. Each module has a `router`, which app.py includes."""
