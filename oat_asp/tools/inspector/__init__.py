"""The inspector: streams as plain data, and one HTML page that shows that data."""
