"""Finds mistakes in compiled rules without input. All but `findings` runs in the solver process."""
