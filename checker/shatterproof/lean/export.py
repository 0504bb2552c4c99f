"""From a verified certificate to the Lean declarations that state and prove its claim."""

import pkgutil
import sys
from importlib import import_module

from shatterproof import lean
from shatterproof.kernel.api import Value, Verified
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Node
from shatterproof.lean.assembly import PLACEHOLDER, Export
from shatterproof.lean.bounds import denial
from shatterproof.lean.brackets import infix, negated
from shatterproof.lean.claims import proof_of, statement
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.logic import against_numeral


def export(verified: Verified, native: bool = False) -> Export:
    """Raises an `InputError` that names the part which is not covered."""
    for module in pkgutil.iter_modules(lean.__path__):  # each enters what it covers in the tables
        import_module(f"{lean.__name__}.{module.name}")
    most_digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # numbers are written out in full, and the kernel has limited them
    try:
        with verified.proof.in_force():
            return _export(Development(verified.proof, native), verified)
    except NotCovered as refusal:
        raise InputError(f"`{verified.certificate.name}`: the export to Lean does not cover {refusal}") from None
    finally:
        sys.set_int_max_str_digits(most_digits)


def _export(dev: Development, verified: Verified) -> Export:
    certificate, claim, truth = verified.certificate, verified.proof.claim, verified.value
    said = f"`{claim.text}`" if truth is not False else f"It is false that `{claim.text}`"
    if not isinstance(truth, bool):
        claim, truth = _equation(claim, truth), True
        said = f"`{claim.text} = {certificate.answer.value}`"
    elif not truth and (opposite := denial(dev, claim)):
        claim, truth = opposite, True
    stated = statement(dev, claim, {})
    proof = proof_of(dev, claim, {}, truth)
    stated, assumed = stated if truth else negated(stated), dev.assumed_in(proof)
    for name in reversed(assumed):
        stated, proof = infix(dev.hypotheses[name], "→", stated), f"fun {name} => {proof}"
    key = dev.proposition(certificate.name, stated, f"{certificate.title}: {said}" if certificate.title else said)
    theorem = dev.declare("claim", lambda name: f"theorem {name} : {key} :=\n  {proof}")
    names = tuple(dev.declarations[_placeholder(dev.hypotheses[name])].name for name in assumed)
    return Export(dev.declarations, tuple(dev.libraries), _placeholder(key), _placeholder(theorem), names)


def _placeholder(term: str) -> str:
    return str(PLACEHOLDER.findall(term)[0])


def _equation(term: Node, value: Value) -> Node:
    """The claim that a term has its value."""
    if type(value) is not int or value < 0:
        raise NotCovered(f"`{term.text}`, whose value is not known to be a natural number")
    return against_numeral(term, "=", value)
