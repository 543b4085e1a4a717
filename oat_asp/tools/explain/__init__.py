"""Why an agent did something, why it did not, and what it would do again. All work from a stream alone."""
