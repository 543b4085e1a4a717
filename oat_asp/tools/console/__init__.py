"""A person at a terminal or a pipe: their lines, the slash commands, and what is printed for them."""
