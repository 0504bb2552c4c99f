"""Terms for the variables of a statement that a model denies."""

from shatterproof.kernel.circuit import Bit
from shatterproof.search.algebra import Values
from shatterproof.search.draft import Draft
from shatterproof.search.prover import Work


def instantiate_by_form(draft: Draft, statement: Bit) -> bool:
    return False


def instantiate_by_model(draft: Draft, statement: Bit, values: Values) -> Work[bool]:
    yield
    return False
