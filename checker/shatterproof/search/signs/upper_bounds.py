"""Upper bounds on growth by CEGAR: no n points have more than so many traces.

The solver proposes signs for the points. A theory then finds a labelling that those signs make impossible, and only
that labelling gets parameters and lemmas.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import comb
from typing import Protocol

from shatterproof.kernel.api import Exceeds, Family, FewTraces, Polynomial, Term
from shatterproof.search.prover import Prover, Work
from shatterproof.search.signs.arguments import SkolemLemma, argument_from
from shatterproof.search.signs.collinear import OUTER_AND_ALL, by_collinearity, may_lie_on_lines
from shatterproof.search.signs.decomposition import is_separable, member_atoms
from shatterproof.search.signs.dependences import dependence_identities, dependent_spans
from shatterproof.search.signs.labellings import Labellings
from shatterproof.search.signs.lazy_smt import find_model
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.order_types import OrderTypeTheory, sort_keys
from shatterproof.search.signs.parities import by_parity, parity_in
from shatterproof.search.signs.separable import SeparableTheory, sort_key
from shatterproof.search.signs.slopes import by_changes, by_slopes, has_slopes
from shatterproof.search.signs.whole_numbers import cut_off, is_mixed_integer

Route = tuple[Callable[[Labellings], Work[bool]], Term | None]
"""A way to add lemmas, true if these leave no model; and the `key` by which it has the points sorted."""

_MOST_EAGER_LEMMAS = 20_000
_MOST_WITHOUT_A_THEORY = 3
_MOST_WITH_INTEGERS = 4
_ROUNDS_IN_A_SLICE = 10


class Theory(Protocol):
    def impossible(self, masks: Iterable[int]) -> Iterator[int] | None:
        """Those that the last model's points do not allow; None if a lemma against these points was added instead."""

    def add(self, mask: int) -> Work[None]:
        """Name a member for the labelling, and add the lemmas that bear on it."""


def refute_growth(prover: Prover, family: Family, n: int, bound: int) -> Work[FewTraces | None]:
    """The step which shows that no n points have more than `bound` traces, if one is found.

    Against shattering it may be about fewer points.
    """
    if bound == 2**n - 1 and (parity := parity_in(family, n)):
        n = len(parity.basis) + 1
        bound = 2**n - 1
    for refuted, goal in _attempts(family, n, bound):
        members = Labellings(LemmaSolver(prover, goal), goal)
        if (yield from refuted(members)):
            return (yield from _written(members, goal))
    return None


def _attempts(family: Family, n: int, bound: int) -> Iterator[tuple[Callable[[Labellings], Work[bool]], Exceeds]]:
    """On the line, one forbidden pattern is enough against shattering, so each is tried by itself."""
    shattering, masks = bound == 2**n - 1, tuple(range(2**n))
    if n > 1 and has_slopes(family):
        for listed in [(mask,) for mask in by_changes(masks, n)[: 2 * n]] if shattering else [masks]:
            yield by_slopes, Exceeds(family, n, bound, listed, None)
    if n == 3 and shattering and may_lie_on_lines(family):
        yield by_collinearity, Exceeds(family, n, bound, OUTER_AND_ALL, None)
    for refuted, key in _routes(family, n, shattering):
        yield refuted, Exceeds(family, n, bound, masks, key)


def _routes(family: Family, n: int, shattering: bool) -> list[Route]:
    """Those that apply, the likeliest first."""
    routes: list[Route]
    if is_separable(family):
        routes = [(partial(_by_cegar, SeparableTheory, shattering), sort_key(family, shattering))]
    else:
        routes = [(partial(_by_cegar, OrderTypeTheory, shattering), key) for key in sort_keys(family)]
    polynomials = member_atoms(family)
    lemmas = sum(comb(n, len(cancelled) + 1) for h in polynomials for _, cancelled in dependent_spans(family, h))
    if 0 < lemmas << n <= _MOST_EAGER_LEMMAS:
        routes.insert(0 if len(polynomials) == 1 and shattering else len(routes), (_by_dependence, 0))
    if shattering and (parity := parity_in(family, n)):
        routes.insert(0, (partial(by_parity, parity), 0))
    if n <= _MOST_WITH_INTEGERS and is_mixed_integer(family):
        routes.append((_by_rounding, family.point[0].term))
    elif n <= _MOST_WITHOUT_A_THEORY:
        routes.append((_by_algebra, family.point[0].term))
    return routes


def _by_cegar(theory_of: Callable[[Labellings], Theory], shattering: bool, members: Labellings) -> Work[bool]:
    """Against shattering one impossible labelling is enough for each model; a count needs them all."""
    theory, rounds = theory_of(members), 0
    while (yield from members.smt.solve()):
        if (rounds := rounds + 1) % _ROUNDS_IN_A_SLICE == 0:
            yield
        if (found := theory.impossible(members.claimed())) is not None:
            if not (masks := list(islice(found, 1 if shattering else None))):
                return False
            for mask in masks:
                yield from theory.add(mask)
    return True


def _by_dependence(members: Labellings) -> Work[bool]:
    smt, family = members.smt, members.family
    identities = [i for h in member_atoms(family) for i in dependence_identities(smt, family, h, members.rows)]
    return members.refuted_by(identities)


def _by_algebra(members: Labellings) -> Work[bool]:
    return (yield from find_model(members.smt)) is False


def _by_rounding(members: Labellings) -> Work[bool]:
    return (yield from find_model(members.smt, cut=cut_off)) is False


def _written(members: Labellings, goal: Exceeds) -> Work[FewTraces | None]:
    """The step lists only the labellings that the argument uses."""
    lemmas = yield from members.smt.used_lemmas()
    if not all(h.plain for h in member_atoms(goal.family)):
        # The members declare the function symbols, such as ln(x), that other lemmas mention.
        lemmas.sort(key=lambda lemma: not isinstance(lemma, SkolemLemma))
    named = {lemma.statement for lemma in lemmas if isinstance(lemma, SkolemLemma)}
    listed = tuple(sorted(mask for mask, truth in members.statements.items() if truth is False or truth in named))
    prover, key = members.smt.prover, None if goal.key is None else Polynomial.of(goal.key)
    argument = yield from argument_from(prover, replace(goal, labellings=listed), lemmas)
    about = prover.name.call("growth", goal.family, goal.n)
    return None if argument is None else FewTraces(about, goal.bound, listed, argument, key)
