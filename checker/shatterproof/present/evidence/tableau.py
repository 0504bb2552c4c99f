"""An analytic tableau over signs: the lemmas of a step, put in an order in which a reader can follow them.

Each inference applies one assertion or one checked identity to signs that are already known. Nothing is assumed but
what the step's own refutation assumes, and only the inferences that lead to a contradiction are kept.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import combinations

from shatterproof.clock import tick
from shatterproof.kernel.api import Literal, Poly, sign_atoms
from shatterproof.present.evidence.inferences import (
    ANY_SIGN,
    Assertion,
    Branching,
    Choice,
    Clash,
    Equation,
    Inference,
    Signs,
    Tableau,
    Unknown,
    ancestry,
    meaning,
    options_of,
)

_Split = tuple[Sequence[Literal], tuple[Inference, ...], Choice | None]
_FEW_CHOICES = 4


class _GiveUp(Exception):
    pass


def tableau(assertions: Iterable[Assertion], equations: Iterable[Equation], work: int) -> Tableau | None:
    """None if more than so much work is needed, or if signs alone leave a case open."""
    try:
        return _Branch(equations, work).refuted(*assertions)
    except (_GiveUp, RecursionError):
        return None


class _Balance:
    """An equation as the kernel reads it: one product is positive just if another is negative."""

    def __init__(self, equation: Equation) -> None:
        self.equation, self.products = equation, list[tuple[int, Counter[Unknown]]]()
        for c, factors in equation.products:
            for factor in factors:
                c *= factor.primitive[0] if isinstance(factor, Poly) else factor
            if c:
                powers = Counter[Unknown](factor.primitive[1] for factor in factors if isinstance(factor, Poly))
                self.products.append((1 if c > 0 else -1, powers))
        self.unknowns = list(dict.fromkeys(unknown for _, powers in self.products for unknown in powers))

    def allowed(self, unknown: Unknown, known: Mapping[Unknown, Signs]) -> Signs:
        return frozenset(sign for sign in ANY_SIGN if self._possible({**known, unknown: frozenset([sign])}))

    def _possible(self, known: Mapping[Unknown, Signs]) -> bool:
        products = []
        for sign, powers in self.products:
            signs = {sign}
            for unknown, power in powers.items():
                signs = {own * other**power for own in signs for other in known.get(unknown, ANY_SIGN)}
            products.append(signs)
        above, under = ([i for i, signs in enumerate(products) if side in signs] for side in (1, -1))
        return all(0 in signs for signs in products) or bool(above and under and len({*above, *under}) > 1)


class _Branch:
    def __init__(self, equations: Iterable[Equation], work: int) -> None:
        self.balances = [_Balance(equation) for equation in equations]
        self.watching: dict[Unknown, list[_Balance]] = {}
        for balance in self.balances:
            for unknown in balance.unknowns:
                self.watching.setdefault(unknown, []).append(balance)
        self.work = iter(range(work))
        self.known: dict[Unknown, tuple[Inference, ...]] = {}
        self.choices: list[Choice] = []
        self.waiting = dict.fromkeys(self.balances)

    def refuted(self, *assertions: Assertion) -> Tableau:
        if isinstance(branch := self._with(*assertions), Clash):
            return branch
        conditions, premises, choice = branch._split()
        cases = []
        for case in map(Assertion, conditions):
            tree = branch.refuted(case)
            if not _rests_on(tree, case):
                return tree
            cases.append((case, tree))
        return Branching(cases, premises, choice)

    def _split(self) -> _Split:
        """Of a few, the one that leaves the fewest cases open; among many choices, on the atom that most mention."""
        if len(self.choices) > _FEW_CHOICES:
            mentions = Counter(atom for choice in self.choices for atom in self._undecided_atoms(choice.options))
            [(atom, count)] = mentions.most_common(1)
            if count > 1:
                return (atom, atom.negation), (), None
        if not (splits := list(self._splits())):
            raise _GiveUp
        return min(splits, key=lambda split: (self._survivors(split[0]), len(split[0])))

    def _undecided_atoms(self, options: Sequence[Literal]) -> Iterator[Literal]:
        for option in self._options(options)[1]:
            inner, _ = options_of(option)
            yield from self._undecided_atoms(inner) if inner else [option if option.positive else option.negation]

    def _survivors(self, cases: Sequence[Literal]) -> int:
        return sum(not isinstance(self._with(Assertion(case)), Clash) for case in cases)

    def _splits(self) -> Iterator[_Split]:
        for choice in self.choices:
            _, undecided, why = self._options(choice.options)
            if choice.need == 1:
                yield undecided, choice.premises + why, choice
            else:
                yield (undecided[0], undecided[0].negation), (), None
        for unknown in () if self.choices else self.watching:
            for atom in sign_atoms(unknown) if isinstance(unknown, Poly) else ():
                if isinstance(atom, Literal) and self._value(atom)[0] is None:
                    yield (atom, atom.negation), (), None

    def _with(self, *assertions: Assertion) -> "_Branch | Clash":
        branch = copy(self)
        branch.known, branch.choices, branch.waiting = dict(self.known), list(self.choices), dict(self.waiting)
        try:
            for assertion in assertions:
                if isinstance(assertion.when, Literal):
                    options = [part for part in (assertion.when.negation, assertion.truth) if isinstance(part, Literal)]
                    branch.choices += [Choice(options, 1, assertion, ())] * (assertion.truth is not True)
                elif isinstance(assertion.truth, Literal):
                    branch._assume(assertion.truth, assertion, ())
                elif not assertion.truth:
                    raise Clash((), Choice((), 1, assertion, ()))
            while branch._balanced() or branch._chosen():
                pass
        except Clash as clash:
            return clash
        return branch

    def _spend(self) -> None:
        tick()
        if next(self.work, None) is None:
            raise _GiveUp

    def _signs(self, unknown: Unknown) -> Signs:
        return ANY_SIGN.intersection(*(inference.signs for inference in self.known.get(unknown, ())))

    def _support(self, unknown: Unknown, within: Signs) -> tuple[Inference, ...]:
        """The fewest inferences that keep it within these signs."""
        known = self.known.get(unknown, ())
        subsets = (subset for size in range(len(known) + 1) for subset in combinations(known, size))
        return next(subset for subset in subsets if ANY_SIGN.intersection(*(each.signs for each in subset)) <= within)

    def _learn(self, inference: Inference) -> None:
        unknown = inference.unknown
        if not self._signs(unknown) <= inference.signs:
            self.known[unknown] = (*self.known.get(unknown, ()), inference)
            self.waiting.update(dict.fromkeys(self.watching.get(unknown, ())))
            if not self._signs(unknown):
                raise Clash(self._support(unknown, frozenset()))

    def _assume(self, literal: Literal, reason: Assertion, premises: tuple[Inference, ...]) -> None:
        options, need = options_of(literal)
        if not options:
            self._learn(Inference(*meaning(literal), reason, premises))
        elif need < len(options):
            self.choices.append(Choice(options, need, reason, premises))
        else:
            for option in options:
                self._assume(option, reason, premises)

    def _value(self, literal: Literal) -> tuple[bool | None, tuple[Inference, ...]]:
        """Its truth, if that is known; and why, if it is false."""
        self._spend()
        options, need = options_of(literal)
        if options:
            true, undecided, why = self._options(options)
            return (False, why) if true + len(undecided) < need else (true >= need or None, ())
        unknown, signs = meaning(literal)
        if (known := self._signs(unknown)) & signs:
            return known <= signs or None, ()
        return False, self._support(unknown, ANY_SIGN - signs)

    def _options(self, options: Sequence[Literal]) -> tuple[int, list[Literal], tuple[Inference, ...]]:
        """How many are true, which are undecided, and why the others are false."""
        values = [self._value(option) for option in options]
        undecided = [option for option, (value, _) in zip(options, values, strict=True) if value is None]
        return sum(value is True for value, _ in values), undecided, tuple(each for _, why in values for each in why)

    def _chosen(self) -> bool:
        """Settle the choices that leave no freedom. Whether there were any."""
        choices, self.choices, progress = self.choices, [], False
        for choice in choices:
            true, undecided, why = self._options(choice.options)
            if true + len(undecided) < choice.need:
                raise Clash(choice.premises + why, choice)
            if true < choice.need < true + len(undecided):
                self.choices.append(choice)
            elif true < choice.need:
                for option in undecided:
                    self._assume(option, choice.reason, choice.premises + why)
                progress = True
        return progress

    def _balanced(self) -> bool:
        """Draw what follows from the next equation whose signs have changed. Whether there was one."""
        if (balance := next(iter(self.waiting), None)) is None:
            return False
        del self.waiting[balance]
        for unknown in balance.unknowns:
            self._spend()
            known = {other: self._signs(other) for other in balance.unknowns if other in self.known}
            if not known.pop(unknown, ANY_SIGN) <= (signs := balance.allowed(unknown, known)):
                for other in list(known):
                    if balance.allowed(unknown, fewer := {u: s for u, s in known.items() if u != other}) == signs:
                        known = fewer
                premises = tuple(each for other, within in known.items() for each in self._support(other, within))
                self._learn(Inference(unknown, signs, balance.equation, premises))
        return True


def _rests_on(tree: Tableau, case: Assertion) -> bool:
    if (tree.choice and tree.choice.reason is case) or any(each.reason is case for each in ancestry(tree.premises)):
        return True
    return isinstance(tree, Branching) and any(_rests_on(inner, case) for _, inner in tree.cases)
