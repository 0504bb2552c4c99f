"""Which loops are compiled. The compiler itself is imported only for the first of them.

A compiled loop also settles inner loops that the evaluator leaves to steps. So the thresholds of this package decide
which steps a certificate needs, and are part of the format. Any values are sound.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import prod

from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.statements import Env, Evaluating, Loop
from shatterproof.kernel.core.spaces.domains import IntegerRange, Subsets, Systems
from shatterproof.kernel.core.spaces.functions import Functions, Permutations
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import Collection, List, Set
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.language import limits
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import QUANTIFIERS, Node

COVERED = ("forall", "exists", "sum", "count", "min", "max", "least", "set")
WORTHWHILE = 2048
"""The fewest bindings for which it pays to compile."""
INNER_LOOP, _RECURSION = 16, 256
"""Guesses at their numbers of bindings."""
_MOST_POINTS_OF_SYSTEMS = 4


def compiled_loop(evaluator: Evaluating, node: Node, env: Env, failed: set[Node]) -> Loop | None:
    """What the evaluator would find, but with at most one binding kept; or None. A loop that fails joins `failed`."""
    if not encoding.get().compiled or node.name not in COVERED or node in failed:
        return None
    if not all(is_closed(env[name]) for name in node.free):
        return None
    try:
        domain = evaluator.value(node.args[0].args[0], env, Conditions())
        if not _is_worthwhile(node, domain):
            return None
    except (InputError, Blocked):
        return None
    from shatterproof.kernel.core.fast.loops import run_loop

    many = isinstance(domain, Subsets) and domain.count > encoding.get().listed
    return run_loop(evaluator, node, env, failed, many)


def compiled_test(
    evaluator: Evaluating, node: Node, env: Env, ranges: Mapping[str, Sequence[Value]], plain: Callable[..., bool]
) -> Callable[..., bool]:
    """The same function as `plain`, which evaluates the formula `node` at a value from each of the ranges."""
    if not encoding.get().compiled or prod(map(len, ranges.values())) * INNER_LOOP ** _nesting(node) < WORTHWHILE:
        return plain
    from shatterproof.kernel.core.fast.loops import faster_test

    return faster_test(evaluator, node, env, ranges, plain)


@lru_cache(maxsize=4096)
def is_recursive(node: Node) -> bool:
    return any(below.kind == "recur" for below in node.walk())


def is_listed(node: Node, domain: Value) -> bool:
    """The domains that the evaluator lists; more subsets than it does; and systems, if SAT cannot unfold the term."""
    if isinstance(domain, Set | List | System):
        return domain.exact and (node.name != "least" or isinstance(domain, Set))
    if node.name == "least" or not isinstance(domain, Systems | Subsets | IntegerRange | Permutations | Functions):
        return False
    if isinstance(domain, Systems):
        return type(domain.n) is int and domain.n <= _MOST_POINTS_OF_SYSTEMS and is_recursive(node)
    if isinstance(domain, Subsets):
        return domain.base.exact and (domain.count <= encoding.get().compiled or node.name == "min")
    extremum = node.name in ("min", "max") and isinstance(domain, IntegerRange)
    most = encoding.get().listed_for_extrema if extremum else encoding.get().listed
    return domain.ordered and domain.count <= (limits.ITEMS if node.name in ("sum", "count", "set") else most)


def _is_worthwhile(node: Node, domain: Value) -> bool:
    """A quantifier over many subsets is left to a step, since SAT finds an example sooner."""
    if not isinstance(domain, Collection) or not is_listed(node, domain):
        return False
    easy = node.name in QUANTIFIERS and not is_recursive(node)
    if isinstance(domain, Subsets) and domain.count > (encoding.get().listed if easy else encoding.get().compiled):
        return False
    return domain.count * _weight(node) >= WORTHWHILE


@lru_cache(maxsize=1024)
def _weight(node: Node) -> int:
    """A guess at the bindings of inner loops, for each item of the first domain."""
    return int(INNER_LOOP ** (_nesting(node) - 1)) * (_RECURSION if is_recursive(node) else 1)


@lru_cache(maxsize=4096)
def _nesting(node: Node) -> int:
    below = (*node.args, *([node.definition.body] if node.definition else []))
    return max(map(_nesting, below), default=0) + (len(node.args) - 1 if node.kind == "binding" else 0)
