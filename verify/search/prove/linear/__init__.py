"""Proofs that a linear program finds: a goal as a combination of quantities of known sign."""
