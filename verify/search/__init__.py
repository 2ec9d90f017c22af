"""Everything that looks for evidence. It may be wrong harmlessly, since the kernel checks what it finds."""
