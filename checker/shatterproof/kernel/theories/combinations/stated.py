"""Families, terms and conditions that a step writes out, since the claim has no name for them."""

from collections.abc import Sequence

from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, variables_of
from shatterproof.kernel.core.errors import Undefined, require
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.families import make_family
from shatterproof.kernel.core.evaluator.functions import Call, builtin, library
from shatterproof.kernel.core.logic.circuit import Truth, atoms
from shatterproof.kernel.core.rules.step import Context
from shatterproof.kernel.core.values.comparison import real, truth
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.text import applied
from shatterproof.language.scope import QUALIFIER, Scope
from shatterproof.language.source import Source

_ONLY_THESE = "a term or a condition should depend on its own real variables alone"


@builtin("family_of(TEXT): the family that `family NAME = TEXT` defines, with built-in functions only", informed=True)
def _family_of(call: Call, wd: Conditions, text: Value) -> Value:
    if type(text) is not str:
        raise Undefined('a text should stand here, such as "{ x : x >= a } for a"')
    body = Scope(library(standard=False)).define(Source(f"family F = {text}", "<step>")).body
    return make_family(Evaluator(call.facts, call.data, {}), body, {}, applied(QUALIFIER + "family_of", text), wd)


def stated_terms(context: Context, texts: Sequence[str], variables: Sequence[Symbol], wd: Conditions) -> list[Term]:
    """Real terms in these variables. Where one has no value, `wd` fails."""
    terms = [real(_value(context, text, variables, wd)) for text in texts]
    require(all(variables_of(term) <= set(variables) for term in terms), _ONLY_THESE)
    _require_signs(wd.failure, variables)
    return terms


def stated_condition(context: Context, text: str, variables: Sequence[Symbol], wd: Conditions) -> Truth:
    """A formula over the signs of terms in these variables. Where it has no value, `wd` fails."""
    condition = truth(_value(context, text, variables, wd))
    _require_signs(condition, variables)
    _require_signs(wd.failure, variables)
    return condition


def _value(context: Context, text: str, variables: Sequence[Symbol], wd: Conditions) -> Value:
    node = Scope(library(standard=False)).term(Source(text, "<step>"), variables)
    return context.evaluator.value(node, {variable: variable.term for variable in variables}, wd)


def _require_signs(formula: Truth, variables: Sequence[Symbol]) -> None:
    meanings = [atom.meaning for atom in atoms(formula)]
    require(all(isinstance(p, Poly) and p.variables <= set(variables) for p in meanings), _ONLY_THESE)
