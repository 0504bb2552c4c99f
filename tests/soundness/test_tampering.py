"""No edit to a genuine certificate makes it prove a false claim, or makes `verify` crash."""

import json

import pytest

import shatterproof as sp
from effort import cases
from shatterproof.kernel.rules import RULES
from shatterproof.kernel.rules.cite import THEOREMS
from tampering import PAIRS, edit, original, pointed


def test_every_rule_and_theorem_is_among_the_originals():
    steps = [step for pair in PAIRS for step in original(pair)["steps"]]
    assert {original(pair)["verdict"] for pair in PAIRS} == {"proved"}
    assert {step["rule"] for step in steps} == set(RULES)
    assert {step["theorem"] for step in steps if "theorem" in step} == set(THEOREMS)


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[0][-40:])
def test_a_certificate_serves_neither_the_false_claim_nor_the_opposite_verdict(pair):
    assert sp.verify(pointed(pair)).verdict == "rejected"
    assert sp.verify(original(pair) | {"verdict": "refuted"}).verdict == "rejected"


def tamper(random):
    pair = random.choice(PAIRS)
    certificate = pointed(pair) if random.random() < 0.8 else original(pair) | {"verdict": "refuted"}
    for _ in range(random.choice([1, 1, 2, 3, 5])):
        edit(random, certificate)
    verdict = sp.verify(certificate, timeout=2).verdict
    assert verdict in ("rejected", "unknown"), json.dumps(certificate)
    return verdict, json.dumps(certificate["steps"])


def test_edited_certificates_are_rejected():
    assert "rejected" in [tamper(random)[0] for random in cases(500)]
