"""No edit to a genuine certificate makes it prove a false claim, or makes `verify` crash."""

import json
import re
from collections import Counter
from typing import get_args

import pytest

from effort import cases
from forging import rejection, verified
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.theories import AnyStep
from shatterproof.kernel.theories.cited import THEOREMS
from tampering import PAIRS, edit, original, pointed

UNSUPPORTED = re.compile(r"step \d+: \w|the steps (do not settle the claim|lead to another answer)")


def test_every_rule_and_theorem_is_among_the_originals():
    steps = [step for pair in PAIRS for step in original(pair)["steps"]]
    assert {original(pair)["verdict"] for pair in PAIRS} == {"proved"}
    assert {step["rule"] for step in steps} == {step.rule for step in get_args(AnyStep)}
    assert {step["theorem"] for step in steps if "theorem" in step} == set(THEOREMS)


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[0][-40:])
def test_a_certificate_serves_neither_the_false_claim_nor_the_opposite_verdict(pair):
    assert UNSUPPORTED.match(rejection(pointed(pair)))
    assert rejection(original(pair) | {"verdict": "refuted"}) == "the steps lead to another answer"


def tamper(random):
    """How far the certificate gets. Any other exception is a fault of the kernel."""
    pair = random.choice(PAIRS)
    certificate = pointed(pair) if random.random() < 0.8 else original(pair) | {"verdict": "refuted"}
    for _ in range(random.choice([1, 1, 2, 3, 5])):
        edit(random, certificate)
    try:
        with time_limit(0.5):
            verified(certificate)
    except Rejected as rejected:
        return "checked" if UNSUPPORTED.match(str(rejected)) else "refused"
    except OutOfTime:
        return "unknown"
    except Exception as fault:
        raise AssertionError(f"{json.dumps(certificate)} raises {fault!r}") from fault
    raise AssertionError(f"{json.dumps(certificate)} is accepted")


def test_edited_certificates_are_rejected():
    outcomes = Counter(map(tamper, cases(1000)))
    assert outcomes["checked"] > outcomes.total() / 5
