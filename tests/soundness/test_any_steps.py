"""Steps whose fields are well typed and otherwise arbitrary are rejected or true, and never crash the kernel."""

import typing
from collections import Counter
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

from flint import fmpq

from effort import cases
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.sat.slices import FileSlice
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.kernel.theories import AnyLemma, AnyStep
from shatterproof.kernel.theories.cited import THEOREMS
from shatterproof.kernel.verify import parsed_claim
from shatterproof.language.errors import InputError

DEFINITIONS = (
    "family rays = { x : x >= a } for a",
    "family two = { (x, y) where x > 0 : s*(a*x + b*y) > 1 } for s in {-1, 1}, a, b",
    "family few = { x : x >= a } for a in 1..2",
    "family none = { x : x >= a } for a where false",
    "family pole = { x : x > 1/a } for a",
)
BINDINGS = [  # no quantifier among them is true
    "forall x in reals, y in reals: x < y or (exists z in reals: z^2 < x)",
    "forall n in 1..inf: 1/(n - 3) > -9",
    "forall S in systems(2): vc(S) < 2",
    "forall S in systems: vc(dual(S)) <= vc(S)",
    "forall A in subsets(1..12): size(A) < 12",
    "forall P in configs(2, 1): not shatters(rays, [P[1]])",
    "max(x in reals(0, 1): x)",
    "least(n in 1..inf: n > 5)",
]
SPACES = ["rays", "rays", "two", "few", "none", "pole", "unions(rays, inf)", "powerset(2)", "system({}, {})", "1"]
POINTS = ["[]", "[0]", "[0, 1]", "{0, 1, 2}", "[0, 0, 5]", "[(1, 0), (1, 1)]", "[0, (1, 1)]", "[pi]", "[inf]", "reals"]
NUMBERS = ["0", "1", "1", "2", "2", "3", "-1", "1/2", "inf", "-inf", "10^30", "pi", "true"]
CALLS = {
    "members": "trace({space}, {points})",
    "traces": "trace({space}, {points})",
    "interpolate": "shatters({space}, {points})",
    "alternate": "shatter_dim({space})",
    "few_traces": "growth({space}, {number})",
    **dict.fromkeys(["shattered", "unshattered", "cite"], "vc({space})"),
    **dict.fromkeys(["small_sets", "split"], "B({number}, {other})"),
    **dict.fromkeys(["balls", "groups", "apart"], "radius({points}, {number})"),
    "witness": "realizes({space}, {points}, [])",
    "enumerate": "{space}",
    "enclose": "hulls_meet({points}, [1])",
    "signs": "realizes({space}, [1], {points})",
}
NAMES = ["x", "y", "z", "n", "S", "A", "P", "s", "t1", "t2", "x1", "y1", "c1", "w1", "w2", "z#1", "m1#1", "n'", ""]
INTEGERS = [0] * 6 + [1] * 6 + [2, 2, 3, -1, 64, 10**9, 10**5000, -(10**30)]
FALSE = "vc(rays) = 0 or vc(rays) = 2 or vc(few) = 2 or vc(none) = 0 or B(2, 2) != 3 or radius([0, 1], 1) != 1/2"
CLAIM = " or ".join([FALSE, *(f"({text})" for text in BINDINGS[:-2]), f"{BINDINGS[-2]} != 1", f"{BINDINGS[-1]} != 6"])


def text(random, rule, field):
    match field:
        case "about":
            form = CALLS[rule] if random.random() < 0.9 else random.choice([*CALLS.values()])
            space, points, number, other = map(random.choice, (SPACES, POINTS, NUMBERS, NUMBERS))
            return form.format(space=space, points=points, number=number, other=other)
        case "text" | "theorem":
            return random.choice(BINDINGS if field == "text" else [*THEOREMS])
        case "points" | "values" | "given":
            return random.choice(random.choice([NUMBERS, POINTS] if field != "points" else [POINTS]))
    return random.choice(NAMES)


def arbitrary(random, sort, rule, field=""):
    """A value of the type. `rule` and `field` only guide the choice of a text."""
    sort = AnyLemma if sort is Lemma else sort
    origin, args = get_origin(sort), get_args(sort)
    if origin in (typing.Union, UnionType):
        return arbitrary(random, random.choice([arg for arg in args if arg is not FileSlice]), rule, field)
    if origin is typing.Literal:
        return random.choice(args)
    if origin is tuple and args[-1] is Ellipsis:
        items = [arbitrary(random, args[0], rule, field) for _ in range(random.choice([0, 1, 1, 1, 2, 2, 3]))]
        named = field in ("values", "given")
        return tuple({random.choice(NAMES): value for _, value in items}.items() if named else items)
    if origin is tuple:
        return tuple(arbitrary(random, arg, rule, field) for arg in args)
    if is_dataclass(sort):
        hints = get_type_hints(sort)
        chosen = (f.name for f in fields(sort) if f.default is MISSING or random.random() < 0.5)
        return sort(**{name: arbitrary(random, hints[name], rule, name) for name in chosen})
    if sort is str:
        return text(random, rule, field)
    choices = {
        int: INTEGERS,
        fmpq: [fmpq(1, 2), fmpq(-7, 3)],
        float: [INF, -INF],
        bool: [False, True],
        NoneType: [None],
    }
    return random.choice(choices[sort])


def attempt(random, claim, outcomes):
    """Some steps, of which the rejected ones are left out."""
    proof = Proof(claim, Setting())
    for sort in random.choices(get_args(AnyStep), k=30):
        step = arbitrary(random, sort, sort.rule)
        try:
            with time_limit(0.1):
                proof.add(step)
            outcomes[sort.rule] += 1
        except Rejected as rejected:
            assert str(rejected)
        except OutOfTime:
            pass
    with suppress(OutOfTime, InputError), time_limit(0.1):
        value, failure = proof.evaluate()
        assert value is not True or failure is not False, list(proof.steps.values())


def test_arbitrary_steps():
    claim, outcomes = parsed_claim(f"{CLAIM} or vc(two) < 0 or (false and vc(pole) < 0)", DEFINITIONS), Counter()
    for random in cases(150):
        attempt(random, claim, outcomes)
    assert len(outcomes) > len(get_args(AnyStep)) / 2
