"""Upper bounds by the parts of a member: the rules `pigeonhole`, `sort` and `sort_by_angle`."""

from collections.abc import Callable, Sequence
from itertools import combinations, islice

from shatterproof.kernel.api import (
    Accepted,
    Branch,
    ByParts,
    Family,
    GrowthAtMost,
    Literal,
    MemberPart,
    Pigeonhole,
    SortByAngle,
    SortByKey,
    Symbol,
    Term,
    below,
    coefficients,
    polynomial_of,
    substitute,
    variable,
    variables_of,
)
from shatterproof.lean.brackets import listed
from shatterproof.lean.cases import not_shattered
from shatterproof.lean.development import Development, NotCovered, proves
from shatterproof.lean.formulas import Formula, text
from shatterproof.lean.part_conditions import not_halfplane, parts_failure
from shatterproof.lean.sign_certificates import common_denominator, numbered_symbol
from shatterproof.lean.signs import Auxiliary, Lemmas, refutation, replayed
from shatterproof.lean.trials import Trials, all_below, any_pair, le_at, member_variable, point_variable

Wrong = Callable[[Branch, MemberPart, int], tuple[str, Formula]]
"""For a part and its capacity: the data that Lean has beside the part, and the condition that must be impossible."""


@proves(GrowthAtMost)
def by_parts(dev: Development, fact: GrowthAtMost, accepted: Accepted | None) -> str:
    step, family = accepted and accepted.step, fact.subject
    if not isinstance(step, Pigeonhole | SortByKey | SortByAngle) or not isinstance(family, Family):
        raise NotCovered
    parts = _Parts(dev, family, fact.points, step)
    if isinstance(step, Pigeonhole):
        theorem = parts.by_pigeonhole() if step.outside == 1 else parts.by_nesting(step.outside)
    else:
        theorem = parts.by_alternation(step) if isinstance(step, SortByKey) else parts.by_halfplanes()
    shattered = "all.complement" if step.complemented else "all"
    return not_shattered(fact.points, f"fun P all => {theorem} (by decide +kernel) P {shattered}")


