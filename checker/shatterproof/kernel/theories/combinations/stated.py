"""Families, terms and conditions that a step writes out, since the claim has no name for them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, variables_of
from shatterproof.kernel.core.errors import Blocked, Undefined, require
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.families import make_family
from shatterproof.kernel.core.evaluator.functions import Call, builtin, library
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.logic.circuit import Truth, atoms
from shatterproof.kernel.core.rules.step import Context
from shatterproof.kernel.core.values.comparison import real, truth
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.text import applied
from shatterproof.language.errors import InputError, Place
from shatterproof.language.scope import QUALIFIER, Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import Node

_ONLY_THESE = "a term or a condition should depend on its own real variables alone"
_HEAD = "family family_of = "
_BY_NAME = "define it with `family NAME = ...`"


@builtin("family_of(TEXT): the family that `family NAME = TEXT` would define before any other name", informed=True)
def _family_of(call: Call, _: Conditions, text: Value) -> Value:
    """The text alone fixes the family: it sees no definition, no data and no fact.

    It must leave nothing open, since no step can be about a part of it. Without quotes it can name no file and hold no
    other such text, and the call that names the family reads back as itself.
    """
    if type(text) is not str:
        raise Undefined('a text should stand here, such as "{ x : x >= a } for a"')
    if not set(text).isdisjoint('"\r\n'):
        raise InputError(f"the text of a family is one line without quotes; otherwise {_BY_NAME}")
    evaluator, name = Evaluator(Knowledge({}), call.data, {}), applied(QUALIFIER + "family_of", text)
    try:
        with suppress(Blocked):
            family, failure = with_failure(partial(make_family, evaluator, _parsed_family(text), {}, name))
            if failure is False:
                return family
    except InputError as error:
        error.place = _place_in(call.node.args[0], error.place)
        raise
    raise InputError(f"it takes a proof to evaluate this family, or to see that it has a value everywhere; {_BY_NAME}")


def _parsed_family(text: str) -> Node:
    try:
        return Scope(library(standard=False)).define(Source(_HEAD + text, "<step>")).body
    except InputError as error:
        if not error.message.startswith("unknown name"):
            raise
        unknown = error.message.partition(":")[0]
        raise InputError(f"{unknown}: this text sees built-in names only; otherwise {_BY_NAME}", error.place) from None


def _place_in(argument: Node, inner: Place | None) -> Place:
    """Where a place in the text is in the source, if the text is typed there."""
    if argument.kind != "text" or inner is None:
        return argument.place
    return argument.source.place(argument.span[0] + max(0, inner.column - len(_HEAD)))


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
