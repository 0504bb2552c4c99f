"""The refutations in a proof, in words: what is supposed, and why it cannot be."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    Argument,
    BySigns,
    Configs,
    Dependence,
    Exists,
    Family,
    FewTraces,
    Flip,
    GrowthAtMost,
    Identity,
    IllDefined,
    IllDefinedFamily,
    Instantiate,
    Polynomial,
    Proof,
    Quantified,
    Realizes,
    Rejected,
    Sizes,
    SmallestBall,
    Swap,
    Term,
    VcBound,
    features,
    numbered,
    positions,
    span_dimension,
    variables_of,
)
from shatterproof.present.evidence.findings import Impossible
from shatterproof.present.evidence.inferences import leaves
from shatterproof.present.evidence.lookup import known_value, terms_in
from shatterproof.present.evidence.members import by_size
from shatterproof.present.evidence.tableau import tableau
from shatterproof.present.evidence.weights import defining_polynomial
from shatterproof.present.prose.chains import chains
from shatterproof.present.prose.lemmas import Lemmas
from shatterproof.present.prose.notation import coordinate_names, in_own_names, inside_when, unused
from shatterproof.present.prose.sentences import reasons
from shatterproof.present.prose.words import counted, formula, indexed, joined, series, spaced

_MOST_LABELLINGS = 8
_COORDINATE = re.compile(r".*\[(\d+)\]\[(\d+)\]")
_MOST_LEMMAS, _MOST_CASES, _MOST_CHARACTERS = 60, 8, 3000
"""An argument with more of any of these is too long to read, and is shown only in full."""
_WORK, _WORK_IN_FULL = 10_000, 200_000
"""For finding an order in which to tell the lemmas."""


def by_signs(proof: Proof, accepted: Accepted, step: BySigns, full: bool) -> Iterator[str]:
    subject, argument = cast(Exists, accepted.subject), step.argument
    if any(isinstance(fact, VcBound) for number in accepted.premises for fact in proof.steps[number].facts):
        yield "This follows from the bounds above, by arithmetic on the sizes."
        return
    family, dimension = _family_and_dimension(proof, subject)
    about_balls = any(isinstance(lemma, SmallestBall) for lemma in argument.lemmas)
    if is_about_sets(subject) and not about_balls:
        yield (
            "By an exhaustive case analysis on which sets or points belong"
            + (", up to symmetry." if any(isinstance(lemma, Swap | Flip) for lemma in argument.lemmas) else ".")
        )
        if full or any(isinstance(lemma, Sizes) for lemma in argument.lemmas):
            told = zip(argument.lemmas, Lemmas(proof, accepted, step, family).sentences(), strict=True)
            yield from (text for lemma, text in told if full or isinstance(lemma, Sizes))
        return
    if not argument.lemmas and _ranges_over(subject, "samples", "permutations"):
        yield "By an exhaustive case analysis on the items of the lists."
        return
    supposition, known = "Suppose otherwise.", list(_dependence(argument, family, dimension))
    if about_balls:
        known = list(_helly(argument))
    if isinstance(subject, Realizes):
        supposition = "Suppose that one does."
        known = reasons(Impossible("", subject.family, subject.inside, subject.outside, (), argument))
    elif isinstance(subject, IllDefined | IllDefinedFamily):
        supposition = "Suppose that some part of it is undefined."
    yield from known
    if not known:
        yield from _lemmas(proof, accepted, step, family, supposition, full)
    elif full:
        yield from _listed(Lemmas(proof, accepted, step, family), f"In detail. {supposition}")


def _helly(argument: Argument) -> Iterator[str]:
    """If the argument takes a dependence among the centres of smallest balls."""
    for lemma in (lemma for lemma in argument.lemmas if isinstance(lemma, Dependence)):
        factors = (name for vector in lemma.dependence for x in vector for _, names in x.terms for name in names)
        if any(name.startswith("centre_") for name in factors):
            count = len(lemma.dependence)
            yield (
                f"This is Helly's argument. Of {count} or more points, leave out each of the first {count} in turn, and"
                f" take the smallest ball around the rest. The {count} centres are affinely dependent, so they fall"
                " into two groups with a common weighted mean: their Radon point. Each of the points lies in all the"
                " balls of one group, so by convexity it is no farther from that mean than their largest radius."
            )
            yield (
                f"So one of these {count} balls is as large as the smallest ball around all the points. Fewer points"
                " never need a larger ball, and the rest follows by comparing the radii."
            )
            return


def is_about_sets(subject: object) -> bool:
    """Whether a statement ranges over subsets, or the set systems on n points, and so has propositional unknowns."""
    return _ranges_over(subject, "systems", "subsets")


def _ranges_over(subject: object, *functions: str) -> bool:
    domains = (binder.args[0] for binder in subject.binders) if isinstance(subject, Quantified) else ()
    return any(part.name in functions and part.args for domain in domains for part in domain.walk())


def few_traces(proof: Proof, accepted: Accepted, step: FewTraces, full: bool) -> Iterator[str]:
    fact = cast(GrowthAtMost, accepted.facts[0])
    family, n = cast(Family, fact.subject), fact.points
    named = family if family.branches else None
    points = _order(family, step.key, n) or f"Call the point{'s' * (n > 1)} {indexed('p', n)}." * (n > 0)
    known = list(_dependence(step.argument, named, family.dimension)) if fact.traces == 2**n - 1 else []
    if known:
        yield from (points, *known)
    if not known:
        yield from _lemmas(proof, accepted, step, named, spaced(points, _labellings(step, family, n, full)), full)
    elif full:
        yield from _listed(Lemmas(proof, accepted, step, named), f"In detail. {_labellings(step, family, n, full)}")


def _labellings(step: FewTraces, family: Family, n: int, full: bool) -> str:
    """Those that cannot all occur. Along sorted points of the line they are patterns, with 1 for inside."""
    masks = sorted(step.labellings, key=by_size)
    most = step.bound - (2**n - len(masks))
    if not masks or not n:
        return "Suppose that the family has a member." if masks else ""
    patterns = family.dimension == 1 and n > 1 and bool(_order(family, step.key, n))
    if patterns:
        names = ["".join(str(mask >> i & 1) for i in range(n)) for mask in masks]
    else:
        names = [formula("{" + ", ".join(f"p{i + 1}" for i in positions(mask)) + "}") for mask in masks]
    noun = ("pattern" if patterns else "subset") + "s" * (len(masks) > 1)
    if len(masks) == 2**n or not (full or len(masks) <= _MOST_LABELLINGS):
        which = f"{'the' if len(masks) == 2**n else 'certain'} {len(masks):,} {noun}"
    else:
        which = f"the {noun} {joined(names, 'and' if most else 'or')}"
    if most <= 0:
        claim = f"no member gives {which}"
    elif most == len(masks) - 1:
        claim = f"{which} cannot {'both' if most == 1 else 'all'} occur"
    else:
        claim = f"at most {most:,} of {which} can occur"
    return (
        f"We show that along them, with 1 for inside and 0 for outside, {claim}."
        if patterns
        else f"We show that {claim}."
    )


def _order(family: Family, key: Polynomial | None, n: int) -> str:
    if key is None and family.dimension > 1:
        return f"Name the points {indexed('p', n)}, in order along a direction that tells them apart." * (n > 1)
    [term] = [family.point[0].term] if key is None else terms_in(family.point, [key])
    if n < 2 or not variables_of(term):
        return ""

    def at(point: str) -> str:
        return in_own_names(term, replace(family, names=coordinate_names(family, point)))

    chain = series([at(f"p{i + 1}") for i in range(n)], " < " if key is None else " <= ")
    return f"Name the points so that {formula(chain)}."


def _lemmas(
    proof: Proof, accepted: Accepted, step: BySigns | FewTraces, family: Family | None, opening: str, full: bool
) -> Iterator[str]:
    """As chains of inequalities where those can be found; in full and failing that, one lemma after another."""
    if full or len(step.argument.lemmas) <= _MOST_LEMMAS:
        lemmas = Lemmas(proof, accepted, step, family)
        tree = tableau(lemmas.assertions, lemmas.equations, _WORK_IN_FULL if full else _WORK)
        if tree and (full or leaves(tree) <= _MOST_CASES):
            paragraphs = [spaced(opening, *lemmas.introductions()), *chains(lemmas, tree)]
            if full or sum(map(len, paragraphs)) <= _MOST_CHARACTERS:
                yield from paragraphs
                return
        if full:
            yield from _listed(lemmas, opening)
            return
    yield spaced(
        opening,
        "Going through the signs of the terms, every case leads to a contradiction.",
        "The cases are too many to give here; explain --full shows all that they use.",
    )


def _listed(lemmas: Lemmas, opening: str) -> Iterator[str]:
    sentences = lemmas.sentences()
    yield spaced(opening, *lemmas.abbreviations, "The following hold." if sentences else "")
    yield from (f"({number}) {text}" for number, text in enumerate(sentences, 1))
    yield spaced(
        "In an identity, if one term is positive then another is negative, and conversely." if lemmas.equations else "",
        "Going through the signs that all the terms can have, every case breaks one of the conditions.",
    )


def _lifting(argument: Argument) -> tuple[int, list[Term]] | None:
    """If the one dependence is among the images of all the points under one map: their number, and that map."""
    match [lemma.dependence for lemma in argument.lemmas if isinstance(lemma, Dependence)]:
        case [vectors]:
            images = [_of_own_point(vector, index + 1) for index, vector in enumerate(vectors)]
            if images[0] and all(image == images[0] for image in images):
                return len(vectors), images[0]
    return None


def _of_own_point(vector: Sequence[Polynomial], number: int) -> list[Term] | None:
    """If the vector depends only on the point with this number: its entries, as terms in x1, x2, ..."""
    symbols = {}
    for name in {name for entry in vector for _, factors in entry.terms for name in factors}:
        if not (match := _COORDINATE.fullmatch(name)) or int(match[1]) != number:
            return None
        symbols[name] = numbered("x", int(match[2]))[-1]
    return [entry.over(symbols) for entry in vector]


def _is_affine(image: list[Term], dimension: int | None) -> bool:
    return bool(dimension and set(image) == {1, *(x.term for x in numbered("x", dimension))})


def _affine_dependence(proof: Proof, accepted: Accepted) -> tuple[int, int] | None:
    """If the step takes an affine dependence of its points: their number and their dimension."""
    if not isinstance(step := accepted.step, BySigns | FewTraces) or not (lifting := _lifting(step.argument)):
        return None
    subject = accepted.subject
    own = (
        _family_and_dimension(proof, subject)[1] if isinstance(subject, Exists) else cast(Family, subject[0]).dimension
    )
    return (lifting[0], own) if own and _is_affine(lifting[1], own) else None


def takes_radon_partition(proof: Proof, accepted: Accepted, count: int, dimension: int) -> bool:
    return _affine_dependence(proof, accepted) == (count, dimension)


def radon_size(proof: Proof, accepted: Accepted) -> tuple[int, int] | None:
    """As `_affine_dependence`, if all that the step does with it is to give weights under which hulls meet."""
    sorts = set(map(type, accepted.step.argument.lemmas)) if isinstance(accepted.step, BySigns) else set()
    return _affine_dependence(proof, accepted) if sorts - {Identity} == {Dependence, Instantiate} else None


def _dependence(argument: Argument, family: Family | None, dimension: int | None) -> Iterator[str]:
    """Nothing, unless one dependence is the whole argument."""
    if not family or not (lifting := _lifting(argument)):
        return
    (n, image), signs = lifting, []
    with suppress(Rejected):
        signs = list(_signs(family, n, image))
    if signs:
        vector = formula(f"({', '.join(in_own_names(part, family) for part in image)})", 160)
        radon = "The points with positive and with negative multipliers are a Radon partition: their hulls meet."
        yield spaced(
            f"*The dependence.* The {n} vectors {vector} of the points have {counted(len(image), 'entry', 'entries')},"
            f" so some multipliers {indexed('m', n)}, not all zero, combine them to zero.",
            radon if _is_affine(image, dimension) else "",
        )
        yield from signs


def _signs(family: Family, n: int, image: list[Term]) -> Iterator[str]:
    """For one inequality whose parameters all multiply functions in the span of the dependence."""

    def spanned(*functions: Term) -> bool:
        return span_dimension([*image, *functions]) == span_dimension(image)

    inequality, parts = defining_polynomial(family), features(family)
    if not inequality or not spanned(*(function for monomial, function in parts.items() if monomial)):
        return
    h, total = unused("h", family), unused("R", family)
    terms = series([f"m{i}*{h}(p{i})" for i in range(1, n + 1)], " + ")
    vanishes = spanned(parts.get((), 0))
    outcome = f"and {formula(f'{total} = 0')}" if vanishes else f"so {formula(total)} is the same for all members"
    yield (
        f"*The signs.* A point is inside when {inside_when(family, *inequality)}."
        f" In {formula(f'{total} = {terms}')} the parameters cancel, {outcome}."
    )
    both_signs = spanned(1)  # then the multipliers add up to zero
    above, under = (formula(f"{total} {relation} 0") for relation in ((">", "<") if both_signs else (">=", "<=")))
    strictly = "" if both_signs else ", one of them strictly"
    yield (
        f"*The labelling.* A member that holds just the points with positive multipliers would make {above}, and one"
        f" that holds just those with negative multipliers would make {under}{strictly}."
        f" So {'neither' if vanishes and both_signs else 'at most one'} of these two labellings is given by a member."
    )


def _family_and_dimension(proof: Proof, subject: Exists) -> tuple[Family | None, int | None]:
    """The one family that a quantifier speaks of, and the dimension of the configurations over which it ranges."""
    if not isinstance(subject, Quantified):
        return None, None
    env = dict(subject.env)
    calls = (node for node in subject.node.walk() if node.kind == "builtin" and node.name in ("shatters", "realizes"))
    spaces = {known_value(proof, call.args[0], env) for call in calls} - {None}
    space, domain = spaces.pop() if len(spaces) == 1 else None, known_value(proof, subject.binders[0].args[0], env)
    family = space if isinstance(space, Family) and space.branches else None
    return family, domain.d if isinstance(domain, Configs) else None
