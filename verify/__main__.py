"""`python -m verify` is the `verify` command."""

from verify.apps.cli import main

main()
