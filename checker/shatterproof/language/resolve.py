"""A parse tree to a syntax tree: each name is looked up, and each call has its arguments counted."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lark import Token

from shatterproof.language import habits, hints, limits
from shatterproof.language.errors import InputError
from shatterproof.language.parser import Tree
from shatterproof.language.source import Source
from shatterproof.language.syntax import AGGREGATES, QUANTIFIERS, Arity, Claim, Definition, Node, NodeKind

Variables = Mapping[str, bool | None]
"""Those in scope, and whether each may be a function. None for a family's variable in a part that cannot see it."""

_ONE_BINDER = ("argmin", "argmax", "least")
_NO_FUNCTIONS = ("reals", "..", "configs", "subsets", "systems", "grid")
"""Domains whose variables cannot be applied, so that `x(x + 1)` is refused before anything runs."""
_MAY_GIVE_A_FUNCTION = ("function", "argmin", "argmax", "<index>", "<apply>")
_SCOPES_IN_A_FAMILY = "a range sees no variable, the first `where` only the point, and the last only the parameters"
_SPELLINGS = {"==": "=", "**": "^"}


@dataclass
class _Recursion:
    """What the calls of a `let recursive` to itself are made from."""

    arguments: tuple[str, ...]
    digest: str = ""
    calls: list[Node] = field(default_factory=list)


