"""A prover and a family to try lower bounds on, apart from any claim."""

from shatterproof.kernel.proof import Memory, Proof
from shatterproof.run.targets import new_scope
from shatterproof.search.prover import Prover, finish
from shatterproof.search.strategies import strategy


def prover_for(family, definitions=""):
    [claim] = new_scope().read(f"{definitions}\n{family}", "<test>")
    proof = Proof(claim.formula, {}, None, Memory())
    prover = Prover(proof, strategy, False, {})
    space, trouble = proof.evaluate()
    if trouble is not False:
        finish(prover.settle(lambda: (True, proof.evaluate()[1])))
    return prover, space
