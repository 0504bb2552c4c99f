"""Python values over an unbuffered pipe. Without a buffer there is no lock that a fork could leave held."""

import pickle
from collections.abc import Iterator
from typing import IO, Any

_LENGTH_BYTES = 8
_READ_BYTES = 1 << 16


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message)
    rest = memoryview(len(data).to_bytes(_LENGTH_BYTES) + data)
    while rest:
        rest = rest[pipe.write(rest) :]


def received(pipe: IO[bytes]) -> Iterator[Any]:
    """Each whole message, until the other end is closed."""
    waiting = bytearray()
    while chunk := pipe.read(_READ_BYTES):
        waiting += chunk
        while len(waiting) >= (end := _LENGTH_BYTES + int.from_bytes(waiting[:_LENGTH_BYTES])):
            message = pickle.loads(waiting[_LENGTH_BYTES:end])
            del waiting[:end]
            yield message
