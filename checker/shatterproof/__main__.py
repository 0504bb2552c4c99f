"""The entry point. Loading the command line takes long enough for Ctrl-C to come first."""

import gc
import sys


def main() -> None:
    try:
        from shatterproof import cli
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        cli.main()
    finally:
        gc.freeze()  # or the interpreter would go through all that is left, only to exit


if __name__ == "__main__":
    main()
