"""From users' files and Python objects to exact values, as the plain JSON data that certificates carry."""

import gc
from importlib import import_module
from pathlib import Path

from shatterproof.readers.objects import from_python
from shatterproof.readers.source import Reading, Source

__all__ = ["Reading", "from_python", "read"]


def read(kind: str, path: Path, options: dict[str, object]) -> Reading:
    """Read a file as `points`, `sets`, `matrix`, `graph` or `graphs`, given that function's keyword arguments."""
    if kind not in ("points", "sets", "matrix", "graph", "graphs"):
        raise ValueError(f"there is no reader of {kind}")
    collecting = gc.isenabled()
    gc.disable()  # a million rows hold no cycle, and looking for one takes longer than reading them
    try:
        reading: Reading = import_module(f"{__name__}.{kind}").read(Source(path, options))
        return reading
    finally:
        if collecting:
            gc.enable()
