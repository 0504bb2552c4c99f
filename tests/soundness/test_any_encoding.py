"""A certificate chooses its own encoding, so every choice must leave each claim its meaning."""

from collections import Counter
from contextlib import suppress
from dataclasses import fields

from effort import cases
from random_claims import Claims, meaning
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.encoding import Encoding
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.language import limits
from shatterproof.language.scope import Scope


def compare(random):
    """With no threshold above zero, even a range of two items is left to a step."""
    claims = Claims(random)
    formula = claims.term("formula", 3, {})
    [claim] = Scope(library()).read(text := claims.text(formula.text), "<test>")
    chosen = Encoding(*(random.choice([0, 0, 1, 2, limits.ITEMS]) for _ in fields(Encoding)))
    with suppress(Undefined, TooLarge, OutOfTime), time_limit(0.5):
        value, failure = Proof(claim.formula, Setting(encoding=chosen)).evaluate()
        if isinstance(value, bool) and failure is False:
            assert value is meaning(formula)[0], f"{text} with {chosen}"
            return "settled"
    return "open"


def test_random_claims_keep_their_meaning():
    outcomes = Counter(map(compare, cases(250)))
    assert outcomes["settled"] > outcomes["open"]
