"""Lower bounds for an equation with a squared parameter, such as a circle with its radius.

A `members` step has rational parameters, and a circle through three rational points seldom has a rational radius. So
the witness is found with the square as a parameter of its own, and a `determines` step takes the roots.
"""

from collections.abc import Callable

from shatterproof.kernel.api import (
    Determines,
    Family,
    Literal,
    Polynomial,
    Rejected,
    Symbol,
    Truth,
    all_of,
    collect,
    expect,
    less,
    polynomial_of,
    polynomials_of,
    reals,
    replace_atoms,
)
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER
from shatterproof.search.combinations.text import FormulaWriter
from shatterproof.search.combinations.views import Defined, Views
from shatterproof.search.lower_bounds.hyperplanes import conditions_of
from shatterproof.search.prover import Prover, Work


def by_squares(
    prover: Prover, family: Family, n: int, count: int, prove: Callable[[Family], Work[object]]
) -> Work[None]:
    """Show n points to have `count` traces, if `prove` does so for the family that has the squares as parameters."""
    [branch], polynomials = family.branches, polynomials_of(family.branches[0].member)
    radii = [t for t in branch.parameters if {m.count(t) for p in polynomials for m in p.terms} == {0, 2}]
    if not radii or family.domain is not True or not all(p.plain for p in polynomials):
        return
    try:
        squared = _squared(prover, family, radii)
        roots = tuple(reals.root(t.term, 2) if t in radii else t.term for t in branch.parameters)
        back = yield from Views(prover, squared).subfamilies(((Defined(family, 0, roots),),))
    except (InputError, Rejected):
        return
    if back and (yield from prove(squared)):
        prover.add(Determines(prover.name.call("growth", squared, n), back[0], Polynomial.of(count)))


def _squared(prover: Prover, family: Family, radii: list[Symbol]) -> Family:
    """A positive parameter stands for the square of each of the radii."""

    def rewritten(atom: Literal) -> Truth:
        terms = polynomial_of(atom).terms.items()
        return less(
            0, collect({tuple(s for i, s in enumerate(m) if s not in radii or s in m[:i]): c for m, c in terms})
        )

    [branch], names = family.branches, dict[Symbol, str]()
    for symbol, name in zip((*family.point, *branch.parameters), family.names + branch.names, strict=True):
        name = "".join(c for c in name if c.isalnum()) + "_squared" * (symbol in radii)
        while name in names.values():
            name += "_"
        names[symbol] = name
    others = (c for c in conditions_of(branch) if all(p.variables.isdisjoint(radii) for p in polynomials_of(c)))
    writer = FormulaWriter(family.point, names)
    member = writer.formula(replace_atoms(branch.member, rewritten))
    allowed = writer.formula(all_of((*others, *(less(0, t.term) for t in radii))))
    point, parameters = (", ".join(map(names.__getitem__, part)) for part in (family.point, branch.parameters))
    text = f"{{ {f'({point})' if family.dimension > 1 else point} : {member} }} for {parameters} where {allowed}"
    return expect(prover.proof.context().term(f'{QUALIFIER}family_of("{text}")'), Family)
