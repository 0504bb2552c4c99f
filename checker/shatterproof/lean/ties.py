"""Proofs that a family as the user wrote it has the same points and members as the view of the kernel's formulas."""

from dataclasses import dataclass, replace

from shatterproof.kernel.api import Family, combine, either
from shatterproof.language.syntax import Node
from shatterproof.lean.brackets import applied, for_each, listed, nth
from shatterproof.lean.definition_ties import DefinitionTie
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.families import family_term, is_family
from shatterproof.lean.scopes import Scope, inside, not_covered, resolved, value_of

_MOST_BRANCHES = 200
_OPERATIONS = {"unions": "Or", "intersections": "And", "symdiffs": "(fun a b => ¬ (a ↔ b))"}


@dataclass(frozen=True)
class Presented:
    family: Family
    term: str
    """The user's family."""
    proof: str
    """Of `Presents term view`."""


def presented(dev: Development, node: Node, scope: Scope) -> Presented:
    """The term is equal by definition to that of `family_term`."""
    node, scope = resolved(node, scope)
    term, family = family_term(dev, node, scope), value_of(dev, node, scope)
    if not isinstance(family, Family):
        raise NotCovered(f"`{node.text}`, which is a finite system")
    if len(family.branches) > _MOST_BRANCHES:
        raise NotCovered(f"`{node.text}`, which has more than {_MOST_BRANCHES} choices of its finite parameters")
    if node.definition:
        proof = DefinitionTie(dev, node.definition.body, inside(node, scope), family).proof()
        return _theorem(dev, family, term, proof)
    if node.kind != "builtin":
        raise not_covered(node)
    dev.need("Combinations")
    first = presented(dev, node.args[0], scope)
    if node.name == "complements":
        return _theorem(dev, family, term, _complements(dev, first, family))
    if is_family(node.args[1], scope):
        second = presented(dev, node.args[1], scope)
        if node.name == "either":
            return _theorem(dev, family, term, _either(dev, first, second, family))
        return _pairs(dev, node.name, first, second)
    result, count = first, value_of(dev, node.args[1], scope)
    assert type(count) is int
    for _ in range(count - 1):
        result = _pairs(dev, node.name, result, first)
    if result.family != family:
        raise not_covered(node)
    return result


def _theorem(dev: Development, family: Family, term: str, proof: str) -> Presented:
    dev.need("Presentation")
    return Presented(family, term, dev.theorem("presents", f"Presents {term} {dev.view(family)}", proof))


def _agree(dev: Development, *families: Family) -> str:
    return f"by same_condition {listed(['Presents.Image', 'Presents.Image₂', 'id', *map(dev.view, families)])}"


def _complements(dev: Development, old: Presented, new: Family) -> str:
    agree = _agree(dev, old.family, new)
    each = for_each([f"fun s allowed => ⟨_, {nth(i)}, {agree}⟩" for i in range(len(new.branches))])
    return f"{old.proof}.complements rfl ({agree}) {each} {each}"


def _either(dev: Development, first: Presented, second: Presented, new: Family) -> str:
    agree, sides = _agree(dev, first.family, second.family, new), (first.family, second.family)
    sound, origins = [], {}
    for side, family in enumerate(sides):
        proofs = []
        for index, branch in enumerate(family.branches):
            alone = [replace(other, branches=(branch,) * (place == side)) for place, other in enumerate(sides)]
            target = new.branches.index(either(alone[0], alone[1], "").branches[0])
            origins[target] = f"fun s allowed => ⟨_, {nth(side)}, _, {nth(index)}, {agree}⟩"
            proofs.append(f"fun s allowed => ⟨_, {nth(target)}, {agree}⟩")
        sound.append(for_each(proofs))
    complete = for_each([origins[target] for target in sorted(origins)])
    return f"{first.proof}.either {second.proof} rfl rfl ({agree}) {for_each(sound)} {complete}"


def _pairs(dev: Development, name: str, first: Presented, second: Presented) -> Presented:
    new = combine(name, first.family, second.family)
    assert isinstance(new, Family)
    agree, sound, complete = _agree(dev, first.family, second.family, new), [], list[str]()
    for i, branch in enumerate(first.family.branches):
        row = []
        for j in range(len(second.family.branches)):
            row.append(f"fun s t hs ht => ⟨_, {nth(len(complete))}, join {branch.arity} s t, {agree}⟩")
            complete.append(f"fun u hu => ⟨_, {nth(i)}, _, {nth(j)}, u, fun i => u (i + {branch.arity}), {agree}⟩")
        sound.append(for_each(row))
    start = f"Presents.combined {_OPERATIONS[name]} {first.proof} {second.proof} rfl rfl ({agree})"
    term = f"({applied(name, first.term, second.term)})"
    return _theorem(dev, new, term, f"{start} {for_each(sound)} {for_each(complete)}")
