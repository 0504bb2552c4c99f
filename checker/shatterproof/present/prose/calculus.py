"""An inequality by cases and Taylor's theorem, as a lecture would argue it."""

from collections.abc import Iterator, Sequence
from itertools import count

from shatterproof.kernel.api import (
    BOTH,
    Accepted,
    Calculus,
    Exists,
    Proof,
    Signs,
    SignsShown,
    Term,
    derivative,
    substitute,
    variables_of,
)
from shatterproof.present.prose.notation import added_and_subtracted, relation_to_zero
from shatterproof.present.prose.quotients import in_factors, written
from shatterproof.present.prose.words import capital, counted, formula, joined, spaced

_FEW_PARAGRAPHS = 8


def argued(proof: Proof, accepted: Accepted, step: Calculus, full: bool) -> Iterator[str]:
    """A paragraph for each comparison that takes an argument. Unless `full`, side conditions are only stated."""
    assert isinstance(accepted.subject, Exists)
    with proof.in_force():
        shown = [each for each in step.replay(proof.context(), accepted.subject) if each.inference]
    shown = [each for each in shown if full or _is_deep(each)] or shown
    if not shown:
        yield "By cases on the comparisons, whose signs are evident in each case."
    told = shown if full else shown[:_FEW_PARAGRAPHS]
    for each in (_negated(each) if 1 not in each.signs else each for each in told):
        where = joined(_condition(*condition) for condition in each.region.conditions if len(condition[1]) < 3)
        opening = spaced(where and f"Suppose that {where}.", f"We show that {_sign(each)}.")
        yield spaced(opening, *_Argument(full).sentences(each))
    if len(told) < len(shown):
        yield f"Likewise for {counted(len(shown) - len(told), 'more case')}; explain --full shows all."


def _is_deep(shown: SignsShown) -> bool:
    own = shown.inference is not None and shown.inference.rule in ("taylor", "estimate")
    return own or any(map(_is_deep, shown.premises))


def _sign(shown: SignsShown, name: str = "") -> str:
    return formula(f"{name or written(shown.term)} {relation_to_zero(shown.signs)} 0")


def _condition(term: Term, signs: Signs) -> str:
    left, right = added_and_subtracted(term)
    return formula(f"{written(left)} {relation_to_zero(signs)} {written(right)}")


def _negated(shown: SignsShown) -> SignsShown:
    """The same argument about minus the term, so that what is shown is that something is not negative."""
    premises, inference = shown.premises, shown.inference
    if inference and inference.rule in ("taylor", "cases"):
        own = _own_terms(shown)
        premises = tuple(_negated(each) if each.term in own else each for each in premises)
    elif inference and inference.rule in ("expand", "substitute", "rewrite", "isolate"):
        premises = (*premises[:-1], _negated(premises[-1]))
    return SignsShown(shown.region, -shown.term, frozenset(-sign for sign in shown.signs), inference, premises)


def _derivatives(shown: SignsShown) -> list[Term]:
    """The term, and as many of its derivatives as its expansion has."""
    assert shown.inference
    derivatives = [shown.term]
    while len(derivatives) <= shown.inference.order and shown.inference.rule == "taylor":
        derivatives.append(derivative(derivatives[-1], shown.inference.symbols[0]))
    return derivatives


def _own_terms(shown: SignsShown) -> list[Term]:
    """Those that change sign with the term: its derivatives at the anchor, and the last derivative."""
    assert shown.inference
    *lower, last = _derivatives(shown)
    return [*(substitute(each, {shown.inference.symbols[0]: shown.inference.at}) for each in lower), last]


def _premises_about(shown: SignsShown, term: Term) -> list[SignsShown]:
    """A side condition may be about the same term, and have been negated with it."""
    found = [each for each in shown.premises if each.term == term]
    return found or [_negated(each) for each in shown.premises if each.term == -term]


