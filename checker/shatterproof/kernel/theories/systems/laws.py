"""All that is assumed of finite sets and systems, in the claim language, so that the evaluator can test it."""

from functools import cache

from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import Node

SYSTEMS = {
    "system": ("X", "Y & subsets(X)"),
    "trace": ("Y", "set(A in X: A & Y)"),
    "twins": ("ground(X) \\ {Y}", "set(A in X where not Y in A and (A | {Y}) in X: A)"),
    "complements": ("ground(X)", "set(A in X: ground(X) \\ A)"),
    "dual": ("X", "set(x in ground(X): set(A in X where x in A: A))"),
    "either": ("ground(X) | ground(Y)", "X | Y"),
    "unions": ("ground(X) | ground(Y)", "set(A in X, C in Y: A | C)"),
    "intersections": ("ground(X) | ground(Y)", "set(A in X, C in Y: A & C)"),
    "symdiffs": ("ground(X) | ground(Y)", "set(A in X, C in Y: (A \\ C) | (C \\ A))"),
}
"""For each function that makes a system from X, or from X and Y: the ground set, and the members."""

SHATTERS = "forall Q in SETS: exists A in X: forall x in Y: (x in A iff x in Q)"
"""That X shatters Y. SETS are all finite sets of such points."""

_SET, _SETS, _SYSTEM = (
    "forall X in finite_sets",
    "forall X in finite_sets, Y in finite_sets",
    "forall S in finite_systems",
)
_LIMITS = "forall n in 0..inf, k in 0..inf"
SET_LAWS = {
    "members": f"{_SYSTEM}: forall A in S: A in subsets(ground(S))",
    "size": f"{_SET}: size(X) >= 0",
    "empty": f"{_SET}: size(X) >= 1 iff (exists x in X: true)",
    "removal": f"{_SET}, x in X: size(X \\ {{x}}) = size(X) - 1",
    "union": f"{_SETS}: size(X | Y) + size(X & Y) = size(X) + size(Y)",
    "difference": f"{_SETS}: size(X \\ Y) + size(X & Y) = size(X)",
    "subset": f"{_SETS}: size(X) <= size(Y) or not X in subsets(Y)",
    "proper subset": f"{_SETS}: size(X) < size(Y) or not X in subsets(Y) or Y in subsets(X)",
    "all subsets": f"{_SET}: size(subsets(X)) = 2^size(X)",
    "subsets of a size": f"{_SET}, k in 0..inf: size(subsets(X, k)) = binom(size(X), k)",
    "vc of no sets": f"{_SYSTEM}: vc(S) >= -1 and (vc(S) >= 0 iff (exists A in S: true))",
    "vc is a bound": f"{_SYSTEM}: forall P in subsets(ground(S)): vc(S) >= size(P) or not shatters(S, P)",
    "vc is attained": f"{_SYSTEM}: vc(S) < 0 or (exists P in subsets(ground(S)): size(P) = vc(S) and shatters(S, P))",
    "growth is a bound": f"{_SYSTEM}, m in 0..inf: "
    "forall P in subsets(ground(S)): growth(S, m) >= size(trace(S, P)) or size(P) > m",
    "growth is attained": f"{_SYSTEM}, m in 0..inf: "
    "exists P in subsets(ground(S)): growth(S, m) = size(trace(S, P)) and size(P) <= m",
    "B is a bound": f"{_LIMITS}, S in finite_systems: B(n, k) >= size(S) or size(ground(S)) != n or vc(S) >= k",
    "B is attained": f"{_LIMITS}: exists S in finite_systems: B(n, k) = size(S) and size(ground(S)) = n and vc(S) < k",
}


@cache
def parsed_law(text: str) -> Node:
    """With the built-in names alone, so that no definition of a claim changes its meaning."""
    return Scope(library(standard=False)).term(
        Source(text, "<laws>"), () if text in SET_LAWS.values() else ("X", "Y", "SETS")
    )
