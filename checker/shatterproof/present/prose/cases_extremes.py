"""The cases of the extreme points, in words."""

from collections.abc import Iterator

from shatterproof.kernel.api import ratio, total
from shatterproof.present.evidence.cases import ByExtremePoints
from shatterproof.present.prose.cases_notation import Notation, direction, signed
from shatterproof.present.prose.notation import combination
from shatterproof.present.prose.words import formula, joined, spaced


def comparison(cases: ByExtremePoints, sign: int) -> str:
    """The case in which the points whose weights have this sign are outside."""
    write = Notation(cases.member)
    left, right = (_keys(write, cases, side) for side in (-1, 1))
    return formula(f"{left} {'<=' if sign < 0 else '>'} {right}")


def wider(cases: ByExtremePoints, sign: int) -> str:
    """The same in words, if it compares two widths as they are."""
    pairs = [[cases.sides[j] for j in cases.having(group)] for group in (1, -1)]
    scales = {abs(w * cases.member.key(h).primitive[0]) for w, h in zip(cases.weights, cases.sides, strict=True) if w}
    if cases.constant or len(scales) > 1 or any(len(pair) != 2 for pair in pairs):
        return ""
    first, second = (Notation(cases.member).along(pair[0]) for pair in pairs)
    return f"{first} spreads at least as widely as {second}" if sign < 0 else f"{second} spreads wider than {first}"


def _keys(write: Notation, cases: ByExtremePoints, sign: int) -> str:
    """Minus the keys of the weights of one sign, each times the size of its weight: as a rule, a width.

    The constant stands alone if there are no such weights, and otherwise goes with the positive ones.
    """
    if not (group := cases.having(sign)):
        return write.term(-sign * cases.constant)
    terms = []
    for j in group:
        way, key = direction(cases.member.key(cases.sides[j]))
        size, unit = next(iter(key.terms.values())) if len(key.terms) == 1 else 1, key
        terms.append((-sign * cases.weights[j] * way * size, write.factor(unit * ratio(1, size), j)))
    written = combination(*zip(*sorted(terms, key=lambda term: term[0] < 0), strict=True))
    if sign > 0 and cases.having(-1) and cases.constant:
        written += f" {'-' if cases.constant > 0 else '+'} {write.term(signed(cases.constant)[1])}"
    return written


class ExtremesArgument:
    def __init__(self, cases: ByExtremePoints) -> None:
        self.cases, self.write = cases, Notation(cases.member)

    def paragraphs(self) -> Iterator[str]:
        write, sides = self.write, self.cases.sides
        yield spaced(
            write.holds_just_if(list(map(write.inequality, sides))) + ".",
            write.choice(sides),
            "If the chosen point for an inequality meets it, then all the points do.",
        )
        yield spaced(
            "Case 1: one point is chosen twice, so some point is not chosen. A member that holds the others meets each",
            "inequality at all the points, so it holds that point too. No member gives the others without it.",
        )
        yield f"Otherwise the chosen points are different. Call them {write.points(range(len(sides)))}, in this order."
        for number, sign in (2, -1), (3, 1):
            words, condition = wider(self.cases, sign), comparison(self.cases, sign)
            title = f"{words}. That is, {condition}" if words else condition
            yield f"Case {number}: {title}. {self._case(sign)}"

    def _case(self, sign: int) -> str:
        cases, write = self.cases, self.write
        held, outside = cases.having(-sign), cases.having(sign)
        inside = [j for j in range(len(cases.sides)) if j not in outside]
        reasons = []
        if held:
            met = joined(formula(write.inequality(cases.sides[j], j)) for j in held)
            reasons.append(f"It has {met}.")
        if outside:
            failed = joined(formula(write.inequality(cases.sides[j], j, holds=False)) for j in outside)
            others = "Each inequality whose chosen point is inside holds at all the points"
            if len(outside) > 1:
                why = f"{others}, and {write.points(outside)} are opposite extremes. So to leave them out, it needs"
            else:
                why = f"{others}. So to leave out {write.points(outside)}, it needs"
            reasons.append(f"{why} {failed}.")
        return spaced(f"Suppose that a member gives {write.subset(inside)}.", *reasons, self._chain(sign))

    def _chain(self, sign: int) -> str:
        """Each group's weighted inequalities add up to a comparison of its keys with the same term."""
        cases, write = self.cases, self.write
        lengths = (
            total((cases.sides[j] - cases.member.key(cases.sides[j])) * cases.weights[j] for j in cases.having(group))
            for group in (-1, 1)
        )
        middle = " = ".join(dict.fromkeys(map(write.term, (-next(lengths), next(lengths) - cases.constant))))
        links = []
        for group in -1, 1:
            held = group != sign
            strict = any(cases.member.sides[cases.sides[j]] == held for j in cases.having(group))
            links.append(("<" if sign > 0 else ">") + "=" * (not strict))
        left, right = _keys(write, cases, -1), _keys(write, cases, 1)
        if cases.having(1) and cases.having(-1):
            chain = f"{left} {links[0]} {middle} {links[1]} {right}"
        else:
            chain = f"{left} {links[bool(cases.having(1))]} {right}"
        return f"Together these give {formula(chain)}, a contradiction."
