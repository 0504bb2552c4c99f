"""The one door to the kernel. Everything outside it imports from here, which `lint-imports` enforces.

A verdict comes from `verify(decode(json))`. The search builds typed steps, offers them to a `Proof`, and reads its
facts; the rest is the vocabulary of values, formulas and goals in which steps are stated.
"""

# ruff: noqa: F401
# mypy: implicit-reexport

from importlib import import_module
from typing import TYPE_CHECKING

from shatterproof.kernel.certificate import FORMAT, UNKNOWN, Answer, Certificate, carried_by, certificate_in
from shatterproof.kernel.core.algebra import ranges, reals
from shatterproof.kernel.core.algebra.numbers import (
    INF,
    RATIONALS,
    SHORT_BITS,
    Extended,
    Rational,
    bits,
    choose,
    floor,
    is_extended,
    is_infinite,
    is_rational,
    limit_bits,
    normal,
    number_text,
    parse_number,
    rank,
    ratio,
    rational_power,
)
from shatterproof.kernel.core.algebra.polynomials import (
    Monomial,
    Poly,
    Symbol,
    Term,
    awaits_quantity,
    coefficients,
    collect,
    degree,
    determinant,
    height,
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
from shatterproof.kernel.core.algebra.ranges import (
    EVERYTHING,
    PRECISIONS,
    End,
    Range,
    enclose,
    exact,
    rational_bounds,
    sign,
)
from shatterproof.kernel.core.algebra.reals import (
    PI,
    apply,
    cleared,
    exp,
    factorial,
    fraction,
    index_of,
    inverse,
    larger,
    ln,
    lone_symbol,
    multiply,
    power,
    root,
    sin,
    substitute,
)
from shatterproof.kernel.core.builtins.combinators import combine, finite, range_space, twins
from shatterproof.kernel.core.compiled import PATIENCE, awaited, compiled, first_done, in_background
from shatterproof.kernel.core.encoding import DEFAULT_ENCODING, Encoding, encoding
from shatterproof.kernel.core.errors import Blocked, MayBeUndefined, Rejected, TooLarge, Undefined, require
from shatterproof.kernel.core.evaluator.aggregates import aggregate
from shatterproof.kernel.core.evaluator.binders import (
    IllDefined,
    Quantified,
    Test,
    at,
    bindings,
    bound_values,
    decides,
    free_in,
    is_small,
    narrowed,
    some,
)
from shatterproof.kernel.core.evaluator.definedness import fresh_name, ill_defined, no_extremum
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.families import make_family
from shatterproof.kernel.core.evaluator.functions import (
    BUILTINS,
    Builtin,
    Call,
    Data,
    Function,
    Request,
    builtin,
    library,
)
from shatterproof.kernel.core.evaluator.knowledge import Curves, Infinite, Knowledge, Quantity, Unknown
from shatterproof.kernel.core.evaluator.quantifiers import goal_for, listed, quantify
from shatterproof.kernel.core.evaluator.relations import RELATIONS, member
from shatterproof.kernel.core.evaluator.statements import (
    Chooser,
    Env,
    Evaluating,
    Exists,
    IllDefinedFamily,
    Loop,
    Solvable,
    choose_reals,
)
from shatterproof.kernel.core.logic.circuit import (
    Cardinality,
    Key,
    Literal,
    Order,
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
    shared,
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
    check_clauses,
)
from shatterproof.kernel.core.rules.problem import Problem, Products, balanced, combine_to_zero, statement_of
from shatterproof.kernel.core.rules.step import (
    STATEMENTS,
    About,
    Binders,
    Carried,
    Context,
    Earlier,
    Named,
    Polynomial,
    Proved,
    SatChecker,
    Step,
    bindings_with_text,
    expect,
    polynomials_over,
)
from shatterproof.kernel.core.rules.symmetry import Move, Symmetries
from shatterproof.kernel.core.rules.witness import Enumerate, Witness, given
from shatterproof.kernel.core.sat.lrat import (
    DELETE,
    LINE_BYTES,
    MINUS,
    NEWLINE,
    NINE,
    SPACE,
    ZERO,
    Clause,
    Numbers,
    check_lrat,
)
from shatterproof.kernel.core.sat.refutation import (
    LARGE_BYTES,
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
from shatterproof.kernel.core.sat.slices import CHUNK_BYTES, FileSlice, SharedFile
from shatterproof.kernel.core.signs.atoms import (
    Sign,
    instance,
    is_zero,
    polynomial_of,
    product_sign,
    sign_atoms,
    sign_of,
)
from shatterproof.kernel.core.signs.possible import (
    ANY,
    BOTH,
    NEGATIVE,
    POSITIVE,
    Estimates,
    Interior,
    Signs,
    at_ends,
    between,
    estimates,
    in_interior,
    interior,
    interval_signs,
    possible_signs,
)
from shatterproof.kernel.core.signs.unwrap import unwrapped
from shatterproof.kernel.core.spaces.domains import (
    Configs,
    Domain,
    IntegerRange,
    Reals,
    Subsets,
    Systems,
    integers,
    membership,
)
from shatterproof.kernel.core.spaces.families import (
    Branch,
    Closure,
    Family,
    combined,
    complements,
    dual,
    either,
    limit_branches,
    numbered,
    polynomials_of,
)
from shatterproof.kernel.core.spaces.functions import FiniteFunction, Functions
from shatterproof.kernel.core.spaces.masks import mask_of, positions, transposed
from shatterproof.kernel.core.spaces.systems import (
    AnySystem,
    Membership,
    System,
    gathered,
    limit_cells,
    make_system,
    membership_of,
)
from shatterproof.kernel.core.values import arithmetic
from shatterproof.kernel.core.values.arithmetic import (
    add,
    add_up,
    binom,
    binomials,
    divide,
    floor_of,
    integer,
    modulo,
    sauer,
    sauer_sum,
    subtract,
    whole,
)
from shatterproof.kernel.core.values.cases import (
    Count,
    Level,
    OrderEncoded,
    choice,
    count_of,
    in_each_case,
    levels_of,
    lift,
    order_encoded,
)
from shatterproof.kernel.core.values.collections import (
    Collection,
    Layout,
    List,
    MixedTuple,
    OpenCollection,
    Set,
    SortKey,
    alike,
    as_set,
    collection,
    entries,
    equal,
    exact_set,
    is_closed,
    is_exact,
    items,
    limit_items,
    make_list,
    make_point,
    make_set,
    open_parts,
    order_key,
    parts_of,
    same_kind,
    sort_key,
    unknowns,
)
from shatterproof.kernel.core.values.comparison import (
    at_most,
    greatest,
    is_defined,
    kind,
    least,
    less,
    negative,
    number,
    real,
    truth,
)
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly, with_failure
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Number, Structure, Value
from shatterproof.kernel.core.values.points import coordinates, point_of, rows_of
from shatterproof.kernel.core.values.text import DIGITS, Leading, applied, decimal, formula, show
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
    RangeSpace,
    Refuted,
    Shattered,
    SomeTraces,
    Unrealizable,
    UpperCurve,
    Witnessed,
)
from shatterproof.kernel.format import decode, encode
from shatterproof.kernel.format.data import decode_value, rational
from shatterproof.kernel.format.files import BLOCK_BYTES, HELD_BYTES, load, most_inflated
from shatterproof.kernel.format.schema import Reader, Schema, Tables
from shatterproof.kernel.format.text import GAP, Json, dumps, loads
from shatterproof.kernel.proof import IN_A_STEP, Accepted, Cache, Proof, Setting, check_sat
from shatterproof.kernel.theories import AnyLemma, AnyStep, Goal, theory_of
from shatterproof.kernel.theories.analysis.covering import (
    MOST_RESIDUES,
    Box,
    Cut,
    Enclose,
    Leaf,
    boxes,
    extent,
    halves,
    within,
)
from shatterproof.kernel.theories.analysis.derivatives import derivative
from shatterproof.kernel.theories.analysis.estimates import Derivation, Derivations, Inference, Rule, infer, key_of
from shatterproof.kernel.theories.analysis.factors import factorised, is_quick_to_factor
from shatterproof.kernel.theories.analysis.rewrites import (
    SignsOf,
    by_curves,
    by_factors,
    by_fraction,
    by_rewriting,
    rewritten,
    strictly_between,
    termwise,
)
from shatterproof.kernel.theories.analysis.slopes import by_ends, by_reciprocal, by_slope, exponents, is_smooth
from shatterproof.kernel.theories.cases import ByCases, CaseStep, ExtremePoints, MultiplierSigns, opposite_keys
from shatterproof.kernel.theories.cases.inequalities import Inequalities, read_terms
from shatterproof.kernel.theories.cited import (
    THEOREMS,
    Cite,
    assouad,
    cover,
    dudley,
    features,
    sauer_shelah,
    span_dimension,
    warren,
)
from shatterproof.kernel.theories.clustering.quantities import (
    Outliers,
    Points,
    Radius,
    outlier_range,
    rational_points,
    squared_range,
)
from shatterproof.kernel.theories.clustering.rules import Assignment, Balls, FarApart, HeavyGroups, variance
from shatterproof.kernel.theories.combinations import CombinationStep
from shatterproof.kernel.theories.combinations.rules import Determined, Determines
from shatterproof.kernel.theories.combinations.stated import stated_condition, stated_terms
from shatterproof.kernel.theories.combinations.views import Counterpart, Subfamily, View, require_determined
from shatterproof.kernel.theories.convexity import HullsMeet
from shatterproof.kernel.theories.counting import (
    MostSets,
    Restrict,
    Sizes,
    SmallSets,
    Split,
    assume_sizes,
    size_and_limit,
    split_failure,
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
    with_crossing,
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
from shatterproof.kernel.theories.growth.upper import MOST_POINTS, Exceeds, FewTraces
from shatterproof.kernel.theories.monotone import Monotone, MonotoneLemma, monotonicity
from shatterproof.kernel.theories.reuse import ReuseLemma, ReuseStep
from shatterproof.kernel.theories.reuse.instances import TrueSign, WithInstances, instance_of, universal_parts
from shatterproof.kernel.theories.reuse.rules import ByInstances, Instance, Lend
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
from shatterproof.kernel.theories.traces.quantities import (
    Realizes,
    Shatters,
    Traces,
    labelling,
    realizes,
    shatters,
    trace,
)
from shatterproof.kernel.theories.traces.rules import (
    Forbidden,
    Members,
    NoOtherTraces,
    Pattern,
    check_complete,
    family_and_points,
    shown,
)
from shatterproof.kernel.verify import Observer, Verified, answer_for, bounds, check_earlier, parsed_claim, verify

if TYPE_CHECKING:
    from shatterproof.kernel.theories.graphs.sparse import Graph, Indices, SparseSystem, relabelled, sparse_system
    from shatterproof.kernel.theories.traces.members import Array, TraceTable, cut_out, truths
else:

    def __getattr__(name: str) -> object:
        """These load NumPy, which most claims do not need."""
        for module, names in {
            "theories.graphs.sparse": ("Graph", "Indices", "SparseSystem", "relabelled", "sparse_system"),
            "theories.traces.members": ("Array", "TraceTable", "cut_out", "truths"),
        }.items():
            if name in names:
                return getattr(import_module(f"shatterproof.kernel.{module}"), name)
        raise AttributeError(name)
