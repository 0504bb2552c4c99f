"""Statements about all functions on a finite set, or its permutations: by lazy SMT, with an unknown for each value."""

from shatterproof.kernel.api import (
    Argument,
    BySigns,
    Cases,
    Enumerate,
    FiniteFunction,
    List,
    Quantified,
    Value,
    items,
)
from shatterproof.search.prover import Prover, Work
from shatterproof.search.signs.arguments import argument_from
from shatterproof.search.signs.lazy_smt import find_model, prepared
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.trials import try_values


def decide(prover: Prover, goal: Quantified) -> Work[bool]:
    """True if that settles the goal. Where an unknown function cannot be evaluated, all are gone through."""
    if (problem := (yield from prepared(prover, goal))) is None:
        from shatterproof.search.examples import look

        return (yield from look(prover, goal)) or prover.add(Enumerate(prover.name.about(goal)))
    unknown = problem.fresh[0]
    functions = {name: value for name, value in unknown.items() if isinstance(value, FiniteFunction)}
    unknown.update({name: function.images for name, function in functions.items()})  # a model can be read off a list
    smt = LemmaSolver(prover, goal, problem)
    if (model := (yield from find_model(smt))) is False:
        argument = yield from argument_from(prover, goal, (yield from smt.used_lemmas()))
        return isinstance(argument, Argument) and prover.add(BySigns(prover.name.about(goal), argument))
    if model is None:
        return False

    def chosen(image: Value) -> Value:
        return next(value for value, truth in image.table() if smt.holds(truth)) if isinstance(image, Cases) else image

    values = {n: List(map(chosen, v.items)) if isinstance(v, List) else v for n, v in model.values.items()}
    for name, function in functions.items():
        values[name] = FiniteFunction(function.source, List(items(values[name])))
    return (yield from try_values(prover, goal, values))
