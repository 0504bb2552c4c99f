"""The ways in which the kernel declines to give a verdict."""

from shatterproof.language.errors import InputError


class Rejected(Exception):
    """A certificate does not prove what it says."""


class Undefined(InputError):
    """A term has no value: a division by zero, say, or an argument of the wrong kind."""


class TooLarge(InputError):
    """The input is past one of the stated limits."""


class Blocked(Exception):
    """A term cannot be evaluated with what is known, so whatever depends on it is undecided.

    `causes` are the undecided values that stand in the way; the search reads its goals off them.
    """

    def __init__(self, reason: str, *causes: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.causes = causes


class OutOfTime(Exception):
    """The time limit has passed."""


def require(condition: object, reason: str) -> None:
    """Reject the certificate unless `condition` is exactly True: an undecided formula does not pass."""
    if condition is not True:
        raise Rejected(reason)
