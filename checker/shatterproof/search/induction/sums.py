"""Chooses the laws of sums: which terms to take off, and which sums to compare term by term."""

from collections.abc import Iterator, Sequence
from itertools import count, permutations
from typing import TypeGuard

from shatterproof.kernel.api import (
    BINOM,
    SAUER,
    Cases,
    Conditions,
    IndexedTerm,
    Law,
    Poly,
    Polynomial,
    Series,
    SplitRange,
    Symbol,
    Term,
    TermByTerm,
    coefficients,
    indices_of,
    is_rational,
    is_whole,
    linear_in,
    real,
    reals,
    symbols_of,
    terms_of,
    variable,
    variables_of,
)
from shatterproof.search.induction.plans import Plan
from shatterproof.search.induction.triggers import Library, citing
from shatterproof.search.reuse.terms import polynomials_in

_MOST_TAKEN_OFF = 4
Combination = list[tuple[Term, IndexedTerm]]


def indexed_in(symbols: Sequence[Symbol]) -> list[IndexedTerm]:
    return [found for symbol in symbols if (found := IndexedTerm.of(symbol))]


def _is_few(term: Term) -> TypeGuard[int]:
    return type(term) is int and abs(term) <= _MOST_TAKEN_OFF


def parameters_of(whole: IndexedTerm) -> tuple[Term, ...]:
    return whole.symbol.args[:1] if whole.symbol.operator == SAUER else whole.symbol.args[2:]


def _part(whole: IndexedTerm, low: Term, high: Term) -> IndexedTerm | None:
    """None if no one symbol stands for it."""
    operator = whole.symbol.operator
    if operator is None or high - low in (0, -1) or (operator == SAUER and low != 0):
        return None
    args = (*parameters_of(whole), high) if operator == SAUER else (low, high, *parameters_of(whole))
    return IndexedTerm.of(reals.lone_symbol(operator(*args)))


def trimmed(whole: IndexedTerm, first: int, last: int, laws: list[Law]) -> IndexedTerm | None:
    """Without so many first and last terms. The laws that take them off are appended."""
    rest: IndexedTerm | None = whole
    for from_start in [False] * last + [True] * first:
        if rest is not None:
            laws.append(SplitRange(str(rest.symbol), Polynomial.of(rest.low if from_start else rest.high - 1)))
            rest = _part(rest, rest.low + int(from_start), rest.high - int(not from_start))
    return rest


def unfolded(plan: Plan) -> Plan:
    """Sums that differ by a few terms at their ends are cut down to what they share. Short ones are listed."""
    laws: list[Law] = []
    for whole in indexed_in(plan.symbols):
        if _is_few(length := whole.high + 1 - whole.low):
            trimmed(whole, 0, max(1, length), laws)
    for one, other in permutations(indexed_in(plan.symbols), 2):
        first, last = other.low - one.low, one.high - other.high
        alike = one.symbol.function == other.symbol.function and parameters_of(one) == parameters_of(other)
        if alike and _is_few(first) and _is_few(last):
            trimmed(one, first, last, laws)
    return plan.with_laws(laws)


def unused_name(plan: Plan) -> str:
    taken = {*dict(plan.goal.env), *(binder.name for binder in plan.goal.binders), *indices_of(plan.laws)}
    return next(name for n in count() for letter in "ijl" if (name := letter + (str(n) if n else "")) not in taken)


def compared(
    plan: Plan, parts: Combination, laws: Sequence[Law], constant: Term = 0, backwards: tuple[int, ...] = ()
) -> Plan:
    sums = tuple((Polynomial.of(weight), str(part.symbol)) for weight, part in parts)
    return plan.with_laws([*laws, TermByTerm(sums, unused_name(plan), Polynomial.of(constant), backwards)])


