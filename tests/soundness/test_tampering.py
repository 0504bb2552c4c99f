"""No edit to a genuine certificate makes it prove a false claim, or makes `verify` crash."""

import json
import re
from collections import Counter

import pytest

import shatterproof as sp
from effort import cases
from forging import rejection, verified
from format_features import features_in, features_of_the_format
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.format import decode
from tampering import PAIRS, edit, mutated, original, pointed

UNSUPPORTED = re.compile(r"step \d+: \w|the steps (do not settle the claim|lead to another answer)")


def test_every_rule_lemma_law_and_inference_is_among_the_originals():
    """These are the records of the format, and the words that its fields may hold. A slice is only ever in a file."""
    wanted = {feature for feature in features_of_the_format() if "=" in feature or "." not in feature}
    found = set().union(*(features_in(decode(original(pair))) for pair in PAIRS))
    assert {original(pair)["verdict"] for pair in PAIRS} == {"proved"}
    assert wanted - found == {"Answer.verdict=refuted", "Answer.verdict=unknown"}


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
    outcomes = Counter(map(tamper, cases(500)))
    assert outcomes["checked"] > outcomes.total() / 5


def mutate(random):
    """A changed claim may still be true. If its steps still verify, the search must find no counterexample or error."""
    certificate = mutated(random, original(random.choice(PAIRS)))
    try:
        with time_limit(0.5):
            verified(certificate)
    except (Rejected, OutOfTime):
        return "rejected"
    text = "\n".join([*certificate["definitions"], certificate["claim"]])
    try:
        assert sp.check(text, timeout=0.2).verdict != "refuted", text
    except sp.InputError:  # the search may meet a binding without a value before the example that decides
        assert "exists" in certificate["claim"], text
    return "accepted"


def test_no_certificate_serves_a_changed_claim_that_is_refuted():
    outcomes = Counter(map(mutate, cases(50)))
    assert outcomes["rejected"] > outcomes["accepted"]
