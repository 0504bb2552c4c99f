"""Random terms on random pieces: whatever the kernel says of a piece must hold at each point sampled from it."""

import random
from collections import Counter
from contextlib import suppress

import mpmath
import pytest

import random_terms as oracle
import shatterproof as sp
from forging import proof_of
from shatterproof.kernel.core.algebra import ranges
from shatterproof.kernel.core.algebra.numbers import is_infinite
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.signs.atoms import sign_of
from shatterproof.kernel.core.signs.possible import possible_signs
from shatterproof.kernel.core.values.kinds import Cases

RELATIONS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "!=": {-1, 1}}


def random_case(seed):
    rng = random.Random(seed)
    box = {name: oracle.random_range(rng) for name in rng.choice(["x", "x", "x", "xy"])}
    gap = oracle.random_gap(rng, box)
    return rng, box, gap, f"seed {seed}: {oracle.text(gap)} on {box}"


def check_piece(seed):
    """Returns how many signs were left open, or None if the term cannot be built."""
    rng, box, gap, case = random_case(seed)
    symbols = oracle.variables(box)
    if (built := oracle.built(gap, symbols)) is None or isinstance(built[0], Cases):
        return None
    term, failure = built
    signs, (low, high), formulas = possible_signs(term), ranges.enclose(term, 80), sign_of(term)
    for point, value in oracle.samples(rng, gap, box):
        if oracle.at(failure, symbols, point) is not False:  # no verdict rests on such a point, as for x^y at (-1, -1)
            continue
        assert value is not None, f"{case}: no value at {point}"
        assert mpmath.sign(value) in signs, f"{case}: {value} at {point}"
        with mpmath.workdps(oracle.DIGITS):
            for side, end in ((1, low), (-1, high)):
                if not is_infinite(end) and (end := ranges.exact(end)) is not None:
                    end = mpmath.mpf(int(end.numerator)) / int(end.denominator)
                    assert side * (value - end) > -oracle.TIE, f"{case}: {value} at {point}"
        for formula, truth in zip(formulas, (value > 0, value < 0), strict=True):
            assert oracle.at(formula, symbols, point) is not (not truth), f"{case}: {value} at {point}"
    return len(signs)


def check_claim(seed, timeout=0.25):
    """Returns the verdict. The relation is one that holds at the first sample, so that many claims are true."""
    rng, box, gap, case = random_case(seed)
    seen = list(oracle.samples(rng, gap, box))
    first = next((mpmath.sign(value) for _, value in seen if value is not None), 0)
    relation = rng.choice([relation for relation, signs in RELATIONS.items() if first in signs])
    binders = []
    for name, (low, high, integer) in box.items():
        low, high = "-inf" if low is None else low, "inf" if high is None else high
        binders.append(f"{name} in {low}..{high}" if integer else f"{name} in reals({low}, {high})")
    try:
        result = sp.check(f"forall {', '.join(binders)}: {oracle.text(gap)} {relation} 0", timeout=timeout)
    except (Undefined, TooLarge):
        return "error"
    if result.verdict == "proved":
        for point, value in seen:
            assert value is not None and mpmath.sign(value) in RELATIONS[relation], f"{case} {relation}: at {point}"
    if result.verdict == "refuted" and set(result.counterexample or ()) == set(box):
        with suppress(oracle.OutOfReach, ValueError):  # an irrational point is not read
            assert mpmath.sign(oracle.value(gap, result.counterexample)) not in RELATIONS[relation], case
    assert result.verdict != "rejected", case
    return result.verdict


@pytest.mark.parametrize("batch", range(4))
def test_signs_and_bounds_hold_at_sampled_points(batch):
    with proof_of("true").in_force():
        left_open = Counter(map(check_piece, range(100 * batch, 100 * batch + 100)))
    assert left_open[1] + left_open[2] > 30


def test_verdicts_agree_with_sampled_points():
    verdicts = Counter(map(check_claim, range(80)))
    assert verdicts["proved"] > 10 and verdicts["refuted"] > 10