class _Argument:
    """It gives a new letter to each function that is expanded, and proves nothing twice."""

    def __init__(self, full: bool) -> None:
        self._full = full
        self._letters = (letter + "_" * turn for turn in count() for letter in "fguvw")
        self._told: set[tuple[Term, Signs]] = set()

    def sentences(self, shown: SignsShown, name: str = "") -> Iterator[str]:
        """Why the term has its signs. `name` is what it has been called."""
        if shown.inference is None or len(shown.signs) == 3 or (shown.term, shown.signs) in self._told:
            return
        rule, symbols, at, _ = shown.inference
        subject, premises = formula(name) if name else "it", shown.premises
        match rule:
            case "taylor":
                yield from self._taylor(shown)
            case "cases":
                for case in premises:
                    yield f"Let {_condition(at, case.region.evident_signs(at))}."
                    yield from list(self.sentences(case, name)) or [f"Then {_sign(case, name)}."]
            case "estimate":
                yield f"Exact bounds on {subject} and on its derivatives show this."
            case "collect":
                yield f"No two terms of {formula(name or written(shown.term))} have opposite signs."
                yield from self._grounds(premises, "Here")
            case "factors":
                yield f"Factorised, {subject} is {formula(in_factors(shown.term))}."
                yield from self._grounds(premises, "Here")
            case _:
                last, at_symbol = premises[-1], formula(written(symbols[0].term)) if symbols else ""
                how = {
                    "expand": f"By the laws of logarithms, {subject} equals",
                    "substitute": f"There {subject} equals",
                    "rewrite": f"Solving for {at_symbol} and applying its inverse, {subject} has the sign of",
                    "isolate": f"Divided by the coefficient of {at_symbol}, {subject} has the sign of",
                }[rule]
                yield f"{how} {formula(written(last.term))}."
                yield from self.sentences(last, name if rule in ("expand", "substitute") else "")
                yield from self._grounds([p for p in premises[:-1] if self._full or _is_deep(p)], "We used that")
        self._told.add((shown.term, shown.signs))

    def _grounds(self, premises: Sequence[SignsShown], opening: str) -> Iterator[str]:
        for each in premises:
            if each.inference and len(each.signs) < 3 and (each.term, each.signs) not in self._told:
                if self._full or _is_deep(each):
                    yield f"{opening} {_sign(each)}, as follows."
                    yield from self.sentences(each)
                else:
                    yield f"{opening} {_sign(each)}."
                    self._told.add((each.term, each.signs))

    def _taylor(self, shown: SignsShown) -> Iterator[str]:
        assert shown.inference
        _, [x], anchor, order = shown.inference
        taken = {str(y) for y in (*variables_of(shown.term), *variables_of(anchor))}
        f, place = next(letter for letter in self._letters if letter not in taken), written(anchor)
        *values, last = _own_terms(shown)
        names = [f + "'" * j for j in range(order + 1)]
        ends = [_premises_about(shown, value)[0] for value in values]
        rests = _premises_about(shown, last)
        rests = list({p.region: p for p in [p for p in rests if p.region != shown.region] or rests}.values())
        called = [f"{name}({place})" for name in names[:-1]]
        if all(end.signs == {0} for end in ends):
            start = formula(" = ".join([*called, "0"]))
        else:
            start = joined(_sign(end, name) for end, name in zip(ends, called, strict=True))
        yield f"Let {formula(f'{f}({x}) = {written(shown.term)}')}. Then {start}."
        for end, name in zip(ends, called, strict=True):
            if end.inference and (self._full or _is_deep(end)):
                yield f"Indeed {formula(f'{name} = {written(end.term)}')}."
                yield from self.sentences(end, name)
        yield f"Next, {formula(f'{names[-1]}({x}) = {written(last)}')}."
        for rest in rests:
            side = rest.region.evident_signs(x.term - anchor)
            where = f"Between {formula(place)} and {formula(str(x))}"
            if len(rests) > 1 and not side >= BOTH:
                where = f"For {formula(f'{x} {relation_to_zero(side)} {place}')}"
            why = list(self.sentences(rest, names[-1]))
            yield f"{where} we have {_sign(rest, names[-1])}{', as follows' * bool(why)}."
            yield from why
        theorem = "Taylor's theorem" if order > 1 else "the mean value theorem"
        yield capital(f"by {theorem} about {formula(f'{x} = {place}')}, {_sign(shown, f'{f}({x})')}.")
