"""Small-scope search for a binding that decides a quantifier, by iterative deepening, readable values first."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, combinations, count, islice, permutations, product
from random import Random

from shatterproof.kernel.api import (
    Blocked,
    Collection,
    Conditions,
    Configs,
    Entry,
    FiniteFunction,
    FiniteSets,
    FiniteSystems,
    Functions,
    IntegerRange,
    List,
    Permutations,
    Quantified,
    Reals,
    Samples,
    Set,
    Subsets,
    System,
    Systems,
    Truth,
    Value,
    bindings,
    entries,
    is_rational,
    is_small,
    items,
    point_of,
    ratio,
)
from shatterproof.language.scope import QUALIFIER
from shatterproof.search.prover import Meter, Prover, Work
from shatterproof.search.trials import try_values

_TRIALS_IN_A_SLICE = 8
_FIRST_TRIALS, _STEPS_IN_A_SLICE = 32, 2
"""After the first trials, the steps that their inner goals take count as work too."""
_MOST_TRIALS = 20_000
_TINY_SYSTEMS, _FEW_NUMBERS, _TINY_TRIALS = 3 + 15, 5, 450
_FEW_POINTS, _MOST_RANDOM_SETS = 3, 64
_WIDE = 4096
"""Until so many values are offered, a round may bring nothing new only because a `where` is rarely met."""
_POWER_SETS = (*range(2, 9), 15)
"""The last is the largest of one fewer than a power of two, where the dimension of the dual is about to rise."""


def look(prover: Prover, goal: Quantified) -> Work[bool]:
    """Each round offers every variable twice as many values. True if it finds a binding."""
    tried: set[tuple[Value, ...]] = set()
    meter = Meter(_STEPS_IN_A_SLICE)
    for width in (2**k for k in count()):
        before = len(tried)
        for values in _bindings(prover, goal, width):
            if (key := tuple(values.values())) not in tried:
                tried.add(key)
                steps = len(prover.proof.steps)
                if (yield from try_values(prover, goal, values)):
                    return True
                yield from meter.pause((len(prover.proof.steps) - steps) * (len(tried) > _FIRST_TRIALS))
                if len(tried) % _TRIALS_IN_A_SLICE == 0:
                    yield
        if width > _TRIALS_IN_A_SLICE:
            yield
        exhausted = len(tried) == before > 0 and width > _WIDE
        if exhausted or max(len(tried), width) > _MOST_TRIALS:
            break
    prover.note(goal, "examples", f"{len(tried):,} small cases decide nothing")
    return False


def on_tiny_systems(prover: Prover, goal: Quantified) -> Work[bool]:
    """The systems on one or two points, with the first few sets and numbers. They take less than a slice of a proof."""
    for values in islice(_bindings(prover, goal, _TINY_SYSTEMS, _FEW_NUMBERS), _TINY_TRIALS):
        if (yield from try_values(prover, goal, values)):
            return True
    return False


def _bindings(prover: Prover, goal: Quantified, width: int, numbers: int = 0) -> Iterator[dict[str, Value]]:
    """With the first so many candidates for each variable whose domain is not listed; or so many `numbers`."""

    def choose(_: str, domain: Collection) -> Iterable[Entry]:
        if is_small(domain):
            return entries(domain)
        most = numbers if numbers and isinstance(domain, Reals) else width
        return ((v, True) for v in islice(_candidates(domain), most))

    # Each binding is tried by itself later, and its well-definedness conditions with it.
    found = bindings(prover.proof.evaluator(), goal.binders, dict(goal.env), choose, Conditions())
    with suppress(Blocked):
        for env, _, _ in found:
            yield {binder.name: env[binder.name] for binder in goal.binders}


def _candidates(domain: Collection) -> Iterator[Value]:
    match domain:
        case Configs(n, d):
            return _configurations(n, d)
        case Systems(n):
            return _of_one_size(n) if type(n) is int else _of_any_size()
        case FiniteSystems():
            empty = System(Set(()), {}), System(Set(()), {0: True}), System(Set([1]), {})
            return chain(empty, _of_any_size())
        case FiniteSets():
            return (Set(sorted(_integers_in(mask))) for mask in count())
        case Functions(source, target):
            images = [v for v, _ in entries(target)] if is_small(target) else list(islice(_candidates(target), 5))
            return (FiniteFunction(source, List(row)) for row in product(images, repeat=source.count))
        case Permutations() | Samples():
            return (order for order, _ in domain.entries())
        case Subsets(base, chosen):
            listed = items(base)
            masks = range(2 ** len(listed))
            if chosen is not None:
                return map(Set, combinations(listed, chosen))
            return (Set(item for i, item in enumerate(listed[: mask.bit_length()]) if mask >> i & 1) for mask in masks)
    assert isinstance(domain, Reals)
    start = next((end for end in (domain.low, domain.high) if is_rational(end)), 0)
    steps = (ratio(p, q) for p in count() for q in ((1,) if isinstance(domain, IntegerRange) else (1, 2, 3)))
    near = (start + step * sign for step in islice(steps, _MOST_TRIALS) for sign in (1, -1))
    return (value for value in near if domain.contains(value) is True)


def _integers_in(mask: int) -> Iterator[int]:
    """The bits stand for 1, 0, 2, -1, 3 and so on."""
    return (-(i // 2) if i % 2 else i // 2 + 1 for i in range(mask.bit_length()) if mask >> i & 1)


def _configurations(n: int, d: int) -> Iterator[List]:
    """In turn: the next in a growing grid, which has the degenerate ones, and a random one in a small box."""
    moment = List(point_of([i**k for k in range(1, d + 1)]) for i in range(n))
    random = Random(0)

    def in_grids() -> Iterator[List]:
        side = next(side for side in count(2) if side**d >= n)
        for reach in count(side):
            points = (row[::-1] for row in product(range(reach), repeat=d))
            pool = list(map(point_of, sorted(islice(points, 200), key=sum)))
            yield from (List(chosen) for chosen in islice(permutations(pool, n), 3000))

    def at_random() -> Iterator[List]:
        for drawn in count():
            reach = 2 + n // 2 + drawn // 25
            low = -reach if drawn % 3 == 2 else 0
            scale = ratio(1, reach) if drawn % 7 == 6 else 1
            rows = [point_of([ratio(random.randint(low, reach) * scale, 1) for _ in range(d)]) for _ in range(n)]
            yield from [List(rows)] if len(set(rows)) == n else []

    line = List(point_of([i] + [0] * (d - 1)) for i in range(n))
    mixed = chain.from_iterable(zip(in_grids(), at_random(), strict=True))
    return iter([line]) if n == 0 else chain([line, moment], mixed)


def _systems(n: int) -> Iterator[System]:
    """By rising number of sets."""
    ground = Set(range(1, n + 1))
    masks = sorted(range(2**n), key=int.bit_count)
    for size in range(1, 2**n + 1):
        yield from (System(ground, dict.fromkeys(sorted(chosen), True)) for chosen in combinations(masks, size))


def _of_one_size(n: int) -> Iterator[System]:
    """Those that use only the first few points; then in turn the next by number of sets, and a random one."""
    if n <= _FEW_POINTS:
        yield from _systems(n)
        return
    ground, random = Set(range(1, n + 1)), Random(0)
    yield from (System(ground, system.members) for system in _systems(_FEW_POINTS))
    for system in _systems(n):
        yield system
        drawn = random.sample(range(2**n), random.randint(1, min(2**n, _MOST_RANDOM_SETS)))
        yield System(ground, dict.fromkeys(sorted(drawn), True))


class _Named(System):
    """A system that a step names by a term, rather than writing it out."""

    def __init__(self, points: int, members: Mapping[int, Truth], term: str) -> None:
        super().__init__(Set(range(1, points + 1)), members)
        self._term = term

    @property
    def term(self) -> str:
        return self._term


def _of_any_size() -> Iterator[System]:
    """All on up to two points; the power sets and their duals, which are extreme; then all on three points."""
    yield from chain(_systems(1), _systems(2))
    for n in _POWER_SETS:
        everything = _Named(n, dict.fromkeys(range(2**n), True), f"{QUALIFIER}powerset({n})")
        yield everything
        yield _Named(2**n, everything.dual.members, f"{QUALIFIER}dual({everything.term})")
    yield from _systems(3)
