"""Tokens to untyped trees, and displays to links. Nothing here knows what a name means."""
