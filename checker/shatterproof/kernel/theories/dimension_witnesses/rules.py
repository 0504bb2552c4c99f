"""A formula as the witness in every dimension: points on the axes, and a member for each labelling of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, awaits_quantity, variables_of
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Env
from shatterproof.kernel.core.logic.circuit import atoms
from shatterproof.kernel.core.rules.step import Context, Step
from shatterproof.kernel.core.spaces.families import numbered
from shatterproof.kernel.core.values.comparison import at_most, real
from shatterproof.kernel.facts import Fact, VcAtLeast
from shatterproof.kernel.theories.dimension.coordinate_form import INDEX, Every, FamilyReading
from shatterproof.kernel.theories.dimension.quantities import family_named
from shatterproof.kernel.theories.dimension.reading import reading_of
from shatterproof.kernel.theories.dimension_witnesses.counts import (
    AXES,
    AxisLabels,
    AxisPoint,
    AxisTable,
    flaw_on_axis,
    in_domain,
    sum_over_axes,
)

MOST_AXIS_GROUPS = 4
_MOST_SINGLES = 3


@dataclass(frozen=True)
class AxisGroup:
    """One point for each axis j. It is `base`, but that its running coordinates at j are `own`."""

    base: tuple[str, ...]
    own: tuple[str, ...]


@dataclass(frozen=True)
class AxisWitness(Step):
    """About `vc(F)`, where F is read with a length n >= 1: it is at least n * len(groups) + len(singles).

    Label the single points z1, z2, ..., and the points of axis i y1, y2, ..., one for each group; each label is 0 or 1.
    The `parameters` give an allowed member that holds just the points labelled 1. So the points are distinct, and they
    are shattered. This is checked at one axis with any labels, beside any number of others. There is such an axis, so
    the single points and the constraint are checked there too.

    Coordinates and parameters are listed in the order of the reading's cells, as terms that may mention n. A parameter
    may also mention the labels z. If it runs, it may mention the labels y of its axis; if not, the `sums` s1, s2, ...
    """

    rule = "axis_formula"
    about: str
    sizes: tuple[str, ...]
    groups: tuple[AxisGroup, ...]
    parameters: tuple[str, ...]
    singles: tuple[tuple[str, ...], ...] = ()
    """Points that are the same at every axis."""
    sums: tuple[str, ...] = ()
    """Terms in n and the labels, each to be added up over the axes."""

    def check(self, context: Context) -> list[Fact]:
        reading = reading_of(family := family_named(context, self.about, self.sizes))
        require(0 < len(self.groups) <= MOST_AXIS_GROUPS, "there are no groups of points, or too many")
        require(len(self.singles) <= _MOST_SINGLES, "there are too many single points")
        require(reading.independent, "two cells of the family may be the same number")
        require(has_alike_axes(reading), "the family's formula depends on the number of an axis")
        require(len(self.parameters) == len(reading.parameters), "a list of terms has the wrong length")
        value = partial(_value, context)
        groups = [_point(reading, value, group.base, group.own) for group in self.groups]
        singles = [_point(reading, value, single, None) for single in self.singles]
        require(all(in_domain(reading, p) for p in groups + singles), "a point is not known to lie in the domain")
        for z, own in product(_labellings(singles), _labellings(groups)):
            member = self._member(reading, value, dict(zip(numbered("z", len(z)), z, strict=True)), own)
            flaw = flaw_on_axis(reading, list(zip(groups + singles, own + z, strict=True)), member, own)
            require(flaw is None, flaw or "")
        return [VcAtLeast(family, reading.length * len(groups) + len(singles), at_most(1, reading.length))]

    def _member(self, reading: FamilyReading, value: Callable[[Env, str], Term], z: Env, own: AxisLabels) -> AxisTable:
        envs = {y: z | dict(zip(numbered("y", len(y)), y, strict=True)) for y in _labellings(self.groups)}
        summands = ({y: value(env, text) for y, env in envs.items()} for text in self.sums)
        sums = zip(numbered("s", len(self.sums)), (sum_over_axes(row, row[own]) for row in summands), strict=True)
        texts, outer = dict(zip(reading.parameters, self.parameters, strict=True)), z | dict(sums)
        fixed = {t: value(outer, text) for t, text in texts.items() if t not in reading.running}
        return {y: fixed | {t: value(env, texts[t]) for t in texts if t not in fixed} for y, env in envs.items()}


def has_alike_axes(reading: FamilyReading) -> bool:
    """Whether the position occurs only as an index of vectors."""
    outer = atoms(reading.domain, reading.allowed, reading.member)
    inner = atoms(*(atom.meaning.body for atom in outer if isinstance(atom.meaning, Every)))
    terms = [*reading.sums.values(), *(atom.meaning for atom in inner if isinstance(atom.meaning, Poly))]
    return not any(INDEX in variables_of(term) for term in terms)


def _labellings(points: Sequence[object]) -> Iterable[AxisLabels]:
    return product((0, 1), repeat=len(points))


def _value(context: Context, env: Env, text: str) -> Term:
    """The step is rejected unless the term has a value for all n and all numbers of axes."""
    env = {"n": AXES.term, **env}
    term = real(context.evaluator.value(context.parse(text, tuple(env)), env, context.wd))
    require(not awaits_quantity(term), "a term in the step is not known exactly")
    return term


def _point(
    reading: FamilyReading, value: Callable[[Env, str], Term], base: Sequence[str], own: Sequence[str] | None
) -> AxisPoint:
    def values(cells: Sequence[Symbol], texts: Sequence[str]) -> dict[Symbol, Term]:
        require(len(texts) == len(cells), "a list of terms has the wrong length")
        return {x: value({}, text) for x, text in zip(cells, texts, strict=True)}

    elsewhere, running = values(list(reading.point), base), [x for x in reading.point if x in reading.running]
    return AxisPoint(elsewhere if own is None else elsewhere | values(running, own), elsewhere)
