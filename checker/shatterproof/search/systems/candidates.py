"""The premises that the terms of a model suggest, each with a generation that says how far-fetched it is.

A term's generation is that of the premise that brought it in.
"""

from collections.abc import Hashable, Iterator, Sequence

from shatterproof.kernel.api import (
    SET_LAWS,
    FiniteSets,
    Grounding,
    ImageSize,
    Literal,
    OfSmaller,
    Poly,
    Polynomial,
    Quantified,
    SetPremise,
    SetTerm,
    SpecialCase,
    Symbol,
    Systems,
    TermName,
    Truth,
    Value,
    negate,
    parsed_law,
)
from shatterproof.search.prover import Prover
from shatterproof.search.systems import Plan
from shatterproof.search.systems.sources import sources
from shatterproof.search.systems.triggers import assignments

Candidate = tuple[int, SetPremise, Truth]
"""A generation, a premise, and the literal on which it bears."""
_LOOP = 4
"""The generations that a matching loop costs."""


class Candidates:
    def __init__(self, prover: Prover, goal: Quantified, plan: Plan, at: Grounding) -> None:
        self._plan, self._at = plan, at
        self._sources = list(sources(prover, goal, plan))
        self._image_cost = plan.unfolding + 2 * bool(prover.earlier)
        self.generation: dict[Hashable, int] = {}
        self.lineage: dict[Hashable, frozenset[Hashable]] = {}
        """For a premise, a statement or a term, the sources that led to it. To use one again is a matching loop."""
        self.members: set[Value] = set()
        """Examples that are members of systems. No such set is asked to be cut out: that would never end."""
        self._contents: dict[Literal, list[Value]] = {}
        self.own: list[Value] = [*at.env.values(), *(at.mentioned if plan.by_logic else ())]
        """The terms of the statement itself."""
        if plan.by_logic:
            self.own += [x for x in at.occurring(tuple(self.own)) if isinstance(x, SetTerm)]
        if plan.by_logic and isinstance(number := at.env.get(plan.measure or ""), Poly):
            self.own.append(number - 1)

    def led_to(self, *parts: Hashable) -> frozenset[Hashable]:
        keys = (x.negation if isinstance(x, Literal) and not x.positive else x for x in parts)
        return frozenset().union(*(self.lineage.get(key, ()) for key in keys))

    def is_opaque(self, atom: Literal) -> bool:
        match self._at.reading.statements[atom].key:
            case (_, (digest, *_)):
                return digest in self._plan.opaque
        return False

    def _terms(self, literal: Literal) -> list[Value]:
        """The terms and calls in an atom."""
        atom = literal if literal.positive else literal.negation
        if atom not in self._contents:
            found = self._contents[atom] = []
            if (call := self._at.reading.shattering.get(atom)) and all(x in self.generation for x in call.args):
                self.generation.setdefault(call, self.generation.get(atom, 0))
                found.append(call)
            for part in self._at.occurring(atom):
                if isinstance(part, SetTerm) and part in self.generation:
                    found.append(part)
                elif isinstance(part, Symbol) and part.function in ("sauer", "binom") and part in self.generation:
                    found.append(call := SetTerm(part.function, part.args, -1))
                    self.generation.setdefault(call, self.generation[part])
                    self.lineage.setdefault(call, self.led_to(part))
        return self._contents[atom]

    def at_model(self, literals: Sequence[Literal]) -> Iterator[Candidate]:
        """Those whose terms occur in these literals, or in the statement."""
        terms = dict.fromkeys([*self.own, *(term for literal in literals for term in self._terms(literal))])
        calls: dict[str, list[SetTerm]] = {}
        for term in terms:
            if isinstance(term, SetTerm):
                calls.setdefault(term.head, []).append(term)
        pool = [x for x in terms if not isinstance(x, SetTerm) or (x.depth >= 0 and x.head != "sets")]
        yield from self._specials(literals, pool)
        for call in calls.get("size", ()):
            if self._at.reading.unfolded(call.args[0]).head == "image":
                yield self.generation[call] + self._image_cost, ImageSize(call.args[0].text), True
        for source in self._sources:
            namesakes = dict(self._at.env) if self._plan.by_logic else {}
            if source.premise is OfSmaller:
                namesakes.pop(self._plan.measure or "", None)
            for env, used in assignments(
                source.binders, source.body, calls, pool, source.eager, source.backwards, namesakes
            ):
                if (
                    source.body is parsed_law(SET_LAWS["members"]).args[-1]
                    and getattr(env["S"], "head", "") != "constant"
                ):
                    continue
                generation = max(self.generation.get(x, 0) for x in used) + source.cost
                premise = source.premise(tuple((name, _name(x)) for name, x in env.items()))
                lineage = self.led_to(*used)
                if self._plan.by_logic and source.body in lineage:
                    continue
                self.lineage.setdefault(premise, lineage | {source.body})
                yield generation + _LOOP * (source.body in lineage), premise, True

    def _specials(self, literals: Sequence[Literal], pool: Sequence[Value]) -> Iterator[Candidate]:
        """For each statement that the model denies, the items that may be in its domain. A point costs nothing."""
        reading = self._at.reading
        for literal in literals:
            if (statement := reading.statements.get(negate(literal))) is None:  # type: ignore[arg-type]
                continue
            if self.is_opaque(literal.negation):
                continue
            domain, own = statement.domain, self.generation[literal.negation]
            depth = domain.depth - isinstance(domain, SetTerm) if isinstance(domain, SetTerm | FiniteSets) else None
            items = pool
            if literal.negation in reading.shattering:
                items = [x for x in pool if self._plan.shattering and self.members.isdisjoint(self._at.occurring(x))]
            for item in items:
                if (item.depth if isinstance(item, SetTerm) else None) == (2 if isinstance(domain, Systems) else depth):
                    generation = max(own, self.generation.get(item, 0)) + (depth != 0)
                    yield generation, SpecialCase(statement.name, _name(item)), literal


def _name(value: Value) -> TermName:
    return value.text if isinstance(value, SetTerm) else Polynomial.of(value)  # type: ignore[arg-type]
