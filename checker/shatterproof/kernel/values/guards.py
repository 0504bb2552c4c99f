"""Whether a term has a value.

A term that certainly has none raises `Undefined`. Where that depends on open atoms, the evaluation goes on and
records a *doubt*: a formula that holds whenever something was undefined. No verdict is given while a doubt is open.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from shatterproof.kernel.errors import Undefined
from shatterproof.kernel.logic.circuit import Truth, all_of, any_of, negate

_doubts: ContextVar[list[Truth]] = ContextVar("doubts")


def attempt(compute: Callable[[], Any]) -> tuple[Any, Truth]:
    """The value, and the doubt raised in computing it."""
    doubts: list[Truth] = []
    token = _doubts.set(doubts)
    try:
        return compute(), any_of(doubts) if doubts else False
    finally:
        _doubts.reset(token)


def tolerantly(compute: Callable[[], Any], fallback: Any) -> tuple[Any, Truth]:
    """As `attempt`, but a certain failure is a certain doubt."""
    try:
        return attempt(compute)
    except Undefined:
        return fallback, True


def doubt(truth: Truth) -> None:
    if truth is not False:
        _doubts.get().append(truth)


def demand(condition: Truth, message: str) -> None:
    """The term being computed is undefined unless `condition` holds."""
    if condition is False:
        raise Undefined(message)
    doubt(negate(condition))


def under(guard: Truth, compute: Callable[[], Any], fallback: Any) -> Any:
    """Compute something that matters, and need be defined, only where `guard` holds."""
    if isinstance(guard, bool):
        return compute() if guard else fallback
    value, trouble = tolerantly(compute, fallback)
    doubt(all_of((guard, trouble)))
    return value