def comparisons(plan: Plan) -> Iterator[Plan]:
    """For a comparison that is linear in sums: term by term where they overlap, and the sign of what is left over."""
    sums = {whole.symbol: whole for whole in indexed_in(plan.symbols) if not whole.is_product}
    stated = {term.primitive[1] for term in polynomials_in(plan.root) if not term.symbols.isdisjoint(sums)}
    for term in sorted(stated, key=lambda term: (-len(term.spelling), term.spelling))[:2]:
        weights = coefficients(term, sums)
        rest = weights.pop((), 0)
        if all(len(monomial) == 1 for monomial in weights):
            parts = [(weight, sums[monomial[0]]) for monomial, weight in weights.items()]
            for shortest in {part.high - part.low: part for _, part in parts}.values():
                yield from _aligned(plan, parts, shortest, rest)
            lengths = {part.high + 1 - part.low for _, part in parts}
            if len(parts) == 2 and len(lengths) == 1 and any(_falls(part) for _, part in parts):
                yield compared(plan, parts, (), _share(rest, lengths.pop()), backwards=(1,))


def _falls(whole: IndexedTerm) -> bool:
    """Whether the index is subtracted in the term, which suggests that the sum is another one reversed."""
    series = whole.symbol.operator
    nodes = series.node.args[-1].walk() if isinstance(series, Series) else ()
    subtracted = (arg for node in nodes if node.kind == "fold" for sign, arg in node.operations if sign == "-")
    return isinstance(series, Series) and any(series.node.args[0].name in arg.free for arg in subtracted)


def by_cases(plan: Plan) -> Iterator[Plan]:
    """A sum whose term compares the index with some j: the term at j, and term by term on either side of it."""
    index = variable("@", integer=True)
    for whole in indexed_in(plan.symbols):
        value = whole.term_at(plan.evaluator, index.term, Conditions())
        tests = polynomials_in(value.truths[-1]) if isinstance(value, Cases) and not whole.is_product else []
        points = (-line[1] for test in tests if (line := linear_in(test, index)) and line[0] == 1)
        for point in list(filter(is_whole, points))[:1]:
            if onward := _part(whole, point, whole.high):
                laws: list[Law] = [SplitRange(str(whole.symbol), Polynomial.of(point - 1))]
                sides = _part(whole, whole.low, point - 1), trimmed(onward, 1, 0, laws)
                found = plan.with_laws(laws)
                for side in filter(None, sides):
                    found = compared(found, [(1, side)], ())
                yield found


def as_sauer(plan: Plan, library: Library) -> Iterator[Plan]:
    """A sum of binomials that is written out, compared with `sauer`, so that the lemmas about that apply."""
    index, found = variable("@", integer=True).term, plan
    for whole in indexed_in(plan.symbols):
        term = reals.lone_symbol(usual_term(plan, whole, index))
        if whole.symbol.operator != SAUER and term.operator == BINOM and (whole.low, term.args[1]) == (0, index):
            row = IndexedTerm(reals.lone_symbol(SAUER(term.args[0], whole.high)), 0, whole.high)
            if index.variables.isdisjoint(row.symbol.variables) and not whole.is_product:
                found = citing(
                    found, [m for m in library.matches(found, [row.symbol]) if _is_about_powers(m.symbols, row.symbol)]
                )
                found = compared(found, [(1, whole), (-1, row)], ())
    yield from [found] if found is not plan else []


def geometric(plan: Plan) -> Iterator[Plan]:
    """A sum whose terms have a fixed ratio, compared with itself shifted by one. That gives its closed form."""
    index, found = variable("@", integer=True).term, plan
    for whole in indexed_in(plan.symbols):
        ratio, left = _reduced(usual_term(plan, whole, index + 1), usual_term(plan, whole, index), index)
        laws: list[Law] = []
        early, late = trimmed(whole, 0, 1, laws), trimmed(whole, 1, 0, laws)
        if left == 0 and ratio != 1 and early and late and not whole.is_product:
            found = compared(found, [(-ratio, early), (1, late)], laws)
    yield from [found] if found is not plan else []


