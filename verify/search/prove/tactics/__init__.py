"""Tactics: each trades a goal for simpler ones, or closes it."""
