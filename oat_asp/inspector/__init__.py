"""The inspector: streams as plain data, and one HTML page that shows that data."""

from oat_asp.inspector.document import page
from oat_asp.inspector.gathering import Inspector

__all__ = ["Inspector", "page"]
