"""The user's families in Lean, in the user's own variables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from shatterproof.language.syntax import Definition, Node
from shatterproof.lean.assembly import ORDERED_FIELD
from shatterproof.lean.brackets import applied, bracketed, joined, listed
from shatterproof.lean.development import Development, NotCovered, docstring
from shatterproof.lean.logic import Conditions
from shatterproof.lean.names import words_in
from shatterproof.lean.scopes import Scope, Sort, Variable, WrongSort, extended, inside, new_name, not_covered, resolved
from shatterproof.lean.terms import bounded_natural, interval, natural

PAIRINGS = ("unions", "intersections", "symdiffs")
_CONJUNCT = 36


@dataclass(frozen=True)
class Declared:
    """The point, or the parameters, of a family."""

    variables: tuple[Variable, ...]
    condition: str
    """Their ranges and their `where`; empty if there are none."""


@dataclass(frozen=True)
class Reading:
    point: Declared
    parameters: Declared
    membership: str
    scope: Scope


def family_term(dev: Development, node: Node, scope: Scope) -> str:
    """In brackets."""
    dev.need("FamilyDefs")
    node, scope = resolved(node, scope, through_definitions=False)
    match node.kind, node.name, node.args:
        case "use", _, arguments if node.definition and not node.definition.recursive:
            if named := _named(dev, node.definition):
                return f"({applied(named[0], 'K', *_arguments(dev, arguments, named[1], scope))})"
            return family_term(dev, node.definition.body, inside(node, scope))
        case "family", _, _:
            fields = _fields(read(dev, node, scope))
            if words_in(fields) & {name for name in scope.values() if isinstance(name, str)}:
                raise NotCovered("a family that is given a variable, along with an argument that is no number")
            return f"({dev.declare('family', lambda key: _definition(key, '', fields), trusted=True)} K)"
        case "builtin", "complements" | "either", parts:
            return f"({applied(node.name, *(family_term(dev, part, scope) for part in parts))})"
        case "builtin", name, (first, second) if name in PAIRINGS:
            if is_family(second, scope):
                return f"({applied(name, family_term(dev, first, scope), family_term(dev, second, scope))})"
            if resolved(second, scope)[0].name == "inf":
                raise not_covered(node)
            return f"({applied('kFold', name, family_term(dev, first, scope), natural(dev, second, scope))})"
        case "local", name, _ if isinstance(variable := scope.get(name), str):
            raise WrongSort(node, variable, is_natural=False)
    raise not_covered(node)


def is_family(node: Node, scope: Scope) -> bool:
    node, scope = resolved(node, scope)
    return node.kind == "use" or (node.kind == "builtin" and node.name in (*PAIRINGS, "complements", "either", "dual"))


def _arguments(dev: Development, arguments: Sequence[Node], sorts: Sequence[Sort], scope: Scope) -> Iterator[str]:
    terms = Conditions(dev).terms
    for argument, sort in zip(arguments, sorts, strict=True):
        if terms.vector(argument, scope):
            raise not_covered(argument)
        yield natural(dev, argument, scope) if sort == "Nat" else terms.number(argument, scope)


def _named(dev: Development, definition: Definition) -> tuple[str, list[Sort]] | None:
    """The Lean definition, and the sorts of its arguments. None if they are not all numbers: then it is written out."""
    sorts: dict[str, Sort] = dict.fromkeys(definition.arguments, "K")
    while True:
        scope: dict[str, Variable] = {}
        for name, sort in sorts.items():
            scope[name] = Variable(new_name(name, scope), sort)
        try:
            with dev.attempt():
                return _define(dev, definition, scope), list(sorts.values())
        except WrongSort as wrong:
            culprit = next((name for name, variable in scope.items() if variable is wrong.variable), None)
            if culprit is None:
                raise
            if not wrong.is_natural:
                return None
            sorts[culprit] = "Nat"


def _define(dev: Development, definition: Definition, scope: dict[str, Variable]) -> str:
    body, binders = definition.body, "".join(f" ({name} : {name.sort})" for name in scope.values())
    rest = _fields(read(dev, body, scope)) if body.kind == "family" else f":=\n  {family_term(dev, body, scope)[1:-1]}"
    comment = docstring(f"`{definition.text}`")
    return dev.declare(definition.name, lambda key: f"{comment}\n{_definition(key, binders, rest)}", trusted=True)


def _definition(key: str, binders: str, rest: str) -> str:
    return f"def {key} (K : Type) {ORDERED_FIELD}{binders} : Family (List K) {rest}"


def read(dev: Development, family: Node, scope: Scope) -> Reading:
    points, domain, membership, parameters, constraint = family.args
    conditions, inner = Conditions(dev), dict(scope)

    def declared(group: Node, where: Node) -> Declared:
        variables, ranges = [], []
        for node in group.args:
            variable, within = _variable(conditions, node, inner, may_be_natural=group is parameters)
            inner.update(extended(inner, node.name, variable))
            variables.append(variable)
            ranges.append(within)
        parts = [part for part in [*ranges, conditions.formula(where, inner)] if part != "True"]
        return Declared(tuple(variables), joined("∧", parts, ""))

    point, given = declared(points, domain), declared(parameters, constraint)
    return Reading(point, given, conditions.formula(membership, inner), inner)


def _variable(conditions: Conditions, node: Node, scope: Scope, may_be_natural: bool) -> tuple[Variable, str]:
    """A variable of a family, and that it is in its range."""
    options = {option.name: option.args[0] for option in node.args}
    name, within = new_name(node.name, scope), options.get("within")
    if "length" in options:
        length = bounded_natural(conditions.dev, options["length"], scope, is_index=True)
        vector = Variable(name, "Nat → K", length=length)
        if within is None:
            return vector, "True"
        index = new_name("i", scope := {**scope, f" {name}": vector})
        each = conditions.within(applied(name, index), within, {**scope, f" {index}": index})
        return vector, f"∀ {index} ∈ {applied('interval', '1', length)}, {each}"
    if within and may_be_natural and resolved(within, scope)[0].name == "..":
        try:
            items = interval(conditions.dev, within, scope)
            return Variable(name, "Nat", items.least, items.most), f"{name} ∈ {items}"
        except NotCovered as refusal:  # a range with negative numbers is written as a choice among numbers of K
            if isinstance(refusal, WrongSort):
                raise
    number = Variable(name, "K")
    return number, conditions.within(name, within, {**scope, f" {name}": number}) if within else "True"


def _fields(reading: Reading) -> str:
    point, parameters = reading.point, reading.parameters
    p, member, as_list = new_name("p", reading.scope), new_name("A", reading.scope), _as_list(point.variables)
    domain = bracketed(point.condition, _CONJUNCT - 1)
    ground = f"∃ {_binders(point.variables)}, {p} = {as_list}" + (f" ∧ {domain}" if domain else "")
    holds = f"{applied(member, as_list)} ↔ {bracketed(reading.membership, 21)}"
    each = f"∀ {_binders(point.variables)}, " + (f"{domain} → ({holds})" if domain else holds)
    chosen = f" ∃ {_binders(parameters.variables)}," if parameters.variables else ""
    allowed = f" {bracketed(parameters.condition, _CONJUNCT)} ∧" if parameters.condition else ""
    return f"where\n  ground {p} := {ground}\n  member {member} :={chosen}{allowed}\n    {each}"


def _as_list(variables: Sequence[Variable]) -> str:
    parts: list[str] = []
    for is_vector, group in groupby(variables, key=lambda variable: bool(variable.length)):
        run = list(group)
        parts += [applied("coordinates", v.length, v) for v in run] if is_vector else [listed(run)]
    return " ++ ".join(parts)


def _binders(variables: Sequence[Variable]) -> str:
    groups = [f"{' '.join(run)} : {sort}" for sort, run in groupby(variables, key=lambda variable: variable.sort)]
    return groups[0] if len(groups) == 1 else " ".join(f"({group})" for group in groups)
