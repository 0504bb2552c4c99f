"""The side conditions of a `forall`, and sample points by which to tell that an instance will not meet them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from shatterproof.kernel.api import (
    Blocked,
    Env,
    Poly,
    Symbol,
    Term,
    TooLarge,
    Truth,
    Undefined,
    atoms,
    collection,
    instance,
    is_truth,
    ratio,
    reals,
)
from shatterproof.language.syntax import Node
from shatterproof.search.reuse.terms import Terms

Point = dict[Symbol, Term]
_WHOLE, _REAL = (2, 5, 23), (ratio(1, 3), 3, ratio(-1, 3))
_MOST_TRIED, _MOST_SAMPLES = 100, 3


def side_conditions(terms: Terms, binders: Sequence[Node], env: Env) -> Iterator[tuple[str, Truth]]:
    """Each range, and each part of each `where`, with its text."""
    for binder in (binder for binder in binders if binder.free | {binder.name} <= env.keys()):
        domain, *where = binder.args
        with suppress(Blocked, Undefined):
            if (members := terms.value(domain, env)) is not None:
                yield f"{binder.name} in {domain.text}", collection(members).contains(env[binder.name])
        for condition in where:
            for part in condition.args if (condition.kind, condition.name) == ("logic", "and") else [condition]:
                if is_truth(truth := terms.value(part, env)):
                    yield part.text, truth


def samples(terms: Terms, binders: Sequence[Node]) -> list[Point]:
    """A few values of the statement's variables that meet its conditions; perhaps none."""
    symbols = [reals.lone_symbol(value) for value in terms.env.values() if isinstance(value, Poly)]
    symbols = [symbol for symbol in symbols if symbol]
    conditions = [truth for _, truth in side_conditions(terms, binders, terms.env)]
    grid = islice(product(*(_WHOLE if symbol.integer else _REAL for symbol in symbols)), _MOST_TRIED)
    points: Iterable[Point] = (dict(zip(symbols, values, strict=True)) for values in grid)
    return list(islice((point for point in points if not fail_at(conditions, point)), _MOST_SAMPLES))


def fail_at(conditions: Iterable[Truth], point: Point) -> bool:
    for condition in conditions:
        with suppress(Blocked, TooLarge, Undefined):
            if all(isinstance(atom.meaning, Poly) for atom in atoms(condition)) and instance(condition, point) is False:
                return True
    return False
