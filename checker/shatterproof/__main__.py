"""The entry point. Loading the command line takes long enough for Ctrl-C to come first."""

import gc
import os
import sys

_QUICK_COMMANDS = ["check"], ["eval"], ["verify"], ["explain"]
"""Those whose time is mostly the start-up of the worker."""


def main() -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # the caller has closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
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
