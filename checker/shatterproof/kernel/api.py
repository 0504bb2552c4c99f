"""The one door to the kernel. Everything outside it imports from here, which `lint-imports` enforces.

A verdict comes from `verify(decode(json))`. The search builds typed steps, offers them to a `Proof`, and reads its
facts; the rest is the vocabulary of values, formulas and goals in which steps are stated.
"""

# ruff: noqa: F401
# mypy: implicit-reexport

from importlib import import_module
from typing import TYPE_CHECKING

from shatterproof.kernel.certificate import FORMAT, UNKNOWN, Answer, Certificate, certificate_in
from shatterproof.kernel.core.algebra import ranges, reals
from shatterproof.kernel.core.algebra.numbers import (
    INF,
    Extended,
    Rational,
    bits,
    floor,
    is_extended,
    is_infinite,
    is_rational,
    normal,
    number_text,
    rank,
    ratio,
)
from shatterproof.kernel.core.algebra.polynomials import (
    Monomial,
    Poly,
    Symbol,
    Term,
    coefficients,
    collect,
    degree,
    determinant,
    is_whole,
    linear_in,
    product,
    spelling,
    symbols_of,
    terms_of,
    total,
    variable,
    variables_of,
)
from shatterproof.kernel.core.algebra.ranges import PRECISIONS, rational_bounds
from shatterproof.kernel.core.algebra.reals import (
    PI,
    cleared,
    index_of,
    inverse,
    lone_symbol,
    multiply,
    power,
    root,
    substitute,
)
from shatterproof.kernel.core.builtins.combinators import combine, range_space
from shatterproof.kernel.core.compiled import compiled, first_done, in_background
from shatterproof.kernel.core.encoding import DEFAULT_ENCODING, Encoding
from shatterproof.kernel.core.errors import Blocked, MayBeUndefined, Rejected, TooLarge, Undefined, require
from shatterproof.kernel.core.evaluator.aggregates import mean_parts
from shatterproof.kernel.core.evaluator.binders import IllDefined, Quantified, at, bindings, is_small
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.functions import BUILTINS, Data, Request, library
from shatterproof.kernel.core.evaluator.knowledge import Infinite, Knowledge, Quantity
from shatterproof.kernel.core.evaluator.relations import RELATIONS
from shatterproof.kernel.core.evaluator.series import Series
from shatterproof.kernel.core.evaluator.statements import (
    Chooser,
    Env,
    Evaluating,
    Exists,
    IllDefinedFamily,
    Loop,
    Method,
    Solvable,
)
from shatterproof.kernel.core.logic.circuit import (
    Cardinality,
    Literal,
    Truth,
    all_of,
    any_of,
    at_least,
    atoms,
    below,
    conjuncts,
    fold,
    iff,
    implies,
    is_truth,
    negate,
    new_atom,
    order_of,
    replace_atoms,
)
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.arguments import (
    Argument,
    BySigns,
    Dependence,
    Flip,
    Identity,
    Instantiate,
    Integer,
    Inverse,
    Lemma,
    Replay,
    Skolem,
    Swap,
)
from shatterproof.kernel.core.rules.problem import Problem, Products, balanced, combine_to_zero, statement_of
from shatterproof.kernel.core.rules.step import (
    About,
    Binders,
    Context,
    Earlier,
    Named,
    Polynomial,
    Proved,
    bindings_with_text,
    expect,
    polynomials_over,
)
from shatterproof.kernel.core.rules.witness import Enumerate, Witness, given
from shatterproof.kernel.core.sat.clause_table import Numbers
from shatterproof.kernel.core.sat.lrat import LINE_BYTES, Clause
from shatterproof.kernel.core.sat.refutation import (
    CompressedLrat,
    Cube,
    CubeAndConquer,
    Lrat,
    PlainLrat,
    Refutation,
    check_refutation,
    exported,
    threads,
)
from shatterproof.kernel.core.sat.slices import FileSlice, SharedFile
from shatterproof.kernel.core.signs.atoms import instance, is_zero, polynomial_of, sign_atoms, sign_of
from shatterproof.kernel.core.signs.possible import BOTH, Interior, Signs, interval_signs, possible_signs, unestimated
from shatterproof.kernel.core.spaces.domains import Configs, Domain, IntegerRange, Reals, Subsets, Systems
from shatterproof.kernel.core.spaces.families import Branch, Closure, Family, either, numbered, polynomials_of
from shatterproof.kernel.core.spaces.functions import FiniteFunction, Functions, Permutations
from shatterproof.kernel.core.spaces.masks import mask_of, positions
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily, size_symbol
from shatterproof.kernel.core.spaces.systems import AnySystem, Membership, System, membership_of
from shatterproof.kernel.core.values.arithmetic import BINOM, SAUER, floor_of, integer, sauer, sauer_sum
from shatterproof.kernel.core.values.collections import (
    Collection,
    List,
    OpenCollection,
    Set,
    collection,
    entries,
    equal,
    exact_set,
    is_exact,
    items,
)
from shatterproof.kernel.core.values.comparison import at_most, is_defined, kind, less, real
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly, with_failure
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Structure, Value
from shatterproof.kernel.core.values.parts import is_closed, unknowns
from shatterproof.kernel.core.values.points import coordinates, point_of
from shatterproof.kernel.core.values.text import DIGITS, decimal, formula, show
from shatterproof.kernel.facts import (
    AllTraces,
    AtLeast,
    AtMost,
    Bound,
    Covered,
    DualBound,
    DualImplies,
    Fact,
    GrowthAtLeast,
    GrowthAtMost,
    GrowthCurve,
    LowerCurve,
    NotShattering,
    RadiusAtLeast,
    Refuted,
    SauerBound,
    Shattered,
    SomeTraces,
    Unrealizable,
    UpperCurve,
    VcAtLeast,
    VcAtMost,
    VcBound,
    Witnessed,
)
from shatterproof.kernel.format import decode, encode
from shatterproof.kernel.format.data import decode_value, rational
from shatterproof.kernel.format.files import load, most_inflated
from shatterproof.kernel.format.text import GAP, Json, dumps, loads
from shatterproof.kernel.proof import IN_A_STEP, Accepted, Cache, Proof, Setting
from shatterproof.kernel.theories import AnyStep, Goal, theory_of
from shatterproof.kernel.theories.analysis.covering import (
    MOST_RESIDUES,
    Box,
    Cut,
    Enclose,
    Leaf,
    extent,
    halves,
    within,
)
from shatterproof.kernel.theories.analysis.derivatives import derivative
from shatterproof.kernel.theories.analysis.estimates import Derivation, Inference, Rule, infer, key_of
from shatterproof.kernel.theories.analysis.factors import factorised, is_quick_to_factor
from shatterproof.kernel.theories.analysis.inequalities import (
    Calculus,
    SignProof,
    SignsShown,
    compared_terms,
    on_real_variables,
    open_branches,
)
from shatterproof.kernel.theories.analysis.quotients import expanded, quotient
from shatterproof.kernel.theories.analysis.regions import Region
from shatterproof.kernel.theories.analysis.rewrites import SignsOf, rewritten
from shatterproof.kernel.theories.analysis.slopes import exponents, is_smooth
from shatterproof.kernel.theories.analysis.taylor import RegionInference, infer_on
from shatterproof.kernel.theories.cases import ByCases, CaseStep, ExtremePoints, MultiplierSigns, opposite_keys
from shatterproof.kernel.theories.cases.inequalities import Inequalities, read_terms
from shatterproof.kernel.theories.cases.normal_cones import ANGLES, Normal, NormalCones, inner_normals, turned
from shatterproof.kernel.theories.cases.zero_sets import ZeroSets
from shatterproof.kernel.theories.cited import Cite, features
from shatterproof.kernel.theories.clustering.quantities import Outliers, Points, Radius, outlier_range, rational_points
from shatterproof.kernel.theories.clustering.rules import Assignment, Balls, FarApart, HeavyGroups
from shatterproof.kernel.theories.clustering.smallest import (
    OfBall,
    Place,
    Places,
    SmallestBall,
    ball_centre,
    ball_law,
    ball_radius,
    squared_distance,
)
from shatterproof.kernel.theories.combinations import CombinationStep
from shatterproof.kernel.theories.combinations.rules import Determined, Determines
from shatterproof.kernel.theories.combinations.stated import stated_condition, stated_terms
from shatterproof.kernel.theories.combinations.views import Counterpart, Subfamily, View
from shatterproof.kernel.theories.convexity import HullsMeet
from shatterproof.kernel.theories.counting import (
    MostSets,
    Restrict,
    Sizes,
    SmallSets,
    Split,
    assume_sizes,
    split_failure,
)
from shatterproof.kernel.theories.dimension import DimensionStep
from shatterproof.kernel.theories.dimension.configurations import BySides, SplitCounterexample
from shatterproof.kernel.theories.dimension.coordinate_form import INDEX, Cell, Every, FamilyReading
from shatterproof.kernel.theories.dimension.reading import reading_of
from shatterproof.kernel.theories.dimension.sauer import SAUER_LEMMA, BySauerLemma
from shatterproof.kernel.theories.dimension.upper import ByDependence, ByExtremes, Feature
from shatterproof.kernel.theories.dimension_witnesses import DimensionWitnessStep
from shatterproof.kernel.theories.dimension_witnesses.counts import (
    AXES,
    AxisLabels,
    AxisPoint,
    AxisTable,
    CellValues,
    flaw_on_axis,
    in_domain,
    size_by_axes,
    sum_over_axes,
)
from shatterproof.kernel.theories.dimension_witnesses.rules import (
    MOST_AXIS_GROUPS,
    AxisGroup,
    AxisWitness,
    has_alike_axes,
)
from shatterproof.kernel.theories.graphs import Unshattered
from shatterproof.kernel.theories.growth import FormulaStep
from shatterproof.kernel.theories.growth.bounds import (
    DOUBLING,
    N,
    exponent_range,
    growth_range,
    growth_value,
    value_at,
    vc_range,
)
from shatterproof.kernel.theories.growth.formulas import FormulaWitness
from shatterproof.kernel.theories.growth.lower import (
    Alternate,
    CutCurve,
    CutMember,
    Flipping,
    Interpolate,
    S,
    SeveralCurves,
    ShatteredPoints,
    inequality,
    misses_a_flip,
)
from shatterproof.kernel.theories.growth.quantities import Growth, ShatterDimension, VcDimension
from shatterproof.kernel.theories.growth.spans import span_dimension
from shatterproof.kernel.theories.growth.upper import MOST_POINTS, Exceeds, FewTraces
from shatterproof.kernel.theories.induction import InductionStep
from shatterproof.kernel.theories.induction.laws import IndexedTerm, Recurrence, SplitRange, TermByTerm
from shatterproof.kernel.theories.induction.powers import SignedPowers
from shatterproof.kernel.theories.induction.rules import (
    ByInduction,
    Law,
    LeastCounterexample,
    OtherBinding,
    WithLaws,
    indices_of,
    symbols_in,
)
from shatterproof.kernel.theories.many_parts import ManyPartsStep
from shatterproof.kernel.theories.many_parts.copies import Copies, copies_of
from shatterproof.kernel.theories.many_parts.lower import (
    BLOCK,
    MOST_IN_A_BLOCK,
    BlockMember,
    OnePart,
    RunsOnACurve,
    SeparateBlocks,
    keeps_to_its_block,
)
from shatterproof.kernel.theories.many_parts.powers import DistinctPowers
from shatterproof.kernel.theories.many_parts.upper import PartsAddUp, SmallParts, holds_more
from shatterproof.kernel.theories.monotone import Monotone, monotonicity
from shatterproof.kernel.theories.nets.cones import Vector
from shatterproof.kernel.theories.nets.quantities import Heaviest, LargestGap, MostHeld, weights_of
from shatterproof.kernel.theories.nets.rules import Subdivide, arrangements
from shatterproof.kernel.theories.orders import OrderStep
from shatterproof.kernel.theories.orders.cuts import KeyCut, KeyCuts
from shatterproof.kernel.theories.orders.rules import (
    LabelledPoints,
    OrderPattern,
    UnavoidablePatterns,
    all_patterns_avoided,
    some_pattern_realised,
)
from shatterproof.kernel.theories.periodic import PeriodicStep
from shatterproof.kernel.theories.periodic.period import PHASE, Sample
from shatterproof.kernel.theories.periodic.rules import NestedIntervals, OnePeriod, StraightLine
from shatterproof.kernel.theories.reuse import ReuseStep
from shatterproof.kernel.theories.reuse.instances import WithInstances, instance_of, universal_parts
from shatterproof.kernel.theories.reuse.laws import (
    Congruence,
    Rounding,
    TrueSign,
    congruence,
    rounding,
    true_sign,
    unrounded,
)
from shatterproof.kernel.theories.reuse.rules import ByInstances, Instance, Lend
from shatterproof.kernel.theories.roots import RootStep
from shatterproof.kernel.theories.roots.sign_change import SignChange, where_zero
from shatterproof.kernel.theories.roots.witness_terms import WitnessChoice, WitnessTerms
from shatterproof.kernel.theories.sampling.samples import Samples
from shatterproof.kernel.theories.structure import StructureStep
from shatterproof.kernel.theories.structure.parts import (
    Excess,
    MemberPart,
    PartTrial,
    factors_in,
    parts_in,
    unguarded_failure,
)
from shatterproof.kernel.theories.structure.rules import SHEAR, ByParts, Pigeonhole, SortByAngle, SortByKey
from shatterproof.kernel.theories.systems import SystemsStep
from shatterproof.kernel.theories.systems.laws import SET_LAWS, SYSTEMS, parsed_law
from shatterproof.kernel.theories.systems.rules import (
    BySets,
    GroundFormula,
    Grounding,
    ImageSize,
    NamedExample,
    OfLaw,
    OfLemma,
    OfSmaller,
    SetPremise,
    SpecialCase,
    TermName,
)
from shatterproof.kernel.theories.systems.terms import FiniteSets, FiniteSystems, SetTerm
from shatterproof.kernel.theories.traces.quantities import Realizes, Shatters, Traces, labelling, trace
from shatterproof.kernel.theories.traces.rules import Forbidden, Members, NoOtherTraces, family_and_points, shown
from shatterproof.kernel.verify import Observer, Verified, answer_for, bounds, check_earlier, parsed_claim, verify

if TYPE_CHECKING:
    from shatterproof.kernel.theories.graphs.sparse import Graph
    from shatterproof.kernel.theories.nets.pieces import Arrangement, Between, Hyperplanes, Piece
    from shatterproof.kernel.theories.traces.members import Array, TraceTable, cut_out, truths
else:

    def __getattr__(name: str) -> object:
        """These load NumPy, which most claims do not need."""
        for module, names in {
            "theories.graphs.sparse": ("Graph",),
            "theories.nets.pieces": ("Arrangement", "Between", "Hyperplanes", "Piece"),
            "theories.traces.members": ("Array", "TraceTable", "cut_out", "truths"),
        }.items():
            if name in names:
                return getattr(import_module(f"shatterproof.kernel.{module}"), name)
        raise AttributeError(name)
