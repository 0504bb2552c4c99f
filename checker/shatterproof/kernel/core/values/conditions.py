"""Well-definedness conditions.

A term that certainly has no value raises `Undefined`. Where that depends on open atoms, the evaluation goes on, and
adds to the `Conditions` that it was handed. No verdict is given unless their failure is False.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, negate

T = TypeVar("T")
F = TypeVar("F")


class Conditions:
    __slots__ = ("_failures",)

    def __init__(self) -> None:
        self._failures: list[Truth] = []

    @property
    def failure(self) -> Truth:
        """A formula that holds whenever something had no value."""
        return any_of(self._failures) if self._failures else False

    def fail_if(self, truth: Truth) -> None:
        if truth is not False:
            self._failures.append(truth)

    def demand(self, condition: Truth, message: str) -> None:
        """The term being computed has no value unless `condition` holds."""
        if condition is False:
            raise Undefined(message)
        self.fail_if(negate(condition))

    def under(self, guard: Truth, compute: Callable[[Conditions], T], fallback: F) -> T | F:
        """Compute something that matters, and need have a value, only where `guard` holds."""
        if isinstance(guard, bool):
            return compute(self) if guard else fallback
        value, failure = tolerantly(compute, fallback)
        if failure is not False:
            self.fail_if(all_of((guard, failure)))
        return value


def with_failure(compute: Callable[[Conditions], T]) -> tuple[T, Truth]:
    """The value, and the formula for its having none."""
    wd = Conditions()
    return compute(wd), wd.failure


def tolerantly(compute: Callable[[Conditions], T], fallback: F) -> tuple[T | F, Truth]:
    """As `with_failure`, but what certainly has no value gives the fallback and the failure True."""
    try:
        return with_failure(compute)
    except Undefined:
        return fallback, True
