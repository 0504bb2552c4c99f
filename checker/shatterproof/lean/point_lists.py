"""Lists of points in the user's claims, and the Lean statements about them: `hulls_meet`, `radon` and the like."""

from dataclasses import dataclass

from shatterproof.kernel.api import Value, coordinates, items, library
from shatterproof.language.syntax import Node
from shatterproof.lean.brackets import applied, listed
from shatterproof.lean.development import Development, NotCovered
from shatterproof.lean.families import family_term
from shatterproof.lean.logic import RELATIONS, Conditions
from shatterproof.lean.scopes import Scope, Substituted, Variable, not_covered, resolved, value_of
from shatterproof.lean.terms import Arithmetic, Vector, bounded_natural
from shatterproof.lean.witnesses import points_text


class Configuration(Variable):
    """The Lean text for a variable that ranges over `configs(n, d)`; in a proof, with the kernel's value."""

    n: Variable
    d: Variable

    @staticmethod
    def of(text: str, n: Variable, d: Variable, value: Value | None = None) -> "Configuration":
        made = Configuration(text, "K")
        assert isinstance(made, Configuration)
        made.n, made.d, made.value = n, d, value
        return made


@dataclass(frozen=True)
class Given(Substituted):
    """A configuration that a witness gives. To other modules it is a list that is written out."""

    configuration: Configuration


def configuration_named(node: Node, scope: Scope) -> Configuration | None:
    meaning = scope.get(node.name) if node.kind == "local" else None
    if isinstance(meaning, Substituted):
        return meaning.configuration if isinstance(meaning, Given) else configuration_named(meaning.node, meaning.scope)
    return meaning if isinstance(meaning, Configuration) else None


def configuration_in(node: Node, scope: Scope) -> Configuration | None:
    """One on which a term depends."""
    for meaning in (scope.get(name) for name in sorted(node.free)):
        if isinstance(meaning, Given):
            return meaning.configuration
        found = configuration_in(meaning.node, meaning.scope) if isinstance(meaning, Substituted) else meaning
        if isinstance(found, Configuration):
            return found
    return None


def kind_of(node: Node, scope: Scope) -> str | None:
    """The name of a formula that is about points and has no parts; `comparison` for one that compares coordinates."""
    if node.definition and node.definition.name == "radon" and library().is_standard(node.definition):
        return "radon"
    if node.kind == "builtin" and node.name in ("hulls_meet", "general"):
        return node.name
    if configuration_in(node, scope) is None:
        return None
    if node.kind == "builtin" and node.name in ("shatters", "realizes"):
        return node.name
    return "comparison" if node.kind == "chain" and node.name in RELATIONS else None


def over_field(points: str) -> str:
    return f"({points} : List (List K))"


def _written(node: Node, scope: Scope, may_repeat: bool) -> tuple[Node, Scope]:
    """Points that are written out. A set will do if it is the same as the list, or if repeats do not matter."""
    written, outer = resolved(node, scope)
    if written.kind == "builtin" and written.name == "<list>":
        return written, outer
    if written is node and (node.kind, node.name) == ("builtin", "<set>"):
        places = [p.args for p in node.args if p.name == "<index>" and p.args[1].name.isdecimal()]
        first = configuration_named(places[0][0], scope) if places else None
        indices = {int(index.name) for whole, index in places if first and configuration_named(whole, scope) == first}
        if may_repeat or len(indices) == len(node.args):
            return node, scope
    raise not_covered(node)


def list_text(dev: Development, node: Node, scope: Scope, may_repeat: bool = False) -> str:
    if named := configuration_named(node, scope):
        return named
    if not configuration_in(node, scope):
        return over_field(points_text(listed_points(dev, node, scope)))
    written, outer = _written(node, scope, may_repeat)
    return listed(_point_text(dev, part, outer) for part in written.args)


def _point_text(dev: Development, node: Node, scope: Scope) -> str:
    if not configuration_in(node, scope):
        return points_text([value_of(dev, node, scope)])[1:-1]
    node, scope = resolved(node, scope)
    if (node.kind, node.name) == ("builtin", "<index>") and (named := configuration_named(node.args[0], scope)):
        return applied("pointAt", named, bounded_natural(dev, node.args[1], scope, is_index=True))
    raise not_covered(node)


def listed_points(dev: Development, node: Node, scope: Scope) -> list[Value]:
    """The kernel's values, in the order of `list_text`."""
    if configuration_named(node, scope) or not configuration_in(node, scope):
        return list(items(value_of(dev, node, scope), ordered=False))
    written, outer = _written(node, scope, may_repeat=True)
    return [value_of(dev, part, outer) for part in written.args]


class _Coordinates(Arithmetic):
    def vector(self, node: Node, scope: Scope) -> Vector | None:
        node, scope = resolved(node, scope)
        if (node.kind, node.name) == ("builtin", "<index>") and (named := configuration_named(node.args[0], scope)):
            point = _point_text(self.dev, node, scope)
            return Vector(named.d, lambda i: applied("item", point, i), named.d.isdecimal())
        return super().vector(node, scope)


def leaf_statement(dev: Development, node: Node, scope: Scope) -> str | None:
    """For a formula that has a `kind_of`."""
    if (kind := kind_of(node, scope)) is None:
        return None
    dev.need("ConvexDefs")
    if kind == "comparison":
        if any(op == "/" and by.free for part in node.walk() if part.kind == "fold" for op, by in part.operations):
            raise NotCovered(f"the division in `{node.text}`")
        conditions = Conditions(dev)
        conditions.terms = _Coordinates(dev, conditions.formula)
        return conditions.formula(node, scope)
    if kind in ("shatters", "realizes"):
        if configuration_in(node.args[0], scope):
            raise NotCovered(f"`{node.args[0].text}`, a family that depends on the points")
        lists = (list_text(dev, part, scope, kind == "realizes") for part in node.args[1:])
        return applied(kind.title(), family_term(dev, node.args[0], scope), *lists)
    lists = (list_text(dev, part, scope, kind == "hulls_meet") for part in node.args)
    if kind == "general":
        return applied("InGeneralPosition", _dimension_of_many(dev, node, scope), *lists)
    return applied("HullsMeet" if kind == "hulls_meet" else "HasRadonPartition", *lists)


def _dimension_of_many(dev: Development, node: Node, scope: Scope) -> str:
    """That of the points in `general(P)`. There must be more of them, for there to be a determinant."""
    [points] = node.args
    if named := configuration_in(points, scope):
        count = named.n.least if configuration_named(points, scope) else len(_written(points, scope, False)[0].args)
        if count > named.d.most:
            return named.d
    elif (known := listed_points(dev, points, scope)) and len(known) > (d := len(coordinates(known[0]))):
        return str(d)
    raise NotCovered(f"`{node.text}`, unless there are more points than coordinates")
