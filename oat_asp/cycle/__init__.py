"""The OODA loop: from percepts to facts, through the rules, and back to propositions and effects."""
