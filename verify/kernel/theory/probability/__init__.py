"""Expectations, named laws and densities. docs/trusted.md says what is taken to exist."""
