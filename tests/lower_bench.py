"""A prover and a family to try lower bounds on, apart from any claim."""

from shatterproof.kernel.proof import Cache, Proof
from shatterproof.run.jobs import new_scope
from shatterproof.search.prover import Prover
from shatterproof.search.strategies import strategy


def prover_for(term, definitions=""):
    """A prover with no facts, and the value of the term."""
    [claim] = new_scope().read(f"{definitions}\n{term}", "<test>")
    proof = Proof(claim.formula, {}, None, Cache())
    return Prover(proof, strategy, False, {}), proof.evaluate()[0]


def checked(family, definitions, **step):
    """The facts after one step, and the family."""
    prover, space = prover_for(family, definitions)
    prover.proof.add(step)
    return prover.facts, space