def _aligned(plan: Plan, parts: Combination, shortest: IndexedTerm, rest: Term) -> Iterator[Plan]:
    length = shortest.high + 1 - shortest.low
    excesses = [part.high + 1 - part.low - length for _, part in parts]
    if any(is_rational(excess) and not (_is_few(excess) and excess >= 0) for excess in excesses):
        return
    for from_start in (False, True) if any(map(_is_few, filter(None, excesses))) else (False,):
        laws: list[Law] = []
        heads, tails = [], []
        for (weight, part), excess in zip(parts, excesses, strict=True):
            if _is_few(excess):
                heads.append((weight, trimmed(part, excess * from_start, excess * (not from_start), laws)))
            else:
                laws.append(SplitRange(str(part.symbol), Polynomial.of(after := part.low + length - 1)))
                heads.append((weight, _part(part, part.low, after)))
                tails.append((weight, _part(part, after + 1, part.high)))
        if len(whole := [(weight, part) for weight, part in heads if part]) == len(heads):
            found = compared(plan, whole, laws, _share(rest, length))
            for weight, tail in tails:
                found = compared(found, [(weight, tail)], ()) if tail else found
            yield found


def _share(rest: Term, length: Term) -> Term:
    """What each term must make up for, if `rest` is a multiple of the length."""
    for x in sorted(symbols_of(length)):
        own, other = linear_in(length, x), linear_in(rest, x)
        if own and other and is_rational(own[0]):
            return reals.multiply(other[0], reals.inverse(own[0]))
    return 0


def recurrences(plan: Plan, library: Library) -> Iterator[Plan]:
    """For a sum whose terms change with the induction's variable: its inner terms as a combination of the old ones.

    The old sum enters in both alignments, as Pascal's rule asks. Any multiple of binomials that is left is a `sauer`.
    """
    for new, old in permutations(indexed_in(plan.symbols), 2):
        alike = new.symbol.function == old.symbol.function and parameters_of(new) != parameters_of(old)
        if (
            not alike
            or new.is_product
            or new.symbol.operator == SAUER
            or (new.low, new.high) != (old.low, old.high + 1)
        ):
            continue
        laws: list[Law] = []
        if (inner := trimmed(new, 1, 1, laws)) is None or (early := trimmed(old, 0, 1, laws)) is None:
            continue
        index = variable("@", integer=True).term
        target = _by_pascal(usual_term(plan, inner, index + 1), index)
        parts: Combination = []
        for part, shift in (early, 0), (trimmed(old, 1, 0, laws), 1):
            if part:
                weight, target = _reduced(target, usual_term(plan, part, index + shift), index)
                parts += [(-weight, part)] if weight != 0 else []
        found = plan
        for symbol in sorted(symbols_of(target)):
            if symbol.operator == BINOM and symbol.args[1] == index and (line := linear_in(target, symbol)):
                row = reals.lone_symbol(SAUER(symbol.args[0], old.high))
                found = citing(found, [m for m in library.matches(found, [row]) if _is_about_powers(m.symbols, row)])
                if row in found.symbols and variables_of(index).isdisjoint(variables_of(line[0])):
                    head = trimmed(IndexedTerm(row, 0, old.high), 0, 1, laws)
                    parts += [(-line[0], head)] if head and old.low == 0 else []
        yield compared(found, [*parts, (1, inner)], laws)


def _is_about_powers(symbols: frozenset[Symbol], row: Symbol) -> bool:
    return all(symbol == row or symbol.function == "exp" for symbol in symbols)


def usual_term(plan: Plan, whole: IndexedTerm, index: Term) -> Term:
    """Of several cases the first, which for a power is that of a positive base."""
    value = whole.term_at(plan.evaluator, index, Conditions())
    return real(value.values[0] if isinstance(value, Cases) else value)


def _by_pascal(term: Term, index: Poly) -> Term:
    moving = (s for s in symbols_of(term) if s.operator == BINOM and index.variables <= variables_of(s.args[1]))
    return reals.substitute(
        term, {s: BINOM(s.args[0] - 1, s.args[1]) + BINOM(s.args[0] - 1, s.args[1] - 1) for s in moving}
    )


def _reduced(target: Term, term: Term, index: Poly) -> tuple[Term, Term]:
    """The multiple of `term`, free of the index, that takes its leading monomial out of `target`; and what is left."""
    moving = [s for s in symbols_of(target) | symbols_of(term) if index.variables <= s.variables]
    own = coefficients(term, moving)
    if not own or len(terms_of(own[lead := max(own, key=len)])) > 1:
        return 0, target
    weight = reals.multiply(coefficients(target, moving).get(lead, 0), reals.inverse(own[lead]))
    return weight, target - reals.multiply(weight, term)
