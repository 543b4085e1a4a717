"""Makes arithmetic and the ordering of input exact or a fault, where clingo would go on in silence."""
