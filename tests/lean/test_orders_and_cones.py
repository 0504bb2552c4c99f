"""Upper bounds by unavoidable patterns and by normal cones, in Lean."""

from dataclasses import replace
from unittest.mock import patch

import pytest
from running import assert_accepted, needs_lean, verified

from shatterproof.kernel.api import Argument, GrowthAtMost, NormalCones
from shatterproof.language.errors import InputError
from shatterproof.lean import development, sat
from shatterproof.lean.assembly import assemble
from shatterproof.lean.export import export
from shatterproof.lean.normal_cones import by_normal_cones
from shatterproof.lean.orders import by_patterns

TWO_QUADRANTS = """
family F = { (x, y) : (x <= a and s*y <= c) or (x >= b and y >= d) } for a, b, c, d, s in {-1, 1} where b <= a
claim quadrants: vc(F) < 6
"""
RIGHT_ANGLES = """
family G = { (x, y) : a <= x + t*y and c < 2*y - 2*t*x } for t, a, c
claim right_angles: vc(G) < 6
"""


def exported_with(prover, claim, change=lambda step: step):
    """By this prover alone, which is handed the claim's step after the change."""

    def changed(dev, fact, accepted):
        return prover(dev, fact, replace(accepted, step=change(accepted.step)))

    [checked] = verified(claim, theorems=False)
    export(checked)  # so that all provers are entered in the table before it is patched
    with patch.dict(development._PROVERS, {GrowthAtMost: [(0, changed)]}):
        return export(checked)


def cones(degrees, *labellings):
    return lambda step: NormalCones(step.about, (((0, 0), (0, degrees)),), labellings, Argument())


@needs_lean
def test_lean_accepts_both_rules(monkeypatch):
    monkeypatch.setattr(sat, "MOST_KERNEL_HINTS", 5000)  # so that the patterns are refuted in halves
    by_orders = exported_with(by_patterns, TWO_QUADRANTS)
    text = assemble([by_orders, exported_with(by_normal_cones, RIGHT_ANGLES, cones(270, (0, 2, 4)))])
    for theorem in "not_givesAll_of_patterns", "givesPattern_halves", "not_givesAll_of_normalCones":
        assert text.count(f"View.{theorem}") >= 2
    assert_accepted(text)


@pytest.mark.parametrize(
    ("claim", "change", "prover", "reason"),
    [
        (TWO_QUADRANTS, lambda step: replace(step, patterns=step.patterns[:1]), by_patterns, "not refuted"),
        (RIGHT_ANGLES, cones(270, (0, 2)), by_normal_cones, "no sign lemmas"),
        (RIGHT_ANGLES, cones(90, (0, 2, 4)), by_normal_cones, "no sign lemmas"),
        (RIGHT_ANGLES, cones(60, (0, 2)), by_normal_cones, "not a multiple of 90"),
    ],
    ids=["too few patterns", "too few labellings", "a false angle", "no right angle"],
)
def test_what_does_not_suffice_is_not_covered(claim, change, prover, reason):
    with pytest.raises(InputError, match=reason):
        exported_with(prover, claim, change)
