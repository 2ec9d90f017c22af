"""A user's own function against a formula, on inputs drawn from the formula's types and hypotheses."""
