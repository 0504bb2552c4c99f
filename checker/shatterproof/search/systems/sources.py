"""The true `forall`s that a proof about sets may instantiate, and the generations that an instance of each costs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from shatterproof.kernel.api import (
    SET_LAWS,
    SYSTEMS,
    Earlier,
    Named,
    OfLaw,
    OfLemma,
    OfSmaller,
    Quantified,
    SetPremise,
    TermName,
    parsed_law,
    universal_parts,
)
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Prover
from shatterproof.search.reuse.lemmas import functions_named, lemmas_without
from shatterproof.search.systems import Plan, is_about_systems
from shatterproof.search.systems.triggers import is_covered

_ON_REQUEST = {"B", "sum", "binom", "exp", "ln", "sin", *SYSTEMS} - {"system", "trace", "twins"}
"""A lemma on one of these is read only for a statement that mentions it."""
_OF_SYSTEMS = ("vc is", "growth is", "B is", "members", "proper")
"""The laws, by their first words, that lead from a system to its sets and points."""
_SURCHARGES = {"empty": 1, "subset": 1, "proper subset": 3}
"""For the laws that match almost any set."""


@dataclass(frozen=True)
class Source:
    """A true `forall`, or the induction hypothesis."""

    binders: Sequence[Node]
    body: Node
    premise: Callable[[Named[TermName]], SetPremise]
    cost: int
    """The generations that an instance adds."""
    eager: bool = False
    backwards: bool = False


def sources(prover: Prover, goal: Quantified, plan: Plan) -> Iterator[Source]:
    """The laws of sets, the shipped lemmas, the earlier claims, and the induction hypothesis."""
    for name, text in () if plan.by_logic else SET_LAWS.items():
        law = parsed_law(text)
        cost = (plan.unfolding if name.startswith(_OF_SYSTEMS) else 1) + _SURCHARGES.get(name, 0)
        yield Source(law.args[:-1], law.args[-1], partial(OfLaw, name), cost)
        if name == "vc is a bound":
            yield Source(law.args[:-1], law.args[-1], partial(OfLaw, name), cost, backwards=True)
    library = {} if plan.by_logic else _lemmas_for(goal, *prover.earlier.values())
    for earlier, claim in {**library, **prover.earlier}.items():
        for part, forall in enumerate(universal_parts(claim)):
            premise, is_named = partial(OfLemma, earlier, part=part), earlier in prover.earlier
            cost = 1 if is_named else 1 + _digression(forall, goal.node) if is_about_systems(forall) else 2
            yield Source(forall.args[:-1], forall.args[-1], premise, cost, is_named)
    if plan.measure:
        yield Source(goal.binders, goal.node.args[-1], OfSmaller, 1, True)


def _lemmas_for(goal: Quantified, *earlier_claims: Node) -> dict[Earlier, Node]:
    """The shipped ones whose triggers bind their sets, and that bring in no sums, binomials or fractions."""
    foreign = {"sum"} | {"binom", "/"} - {node.name for node in goal.node.walk()}
    return {
        earlier: claim
        for earlier, claim in lemmas_without(_ON_REQUEST - functions_named(goal.node, *earlier_claims)).items()
        if claim.name == "forall"
        and is_covered(claim.args[:-1], claim.args[-1])
        and foreign.isdisjoint(node.name for node in claim.walk())
    }


def _digression(lemma: Node, goal: Node) -> int:
    """A cost for a lemma with functions that the goal lacks, unless it is about a system that the goal makes."""
    own, named = (
        {node.name for node in each.walk() if node.kind in ("builtin", "fold", "binding")} for each in (lemma, goal)
    )
    named |= {"sauer"} if "^" in named else set()
    if lemma.args[-1].name == "exists" or any(node.definition for node in lemma.walk()):
        return 4
    return (
        0 if own & named & SYSTEMS.keys() else 2 * bool((own - named) & {"^", "sauer", "growth", "shatters", "exists"})
    )
