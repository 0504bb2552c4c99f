"""A process that calls functions for us, over a pair of pipes. It ends when its owner does, however that happens."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from typing import IO

_START = "import sys; sys.path[:] = sys.argv[1:]; from shatterproof.search.sat.child import serve; serve()"


class Died(Exception):
    """The process ended before it had answered."""


class Child:
    def __init__(self) -> None:
        # In a session of its own, Ctrl-C reaches only the owner, who then ends it.
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

    def call(self, task: bytes) -> bytes:
        """The outcome, for `unpacked`, of `task`: a pickled function of no arguments."""
        requests, replies = self._process.stdin, self._process.stdout
        try:
            if requests and replies:
                _send(requests, task)
                return _receive(replies)
        except (EOFError, OSError, ValueError):
            self.kill()
        raise Died

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


def unpacked(outcome: bytes) -> object:
    """Return what the task returned, or raise what it raised."""
    value, error = pickle.loads(outcome)
    if error is not None:
        raise error
    return value


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a task prints stays out of the replies
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(_receive(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            _send(replies, _outcome(tasks.get()))


def _outcome(task: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(task)(), None))
    except BaseException as error:
        story = f"In a worker:\n{traceback.format_exc()}"
        try:
            error.add_note(story)
            pickle.loads(outcome := pickle.dumps((None, error)))
        except Exception:
            outcome = pickle.dumps((None, RuntimeError(story)))
        return outcome


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(8))
    message = pipe.read(length)
    if not message or len(message) < length:
        raise EOFError
    return message
