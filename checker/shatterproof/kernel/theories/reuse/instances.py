"""Universal instantiation: what a proved `forall` says at given terms, as a formula to be added to a statement."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, variable, variables_of
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.binders import Quantified, is_small
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.statements import Chooser, Env, Evaluating, Exists
from shatterproof.kernel.core.logic.circuit import (
    Literal,
    Truth,
    all_of,
    any_of,
    atoms,
    implies,
    negate,
    replace_atoms,
)
from shatterproof.kernel.core.rules.problem import has_value
from shatterproof.kernel.core.rules.witness import given
from shatterproof.kernel.core.signs.atoms import sign_atoms
from shatterproof.kernel.core.signs.possible import unestimated
from shatterproof.kernel.core.spaces.domains import Reals
from shatterproof.kernel.core.values.collections import Collection
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.language.syntax import Node


def universal_parts(claim: Node) -> list[Node]:
    """The `forall`s that a claim is the conjunction of, perhaps with other formulas. Each is true if the claim is."""
    tick()
    if (claim.kind, claim.name) == ("logic", "and"):
        return [part for arg in claim.args for part in universal_parts(arg)]
    if claim.definition and not claim.args:
        return universal_parts(claim.definition.body)
    return [claim] if (claim.kind, claim.name) == ("binding", "forall") else []


def instance_of(evaluator: Evaluating, proved: Node, terms: Mapping[str, Node], env: Env) -> Truth:
    """That the terms are no counterexample to a `forall`, which holds for all values of `env` if that is true.

    A counterexample is defined, lies in its domain (so it is whole if that is of integers), meets each `where`, and
    makes the body false. The terms are evaluated first, in `env`, so the `forall` captures none of their variables.
    """

    def counterexample(wd: Conditions) -> Truth:
        values = {name: evaluator.value(term, env, wd) for name, term in terms.items()}
        return Quantified.of(proved, len(proved.args) - 1, {}).holds(evaluator, partial(given, values), wd)

    with unestimated():
        found, failure = tolerantly(counterexample, False)
    return any_of((failure, negate(found)))


@dataclass(frozen=True, eq=False)
class WithInstances(Exists):
    """A statement together with formulas that are true at each of its bindings, so that it says no more than before.

    As in every refutation, a binding at which the statement has no value counts as one that exists.
    """

    sort = "with instances"
    goal: Quantified
    instances: Sequence[tuple[Node, Mapping[str, Node]]]
    """Each a true `forall`, and terms for its variables."""

    @property
    def parts(self) -> tuple[Value, ...]:
        return self.goal.parts

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        env, guards = dict(self.goal.env), dict[str, Truth]()

        def noting(name: str, domain: Collection) -> Iterable[Entry] | None:
            chosen = choose(name, domain)
            if chosen is not None and not is_small(domain):
                [(env[name], inside)] = chosen = list(chosen)
                guards[name] = _is_genuine(env[name], domain, inside)
            return chosen

        formulas = [any_of(tolerantly(partial(self.goal.holds, evaluator, noting), False))]
        apart = Evaluator(evaluator.facts, evaluator.data, {})  # remembers nothing that was worked out with estimates
        for proved, terms in self.instances:
            used = {name for term in terms.values() for name in term.free}
            require(used <= env.keys(), "a term has a variable whose values are listed")
            guard = all_of(guards[name] for name in used & guards.keys())
            formulas.append(implies(guard, instance_of(apart, proved, terms, env)))
        return _with_quantities_as_variables(evaluator, all_of(formulas))


def _is_genuine(value: Value, domain: Collection, inside: Truth) -> Truth:
    """That a symbolic member of a domain is what it seems. Instances hold also where the statement is undefined.

    A symbolic number always is, and another value only within its domain. That of a finite domain is made of the
    domain's items, which need have no meaning if they depend on other variables: sqrt(x), say, squares to x.
    """
    if isinstance(domain, Reals):
        return True
    return (domain.count == INF or is_closed(domain)) and all_of((inside, has_value(value)))


def _with_quantities_as_variables(evaluator: Evaluating, formula: Truth) -> Truth:
    """A quantity that is not known, such as `growth(F, n)`, is some number within its bounds. Users have no `?`."""
    polynomials = (atom.meaning for atom in atoms(formula) if isinstance(atom.meaning, Poly))
    unknown = {x for polynomial in polynomials for x in variables_of(polynomial) if x.goal}
    ordered = sorted(unknown, key=lambda x: (x.rpartition("?")[0], evaluator.facts.met[x.goal]))
    names: dict[Symbol, Term] = {x: variable(f"?{i}", x.low, x.high, x.integer).term for i, x in enumerate(ordered)}

    def renamed(atom: Literal) -> Truth:
        return sign_atoms(reals.substitute(atom.meaning, names))[0] if isinstance(atom.meaning, Poly) else atom

    return replace_atoms(formula, renamed) if names else formula
