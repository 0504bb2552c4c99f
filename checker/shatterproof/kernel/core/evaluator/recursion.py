"""Calls of recursive definitions: memoised, and kept on a stack of our own so that Python's stays shallow.

A value is only ever computed from the values of calls that have ended, so an ill-founded definition gives none.
"""

import sys
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.language import limits
from shatterproof.language.syntax import Definition

T = TypeVar("T")
_FRAMES_PER_LEVEL = 20
"""Of Python's stack, for one level of a syntax tree, with room left for the terms around the outermost call."""


class _Postponed(Exception):
    """Python's stack is deep enough. The latest call is to be worked out first, and its callers then start again."""


class CallStack(Generic[T]):
    """The calls that have begun and not ended, and the outcome of all that the outermost has led to so far."""

    def __init__(self) -> None:
        self._open: dict[Hashable, Callable[[], T]] = {}
        self._ended: dict[Hashable, T | Undefined | Blocked] = {}
        self._room = 0

    def call(self, definition: Definition, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, which evaluates the definition's body at the arguments that `key` stands for."""
        if key not in self._ended:
            self._begin(definition.name, key, compute)
            if len(self._open) == 1:
                return self._outermost(key)
            if self._room < definition.body.depth:
                raise _Postponed
            self._room -= definition.body.depth
            self._end(key)
            self._room += definition.body.depth
        return self._outcome(key)

    def _begin(self, name: str, key: Hashable, compute: Callable[[], T]) -> None:
        if key in self._open:
            raise TooLarge(f"`{name}` does not end: a call needs its own value. Give it a base case, with `if`")
        if len(self._open) >= limits.RECURSION_DEPTH:
            raise TooLarge(
                f"`{name}` does not end within {limits.RECURSION_DEPTH:,} nested calls: "
                "check that every call comes nearer to a base case, or bound its arguments"
            )
        if len(self._ended) >= limits.RECURSIVE_CALLS:
            raise TooLarge(f"`{name}` needs more than {limits.RECURSIVE_CALLS:,} different calls: bound its arguments")
        self._open[key] = compute

    def _outermost(self, key: Hashable) -> T:
        try:
            while self._open:
                self._room = sys.getrecursionlimit() // _FRAMES_PER_LEVEL
                try:
                    self._end(next(reversed(self._open)))
                except _Postponed:
                    continue
            return self._outcome(key)
        finally:
            self._open.clear()
            self._ended.clear()

    def _end(self, key: Hashable) -> None:
        """Work out the latest call. That it has no value, or none yet, is for its caller to judge."""
        try:
            self._ended[key] = self._open[key]()
        except (Undefined, Blocked) as error:
            self._ended[key] = error
        except TooLarge:  # a caller may go on by another method
            self._open.popitem()
            raise
        self._open.popitem()

    def _outcome(self, key: Hashable) -> T:
        if isinstance(outcome := self._ended[key], Undefined | Blocked):
            raise outcome.with_traceback(None)
        return outcome
