"""Certified verdicts on claims about VC dimension."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shatterproof.api import Result, assert_proved, assert_refuted, check, evaluate, verify
    from shatterproof.language.errors import InputError

__all__ = ["InputError", "Result", "assert_proved", "assert_refuted", "check", "evaluate", "verify"]


def __getattr__(name: str) -> Any:
    """Load the API on first use: pytest imports this package in every run, for the sake of the plugin."""
    if name not in __all__:
        raise AttributeError(f"module 'shatterproof' has no attribute {name!r}")
    return getattr(import_module("shatterproof.api"), name)


def __dir__() -> list[str]:
    return list(__all__)
