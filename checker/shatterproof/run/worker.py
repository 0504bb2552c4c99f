"""The worker processes of this caller. This module is quick to import, so that one can be started before all else."""

from shatterproof.processes.children import Children

workers = Children()


def start_early() -> None:
    """Let a worker load the kernel while the caller is still loading itself and reading its input."""
    workers.start("shatterproof.run.checking")
