"""One module for each theory, and the table of their records. docs/theories.md says how to add one."""

from verify.kernel.theory import notions
from verify.kernel.theory.notions import Profile, meaning, opened
from verify.kernel.theory.table import CLASSES, OPERATORS, QUALITIES, THEORIES, by_name

__all__ = ["CLASSES", "FACTS", "OPERATORS", "QUALITIES", "Profile", "meaning", "opened"]

FACTS = by_name(each for theory in (*THEORIES, notions.THEORY) for each in theory.facts)
