"""A hunt for false proofs: random derivations are put to the kernel, and what it accepts to an independent judge."""
