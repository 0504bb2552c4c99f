"""Decomposition of a member's formula into parts, whose truth at a point decides whether the member holds it."""

from collections.abc import Sequence
from itertools import product

from shatterproof.kernel.api import (
    Branch,
    Family,
    Literal,
    Solvable,
    Symbol,
    Truth,
    all_of,
    atoms,
    below,
    negate,
    order_of,
    polynomial_of,
    replace_atoms,
)
from shatterproof.search.combinations.equations import DomainEquations
from shatterproof.search.combinations.features import Part, simplest_part
from shatterproof.search.combinations.inversion import inverted, refutation
from shatterproof.search.prover import Prover, Work

_MOST_RESTRICTIONS = 5


def parameters_in(formula: Truth, branch: Branch) -> set[Symbol]:
    return {v for atom in atoms(formula) for v in polynomial_of(atom).variables}.intersection(branch.parameters)


def comparisons(formula: Truth, branch: Branch) -> list[Literal]:
    """Those that involve a parameter, each once, affirmed or denied as it first occurs."""
    found: dict[Literal, Literal] = {}
    stack = [formula] if isinstance(formula, Literal) else []
    while stack:
        literal = stack.pop()
        if (gate := literal if literal.positive else literal.negation) not in found:
            found[gate] = literal
            stack += [part if literal.positive else part.negation for part in reversed(below(gate))]
    return [literal for gate, literal in found.items() if not below(gate) and parameters_in(gate, branch)]


def independent_parts(branch: Branch) -> list[Truth]:
    """The member as a union or an intersection of as many sets as can be had with no parameter in common."""
    member = branch.member
    if isinstance(member, bool):
        return []
    gate = member if member.positive else member.negation
    groups: list[tuple[set[Symbol], list[Literal]]] = []
    for part in gate.inputs or [gate]:
        if own := parameters_in(part, branch):
            met = [group for group in groups if group[0] & own]
            groups = [group for group in groups if not group[0] & own]
            groups.append((own.union(*(g[0] for g in met)), [part, *(other for g in met for other in g[1])]))
    return [all_of(parts) if member.positive else negate(all_of(parts)) for _, parts in groups]


def simplified(prover: Prover, family: Family, branch: Branch, formula: Truth) -> Work[list[Part]]:
    """Parts that decide the formula at each point. There is one, unless a function is inverted in several cases."""
    formula = _unrestricted(DomainEquations(family.domain).reduced(formula), branch)
    cases = []
    for where, part in inverted(formula, family.point):
        if not (yield from refutation(prover, Solvable(family.point, all_of((family.domain, where))), family.point)):
            cases.append((where, part))
    return [simplest_part(part, family.point, branch.parameters, where) for where, part in cases or [(True, formula)]]


def _unrestricted(formula: Truth, branch: Branch) -> Truth:
    """If the conditions on the point alone only choose between one formula, its denial and constants: that formula."""
    fixed = [atom for atom in atoms(formula) if not parameters_in(atom, branch)]
    if not 0 < len(fixed) <= _MOST_RESTRICTIONS:
        return formula
    left = {_given(formula, fixed, truths) for truths in product((True, False), repeat=len(fixed))} - {True, False}
    first = min(left, key=order_of, default=formula)
    return first if left <= {first, negate(first)} else formula


def _given(formula: Truth, fixed: Sequence[Literal], truths: Sequence[bool]) -> Truth:
    values = dict(zip(fixed, truths, strict=True))
    return replace_atoms(formula, lambda atom: values.get(atom, atom))
