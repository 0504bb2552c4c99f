"""A sum, product or count over a range with symbolic ends, as a function of those ends and of its free variables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from hashlib import sha256

from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import Operator, Term
from shatterproof.kernel.core.evaluator.statements import Evaluating
from shatterproof.kernel.core.logic.circuit import all_of, negate
from shatterproof.kernel.core.values.cases import choice, lift
from shatterproof.kernel.core.values.comparison import real
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.language.syntax import Node

_WORD = re.compile(r"(?<![\w.])[^\W\d]\w*|(?<=\.\.)[^\W\d]\w*")


@dataclass(frozen=True, kw_only=True)
class Series(Operator):
    """At (low, high, values of the parameters): the sum or product of the terms at the integers from low to high.

    A term that has no value is left out. The index is no symbol, so nothing that is put for a parameter captures it.
    """

    node: Node = field(compare=False)
    """Its first binder is the index."""
    parameters: tuple[str, ...] = field(compare=False)

    @property
    def neutral(self) -> int:
        return int(self.node.name == "prod")

    def term_at(self, evaluator: Evaluating, index: Term, values: Sequence[Term], wd: Conditions) -> Value:
        binder, *rest = self.node.args
        env: dict[str, Value] = {**dict(zip(self.parameters, values, strict=True)), binder.name: index}
        counts = all_of(evaluator.truth(where, env, wd) for where in binder.args[1:])
        term: Value = 1
        if self.node.name == "count" and len(rest) == 1:
            counts = all_of((counts, wd.under(counts, partial(evaluator.truth, rest[0], env), False)))
        else:
            body = rest[0] if len(rest) == 1 else replace(self.node, args=tuple(rest))
            term = wd.under(counts, lambda wd: lift(lambda _, x: real(x), wd, evaluator.value(body, env, wd)), 0)
        return choice([(term, counts), (self.neutral, negate(counts))])

    def written(self, args: Sequence[str], prefix: str) -> str:
        (binder, *rest), (low, high, *values) = self.node.args, args
        names = {name: text if text.isalnum() else f"({text})" for name, text in zip(self.parameters, values)}  # noqa: B905
        index, taken = binder.name, {*_WORD.findall(" ".join(args))}
        while index in taken or (index != binder.name and index in self.node.text):
            index += "_"
        names[binder.name] = index
        text = "".join(f" where {where.text}" for where in binder.args[1:])
        text += "".join(f", {other.text}" for other in rest[:-1]) + f": {rest[-1].text}"
        return f"{self.node.name}({index} in {low}..{high}{_WORD.sub(lambda m: names.get(m[0], m[0]), text)})"


@lru_cache(maxsize=1024)
def series_of(node: Node, left: int) -> Series:
    """For the last `left` binders of a node. Its name is the same if only the range or the variables' names differ."""
    binder, *rest = node.args[-1 - left :]
    numbers = {binder.name: 0}

    def shape(part: Node) -> object:
        name = numbers.setdefault(part.name, len(numbers)) if part.kind in ("local", "binder") else part.name
        return part.kind, name, part.definition and part.definition.digest, list(map(shape, part.args))

    digest = sha256(ascii([list(map(shape, parts)) for parts in (binder.args[1:], rest)]).encode()).hexdigest()
    free = replace(node, args=tuple(rest)).free.union(*(where.free for where in binder.args[1:])) - {binder.name}
    is_count = node.name == "count"
    return Series(
        f"{node.name}_{digest[:32]}",
        low=0 if is_count else -INF,
        integer=is_count,
        node=replace(node, args=(binder, *rest)),
        parameters=tuple(name for name in numbers if name in free),
    )
