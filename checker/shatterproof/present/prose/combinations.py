"""In words: a family has few traces because other families determine its members."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from shatterproof.kernel.api import (
    Accepted,
    Branch,
    CombinationStep,
    Conditions,
    Counterpart,
    Determined,
    Family,
    GrowthAtLeast,
    GrowthAtMost,
    GrowthCurve,
    N,
    Polynomial,
    Proof,
    Subfamily,
    Term,
    View,
    all_of,
    any_of,
    expect,
    negate,
    polynomials_over,
    show,
    value_at,
)
from shatterproof.present.prose.naming import called, curve_text
from shatterproof.present.prose.notation import plainly
from shatterproof.present.prose.words import counted, formula, joined, none_shattered, series, spaced

_MOST_SHOWN = 4
"""Of more kinds of members, or more views, only the first two are described."""
_DEPENDS = "Whether a member holds a given point depends only on"
_Bound = GrowthCurve | GrowthAtLeast | GrowthAtMost


def argued(proof: Proof, accepted: Accepted, step: CombinationStep, full: bool) -> Iterator[str]:
    """What the step shows, and then the paragraphs of its argument."""
    subfamilies, fact = step.subfamilies if isinstance(step, Determined) else (step.whole,), accepted.facts[0]
    assert isinstance(fact, _Bound) and isinstance(fact.subject, Family)
    assert isinstance(accepted.subject, tuple)
    shown = subfamilies if full or len(subfamilies) <= _MOST_SHOWN else subfamilies[:2]
    words, name = _Words(proof, expect(accepted.subject[0], Family), full), called(proof, fact.subject)
    if not isinstance(step, Determined):
        yield _conclusion(fact, name, curve_text(_terms([step.bound])[0]), ">=")
        source, target = words.name, words.target(step.whole.views[0])
        known = f"So {target} has at least as many traces as {source}, for which this bound is known."
        yield spaced(words.determined(step.whole), known)
        return
    bounds = [_terms(row) for row in step.bounds]
    yield _conclusion(fact, name, _sum_of_products([_factors(row) for row in bounds]), "<=")
    cases = [spaced(words.determined(s), words.traces(s, row, fact)) for s, row in zip(shown, bounds, strict=False)]
    if len(bounds) == 1:
        yield from cases
    else:
        yield f"The members fall into {len(bounds):,} cases, whose numbers of traces add up."
        yield from (spaced(words.case(i + 1, shown[i]), text) for i, text in enumerate(cases))
        if len(shown) < len(bounds):
            yield f"The other {len(bounds) - len(shown):,} cases are bounded in the same way."
    match accepted.facts:
        case [GrowthCurve(), GrowthAtMost(_, n, traces)]:
            at_n = _sum_of_products([[show(value_at(bound, n)) for bound in row] for row in bounds])
            chain = " = ".join(dict.fromkeys((at_n, show(traces))))
            yield (
                f"At {formula(f'n = {n}')} the bound is {formula(f'{chain} < 2^{n}')}, so no {counted(n, 'point')}"
                f" can be shattered: {formula(f'vc({name}) <= {traces.bit_length() - 1}')}."
            )


def _conclusion(fact: _Bound, name: str, bound: str, relation: str) -> str:
    if isinstance(fact, GrowthCurve):
        return f"{formula(f'growth({name}, n) {relation} {bound}')} for every {formula('n >= 1')}."
    points, traces = counted(fact.points, "point"), counted(fact.traces, "trace")
    if isinstance(fact, GrowthAtLeast):
        shattered = fact.traces == 2**fact.points
        return f"{formula(name)} " + (
            f"shatters {points}." if shattered else f"has at least {traces} on some {points}."
        )
    if fact.traces == 2**fact.points - 1:
        return none_shattered(fact.points, name)
    return f"no {points} can have more than {traces} under {formula(name)}."


class _Words:
    """The sentences about some subfamilies."""

    def __init__(self, proof: Proof, family: Family, full: bool) -> None:
        self._proof, self._context, self.family, self._full = proof, proof.context(), family, full
        self.name = formula(called(proof, family))

    def _some(self, views: Sequence[View]) -> Sequence[View]:
        """The views that are described. The others are only counted."""
        return views if self._full or len(views) <= _MOST_SHOWN else views[:2]

    def target(self, view: View) -> str:
        return formula(called(self._proof, view.target(self._context)))

    def case(self, number: int, subfamily: Subfamily) -> str:
        labels = [formula(label) for index, _ in subfamily.branches if (label := self.family.branches[index].label)]
        return f"Case {number}: {series(labels, ' or ')}." if labels else f"Case {number}."

    def determined(self, subfamily: Subfamily) -> str:
        """How the views decide whether a member holds a point."""
        (index, counterparts), views = subfamily.branches[0], self._some(subfamily.views)
        if not views:
            return "The members all hold the same points."
        whole = len(subfamily.branches) == len(self.family.branches)
        member = f"member of {self.name}" if whole else "member in this case"
        branch = self.family.branches[index] if len(subfamily.branches) == 1 else None
        sets = [self._set(view, part, branch) for view, part in zip(views, counterparts, strict=False)]
        maps, others = list(map(self._map, views)), len(subfamily.views) - len(views)
        relations = {self._relation(subfamily.views, self.family.branches[i], c) for i, c in subfamily.branches}
        relation = relations.pop() if len(relations) == 1 else None
        if len(views) == 1 and (maps[0] or relation is None):
            sent, image = (f"Send each point {maps[0]}.", "its image") if maps[0] else ("", "it")
            if views[0].where != "true":
                sent += " On any other point these members all agree."
            if relation is None:
                return spaced(sent, f"{_DEPENDS} whether {_corresponding(sets[0])} holds {image}.")
            verb = "misses" if relation else "holds"
            return f"{sent} A member holds a point just if {_corresponding(sets[0])} {verb} {image}."
        sets = [f"{text} (sending {sent})" if sent else text for text, sent in zip(sets, maps, strict=True)]
        if len(subfamily.views) > 1 and len(set(subfamily.views)) == 1 and sets[0].startswith("a ") and not maps[0]:
            sets, others = [f"{len(subfamily.views)} members of {self.target(views[0])}"], 0
        listed = joined([*sets, *([f"{others:,} more sets"] if others else [])])
        if relation is None:
            return f"{_DEPENDS} which of these sets hold it: {listed}."
        return f"Each {member} is {relation}{listed}."

    def traces(self, subfamily: Subfamily, bounds: Sequence[Term], fact: _Bound) -> str:
        """How many traces that leaves."""
        points = f"{formula('n')} points" if isinstance(fact, GrowthCurve) else counted(fact.points, "point")
        targets = list(map(self.target, self._some(subfamily.views)))
        if not bounds:
            return "That makes one trace."
        product = formula(_sum_of_products([_factors(bounds)]))
        if len(bounds) == 1:
            if isinstance(fact, GrowthAtMost) and bounds[0] == 2**fact.points - 1:
                return f"So if these members shattered {points}, then so would {targets[0]}, and it does not."
            return f"So on {points} they have no more traces than {targets[0]} can have: at most {product}."
        alike: dict[str, dict[str, None]] = {}
        for target, bound in zip(targets, bounds, strict=False):
            alike.setdefault(formula(curve_text(bound)), {})[target] = None
        each = [
            f"{joined(own)} {'each have' if len(own) > 1 else 'has'} at most {b} traces" for b, own in alike.items()
        ]
        rest = ["so on"] if len(targets) < len(bounds) and len(set(subfamily.views)) > 1 else []
        return (
            f"So the traces of these {len(bounds)} sets fix that of the member, and the numbers of traces multiply."
            f" On {points}, {joined([*each, *rest])}, which leaves at most {product}."
        )

    def _set(self, view: View, counterpart: Counterpart, branch: Branch | None) -> str:
        """The counterpart of a member, by those parameters that are not simply the member's own."""
        own = view.target(self._context).branches[counterpart.branch]
        values = zip(own.names, (self._renamed(text, branch) for text in counterpart.parameters), strict=True)
        changed = [formula(f"{name} = {value}") for name, value in values if not _is_alike(name, value)]
        target = self.target(view)
        return f"the member of {target} with {joined(changed)}" if changed and branch else f"a member of {target}"

    def _map(self, view: View) -> str:
        """From where to where; or nothing, if every point is its own image."""
        names = self.family.names
        source, image = _point(names), _point([self._renamed(text) for text in view.point])
        if view.where != "true":
            return f"{formula(source)} with {formula(self._renamed(view.where))} to {formula(image)}"
        return "" if source == image else f"{formula(source)} to {formula(image)}"

    def _relation(self, views: Sequence[View], branch: Branch, counterparts: Sequence[Counterpart]) -> str | None:
        """How the member is made of its counterparts, if its formula is plainly so."""
        holds = []
        for view, counterpart in zip(views, counterparts, strict=True):
            where, image, _ = view.mapped(self._context, self.family)
            if where is not True or view.target(self._context).domain is not self.family.domain:
                return None
            holds.append(counterpart.holding(self._context, branch, view.target(self._context), image, Conditions()))
        if len(holds) == 1:
            return {holds[0]: "", negate(holds[0]): "the complement of "}.get(branch.member)
        return {any_of(holds): "the union of ", all_of(holds): "the intersection of "}.get(branch.member)

    def _renamed(self, text: str, branch: Branch | None = None) -> str:
        """A term of the step, in the family's own names."""
        names: dict[str, str] = dict(zip(self.family.point, self.family.names, strict=True))
        names.update(zip(branch.parameters, branch.names, strict=True) if branch else ())
        return plainly(re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text))


def _corresponding(member: str) -> str:
    """So that "a member of G" is not read as "any member of G"."""
    return re.sub("^a ", "the corresponding ", member)


def _is_alike(name: str, term: str) -> bool:
    """Whether the term is the variable of that name, but for primes and the brackets of an index."""
    return len({re.sub(r"['\[\]]", "", text) for text in (name, term)}) == 1


def _point(coordinates: Sequence[str]) -> str:
    return coordinates[0] if len(coordinates) == 1 else f"({series(coordinates)})"


def _terms(stated: Sequence[Polynomial]) -> list[Term]:
    return polynomials_over([N], len(stated), stated)


def _factors(bounds: Sequence[Term]) -> list[str]:
    return [curve_text(bound, as_factor=True) for bound in bounds]


def _sum_of_products(rows: Iterable[Sequence[str]]) -> str:
    """Equal factors make a power, and equal products a multiple."""
    products = ("*".join(f if k == 1 else f"{f}^{k}" for f, k in Counter(row).items()) or "1" for row in rows)
    return " + ".join(p if k == 1 else f"{k}*{p}" for p, k in Counter(products).items())
