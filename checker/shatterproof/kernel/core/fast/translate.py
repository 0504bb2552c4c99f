"""From the syntax tree to typed terms. What has no translation becomes a call of the evaluator."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial, reduce
from itertools import count, pairwise
from typing import TypeAlias

from shatterproof.kernel.core.evaluator.statements import Evaluating
from shatterproof.kernel.core.fast import runtime
from shatterproof.kernel.core.fast.domains import domain_of, loop
from shatterproof.kernel.core.fast.entry import COVERED, is_listed, is_recursive
from shatterproof.kernel.core.fast.operations import (
    applied,
    as_integer,
    as_mask,
    as_number,
    as_row,
    as_truth,
    as_value,
    function,
    literal,
    members,
    relation,
    together,
)
from shatterproof.kernel.core.fast.terms import (
    EXTENDED,
    INTEGER,
    NUMBERS,
    TRUE,
    TRUTH,
    VALUE,
    Function,
    NotCovered,
    Sort,
    Term,
    negation,
    operation,
    substituted,
)
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.language.syntax import Definition, Node

Scope: TypeAlias = Mapping[str, Term]
_MOST_NODES = 5000


class Translator:
    def __init__(self, evaluator: Evaluating) -> None:
        self.watched: list[Term] = []
        """The variables of the outermost loop, if one binding of them explains its value."""
        self.asks = False
        """Whether the term calls the evaluator, and so may depend on the facts."""
        self._evaluator = evaluator
        self._functions: dict[Hashable, Function] = {}
        self._variables, self._nodes = count(), count()

    def outermost(self, node: Node, env: Mapping[str, Value]) -> Term:
        scope = {name: literal(env[name]) for name in sorted(node.free)}
        watching = node.name not in ("sum", "count", "set")
        if (term := self._loops(node, node.name, node.args[:-1], scope, watching)) is None:
            raise NotCovered
        return term

    def predicate(self, node: Node, env: Mapping[str, Value], sorts: Mapping[str, Sort]) -> tuple[Term, list[Term]]:
        """A formula, and its variables of the given sorts."""
        variables = {name: self._variable(sort) for name, sort in sorts.items()}
        scope = {name: literal(env[name]) for name in node.free} | variables
        return as_truth(self.term(node, scope)), list(variables.values())

    def term(self, node: Node, scope: Scope) -> Term:
        """A constant part is worked out now, unless it is recursive: it might end only where its guards hold."""
        if next(self._nodes) > _MOST_NODES:
            raise NotCovered
        if node.kind == "local":
            return scope[node.name]
        if all(scope[name].op == "constant" for name in node.free) and not is_recursive(node):
            return literal(self._evaluated(node, *(as_value(scope[name]).data for name in sorted(node.free))))
        if (term := self._direct(node, scope)) is not None:
            return term
        self.asks = True
        values = tuple(as_value(scope[name]) for name in sorted(node.free))
        return Term("attempt", VALUE, values, partial(self._evaluated, node))

    def _evaluated(self, node: Node, *values: Value) -> Value:
        env = dict(zip(sorted(node.free), values, strict=True))
        return runtime.closed(lambda wd: self._evaluator.value(node, env, wd))

    def _direct(self, node: Node, scope: Scope) -> Term | None:
        if node.kind == "binding":
            term = self._loops(node, node.name, node.args[:-1], scope) if node.name in COVERED else None
            self.asks |= node.name == "set" and term is not None and term.sort == VALUE  # it builds the set
            return term
        if any(arg.kind == "option" for arg in node.args):
            return None
        match node.kind, node.args:
            case "builtin", [inner] if node.name == "size" and inner.kind == "binding" and inner.name == "set":
                if len(inner.args) == 2 and (size := self._loops(inner, "distinct", inner.args[:1], scope)):
                    return size
        args = [self.term(arg, scope) for arg in node.args]
        match node.kind:
            case "builtin":
                return function(node.name, args)
            case "fold":
                result: Term | None = args[0]
                for name, arg in zip(node.name.split(), args[1:], strict=True):
                    result = result and function(name, [result, arg])
                return result
            case "chain":
                links = zip(node.name.split(), pairwise(args), strict=True)
                return reduce(partial(operation, "both", TRUTH), (relation(name, *sides) for name, sides in links))
            case "logic":
                return _connected(node.name, list(map(as_truth, args)))
            case "if":
                then, otherwise = _alike(*args[1:])
                return operation("if", then.sort, as_truth(args[0]), then, otherwise)
        return self._call(node.callee, args) if node.callee and node.callee.body.kind != "family" else None

    def _variable(self, sort: Sort) -> Term:
        return Term("variable", sort, (), next(self._variables))

    def _loops(self, node: Node, name: str, binders: Sequence[Node], scope: Scope, watch: bool = False) -> Term | None:
        """A loop for each binder, one inside the other."""
        found = self._domain(node, binders[0].args[0], scope)
        if found is None or (len(binders) > 1 and name == "least"):
            return None
        domain, variable = found[0], self._variable(found[1])
        if watch:
            self.watched.append(variable)
        inner = {**scope, binders[0].name: variable}
        condition = as_truth(self.term(binders[0].args[1], inner)) if binders[0].args[1:] else TRUE
        if len(binders) > 1 and name in ("set", "joined"):  # the inner loops list their terms
            body = self._loops(node, "joined" if len(binders) > 2 else "values", binders[1:], inner)
            name = "set of all" if name == "set" else name
        elif len(binders) > 1:
            body, name = self._loops(node, name, binders[1:], inner, watch), "sum" if name == "count" else name
        else:
            body = self.term(node.args[-1], inner)
        return body and loop(name, variable, domain, condition, body, watch)

    def _domain(self, loop: Node, node: Node, scope: Scope) -> tuple[Term, Sort] | None:
        """What the loop goes through, and the sort of its variable."""
        whole = self.term(node, scope)
        if whole.op == "constant" and whole.sort == VALUE:
            return domain_of(whole.data) if is_listed(loop, whole.data) else None
        if mask := members(whole):
            return mask, Sort("item", mask.sort.over)
        if (node.kind, node.name) in (("fold", ".."), ("builtin", "..")):
            return applied(runtime.integers, VALUE, *(as_integer(self.term(end, scope)) for end in node.args)), INTEGER
        if (node.kind, node.name) == ("builtin", "subsets") and (mask := members(self.term(node.args[0], scope))):
            if size := [as_integer(self.term(arg, scope)) for arg in node.args[1:]]:
                return applied(runtime.subsets_of_size, VALUE, mask, *size), mask.sort
            return applied(runtime.subsets, VALUE, mask), mask.sort
        return None

    def _call(self, definition: Definition, args: Sequence[Term]) -> Term | None:
        """A definition is translated once for each list of sorts. Unless it is recursive, it takes in constants."""
        if definition.recursive:
            args = [as_row(as_mask(arg)) if arg.op == "constant" else arg for arg in args]
        fixed = [arg.op == "constant" and not definition.recursive for arg in args]
        passed = tuple(arg for arg, is_fixed in zip(args, fixed, strict=True) if not is_fixed)
        if any(arg.sort == VALUE for arg in passed):
            return None
        key = definition, *(arg if is_fixed else arg.sort for arg, is_fixed in zip(args, fixed, strict=True))
        if key not in self._functions:
            given = [arg if is_fixed else self._variable(arg.sort) for arg, is_fixed in zip(args, fixed, strict=True)]
            self._translate(key, definition, given)
        called = self._functions[key]
        if not definition.recursive and called.body.simple and all(arg.simple for arg in passed):
            return substituted(called.body, dict(zip(called.parameters, passed, strict=True)))
        return Term("call", called.sort, passed, called)

    def _translate(self, key: Hashable, definition: Definition, given: Sequence[Term]) -> None:
        """The sort of a recursive call is guessed, and the guess stands if the body then has that sort."""
        parameters = tuple(term for term in given if term.op == "variable")
        before, asks = dict(self._functions), self.asks
        for guess in INTEGER, EXTENDED, TRUTH, VALUE:
            made = Function(parameters, guess, definition.recursive)
            self._functions, self.asks = before | {key: made}, asks
            body = as_number(self.term(definition.body, dict(zip(definition.arguments, given, strict=True))))
            if not definition.recursive or body.sort == guess or guess == VALUE:
                made.body = as_value(body) if definition.recursive and guess == VALUE else body
                made.sort = made.body.sort
                return


def _connected(name: str, parts: Sequence[Term]) -> Term:
    if name == "not":
        return negation(parts[0])
    if name == "iff":
        return reduce(partial(operation, "both", TRUTH), (operation("==", TRUTH, *pair) for pair in pairwise(parts)))
    if name == "implies":
        premise, conclusion = parts
        return operation("or", TRUTH, negation(premise), conclusion)
    return reduce(partial(operation, name, TRUTH), parts)


def _alike(left: Term, right: Term) -> Sequence[Term]:
    """The same values, of one sort."""
    if left.sort == right.sort:
        return left, right
    numbers = as_number(left), as_number(right)
    if all(side.sort in NUMBERS for side in numbers):
        sort = INTEGER if numbers[0].sort == numbers[1].sort == INTEGER else EXTENDED
        return [operation("as", sort, side) for side in numbers]
    sets = [mask if (mask := as_mask(side)).sort.name == "set" else None for side in (left, right)]
    return together(*sets) or [as_value(left), as_value(right)]
