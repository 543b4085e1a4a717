"""The inspector: streams as plain data, and one HTML page that shows that data."""

from oat_asp.tools.inspector.document import page
from oat_asp.tools.inspector.gathering import Inspector

__all__ = ["Inspector", "page"]
