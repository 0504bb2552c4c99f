"""Terms that see a sample only through sums over its items. Their joint distribution is a convolution."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from operator import add

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import Rational, is_rational, normal
from shatterproof.kernel.core.evaluator.aggregates import mean_parts
from shatterproof.kernel.core.evaluator.statements import Env
from shatterproof.kernel.core.spaces.domains import IntegerRange
from shatterproof.kernel.core.values.collections import List, Set
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.theories.sampling.samples import Samples, multinomial
from shatterproof.language.syntax import Node

Sums = tuple[Rational, ...]
_MOST_ADDITIONS = 10_000_000
_MOST_SUMS = 500_000
_MOST_BITS = 2_000_000_000


class NotApplicable(Exception):
    """A method does not apply, or would take too long. Another may do."""


class Statistics:
    """Rewrites a term, so that a new variable stands for each sum over the sample."""

    def __init__(self, samples: Samples, env: Env, evaluate: Callable[[Node, Env], Value]) -> None:
        """`evaluate` gives a value that surely exists, or raises `NotApplicable`."""
        self._prefix = "@" + max((name for name in env if name.startswith("@")), key=len, default="")
        """Users have no @, and the new variables of an outer sum have shorter names."""
        self._samples, self._evaluate = samples, evaluate
        self.summands: dict[str, list[Rational]] = {}
        """For each new variable, what each distinct item of the pool adds to it."""

    def rewritten(self, node: Node, name: str, known: Env) -> Node:
        """The node without the variable `name`. `known` has the variables whose values do not depend on the sample."""
        if name not in node.free:
            return node
        args, is_sample = node.args, [(arg.kind, arg.name) == ("local", name) for arg in node.args]
        match node.kind, node.name:
            case "builtin", "size" if is_sample[0]:
                return replace(node, kind="number", name=str(self._samples.draws), args=())
            case "builtin", "held" if is_sample[1] and name not in args[0].free:
                return self._variable(node, name, known)
            case "binding", "sum" | "count" if _is_additive(node, name):
                return self._variable(node, name, known)
            case "binding", "sum" | "count" if by_item := self._by_item(node, name, known):
                return self._variable(by_item, name, known)
            case "binding", "prob" | "expect" if len(args) == 2:
                return self.rewritten(replace(node, kind="fold", name="/", args=mean_parts(node)), name, known)
            case "binding", _:
                bound = [binder.name for binder in args[:-1]]
                if name in bound:
                    raise NotApplicable
                known = {variable: value for variable, value in known.items() if variable not in bound}
            case "use", _ if is_sample.count(True) == 1:
                return self._call(node, is_sample.index(True), known)
            case "local", _:
                raise NotApplicable
        return replace(node, args=tuple(self.rewritten(arg, name, known) for arg in args))

    def _variable(self, node: Node, name: str, known: Env) -> Node:
        if not node.free <= {name, *known}:
            raise NotApplicable
        values = [self._evaluate(node, {**known, name: List([item])}) for item, _ in self._samples.repeats]
        if len(summands := [value for value in values if is_rational(value)]) < len(values):
            raise NotApplicable
        self.summands[variable := f"{self._prefix}{len(self.summands)}"] = summands
        return replace(node, kind="local", name=variable, args=())

    def _by_item(self, node: Node, name: str, known: Env) -> Node | None:
        """For `sum(i in 1..m: f(N[i]))`, the same as `sum(i in N: f(i))`."""
        binder, (positions, *where) = node.args[0], node.args[0].args
        index, sample = (
            replace(node, kind="local", name=binder.name, args=()),
            replace(node, kind="local", name=name, args=()),
        )

        def put(part: Node, item: Node) -> Node:
            if (part.kind, part.name) == ("builtin", "<index>") and [a.digest for a in part.args] == [
                sample.digest,
                index.digest,
            ]:
                return item
            rebinds = any(arg.kind == "binder" and arg.name in (name, index.name) for arg in part.args)
            return part if rebinds else replace(part, args=tuple(put(arg, item) for arg in part.args))

        zero, parts = replace(node, kind="number", name="0", args=()), (*where, node.args[-1])
        if len(node.args) > 2 or index.name == name or any({name, index.name} & put(part, zero).free for part in parts):
            return None
        if not (positions := self.rewritten(positions, name, known)).free <= known.keys():
            return None
        draws = self._samples.draws
        if self._evaluate(positions, known) not in (IntegerRange(1, draws), Set(range(1, draws + 1))):
            return None
        *where, body = (put(part, index) for part in parts)
        return replace(node, args=(replace(binder, args=(sample, *where)), body))

    def _call(self, node: Node, position: int, known: Env) -> Node:
        """Of a copy of the definition, which takes the new variables in place of the sample."""
        callee, name = node.definition, node.args[position].name
        if callee is None or callee.recursive or callee.body.kind == "family":
            raise NotApplicable
        passed = dict(zip(callee.arguments, node.args, strict=True))
        del passed[callee.arguments[position]]
        inner = {key: self._evaluate(arg, known) for key, arg in passed.items() if arg.free <= known.keys()}
        body = self.rewritten(callee.body, callee.arguments[position], inner)
        passed = {key: self.rewritten(arg, name, known) for key, arg in passed.items()}
        passed |= {key: replace(node.args[position], name=key) for key in sorted(body.free - passed.keys())}
        copy = replace(callee, arguments=tuple(passed), body=body)
        return replace(node, args=tuple(passed.values()), definition=copy)

    def distribution(self) -> Counter[Sums]:
        """The values of the new variables, with the number of samples that give them."""
        one, draws = Counter[Sums](), self._samples.draws
        for index, (_, repeats) in enumerate(self._samples.repeats):
            one[tuple(column[index] for column in self.summands.values())] += repeats
        steps, sums = list(one), Counter[Sums]()
        if (len(one) - 1) * draws * self._samples.count.bit_length() > _MOST_BITS:
            raise NotApplicable
        if len(one) <= 2:  # the binomial distribution
            for powers, weight in multinomial(list(one.values()), draws):
                tick()
                sums[tuple(sum(k * steps[i][j] for i, k in powers) for j in range(len(self.summands)))] += weight
            return _normal(sums)
        sums[(0,) * len(self.summands)], additions = 1, 0
        for left in range(draws, 0, -1):  # there are no fewer sums after a draw than before it
            if additions + left * len(sums) * len(one) > _MOST_ADDITIONS:
                raise NotApplicable
            before, sums, additions = sums, Counter(), additions + len(sums) * len(one)
            for so_far, weight in before.items():
                tick()
                if len(sums) > _MOST_SUMS:
                    raise NotApplicable
                for step, repeats in one.items():
                    sums[tuple(map(add, so_far, step))] += weight * repeats
        return _normal(sums)


def _normal(sums: Counter[Sums]) -> Counter[Sums]:
    """A whole number must be an `int`."""
    result = Counter[Sums]()
    for values, weight in sums.items():
        result[tuple(map(normal, values))] += weight
    return result


def _is_additive(node: Node, name: str) -> bool:
    """Whether the sample is the first domain of a sum, and occurs nowhere else in it."""
    (domain, *where), rest = node.args[0].args, node.args[1:]
    others = (*where, *(part for binder in rest[:-1] for part in binder.args), rest[-1])
    return (domain.kind, domain.name) == ("local", name) and all(name not in other.free for other in others)
