"""Skolem functions, given as terms: a witness of an `exists` in the variables of the `forall` around it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from shatterproof.kernel.core.algebra.numbers import Rational, is_rational, rank
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.binders import Quantified, bindings, is_small
from shatterproof.kernel.core.evaluator.definedness import fresh_name
from shatterproof.kernel.core.evaluator.statements import Env
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, implies, negate
from shatterproof.kernel.core.rules.step import Binders, Context, Named, Step
from shatterproof.kernel.core.rules.witness import given
from shatterproof.kernel.core.signs.possible import interior
from shatterproof.kernel.core.spaces.domains import IntegerRange, Reals
from shatterproof.kernel.core.values.collections import Collection
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Entry
from shatterproof.kernel.facts import Fact
from shatterproof.kernel.theories.analysis.covering import extent, within
from shatterproof.language.syntax import QUANTIFIERS, Node


@dataclass(frozen=True)
class WitnessChoice:
    terms: Named[str]
    """For each variable that needs a witness, a term in the variables around it."""


@dataclass(frozen=True)
class WitnessTerms(Step):
    """A `forall` holds whose body is an `exists`; or an `exists` fails whose body is a `forall`.

    The `cuts` divide the range of each real variable into points and open intervals. On each cell, with symbols for the
    variables, one of the `choices` has a value, is in range, and decides the inner quantifier. Further quantifiers
    directly inside that one are treated alike. A witness comes before the variables inside it, so it must serve for all
    their values by itself: two witnesses that each serve for some of them show nothing.
    """

    rule = "witness_terms"
    about: Binders
    choices: tuple[WitnessChoice, ...]
    cuts: Named[tuple[Rational, ...]] = ()

    def check(self, context: Context) -> list[Fact]:
        goal = context.to_refute(self.about)
        assert isinstance(goal, Quantified)
        require(type(goal) is Quantified and goal.node.name in QUANTIFIERS, "this step should be about a quantifier")
        shown = self._everywhere(context, goal.node, goal.left, dict(goal.env), goal.node.name == "forall", context.wd)
        require(shown, "the terms are not shown to be witnesses everywhere")
        return goal.refuted()

    def _shown(self, context: Context, node: Node, env: Env, truth: bool, wd: Conditions) -> Truth:
        """A condition under which the formula has this truth value."""
        if _is_universal(node, truth):
            return self._everywhere(context, node, len(node.args) - 1, env, truth, wd)
        if not _is_universal(node, not truth):
            holds = context.evaluator.truth(node, env, wd)
            return holds if truth else negate(holds)
        tries = (tolerantly(partial(self._at, context, node, env, truth, each.terms), False) for each in self.choices)
        return any_of(all_of((shown, negate(failure))) for shown, failure in tries)

    def _everywhere(self, context: Context, node: Node, left: int, env: Env, truth: bool, wd: Conditions) -> Truth:
        cells = bindings(context.evaluator, node.args[-1 - left : -1], env, partial(self._cells, node), wd)
        return all_of(
            implies(guard, wd.under(guard, partial(self._shown, context, node.args[-1], cell, truth), False))
            for cell, guard, _ in cells
        )

    def _at(self, context: Context, node: Node, env: Env, truth: bool, choice: Named[str], wd: Conditions) -> Truth:
        texts = {name: text for name, text in choice if any(name == binder.name for binder in node.args[:-1])}
        values = {name: context.evaluator.value(context.parse(t, tuple(env)), env, wd) for name, t in texts.items()}
        found = bindings(context.evaluator, node.args[:-1], env, partial(given, values), wd)
        return any_of(
            all_of((guard, wd.under(guard, partial(self._serves, context, node.args[-1], inner, truth), False)))
            for inner, guard, _ in found
        )

    def _serves(self, context: Context, body: Node, env: Env, truth: bool, wd: Conditions) -> Truth:
        """As `_shown`, for the body at a witness. This enters a disjunction, so no inner variable may be left in it."""
        if not _is_universal(body, truth):
            return self._shown(context, body, env, truth, wd)
        shown, failure = tolerantly(partial(self._shown, context, body, env, truth), False)
        return shown is True and failure is False

    def _cells(self, node: Node, name: str, domain: Collection) -> Iterable[Entry]:
        """A chooser. What it gives can stand for every member of the domain."""
        if is_small(domain) or not isinstance(domain, Reals) or isinstance(domain, IntegerRange):
            return within({}, "bound", fresh_name(name, node), domain)
        low, high = extent({}, name, domain)
        inside = (cut for cut in dict(self.cuts).get(name, ()) if rank(low) < rank(cut) < rank(high))
        ends = sorted({low, *inside, high}, key=rank)
        between = (interior(fresh_name(name, node), *pair, 0) for pair in pairwise(ends))
        return [(value, domain.contains(value)) for value in (*filter(is_rational, ends), *between)]


def _is_universal(node: Node, truth: bool) -> bool:
    """Whether it is a quantifier that has this truth value only if its body has it at every binding."""
    return (node.kind, node.name) == ("binding", "forall" if truth else "exists")