class Resolver:
    """Resolves the parts of one statement."""

    def __init__(
        self, source: Source, lookup: Callable[[str], Definition | Arity | None], names: Callable[[], Iterable[str]]
    ) -> None:
        self.source = source
        self._lookup = lookup
        self._names = names
        self._depth = 0
        self._defining = ""
        self._recursion: _Recursion | None = None
        self._over_functions: set[str] = set()
        """The variables of a family whose ranges may hold functions."""

    def claim(self, tree: Tree, earlier: Mapping[str, Claim]) -> Claim:
        keyword, name, title, by, formula = tree.parts if tree.rule == "claim" else ("claim", None, None, None, tree)
        node = self.node(formula, {})
        name = self._new_name(name) if name else f"line_{self.source.line}"
        used = tuple(self._earlier(token, earlier, name) for token in dict.fromkeys(by.parts[1:] if by else ()))
        return Claim(name, str(title or "")[1:-1], node, "proved" if keyword == "claim" else "refuted", used)

    def _earlier(self, name: Token, earlier: Mapping[str, Claim], own: str) -> Claim:
        place = self.source.place(name.start_pos or 0)
        if name not in earlier:
            raise InputError(hints.unknown_claim(name, list(earlier), own), place)
        if earlier[name].expected != "proved":
            raise InputError(f"`{name}` is to be refuted, so it lends nothing; state its negation as a claim", place)
        return earlier[name]

    def definition(self, tree: Tree, standard: bool, positions: Iterator[int]) -> Definition:
        """It takes the next of the positions after the definitions that it uses have taken theirs."""
        recursive = tree.parts[0] if tree.rule == "let" else None
        name, listed, _, body, *_ = tree.parts[tree.rule == "let" :]
        self._defining = self._new_name(name)
        arguments = listed.parts if listed else []
        names = self._distinct(arguments)
        if recursive and not names:
            raise self._error(f"a recursive definition needs arguments, as in `let recursive {name}(n) = ...`", tree)
        self._recursion = recursion = _Recursion(names) if recursive else None
        node = self.node(body, dict.fromkeys(names, True)) if tree.rule == "let" else self._family(tree, arguments)
        made = Definition(str(name), names, node, self.source.excerpt(), standard, next(positions))
        if recursion and recursion.calls:
            # Read again, with the calls named after the first reading. Then equal digests mean equal terms, also for
            # parts of different definitions, and no digest depends on itself.
            self._recursion = recursion = _Recursion(names, made.digest)
            made = replace(made, body=self.node(body, dict.fromkeys(names, True)), recursive=True)
            for call in recursion.calls:
                call.enclosing.append(made)
        return made

    def node(self, tree: Tree, variables: Variables) -> Node:
        while tree.rule in ("bracketed", "where", "length", "within"):
            tree = tree.parts[-1]
        self._depth += 1
        if self._depth > limits.NESTING:
            raise self._error(f"terms may nest {limits.NESTING} deep", tree)
        node = self._node(tree, variables)
        self._depth -= 1
        return node

    def _node(self, tree: Tree, variables: Variables) -> Node:
        rule = tree.rule
        parts = _unrolled(tree) if rule in ("fold", "chain", "and", "or", "iff") else tree.parts
        match rule:
            case "number":
                return self._make("number", parts[0].value, [], tree)
            case "text":
                return self._make("text", parts[0].value[1:-1], [], tree)
            case "name":
                return self._call(tree, parts[0].value, parts[1:], variables)
            case "binding":
                return self._binding(tree, variables)
            case "builder":
                return self._builder(tree, variables)
            case "option":
                return self._make("option", parts[0].value, [self.node(parts[2], variables)], tree)
            case "let" | "family" | "claim":
                raise self._error("a term should stand here, not a statement", tree)
        args = [self.node(part, variables) for part in parts if not _is_operator(part)]
        if rule == "conditional":
            return self._make("if", "", args, tree)
        if rule in ("not", "and", "or", "implies", "iff"):
            return self._make("logic", rule, args, tree)
        if rule in ("fold", "power", "chain"):
            operators = " ".join(map(_operator, filter(_is_operator, parts)))
            return self._make("chain" if rule == "chain" else "fold", operators, args, tree)
        return self._make("builtin", f"<{rule}>", args, tree)

    def _family(self, tree: Tree, arguments: list[Token]) -> Node:
        point, domain, membership, parameters, constraint = tree.parts[3:]
        groups: list[list[Tree]] = [point.parts, parameters.parts if parameters else []]
        self._distinct([*arguments, *(variable.parts[0] for group in groups for variable in group)])
        outer: dict[str, bool | None] = dict.fromkeys(map(str, arguments), True)
        # The names are taken, so that a part which cannot see a variable does not find a constant in its place.
        outer |= dict.fromkeys(str(variable.parts[0]) for group in groups for variable in group)
        points, variables = (self._make("variables", "", [self._declare(v, outer) for v in g], tree) for g in groups)
        with_point, with_parameters = (outer | {v.name: False for v in group.args} for group in (points, variables))
        true = self._make("builtin", "true", [], tree)
        parts = [
            points,
            self.node(domain, with_point) if domain else true,
            self.node(membership, outer | {v.name: False for v in points.args + variables.args}),
            variables,
            self.node(constraint, with_parameters) if constraint else true,
        ]
        return self._make("family", "", parts, tree)

    def _declare(self, tree: Tree, variables: Variables) -> Node:
        """As in a binder, the variable's own name keeps its earlier meaning in its range."""
        name, *given = tree.parts
        others = {other: applicable for other, applicable in variables.items() if other != name}
        options = [self._make("option", part.rule, [self.node(part, others)], part) for part in given if part]
        if any(option.name == "within" and _may_hold_functions(option.args[0]) for option in options):
            self._over_functions.add(str(name))
        return self._make("variable", str(name), options, tree)

    def _call(self, tree: Tree, name: str, given: Sequence[Tree], variables: Variables) -> Node:
        if name in variables:
            if variables[name] is None:
                raise self._error(f"`{name}` cannot stand here: {_SCOPES_IN_A_FAMILY}", tree)
            if given and not variables[name] and name in self._over_functions:
                advice = f"for a function on 1..k, declare `{name}[k] in VALUES` and write `{name}[i]`"
                raise self._error(f"a family's variable cannot be applied: {advice}", tree)
            if given and not variables[name]:
                raise self._error(f"`{name}` is a variable: write `{name}*(...)` or `{name}[i]`", tree)
            return self._applied(tree, self._make("local", name, [], tree), given, variables)
        recursion = self._recursion if name == self._defining else None
        meaning = _arity(name, recursion.arguments) if recursion else self._lookup(name)
        if meaning is None:
            known = [*variables, *self._names()]
            raise self._error(hints.unknown_name(name, known, self._defining, self.source, tree.start_pos), tree)
        if isinstance(meaning, Definition) and not meaning.arguments and _may_be_a_function(meaning.body):
            return self._applied(tree, self._make("use", "", [], tree, meaning), given, variables)
        args = [self.node(part, variables) for part in given]
        options = [arg for arg in args if arg.kind == "option"]
        plain = [arg for arg in args if arg.kind != "option"]
        arity = _arity(name, meaning.arguments) if isinstance(meaning, Definition) else meaning
        if options and not arity.options:
            raise InputError("a formula used as an argument needs brackets of its own", options[0].place)
        if len({option.name for option in options}) < len(options):
            raise InputError("a keyword is given twice", options[-1].place)
        if not arity.least <= len(plain) <= arity.most:
            count = f"{len(plain)} argument{'s' * (len(plain) != 1)}"
            raise self._error(f"`{name}` does not take {count}: write `{arity.usage.partition(':')[0]}`", tree)
        if recursion:
            recursion.calls.append(self._make("recur", recursion.digest, plain, tree))
            return recursion.calls[-1]
        if isinstance(meaning, Definition):
            return self._make("use", "", plain, tree, meaning)
        return self._make("builtin", name.rpartition(".")[2], plain + options, tree)

    def _applied(self, tree: Tree, function: Node, given: Sequence[Tree], variables: Variables) -> Node:
        """`f(a, b)` is f at the point (a, b)."""
        if not (args := [self.node(part, variables) for part in given]):
            return function
        for option in (arg for arg in args if arg.kind == "option"):
            raise InputError("a formula used as an argument needs brackets of its own", option.place)
        function = replace(function, span=(tree.start_pos, tree.parts[0].end_pos))
        argument = args[0] if len(args) == 1 else self._make("builtin", "<tuple>", args, tree)
        if len(args) > 1:
            argument = replace(argument, span=(tree.children[1].start_pos, tree.end_pos))
        return self._make("builtin", "<apply>", [function, argument], tree)

    def _binding(self, tree: Tree, variables: Variables) -> Node:
        name, binders, body = tree.parts
        if name not in QUANTIFIERS + AGGREGATES:
            raise self._error(f"`{name}` binds no variable; these do: {', '.join(AGGREGATES)}", tree)
        if name in _ONE_BINDER and len(binders.parts) > 1:
            raise self._error(f"`{name}` takes one variable", binders.parts[1])
        self._distinct([binder.parts[0] for binder in binders.parts])
        parts = []
        for binder in binders.parts:
            variable, _, domain, where = binder.parts
            args = [self.node(domain, variables)]
            variables = {**variables, str(variable): _may_hold_functions(args[0])}
            args += [self.node(where, variables)] if where else []
            parts.append(self._make("binder", str(variable), args, binder))
        inner = self.node(body, variables)
        if name in QUANTIFIERS and (inner.kind, inner.name) == ("binding", name):
            names = [binder.name for binder in (*parts, *inner.args[:-1])]
            if len(set(names)) == len(names):  # `forall x: forall y:` is `forall x, y:`
                return self._make("binding", str(name), [*parts, *inner.args], tree)
        return self._make("binding", str(name), [*parts, inner], tree)

    def _builder(self, tree: Tree, variables: Variables) -> Node:
        """`{x in D : C}` is `set(x in D where C: x)`."""
        head, condition = tree.parts
        if head.rule != "chain":
            raise self._error(habits.BUILDER, tree)
        variable, relation, domain = head.parts
        if _operator(relation) != "in" or variable.rule != "name" or len(variable.parts) > 1:
            raise self._error(habits.BUILDER, tree)
        name, source = self._new_name(variable.parts[0]), self.node(domain, variables)
        where = self.node(condition, {**variables, name: _may_hold_functions(source)})
        binder = replace(self._make("binder", name, [source, where], head), span=(head.start_pos, condition.end_pos))
        return self._make("binding", "set", [binder, self._make("local", name, [], variable)], tree)

    def _new_name(self, name: Token) -> str:
        if "." in name or len(name) > limits.NAME_CHARACTERS:
            message = f"a new name has no dot, and at most {limits.NAME_CHARACTERS} characters"
            raise InputError(message, self.source.place(name.start_pos or 0))
        return str(name)

    def _distinct(self, names: Sequence[Token]) -> tuple[str, ...]:
        for index, name in enumerate(names):
            if name in names[:index]:
                raise InputError(f"`{name}` is declared twice", self.source.place(name.start_pos or 0))
        return tuple(map(self._new_name, names))

    def _make(self, kind: NodeKind, name: str, args: list[Node], tree: Tree, used: Definition | None = None) -> Node:
        depth = 1 + max([used.body.depth if used else 0, *(arg.depth for arg in args)])
        if depth > limits.NESTING_THROUGH_DEFINITIONS:
            raise self._error(f"terms and definitions may nest {limits.NESTING_THROUGH_DEFINITIONS} deep", tree)
        return Node(kind, name, tuple(args), self.source, (tree.start_pos, tree.end_pos), used, depth)

    def _error(self, message: str, tree: Tree) -> InputError:
        return InputError(message, self.source.place(tree.start_pos))


def _arity(name: str, arguments: tuple[str, ...]) -> Arity:
    return Arity(len(arguments), len(arguments), False, f"{name}({', '.join(arguments)})" if arguments else name)


def _may_hold_functions(domain: Node) -> bool:
    if domain.name in ("<set>", "<list>"):
        return any(map(_may_be_a_function, domain.args))
    return domain.name not in _NO_FUNCTIONS


def _may_be_a_function(node: Node) -> bool:
    if node.definition:
        return _may_be_a_function(node.definition.body)
    return node.kind in ("if", "local", "recur") or node.name in _MAY_GIVE_A_FUNCTION


def _unrolled(tree: Tree) -> list[Any]:
    """The parts of a left-nested run of one rule, side by side: a long sum is not a deep one."""
    tail: list[Any] = []
    while tree.children[0].rule == tree.rule:
        tail += reversed(tree.parts[1:])
        tree = tree.children[0]
    return [*tree.parts, *reversed(tail)]


def _is_operator(part: Tree | Token) -> bool:
    return not isinstance(part, Tree) or part.rule == "relation"


def _operator(part: Tree | Token) -> str:
    text = "_".join(part.parts) if isinstance(part, Tree) else str(part)
    return _SPELLINGS.get(text, text)