class _Parts:
    """Each method `by_...` applies a theorem of the library to all but its hypothesis on sizes."""

    def __init__(self, dev: Development, family: Family, n: int, step: ByParts) -> None:
        self.dev, self.family, self.n, self.step = dev, family, n, step
        self.view = dev.view(family) + ".complement" * step.complemented
        self.trials, self.shares = Trials(family), step.shares(family)

    def by_pigeonhole(self) -> str:
        def wrong(branch: Branch, part: MemberPart, capacity: int) -> tuple[str, Formula]:
            return str(capacity), self._misses_each(branch, self.trials.condition(part.holds), capacity)

        self.dev.need("Pigeonhole")
        return f"View.not_givesAll_of_pigeonhole {self._impossible('missesEach', 'Nat', wrong, searched=False)}"

    def by_nesting(self, outside: int) -> str:
        self.dev.need("Pigeonhole")
        branches = self.family.branches
        chosen = islice(combinations(range(self.n), outside), len(branches) + 1)
        masks = [sum(1 << i for i in points) for points in chosen]
        condition = "any", *(self._misses_each(branch, self._member(branch), 1) for branch in branches)
        return f"View.not_givesAll_of_nested {masks} {self._refuted(f'{self.view}.notNested', condition)}"

    def by_alternation(self, step: SortByKey) -> str:
        term = step.key_term(self.family)
        key = self.trials.in_point(term * common_denominator([term]))

        def wrong(branch: Branch, part: MemberPart, capacity: int) -> tuple[str, Formula]:
            labels = step.pattern(self.n, capacity)
            rising = all_below(len(labels), lambda j: all_below(j, lambda i: le_at(key, i, j)))
            follows = self.trials.gives_at(branch, self.trials.condition(part.holds), 0, labels)
            return str(capacity), ("and", rising, follows)

        self.dev.need("Alternation")
        name = f"alternates {text(key)} {int(step.first_inside)} {int(step.labels(self.n)[-1])}"
        return f"View.not_givesAll_of_alternation {self._impossible(name, 'Nat', wrong, searched=False)}"

    def by_halfplanes(self) -> str:
        def wrong(branch: Branch, part: MemberPart, _: int) -> tuple[str, Formula]:
            normal = list(map(self.trials.in_parameters, self._inner_normal(part)))
            holds = self.trials.condition(part.holds)
            return ", ".join(map(text, normal)), not_halfplane(self.trials, branch, holds, normal)

        self.dev.need("Polygons")
        return (
            f"View.not_givesAll_of_halfplanes {self._impossible('notHalfplane', 'Term × Term', wrong, searched=True)}"
        )

    def _inner_normal(self, part: MemberPart) -> list[Term]:
        (x, y), holds = self.family.point, part.holds
        if isinstance(holds, Literal) and not below(atom := holds if holds.positive else holds.negation):
            by_point = coefficients(polynomial_of(atom) * (1 if holds.positive else -1), (x, y))
            if by_point.keys() <= {(), (x,), (y,)}:
                return [by_point.get((x,), 0), by_point.get((y,), 0)]
        raise NotCovered("a side that is not written as a halfplane")

    def _member(self, branch: Branch) -> Formula:
        member = self.trials.condition(branch.member)
        return ("not", member) if self.step.complemented else member

    def _misses_each(self, branch: Branch, holds: Formula, capacity: int) -> Formula:
        each = range(capacity + 1)
        return "all", *(self.trials.gives_at(branch, holds, j, (i != j for i in each)) for j in each)

    def _impossible(self, name: str, data_type: str, wrong: Wrong, searched: bool) -> str:
        """A proof against `View.partsFailure`."""
        trials, lists, failures = self.trials, [], []
        for branch, shares in zip(self.family.branches, self.shares, strict=True):
            member, parts = self._member(branch), [trials.condition(part.holds) for part, _ in shares]
            found = [wrong(branch, *share) for share in shares]
            lists.append(listed(f"({text(part)}, {data})" for part, (data, _) in zip(parts, found, strict=True)))
            failures.append(parts_failure(trials, branch, member, parts, (excess for _, excess in found)))
        data = self.dev.define("parts", f"List (List (Condition × {data_type}))", listed(lists))
        stated = f"{self.view}.partsFailure ({self.view}.{name}) {data}"
        return (
            refutation(self.dev, stated, any_pair(failures)) if searched else self._refuted(stated, any_pair(failures))
        )

    def _refuted(self, stated: str, condition: Formula) -> str:
        """By the lemmas of the step, with a copy in the variables of each part."""
        step, family, trials = self.step, self.family, self.trials
        arguments = dict(zip((e.statement for e in step.excesses(family, self.n)), step.arguments, strict=True))
        lemmas, used = Lemmas(), set[int]()
        for share in dict.fromkeys(share for shares in self.shares for share in shares):
            [excess] = step.exceeding(family, self.n, *share)
            numbers: dict[Symbol, int] = {}
            for rows, index, place in (
                (excess.trial.points, trials.coordinates, point_variable),
                (excess.trial.members, trials.parameters, member_variable),
            ):
                for k, row in enumerate(rows):
                    numbers |= {min(variables_of(term)): place(k, index[symbol]) for symbol, term in row.items()}
            used.update(numbers.values())
            own = replayed(self.dev, excess.statement, arguments[excess.statement])[0]
            _add_renamed(lemmas, own, {symbol: numbered_symbol(number) for symbol, number in numbers.items()})
        return refutation(self.dev, stated, condition, lemmas, {numbered_symbol(i): i for i in used})


def _add_renamed(lemmas: Lemmas, more: Lemmas, names: dict[Symbol, Symbol]) -> None:
    """The auxiliary variables get names of their own."""
    names = names | {s: variable(f"{s}.{len(lemmas.auxiliaries)}") for a in more.auxiliaries for s in a.symbols}
    values = {old: new.term for old, new in names.items()}

    def renamed(terms: Sequence[Term]) -> list[Term]:
        return [substitute(term, values) for term in terms]

    lemmas.identities += [[(c, renamed(factors)) for c, factors in identity] for identity in more.identities]
    for symbols, vectors, inverted in more.auxiliaries:
        lemmas.auxiliaries.append(
            Auxiliary([names[s] for s in symbols], [*map(renamed, vectors)], *renamed([inverted]))
        )
