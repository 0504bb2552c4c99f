"""Sauer's lemma, from a proof that the certificate carries, applied to families."""

from dataclasses import dataclass

from shatterproof.kernel.core.algebra.numbers import INF, rank
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.rules.step import Context, Earlier, Step, expect
from shatterproof.kernel.core.spaces.families import Closure, Family
from shatterproof.kernel.core.values.arithmetic import integer, sauer_sum
from shatterproof.kernel.facts import Fact, GrowthAtMost, NotShattering, SauerBound, UpperCurve
from shatterproof.kernel.theories.counting import size_and_limit
from shatterproof.kernel.theories.growth.bounds import N, with_crossing

SAUER_LEMMA = "forall n in 0..standard.inf, k in 0..standard.inf: standard.B(n, k) <= standard.sauer(n, k - 1)"
"""Each name is built in, so no definition can alter it."""


def sauer_facts(context: Context, about: str, bound: int | None) -> list[Fact]:
    """What the lemma says of the growth of a family whose `vc` is within the bound; or with none, of `B(n, k)`."""
    if bound is None:
        n, k = size_and_limit(context, about)
        if n is None:
            return with_crossing(UpperCurve(NotShattering(k), sauer_sum(N.term, k - 1)))
        return [GrowthAtMost(NotShattering(k), n, integer(sauer_sum(n, k - 1)))]
    space = expect(context.arguments(about, "vc")[0], Family, Closure)
    most = context.facts.lowest(GrowthAtMost, space, lambda fact: fact.shattered, INF)
    require(rank(most) <= rank(bound), "the VC dimension is not known to be within the bound")
    return with_crossing(UpperCurve(space, sauer_sum(N.term, bound)))


@dataclass(frozen=True)
class BySauerLemma(Step):
    """If the VC dimension is at most d, the traces on n points shatter no d + 1, so they number at most B(n, d + 1).

    It is `about` the `vc` of one family, with a `bound`, or about `B(n, k)`. About nothing, it serves all families with
    symbolic sizes.
    """

    rule = "sauer_lemma"
    earlier: Earlier
    about: str = ""
    bound: int | None = None

    def check(self, context: Context) -> list[Fact]:
        proved, wanted = context.proved(self.earlier).claim, context.parse(SAUER_LEMMA)
        require(proved.digest == wanted.digest, f"the earlier claim is not Sauer's lemma, `{SAUER_LEMMA}`")
        return sauer_facts(context, self.about, self.bound) if self.about else [SauerBound(None)]
