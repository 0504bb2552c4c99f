"""`corpus/format_2` has a certificate for each rule, lemma and field of that format, and each verifies."""

from pathlib import Path

import pytest

from forging import verified
from format_features import features_in, features_of_the_format
from shatterproof.kernel.format import decode, encode
from shatterproof.kernel.format.files import load
from shatterproof.present.explain import explain

FROZEN = sorted((Path(__file__).parent / "corpus" / "format_2").glob("*.json"))


def test_every_feature_of_the_format_is_frozen():
    frozen = set().union(*(features_in(decode(load(path))) for path in FROZEN))
    assert sorted(features_of_the_format() - frozen) == []


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_it_verifies_and_is_explained(path):
    stored = load(path)
    checked = verified(stored)
    assert checked.answer.verdict == stored["verdict"]
    assert encode(decode(stored), stored.get("data", {})) == stored
    assert " ".join(stored["claim"].split()) in " ".join(explain(checked).split())
