"""Check the mathematics of machine learning and optimisation."""
