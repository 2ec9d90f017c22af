"""Numbers and matrices that are certain: rationals, and enclosures of everything else."""
