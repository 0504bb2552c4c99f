"""Chooses instances of a `forall`: its subterms serve as triggers, and a pool of terms fills what they leave open.

An instance is rated by the unknowns that it shares with the statement, and by those that it brings in.
"""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, count, islice, product

from shatterproof.kernel.api import (
    Blocked,
    Configs,
    Earlier,
    Env,
    Instance,
    List,
    Poly,
    Rejected,
    Truth,
    atoms,
    instance_of,
    is_rational,
    linear_in,
    ratio,
    reals,
    symbols_of,
    universal_parts,
    variable,
)
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Work
from shatterproof.search.reuse.terms import Terms

Assignment = dict[str, str]
"""Terms, as text, for some variables."""
_MOST_MATCHES = 40
_MOST_KEPT = 16
_IN_A_SLICE = 40


@dataclass(frozen=True, eq=False)
class Candidate:
    instance: Instance
    read: tuple[Node, Mapping[str, Node]]
    formula: Truth
    unknowns: set[Hashable]

    def rating(self, known: set[Hashable]) -> tuple[int, ...]:
        """Lower is better. A new product does less harm than a new function."""
        new = self.unknowns - known
        functions, length = sum(not isinstance(x, tuple) for x in new), sum(len(t) for _, t in self.instance.values)
        return functions, len(new), -len(self.unknowns & known), length


def candidates(terms: Terms, claims: Mapping[Earlier, Node], most: int) -> Work[list[Candidate]]:
    """The best among `most` instances of each `forall`. Each shares an unknown with the statement, or a better one."""
    if not claims:
        return []
    found: dict[Truth, Candidate] = {}
    pool, tried = terms.pool(), count(1)
    for earlier, claim in claims.items():
        for part, forall in enumerate(universal_parts(claim)):
            for assignment in islice(_assignments(terms, forall, pool), most):
                nodes = {name: node for name, text in assignment.items() if (node := terms.parse(text))}
                with suppress(Blocked, Rejected, InputError):
                    formula = instance_of(terms.evaluator, forall, nodes, terms.env)
                    instance = Instance(earlier, tuple(assignment.items()), part)
                    found.setdefault(formula, Candidate(instance, (forall, nodes), formula, _unknowns(formula)))
                if next(tried) % _IN_A_SLICE == 0:
                    yield
    known = _unknowns(terms.root) | {
        s for gap in terms.exponent_gaps() for s in symbols_of(reals.exp(gap)) if s.function
    }
    ranked: list[Candidate] = []
    while len(ranked) < _MOST_KEPT and (related := [c for c in found.values() if c.unknowns & known]):
        ranked.append(best := min(related, key=lambda candidate: candidate.rating(known)))
        known |= found.pop(best.formula).unknowns
    return ranked


def _unknowns(formula: Truth) -> set[Hashable]:
    """What linear arithmetic knows nothing of: products, functions, quantities and inner statements."""
    unknowns: set[Hashable] = set()
    for atom in atoms(formula):
        if isinstance(term := atom.meaning, Poly):
            unknowns.update(monomial for monomial in term.terms if len(monomial) > 1)
            unknowns.update(symbol for symbol in term.symbols if symbol.goal or (symbol.function and symbol.variables))
        else:
            unknowns.add(atom)
    return unknowns


def _assignments(terms: Terms, forall: Node, pool: list[str]) -> Iterator[Assignment]:
    """Each once, in rising order of how far down the pool they reach."""
    binders, seen = forall.args[:-1], set[tuple[str, ...]]()
    names = [binder.name for binder in binders]
    pools = {binder.name: [*_sublists(terms, binder), *pool] for binder in binders}
    matches = _matches(terms, forall, names)
    for reach in range(max(map(len, pools.values())) + 1):
        for match in (*matches, {}):
            options = ([match[name]] if name in match else pools[name][:reach] for name in names)
            for texts in product(*options):
                if texts not in seen:
                    seen.add(texts)
                    yield dict(zip(names, texts, strict=True))


def _sublists(terms: Terms, binder: Node) -> Iterator[str]:
    """For a configuration: the choices of so many points from a larger one."""
    domain = None if binder.args[0].free else terms.value(binder.args[0], {})
    for name, value in terms.env.items():
        if isinstance(domain, Configs) and isinstance(value, List) and 0 < domain.n < value.count:
            for chosen in islice(combinations(range(1, value.count + 1), domain.n), _MOST_MATCHES):
                yield f"[{', '.join(f'{name}[{i}]' for i in chosen)}]"


def _matches(terms: Terms, forall: Node, names: list[str]) -> list[Assignment]:
    """From one trigger, or from two together. The fullest come first."""
    found: dict[frozenset[tuple[str, str]], Assignment] = {}
    for trigger in _triggers(forall.args[-1]):
        for node, env in terms.subterms:
            if _has_same_head(trigger, node):
                match = dict(reversed([pair for pair in _bindings(terms, trigger, node, env) if pair[0] in names]))
                found.setdefault(frozenset(match.items()), match)
    single = sorted(found.values(), key=len, reverse=True)[:_MOST_MATCHES]
    for first, second in combinations(single, 2):
        if first | second == second | first:
            found.setdefault(frozenset((first | second).items()), first | second)
    return sorted(found.values(), key=len, reverse=True)[:_MOST_MATCHES]


def _triggers(node: Node) -> Iterator[Node]:
    if node.free and node.args and node.kind != "binding":
        yield node
        for arg in node.args:
            yield from _triggers(arg)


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
