"""An agent or a society behind HTTP. This needs the `serve` extra."""
