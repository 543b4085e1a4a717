"""The inspector: streams as plain data, and one HTML page that shows that data."""

from oat_asp.tools.inspector.collector import Inspector
from oat_asp.tools.inspector.html import page

__all__ = ["Inspector", "page"]
