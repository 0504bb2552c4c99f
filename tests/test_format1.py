"""Certificates of a released format verify in every later release. Never regenerate `format1/`; only add to it."""

from pathlib import Path

import pytest

import shatterproof as sp
from shatterproof.kernel.certificate import load
from shatterproof.kernel.rules import RULES
from shatterproof.kernel.rules.cite import THEOREMS

FROZEN = sorted((Path(__file__).parent / "format1").glob("*.json*"))
LEMMAS = {"identity", "dependence", "inverse", "integer", "skolem", "instantiate", "swap", "flip", "sizes", "declare"}


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.name)
def test_it_still_verifies(path):
    result = sp.verify(path)
    assert (result.verdict, result.reason) == (load(path)["verdict"], None)


def test_every_rule_lemma_and_theorem_is_frozen():
    steps = [step for path in FROZEN for step in load(path)["steps"]]
    assert {step["rule"] for step in steps} == set(RULES)
    assert {step["theorem"] for step in steps if "theorem" in step} == set(THEOREMS)
    assert {key for step in steps for lemma in step.get("lemmas", []) for key in lemma} >= LEMMAS
