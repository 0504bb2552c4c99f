"""`outliers` where the balls leave out many points, and where only a bound is asked for."""

import random
from collections import Counter

import shatterproof as sp


def test_most_outliers_are_counted_by_disjoint_pairs():
    rng = random.Random(0)
    points = [(round(rng.gauss(0, 1000)), round(rng.gauss(0, 1000))) for _ in range(400)]
    result = sp.evaluate("outliers(P, 1, 2000)", P=points)
    [step] = [step for step in result.certificate["steps"] if step["rule"] == "groups"]
    uses = Counter(point for group in step["groups"] for point, _ in group)
    alone = [group for group in step["groups"] if all(uses[point] == 1 for point, _ in group)]
    assert result.value == step["spared"] + 1 > 40
    assert len(alone) > result.value // 2


def test_a_bound_that_is_settled_asks_for_no_value():
    result = sp.evaluate("count(N in samples([0, 5, 10, 11], 3): clusterable(N, 1, 1))")
    assert result.value == 10
    assert "apart" not in {step["rule"] for step in result.certificate["steps"]}
