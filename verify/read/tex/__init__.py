"""LaTeX as TeX reads it: tokens, and the expansion of macros."""
