"""Finds mistakes in compiled rules without input. `review.lint` is the solver call that runs every check."""
