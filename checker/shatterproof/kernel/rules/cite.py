"""Cited theorems. Each gives an upper bound, once the kernel has checked its hypotheses."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from flint import fmpq_mat

from shatterproof.kernel.algebra.numbers import INF, ratio
from shatterproof.kernel.algebra.polynomials import Monomial, Poly, Term, coefficients, degree, terms_of, total
from shatterproof.kernel.algebra.reals import power
from shatterproof.kernel.errors import require
from shatterproof.kernel.knowledge.facts import Fact, Quantity
from shatterproof.kernel.knowledge.growth import N, curve_facts, vc_range
from shatterproof.kernel.rules.curves import inequality
from shatterproof.kernel.rules.step import Step
from shatterproof.kernel.spaces.families import Closure, Family, polynomials_of
from shatterproof.kernel.values.arithmetic import sauer


def sauer_shelah(step: Step) -> list[Fact]:
    """With VC dimension at most d, n points have at most sauer(n, d) traces. With `inf` for n, B(n, k) for every n."""
    if isinstance(step.subject, Quantity) and step.subject.name == "B":
        n, k = step.arguments("B", int | float, int)
        require(n >= 0 and k >= 1, "n or k is out of range")
        if n == INF:
            return curve_facts(("B", k), "over", sauer(N.term, k - 1))
        return [(("all", ("B", k)), (n, sauer(n, k - 1)))]
    [space] = step.arguments("vc", Family | Closure)
    d = step.field("bound", int)
    require(vc_range(step.facts, space)[1] <= d, "the VC dimension is not known to be within the bound")
    return curve_facts(space, "over", sauer(N.term, d))


def features(family: Family) -> dict[Monomial, Term]:
    """The one inequality as a sum of products: each function of the parameters with its function of the point."""
    branch, h = inequality(family)
    own = [symbol for symbol in h.symbols if not symbol.variables.isdisjoint(branch.parameters)]
    require(all(symbol.variables.isdisjoint(family.point) for symbol in own), "a function mixes point and parameters")
    return coefficients(h, own)


def span_dimension(functions: Iterable[Term]) -> int:
    """Over the rationals, taking different monomials to be independent: so no less than over the reals.

    A function with a monomial of its own is independent of all the others, and needs no row in the matrix.
    """
    every = [terms_of(function) for function in functions]
    uses = Counter(monomial for row in every for monomial in row)
    rows = [row for row in every if all(uses[monomial] > 1 for monomial in row)]
    monomials = sorted({monomial for row in rows for monomial in row})
    rank = fmpq_mat([[row.get(monomial, 0) for monomial in monomials] for row in rows]).rank() if rows else 0
    return len(every) - len(rows) + int(rank)


def dudley(step: Step) -> list[Fact]:
    """Sets {f + g >= 0}, for a fixed f and g in a space of dimension m, shatter no m + 1 points; nor do complements."""
    [family] = step.arguments("vc", Family)
    m = span_dimension(function for monomial, function in features(family).items() if monomial)
    return [(("all", family), (m + 1, 2 ** (m + 1) - 1))]


def cover(step: Step) -> list[Fact]:
    """Functions in a space of dimension m have at most 2 sauer(n - 1, m - 1) patterns of strict signs on n points.

    If the constants are in the space, a small one can be added, so that every trace is such a pattern. The space is
    spanned by all the branches, each of which is one inequality.
    """
    [family] = step.arguments("vc", Family)
    functions = [f for branch in family.branches for f in features(replace(family, branches=(branch,))).values()]
    m = span_dimension(functions)
    require(span_dimension([*functions, 1]) == m, "the constants are not in the span")
    return curve_facts(family, "over", sauer(N.term - 1, m - 1) * 2)


def warren(step: Step) -> list[Fact]:
    """m >= k polynomials of degree at most D in k variables have at most (8 e D m / k)^k patterns in {-, 0, +}.

    This is Warren's bound in the form due to Pollack and Roy, with 22 for 8e. The patterns decide the trace.
    """
    [family] = step.arguments("vc", Family)
    bounds = []
    for branch in family.branches:
        polynomials, k = polynomials_of(branch.member), branch.arity
        require(all(_is_polynomial(p, branch.parameters) for p in polynomials), "an atom is not a polynomial")
        top = max([1, *(degree(p, branch.parameters) for p in polynomials)])
        bounds.append(power((N.term * len(polynomials) + k) * ratio(22 * top, k), k) if k else 1)
    return curve_facts(family, "over", total(bounds))


def _is_polynomial(term: Poly, parameters: Monomial) -> bool:
    return not any(symbol.function and not symbol.variables.isdisjoint(parameters) for symbol in term.symbols)


def assouad(_: Step) -> list[Fact]:
    """The dual of a system of VC dimension d has VC dimension below 2^(d + 1): `restrict`, for every d at once."""
    return [("dual bound", True)]


THEOREMS: dict[str, Callable[[Step], list[Fact]]] = {
    "Sauer-Shelah": sauer_shelah,
    "Dudley": dudley,
    "Cover": cover,
    "Warren": warren,
    "Assouad": assouad,
}


def cite(step: Step) -> list[Fact]:
    theorem = step.field("theorem", str)
    require(theorem in THEOREMS, "no such theorem can be cited")
    return THEOREMS[theorem](step)
