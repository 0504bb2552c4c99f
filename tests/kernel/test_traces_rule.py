import random

import pytest

import shatterproof as sp
from forging import genuine, rejection
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.theories.traces.rules import check_complete


def pattern(steps):
    return steps[1]["patterns"][0]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda steps: steps[0]["members"].pop(), "neither listed nor ruled out"),
        (lambda steps: steps[1]["patterns"].pop(), "neither listed nor ruled out"),
        (lambda steps: steps.pop(0), "no trace is listed"),
        (lambda steps: pattern(steps)["inside"].append(4), "no such point"),
        (lambda steps: pattern(steps)["inside"].append(-1), "no such point"),
        (lambda steps: pattern(steps)["inside"].append(pattern(steps)["outside"][0]), "repeats a point"),
        (lambda steps: pattern(steps)["argument"].pop("lemmas"), "there is no proof"),
        (lambda steps: pattern(steps).pop("outside"), "`outside` is missing"),
        (lambda steps: pattern(steps)["outside"].append(pattern(steps)["inside"].pop()), "there is no proof"),
        (lambda steps: steps[1]["patterns"].append([]), "in `patterns`: a value should be of type dict"),
        (lambda steps: steps[1].pop("patterns"), "neither listed nor ruled out"),
        (lambda steps: steps[1].update(about="vc(halfplanes)"), "should be about `trace`"),
    ],
)
def test_rejections(change, reason):
    certificate = genuine("size(trace(halfplanes, grid(2, 2))) = 14")
    change(certificate["steps"])
    assert reason in rejection(certificate)


def test_a_list_that_passes_as_complete_leaves_no_labelling_out():
    rng, passed = random.Random(0), 0
    for _ in range(2000):
        n, patterns = rng.randrange(5), []
        for _ in range(rng.randrange(4)):
            chosen, cut = rng.sample(range(n), rng.randint(min(n, 1), n)), rng.randint(0, n)
            patterns.append((chosen[:cut], chosen[cut:]))
        free = {
            mask
            for mask in range(2**n)
            if not any(all(mask >> i & 1 for i in a) and not any(mask >> i & 1 for i in b) for a, b in patterns)
        }
        listed = sorted(mask for mask in free if rng.random() < 0.9)
        try:
            check_complete(listed, n, patterns)
        except Rejected:
            continue
        passed += 1
        assert set(listed) == free
    assert passed > 500


def test_a_family_without_real_parameters_is_listed_by_the_kernel():
    result = sp.assert_proved("family up = { x : x >= a } for a in 1..4 where a != 2\nsize(trace(up, 1..3)) = 3")
    assert all("patterns" not in step for step in result.certificate["steps"])
    pattern = {"inside": [], "outside": [], "argument": {}}
    steps = [
        step | {"patterns": [pattern]} if step["rule"] == "traces" else step for step in result.certificate["steps"]
    ]
    assert "needs no pattern" in rejection(result.certificate | {"steps": steps})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda patterns: patterns.pop(), "neither listed nor ruled out"),
        (
            lambda patterns: [patterns.remove(p) for p in patterns[:] if p["branch"] == 1],
            "neither listed nor ruled out",
        ),
        (lambda patterns: patterns[0].update(branch=1), "there is no proof"),
        (lambda patterns: patterns[0].pop("branch"), "there is no proof"),
        (lambda patterns: patterns[0].update(branch=2), "no such branch"),
        (lambda patterns: patterns[0].update(branch=False), "neither an integer nor a string"),
    ],
)
def test_each_branch_needs_its_own_patterns(change, reason):
    certificate = genuine("size(trace(stumps(1), 1..4)) = 8")
    change(certificate["steps"][1]["patterns"])
    assert reason in rejection(certificate)
