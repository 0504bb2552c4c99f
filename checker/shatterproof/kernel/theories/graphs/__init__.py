"""Large exact systems, such as the neighbourhoods of a graph."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, cast

from shatterproof.kernel.core.errors import Undefined, require
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.comparison import kind
from shatterproof.kernel.core.values.kinds import Kind, Value
from shatterproof.kernel.facts import AtMost, Fact
from shatterproof.kernel.theories.growth.quantities import VcDimension

if TYPE_CHECKING:
    from shatterproof.kernel.theories.graphs.sparse import Graph  # which loads NumPy


def _neighborhoods(graph: Value, closed: bool) -> System:
    if kind(graph) is not Kind.GRAPH:
        raise Undefined(f"a graph should stand here, not {kind(graph)}")
    return cast("Graph", graph).neighborhoods(closed)


builtin("closed_neighborhoods(G): for each vertex, itself and its neighbours")(lambda _, g: _neighborhoods(g, True))
builtin("open_neighborhoods(G): for each vertex, its neighbours")(lambda _, g: _neighborhoods(g, False))


@dataclass(frozen=True)
class Unshattered(Step):
    """About `vc(S)`. The kernel goes through the sets of `bound` + 1 points, and none is shattered."""

    rule = "unshattered"
    about: str
    bound: int

    def check(self, context: Context) -> list[Fact]:
        system = expect(context.arguments(self.about, "vc")[0], System)
        require(system.exact and self.bound >= -1, "the system is not known exactly, or the bound is below -1")
        require(system.incidence.shattered(self.bound + 1) is None, "more points are shattered")
        return [AtMost(VcDimension(system), self.bound)]


Steps: TypeAlias = Unshattered
