"""A tableau in words: chains of inequalities, case by case."""

from collections.abc import Iterator, Sequence
from itertools import groupby, permutations

from shatterproof.kernel.api import Poly, at_least
from shatterproof.present.evidence.inferences import (
    Assertion,
    Clash,
    Equation,
    Inference,
    Signs,
    Tableau,
    Unknown,
    ancestry,
    used,
)
from shatterproof.present.prose.unknowns import WHOLE, Unknowns
from shatterproof.present.prose.words import capital, formula, joined, plain, spaced

_MOST_GROUNDS = 5
"""More premises than this are not repeated."""


def chains(unknowns: Unknowns, tree: Tableau) -> Iterator[str]:
    """A paragraph for each case."""
    return _Writer(unknowns).paragraphs(tree, "", "", frozenset(), ())


class _Writer:
    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns = unknowns
        self._numbers: dict[Equation, int] = {}

    def paragraphs(
        self, tree: Tableau, number: str, opening: str, told: frozenset[Inference], cases: Sequence[Assertion]
    ) -> Iterator[str]:
        """What several cases need is said once, before they part."""
        inner = [] if isinstance(tree, Clash) else [set(used(case)) for _, case in tree.cases]
        shared = [each for each in used(tree) if sum(each in case for case in inner) > 1]
        new = [each for each in ancestry([*tree.premises, *shared]) if each not in told]
        said = list(self._sentences([each for each in new if self._is_news(each, cases)]))
        yield spaced(opening, *said, self._ending(tree, new[-1] if said else None))
        for index, (case, subtree) in enumerate(() if isinstance(tree, Clash) else tree.cases, 1):
            heading = f"Case {number}{index}: {self.unknowns.text(case.truth)}."
            yield from self.paragraphs(subtree, f"{number}{index}.", heading, told | {*new}, (*cases, case))

    def _is_news(self, inference: Inference, cases: Sequence[Assertion]) -> bool:
        """The condition of a case needs no sentence; nor does an inner statement that is simply supposed."""
        if isinstance(inference.reason, Equation) or self._grounds(inference.premises):
            return True
        return isinstance(inference.unknown, Poly) and inference.reason not in cases and not inference.reason.told

    def _grounds(self, premises: Sequence[Inference]) -> list[str]:
        """Two inequalities on one term are given as one condition."""
        known: dict[Poly, Signs] = {}
        for each in premises:
            if isinstance(each.unknown, Poly):
                known[each.unknown] = each.signs & known.get(each.unknown, each.signs)
        return [self._condition(*each) for each in known.items()]

    def _condition(self, unknown: Unknown, signs: Signs) -> str:
        return formula(" ".join(self.unknowns.comparison(unknown, signs)), WHOLE)

    def _fact(self, inference: Inference) -> str:
        return self._condition(inference.unknown, inference.signs)

    def _sentences(self, inferences: Sequence[Inference]) -> Iterator[str]:
        given = [each for each in inferences if isinstance(each.reason, Assertion) and not self._grounds(each.premises)]
        for reason in dict.fromkeys(each.reason for each in given if isinstance(each.reason, Assertion)):
            facts = joined(self._facts([each for each in given if each.reason is reason]))
            yield f"{capital(reason.words)}, so {facts}." if reason.words else f"We have {facts}."
        drawn = [each for each in inferences if each not in given]
        for source, run in groupby(drawn, lambda each: None if self._chain(each) else each.reason):
            same = list(run)
            yield self._inferred(same) if source else f"Then {joined(map(self._chain, same))}."

    def _facts(self, inferences: Sequence[Inference]) -> list[str]:
        statements = [self._fact(each) for each in inferences if not isinstance(each.unknown, Poly)]
        return [
            "a contradiction" if plain(fact) == "false" else fact for fact in self._grounds(inferences) + statements
        ]

    def _inferred(self, run: Sequence[Inference]) -> str:
        """For inferences that follow each other, and have one reason."""
        grounds = self._grounds([premise for each in run for premise in each.premises if premise not in run])
        reason, facts = run[0].reason, joined(self._facts(run))
        if isinstance(reason, Assertion):
            return f"As {joined([*filter(None, [reason.words]), *grounds])}, we have {facts}."
        if grounds and all(len(factors) <= 1 for _, factors in reason.products):
            return f"From {joined(grounds)} we get {facts}."
        given = "With these signs, " if len(grounds) > _MOST_GROUNDS else f"With {joined(grounds)}, " * bool(grounds)
        if reason in self._numbers:
            return capital(f"{given}identity ({self._numbers[reason]}) gives {facts}.")
        number = self._numbers[reason] = len(self._numbers) + 1
        return capital(f"{given}identity ({number}), {self.unknowns.equation(reason.products)}, gives {facts}.")

    def _chain(self, inference: Inference) -> str:
        """`a <= b < c`, if the premises link the two sides of the conclusion."""
        if not isinstance(inference.reason, Equation):
            return ""
        whole, *links = (
            self.unknowns.comparison(each.unknown, each.signs) for each in (inference, *inference.premises)
        )
        if not 1 < len(links) <= 4 or any(len(link) != 3 or link[1] not in ("<", "<=") for link in (whole, *links)):
            return ""
        for order in permutations(links):
            if [whole[0], *(link[2] for link in order)] == [*(link[0] for link in order), whole[2]]:
                return formula(" ".join([whole[0], *(part for link in order for part in link[1:])]), WHOLE)
        return ""

    def _ending(self, tree: Tableau, latest: Inference | None) -> str:
        if tree.choice is None and latest and latest in tree.premises and isinstance(latest.reason, Equation):
            others = joined(self._facts([each for each in tree.premises if each is not latest]))
            return others and f"That contradicts {others}."
        if tree.choice is None:
            grounds = joined(dict.fromkeys(self._fact(each) for each in tree.premises if each.signs))
            return f"But {grounds} cannot hold together." if grounds else ""
        words, options = tree.choice.reason.words, self.unknowns.text(at_least(tree.choice.need, tree.choice.options))
        needed = f"{words}, so {options}" if words else f"we need {options}"
        if isinstance(tree, Clash):
            return f"But {needed}: a contradiction."
        return f"Now {needed}{'; by the above, these cases are left' * (len(tree.cases) < len(tree.choice.options))}."
