"""Certificates written by hand, or taken from a true claim and edited; and the kernel's answer to them."""

import copy
import json
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import shatterproof as sp
from shatterproof.kernel.certificate import Answer, Certificate
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.encoding import DEFAULT_ENCODING
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.rules.step import Polynomial, Step
from shatterproof.kernel.format import decode, encode
from shatterproof.kernel.format.files import load
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.kernel.verify import parsed_claim, verify
from shatterproof.language.scope import Scope
from shatterproof.search.derivations import Estimator


@cache
def _found(claim, theorems):
    return json.dumps(sp.check(claim, theorems=theorems).certificate)


def genuine(claim, theorems=False):
    return json.loads(_found(claim, theorems))


def forged(claim, *steps, definitions=(), verdict="proved", encoding=DEFAULT_ENCODING, estimates=()):
    """In its stored form. A step that is not a `Step` is taken for JSON, and goes in as it is."""
    typed = tuple(step for step in steps if isinstance(step, Step))
    texts = {"name": "forged", "claim": claim, "definitions": tuple(definitions)}
    stored = encode(
        Certificate(**texts, answer=Answer(verdict), encoding=encoding, steps=typed, estimates=estimates), {}
    )
    written = iter(stored["steps"])
    return stored | {"steps": [next(written) if isinstance(step, Step) else copy.deepcopy(step) for step in steps]}


def with_estimates(certificate):
    """The same, with every derivation that the search finds for the terms that the kernel asks about."""
    typed, estimator = decode(certificate), Estimator()
    proof = Proof(parsed_claim(typed.claim, typed.definitions), Setting(estimates=estimator))
    with suppress(Rejected):
        for step in typed.steps:
            proof.add(step)
        proof.evaluate()
    return encode(replace(typed, estimates=tuple(estimator.found.items())), {})


def verified(certificate):
    """By the kernel alone, from the stored form or from a file."""
    return verify(decode(load(certificate) if isinstance(certificate, Path) else certificate))


def rejection(certificate):
    with pytest.raises(Rejected) as raised:
        verified(certificate)
    return str(raised.value)


def refusal(certificate):
    """As a user gets it."""
    result = sp.verify(certificate)
    assert result.verdict == "rejected"
    return result.reason


def proof_of(text):
    """With no step yet, and with the search's estimates."""
    [claim] = Scope(library()).read(text, "<test>")
    return Proof(claim.formula, Setting(estimates=Estimator()))


def checked(family, definitions, step):
    """The facts after one step, and the family."""
    proof = proof_of(f"{definitions}\n{family}")
    proof.add(step)
    return proof.facts, proof.evaluate()[0]


def linear(constant=0, **coefficients):
    """A polynomial as a step states it."""
    return Polynomial.of(sum((variable(name).term * c for name, c in coefficients.items()), constant))
