"""A step names a large system by a part of the claim, and does not write it out."""

import pytest

from shatterproof.kernel.api import Proof, Setting, library
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.search.naming import Namer


def name_of(term, claim):
    scope = Scope(library())
    proof = Proof(scope.term(Source(claim, "<test>")), Setting())
    proof.evaluate()
    system, _ = proof.evaluate(scope.term(Source(term, "<test>")))
    return Namer(proof).text(system), system, proof


@pytest.mark.parametrize(
    ("term", "claim"),
    [
        ("parities(7)", "vc(parities(7)) = 7"),
        ("dual(parities(7))", "forall n in 6..7: vc(dual(parities(n))) = n"),
    ],
)
def test_a_large_system_is_named_with_values_for_its_variables(term, claim):
    assert name_of(term, claim)[0] == term


def test_a_name_that_would_mean_something_else_is_not_used():
    """The `n` that `count` binds is not the outer one."""
    text, system, proof = name_of("parities(7)", "forall n in {6}: vc(parities(n + count(n in {1}: n = 1))) = 7")
    assert proof.evaluate(proof.scope.term(Source(text, "<test>")))[0] == system
