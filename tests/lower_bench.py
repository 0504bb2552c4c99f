"""A prover and a family to try lower bounds on, apart from any claim."""

from shatterproof.kernel.api import Blocked, library
from shatterproof.language.scope import Scope
from shatterproof.search.prover import finish
from shatterproof.search.settle import new_prover


def prover_for(term, definitions=""):
    """A prover and the value of the term. Its only steps are those that show a family to be defined."""
    [claim] = Scope(library()).read(f"{definitions}\n{term}", "<test>")
    prover = new_prover(claim.formula)
    value, _ = prover.proof.evaluate()
    if isinstance(value, Blocked):
        value, _ = finished(prover, prover.settle(prover.proof.evaluate))
    return prover, value


def finished(prover, work):
    with prover.proof.in_force():
        return finish(work)
