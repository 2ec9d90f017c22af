"""Rational functions of atoms, their signs, powers and sums."""
