"""The ways in which the kernel declines to give a verdict."""

from collections.abc import Callable, Mapping

from shatterproof.language.errors import InputError, Place


class Rejected(Exception):
    """A certificate does not prove what it says."""


class MayBeUndefined(Rejected):
    """It would, if all its terms were known to have a value."""


class Undefined(InputError):
    """A term has no value: a division by zero, say, or an argument of the wrong kind."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self._cause = message
        self._binding: dict[str, str] = {}

    def name_binding(self, values: Mapping[str, Callable[[], str]]) -> None:
        """Add to the message the variables that it does not name yet, as outer ones."""
        self._binding = {name: show() for name, show in values.items() if name not in self._binding} | self._binding
        named = ", ".join(f"{name} = {value}" for name, value in self._binding.items())
        self.message = f"{self._cause}, at {named}" if named else self._cause


class TooLarge(InputError):
    """The input is past one of the stated limits."""


class Blocked(Exception):
    """A term cannot be evaluated with what is known, so whatever depends on it is undecided.

    `causes` are the undecided values that stand in the way; the search reads its goals off them.
    """

    def __init__(self, reason: str, *causes: object, part: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.causes = causes
        self.part = part
        """The text of the term at fault."""

    @property
    def label(self) -> str:
        return self.part


def require(condition: object, reason: str) -> None:
    """Reject the certificate unless `condition` is exactly True: an undecided formula does not pass."""
    if condition is not True:
        raise Rejected(reason)
