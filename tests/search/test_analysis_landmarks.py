import random
from fractions import Fraction

from flint import fmpq

from shatterproof.kernel.api import INF, normal
from shatterproof.search.analysis.sample_points import Extent
from shatterproof.search.simplest import simplest


def test_simplest_has_the_least_denominator():
    rng = random.Random(0)
    for _ in range(300):
        low, high = sorted(Fraction(rng.randint(-60, 60), rng.randint(1, 30)) for _ in range(2))
        found = simplest(*(normal(fmpq(end.numerator, end.denominator)) for end in (low, high)))
        found = Fraction(int(found.numerator), int(found.denominator))
        assert low <= found <= high
        assert not any(-(-low * q // 1) <= high * q for q in range(1, found.denominator))


def test_the_middle_is_a_proper_cut():
    rng = random.Random(1)
    for _ in range(2000):
        integer = rng.random() < 0.5
        ends = {
            normal(fmpq(rng.randint(-30, 30)) * fmpq(10) ** rng.choice([0, 0, 1, 7, 0 if integer else -9]))
            for _ in "ab"
        }
        if len(ends) == 2:
            low, high = sorted(ends)
            extent = Extent(rng.choice([low, low, -INF]), rng.choice([high, high, INF]), integer)
            assert extent.can_cut(extent.middle()), extent
            assert not integer or type(extent.middle()) is int
