"""E-matching: the subterms of a `forall` serve as triggers, and a pool of terms fills what they leave open."""

from collections.abc import Iterator
from itertools import combinations, product

from shatterproof.kernel.api import (
    Env,
    Poly,
    is_rational,
    linear_in,
    ratio,
    variable,
)
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.search.reuse.terms import Subterms, Terms

Assignment = dict[str, str]
"""Terms, as text, for some variables."""
_MOST_MATCHES = 40


def assignments(terms: Terms, forall: Node, subterms: Subterms, fullest: bool = False) -> Iterator[Assignment]:
    """Each once, in rising order of how far down the pool they reach. Perhaps only from the `fullest` matches."""
    names, seen = [binder.name for binder in forall.args[:-1]], set[tuple[str, ...]]()
    matches = _matches(terms, forall, subterms, fullest)
    if fullest:
        matches = [match for match in matches if len(match) >= min(len(names) - 1, len(matches[0]))]
    for reach in range(len(terms.pool) + 1):
        for match in matches if fullest else (*matches, {}):
            options = ([match[name]] if name in match else terms.pool[:reach] for name in names)
            for texts in product(*options):
                if texts not in seen:
                    seen.add(texts)
                    yield dict(zip(names, texts, strict=True))


def completed_matches(terms: Terms, forall: Node, subterms: Subterms) -> Iterator[Assignment]:
    """A variable that the triggers leave open is taken to be the statement's variable of the same name."""
    names = [binder.name for binder in forall.args[:-1]]
    for match in [*_matches(terms, forall, subterms, True), {}]:
        if all(name in match or name in terms.env for name in names):
            yield {name: match.get(name, name) for name in names}


def _matches(terms: Terms, forall: Node, subterms: Subterms, of_functions: bool) -> list[Assignment]:
    """From one trigger, or from two together. The fullest come first. The triggers may be only those `of_functions`."""
    names = [binder.name for binder in forall.args[:-1]]
    found: dict[frozenset[tuple[str, str]], Assignment] = {}
    for trigger in _triggers(forall):
        if of_functions and trigger.name != "^" and trigger.kind in ("fold", "chain", "logic"):
            continue
        for node, env in subterms:
            if _has_same_head(trigger, node):
                match = dict(reversed([pair for pair in _bindings(terms, trigger, node, env) if pair[0] in names]))
                found.setdefault(frozenset(match.items()), match)
    single = sorted(found.values(), key=len, reverse=True)[:_MOST_MATCHES]
    for first, second in combinations(single, 2):
        if first | second == second | first:
            found.setdefault(frozenset((first | second).items()), first | second)
    return sorted(found.values(), key=len, reverse=True)[:_MOST_MATCHES]


def _triggers(node: Node) -> Iterator[Node]:
    """The compound parts of a body and of its conditions, also inside sums, but not inside quantifiers."""
    for part in node.args[node.kind == "binder" :]:
        if part.args and part.name not in QUANTIFIERS:
            yield from [part] if part.free and part.kind not in ("binding", "binder") else []
            yield from _triggers(part)


def _has_same_head(pattern: Node, node: Node) -> bool:
    first, second = (
        (n.kind, n.name.replace("<=", "<").replace(">=", ">"), len(n.args), n.definition and n.definition.digest)
        for n in (pattern, node)
    )
    return first == second and pattern.kind not in ("binding", "local")


def _bindings(terms: Terms, pattern: Node, node: Node, env: Env) -> Iterator[tuple[str, str]]:
    """Terms for variables that make parts of the pattern equal to parts of the node. Other parts may differ."""
    if pattern.kind == "local":
        yield from [(pattern.name, text)] if (text := terms.text(node, env)) else []
    elif len(pattern.free) == 1 and (text := _solution(terms, pattern, node, env)):
        yield min(pattern.free), text
    elif pattern.free and _has_same_head(pattern, node):
        for part, other in zip(pattern.args, node.args, strict=True):
            yield from _bindings(terms, part, other, env)


def _solution(terms: Terms, pattern: Node, node: Node, env: Env) -> str | None:
    """For a pattern that is linear in its one variable."""
    if pattern.kind != "fold" and pattern.name != "<minus>":
        return None
    x = variable("?")
    left, right = terms.value(pattern, {min(pattern.free): x.term}), terms.value(node, env)
    if isinstance(left, Poly) and (isinstance(right, Poly) or is_rational(right)) and (line := linear_in(left, x)):
        slope, offset = line
        if is_rational(slope) and is_rational(offset):
            return terms.written((right - offset) * ratio(1, slope))
    return None
