"""The `verify` command, and `python -m verify`."""

import sys


def main() -> None:
    try:
        from verify.apps import cli

        cli.main()
    except KeyboardInterrupt:  # during start-up; after that, the command says so itself
        sys.exit(130)


if __name__ == "__main__":
    main()
