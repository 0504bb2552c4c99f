"""The theories. Each brings its built-in functions, the goals that these leave open, and the rules that settle them.

The search matches on `Goal`, and the explanations on `AnyStep` and `AnyLemma`, so mypy reports a class that either has
left out.
"""

from typing import TypeAlias

from shatterproof.kernel.core import builtins  # noqa: F401  (enters its functions in the table)
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.evaluator.statements import Solvable
from shatterproof.kernel.core.rules.arguments import (
    BySigns,
    Dependence,
    Flip,
    Identity,
    Instantiate,
    Integer,
    Inverse,
    Skolem,
    Swap,
)
from shatterproof.kernel.core.rules.witness import Enumerate, Witness
from shatterproof.kernel.theories import (
    analysis,
    cases,
    cited,
    clustering,
    combinations,
    convexity,
    counting,
    dimension,
    dimension_witnesses,
    graphs,
    growth,
    induction,
    many_parts,
    monotone,
    nets,
    orders,
    periodic,
    reuse,
    roots,
    sampling,  # noqa: F401  (it has functions and no rules)
    structure,
    systems,
    traces,
)
from shatterproof.kernel.theories.cases.normal_cones import NormalCones

Goal: TypeAlias = (
    Quantified
    | Solvable
    | convexity.Goals
    | traces.Goals
    | growth.Goals
    | counting.Goals
    | clustering.Goals
    | nets.Goals
)
AnyStep: TypeAlias = (
    Witness
    | Enumerate
    | BySigns
    | analysis.Steps
    | traces.Steps
    | growth.Steps
    | graphs.Steps
    | counting.Steps
    | clustering.Steps
    | nets.Steps
    | cited.Steps
    | orders.OrderStep
    | periodic.PeriodicStep
    | structure.StructureStep
    | combinations.CombinationStep
    | cases.CaseStep
    | NormalCones
    | reuse.ReuseStep
    | induction.InductionStep
    | systems.SystemsStep
    | dimension.DimensionStep
    | dimension_witnesses.DimensionWitnessStep
    | many_parts.ManyPartsStep
    | roots.RootStep
)
AnyLemma: TypeAlias = (
    Identity
    | Skolem
    | Instantiate
    | Dependence
    | Inverse
    | Integer
    | Swap
    | Flip
    | counting.Lemmas
    | clustering.Lemmas
    | monotone.MonotoneLemma
    | reuse.ReuseLemma
)


def theory_of(part: object) -> str | None:
    """The theory that a step, a lemma or a built-in function belongs to. None for the core."""
    inside, _, rest = part.__module__.partition(f"{__name__}.")
    return None if inside else rest.partition(".")[0]
