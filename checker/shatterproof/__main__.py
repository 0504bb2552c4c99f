"""The entry point. Loading the command line takes long enough for Ctrl-C to come first."""

import gc
import sys

_QUICK_COMMANDS = ["check"], ["eval"], ["verify"], ["explain"]
"""Those whose time is mostly the start-up of the worker."""


def main() -> None:
    try:
        if sys.argv[1:2] in _QUICK_COMMANDS:
            from shatterproof.run import worker

            worker.start_early()
        from shatterproof import cli
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        cli.main()
    finally:
        gc.freeze()  # or the interpreter would go through all that is left, only to exit


if __name__ == "__main__":
    main()
