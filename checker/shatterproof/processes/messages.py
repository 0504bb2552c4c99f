"""Python values over an unbuffered pipe. Without a buffer there is no lock that a fork could leave held."""

import pickle
from collections.abc import Iterator
from itertools import count
from time import sleep
from typing import IO, Any

_LENGTH_BYTES = 8
_READ_BYTES = 1 << 16
_PROMPT_READS, _PAUSE_SECONDS = 20, 0.01
"""After so many reads, messages are left to gather: waking up for each would cost a fifth of a small claim's time."""


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message)
    rest = memoryview(len(data).to_bytes(_LENGTH_BYTES) + data)
    while rest:
        rest = rest[pipe.write(rest) :]


def received(pipe: IO[bytes], in_batches: bool = False) -> Iterator[Any]:
    """Each whole message, until the other end is closed."""
    waiting = bytearray()
    for reads in count():
        if in_batches and reads > _PROMPT_READS and not waiting:
            sleep(_PAUSE_SECONDS)
        if not (chunk := pipe.read(_READ_BYTES)):
            return
        waiting += chunk
        while len(waiting) >= (end := _LENGTH_BYTES + int.from_bytes(waiting[:_LENGTH_BYTES])):
            message = pickle.loads(waiting[_LENGTH_BYTES:end])
            del waiting[:end]
            yield message
