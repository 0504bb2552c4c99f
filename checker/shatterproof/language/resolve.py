"""A parse tree to a syntax tree: each name is looked up, and each call has its arguments counted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from lark import Token, Tree

from shatterproof.language import limits
from shatterproof.language.errors import InputError
from shatterproof.language.source import Source
from shatterproof.language.syntax import Claim, Definition, Kind, Node

Parsed = Any  # a lark Tree, Token or None, by the grammar's rule
Variables = frozenset[str]

QUANTIFIERS = ("forall", "exists")
AGGREGATES = ("sum", "prod", "min", "max", "argmin", "argmax", "set", "list", "count", "least")
_ONE_BINDER = ("argmin", "argmax", "least")
_SPELLINGS = {"==": "=", "**": "^"}
_CONNECTIVES = {"both": "and", "either": "or", "implies": "implies", "iff": "iff", "negated": "not"}
_AMBIGUOUS = {"log": "`log` has two readings: say `ln` or `log2`", "lg": "`lg` has two readings: say `log2`"}


@dataclass(frozen=True)
class Arity:
    """How a built-in function may be called. `usage` is its manual line."""

    least: int
    most: float
    options: bool
    usage: str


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

    def claim(self, tree: Parsed) -> Claim:
        keyword, name, title, formula = tree.children if tree.data == "claim" else ("claim", None, None, tree)
        node = self.node(formula, frozenset())
        name = self._new_name(name) if name else f"line_{self.source.line}"
        return Claim(name, str(title or "")[1:-1], node, "proved" if keyword == "claim" else "refuted")

    def definition(self, tree: Parsed) -> tuple[tuple[str, ...], Node]:
        name, arguments, _, *rest = tree.children
        self._defining = self._new_name(name)
        names = self._distinct(arguments.children if arguments else [])
        if tree.data == "let":
            return names, self.node(rest[0], frozenset(names))
        point, domain, membership, parameters, constraint = rest
        outer = frozenset(names)
        groups: list[list[Parsed]] = [group.children if group else [] for group in (point, parameters)]
        self._distinct([*(arguments.children if arguments else []), *(v.children[0] for g in groups for v in g)])
        points, variables = (self._make("variables", "", [self._variable(v, outer) for v in g], tree) for g in groups)
        with_point, with_parameters = (outer | {v.name for v in group.args} for group in (points, variables))
        true = self._make("builtin", "true", [], tree)
        parts = [
            points,
            self.node(domain, with_point) if domain else true,
            self.node(membership, with_point | with_parameters),
            variables,
            self.node(constraint, with_parameters) if constraint else true,
        ]
        return names, self._make("family", "", parts, tree)

    def node(self, tree: Parsed, variables: Variables) -> Node:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise self._error(f"terms may nest {limits.NESTING} deep", tree)
        node = self._node(tree, variables)
        self._depth -= 1
        return node

    def _node(self, tree: Parsed, variables: Variables) -> Node:
        kind, parts = str(tree.data), tree.children
        if kind in ("fold", "chain", "both", "either"):
            parts = _unrolled(tree)
        elif kind in ("tuple", "list", "set"):
            parts = [*parts[:-1], *(_unrolled(parts[-1]) if parts[-1] else [])]
        match kind:
            case "number":
                return self._make("number", str(parts[0]), [], tree)
            case "text":
                return self._make("text", str(parts[0])[1:-1], [], tree)
            case "name":
                return self._call(tree, parts[0], parts[1:], variables)
            case "binding":
                return self._binding(tree, variables)
            case "option":
                return self._make("option", str(parts[0]), [self.node(parts[2], variables)], tree)
            case "let" | "family" | "claim":
                raise self._error("a term should stand here, not a statement", tree)
        operators = [_operator(part) for part in parts if _is_operator(part)]
        args = [self.node(part, variables) for part in parts if not _is_operator(part)]
        if kind in _CONNECTIVES:
            return self._make("logic", _CONNECTIVES[kind], args, tree)
        if kind in ("fold", "power", "chain"):
            return self._make("chain" if kind == "chain" else "fold", " ".join(operators), args, tree)
        return self._make("builtin", f"<{kind}>", args, tree)

    def _call(self, tree: Parsed, name: Token, given: Sequence[Parsed], variables: Variables) -> Node:
        if name in variables:
            if given:
                raise self._error(f"`{name}` is a variable: write `{name}*(...)` or `{name}[i]`", tree)
            return self._make("local", str(name), [], tree)
        meaning = self._lookup(str(name))
        if meaning is None:
            raise self._error(self._unknown(str(name), [*variables, *self._names()]), tree)
        args = [self.node(part, variables) for part in given]
        options = [arg for arg in args if arg.kind == "option"]
        plain = [arg for arg in args if arg.kind != "option"]
        if isinstance(meaning, Definition):
            usage = f"{name}({', '.join(meaning.arguments)})" if meaning.arguments else str(name)
            arity = Arity(len(meaning.arguments), len(meaning.arguments), False, usage)
        else:
            arity = meaning
        if options and not arity.options:
            raise InputError("a formula used as an argument needs brackets of its own", options[0].place)
        if len({option.name for option in options}) < len(options):
            raise InputError("a keyword is given twice", options[-1].place)
        if not arity.least <= len(plain) <= arity.most:
            count = f"{len(plain)} argument{'s' * (len(plain) != 1)}"
            raise self._error(f"`{name}` does not take {count}: write `{arity.usage.partition(':')[0]}`", tree)
        if isinstance(meaning, Definition):
            return self._make("use", "", plain, tree, meaning)
        return self._make("builtin", name.rpartition(".")[2], plain + options, tree)

    def _binding(self, tree: Parsed, variables: Variables) -> Node:
        name, binders, body = tree.children
        if name not in QUANTIFIERS + AGGREGATES:
            raise self._error(f"`{name}` binds no variable; these do: {', '.join(AGGREGATES)}", tree)
        if name in _ONE_BINDER and len(binders.children) > 1:
            raise self._error(f"`{name}` takes one variable", binders.children[1])
        self._distinct([binder.children[0] for binder in binders.children])
        parts = []
        for binder in binders.children:
            variable, _, domain, where = binder.children
            args = [self.node(domain, variables)]
            variables = variables | {str(variable)}
            args += [self.node(where, variables)] if where else []
            parts.append(self._make("binder", str(variable), args, binder))
        inner = self.node(body, variables)
        if name in QUANTIFIERS and (inner.kind, inner.name) == ("binding", name):
            names = [binder.name for binder in (*parts, *inner.args[:-1])]
            if len(set(names)) == len(names):  # `forall x: forall y:` is `forall x, y:`
                return self._make("binding", str(name), [*parts, *inner.args], tree)
        return self._make("binding", str(name), [*parts, inner], tree)

    def _variable(self, tree: Parsed, variables: Variables) -> Node:
        name, length, within = tree.children
        given = {"length": length, "within": within and within.children[1]}
        options = [self._make("option", key, [self.node(part, variables)], part) for key, part in given.items() if part]
        return self._make("variable", str(name), options, tree)

    def _unknown(self, name: str, known: list[str]) -> str:
        if name == self._defining:
            return f"`{name}` is used in its own definition; definitions are not recursive"
        if name in _AMBIGUOUS:
            return _AMBIGUOUS[name]
        if name in AGGREGATES:
            return f"`{name}` needs a variable, as in `{name}(i in 1..5: ...)`"
        close = get_close_matches(name.lower()[:80], sorted(known), 1, 0.7)
        mend = f"did you mean `{close[0]}`?" if close else "bind it with `forall`, or define it above with `let`"
        return f"unknown name `{name[:80]}`: {mend}"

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

    def _make(self, kind: Kind, name: str, args: list[Node], tree: Parsed, used: Definition | None = None) -> Node:
        depth = 1 + max((below.depth for below in (*args, *([used.body] if used else []))), default=0)
        if depth > limits.NESTING_THROUGH_DEFINITIONS:
            raise self._error(f"terms and definitions may nest {limits.NESTING_THROUGH_DEFINITIONS} deep", tree)
        return Node(kind, name, tuple(args), self.source, (tree.meta.start_pos, tree.meta.end_pos), used, depth)

    def _error(self, message: str, tree: Parsed) -> InputError:
        return InputError(message, self.source.place(tree.meta.start_pos))


def _unrolled(tree: Parsed) -> list[Parsed]:
    """The parts of a left-nested run of one rule, side by side: a long sum is not a deep one."""
    rule, tail = tree.data, []
    while tree.data != "items" and _continues(tree, rule):
        tail += reversed(tree.children[1:])
        tree = tree.children[0]
    return [*tree.children, *reversed(tail)]


def _continues(tree: Parsed, rule: str) -> bool:
    """Whether the first part is more of the same run, and not something in brackets."""
    first = tree.children[0]
    return rule == "more_items" or bool(first.data == rule and first.meta.start_pos == tree.meta.start_pos)


def _is_operator(part: Parsed) -> bool:
    return not isinstance(part, Tree) or part.data == "relation"


def _operator(part: Parsed) -> str:
    text = "_".join(map(str, part.children)) if isinstance(part, Tree) else str(part)
    return _SPELLINGS.get(text, text)
