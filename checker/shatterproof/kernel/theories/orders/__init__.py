"""Families that see only the order of the points along a few keys, such as unions of rectangles."""

from typing import TypeAlias

from shatterproof.kernel.theories.orders.rules import UnavoidablePatterns

OrderStep: TypeAlias = UnavoidablePatterns
