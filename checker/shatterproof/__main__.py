"""The entry point. Loading the command line takes long enough for Ctrl-C to come first."""

import sys


def main() -> None:
    try:
        from shatterproof import cli
    except KeyboardInterrupt:
        sys.exit(130)
    cli.main()


if __name__ == "__main__":
    main()
