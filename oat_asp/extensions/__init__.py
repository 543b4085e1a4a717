"""The Python glue of rule libraries. Each module has `attach(loop)`, which returns an Extension."""
