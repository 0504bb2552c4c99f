"""A value is closed only if it is known to depend on nothing."""

import pytest

from shatterproof.kernel.core.logic.circuit import new_atom
from shatterproof.kernel.core.spaces.families import Closure, Family
from shatterproof.kernel.core.values.collections import List
from shatterproof.kernel.core.values.kinds import Structure
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.theories.systems.terms import SetTerm


class Unheard(Structure):
    """A class that says nothing of its parts."""


@pytest.mark.parametrize("value", [Unheard(), SetTerm("constant", ("A",), 1), new_atom(None)])
def test_what_is_not_known_to_be_closed_is_open(value):
    assert not any(map(is_closed, (value, (1, value), List([value]))))


def test_families_are_closed():
    family = Family(1, True, (), "F", ("x",))
    assert is_closed((family, Closure(family, True, "intersections(F, inf)")))
