"""The refutations in a proof, in words: their lemmas, their cases and their size."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import assert_never, cast

from shatterproof.kernel.api import (
    Accepted,
    AnyLemma,
    Argument,
    BySigns,
    Configs,
    CubeAndConquer,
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
    Integer,
    Inverse,
    Polynomial,
    Proof,
    Quantified,
    Realizes,
    Refutation,
    Rejected,
    Sizes,
    Skolem,
    Swap,
    Term,
    features,
    numbered,
    positions,
    span_dimension,
    variables_of,
)
from shatterproof.present.evidence.findings import Impossible
from shatterproof.present.evidence.lookup import known_value, terms_in
from shatterproof.present.evidence.members import by_size
from shatterproof.present.evidence.weights import defining_polynomial
from shatterproof.present.prose.notation import in_own_names, inside_when, unused
from shatterproof.present.prose.sentences import reasons
from shatterproof.present.prose.words import counted, formula, indexed, joined, series, spaced

_SIGN_RULE = "An identity limits the signs: if one of its terms is positive, another is negative."
_MOST_LABELLINGS = 8
_COORDINATE = re.compile(r".*\[(\d+)\]\[(\d+)\]")


def refutation(proof: Refutation | None) -> str:
    if proof is None:
        return "The conditions contradict each other outright."
    if isinstance(proof, CubeAndConquer):
        checked = f"{counted(len(proof.cubes), 'part')}, and that they cover all assignments"
    else:
        checked = counted(sum(chunk.count(b"\n") - chunk.count(b"d") for chunk in proof.text()), "step")
    return f"A SAT proof shows that no case is left: the kernel has checked its {checked}."


def by_signs(proof: Proof, subject: Exists, argument: Argument) -> Iterator[str]:
    if isinstance(subject, Realizes):
        if why := reasons(Impossible("", subject.family, subject.inside, subject.outside, (), argument)):
            yield " ".join(why)
    elif is_about_sets(subject):
        yield "Whether each possible set, or point, is there becomes a variable of a SAT formula."
    elif isinstance(subject, Quantified):
        names = joined(formula(binder.name) for binder in subject.binders)
        supposition = "that some part of it is undefined" if isinstance(subject, IllDefined) else "otherwise"
        yield f"Suppose {supposition}, and take {names} as unknown, with no case left out."
    elif isinstance(subject, IllDefinedFamily):
        yield "Suppose that some part of it is undefined, and take the point and the parameters as unknown."
    yield from _lemmas(argument, *_family_and_dimension(proof, subject))


def is_about_sets(subject: object) -> bool:
    """Whether a statement ranges over subsets, or the set systems on n points, and so has propositional unknowns."""
    domains = (binder.args[0] for binder in subject.binders) if isinstance(subject, Quantified) else ()
    return any(part.name in ("systems", "subsets") and part.args for domain in domains for part in domain.walk())


def few_traces(step: FewTraces, fact: GrowthAtMost) -> Iterator[str]:
    family, n, masks = cast(Family, fact.subject), fact.points, sorted(step.labellings, key=by_size)
    cases = f"{len(masks):,} of the {2**n:,} labellings"
    if 0 < len(masks) <= _MOST_LABELLINGS:
        cases += ": " + joined(formula("{" + ", ".join(f"p{i + 1}" for i in positions(mask)) + "}") for mask in masks)
    supposition = spaced(
        f"Suppose that {counted(n, 'point')} {indexed('p', n)} did, degenerate positions included.",
        _order(family, step.key) if n > 1 else "",
        f"It is enough to look at {cases}." if len(masks) < 2**n else "",
        "Each labelling has parameters of its own." if len(masks) > 1 else "",
    )
    yield supposition if n else "Suppose that some parameters gave a member."
    yield from _lemmas(step.argument, family if family.branches else None, family.dimension)


def _order(family: Family, key: Polynomial | None) -> str:
    if key is not None:
        [term] = terms_in(family.point, [key])
        return f"They may be taken sorted by {formula(in_own_names(term, family), 80)}." if variables_of(term) else ""
    if family.dimension == 1:
        return "They may be taken in rising order."
    return "They may be taken sorted along some direction that tells them apart."


def _lemmas(argument: Argument, family: Family | None, dimension: int | None) -> Iterator[str]:
    yield from _dependence(argument, family, dimension)
    counts = Counter(_kind(cast(AnyLemma, lemma)) for lemma in argument.lemmas)
    used = joined(counted(count, *names) for (_, *names), count in sorted(counts.items()))
    has_identity = any(isinstance(lemma, Identity) for lemma in argument.lemmas)
    yield spaced(used and f"The step uses {used}.", _SIGN_RULE if has_identity else "", refutation(argument.proof))


def _kind(lemma: AnyLemma) -> tuple[int, str, str]:
    """Its place in a list of kinds, and what one and several of its kind are called."""
    match lemma:
        case Skolem():
            return 0, "choice of unknown parameters or weights", "choices of unknown parameters or weights"
        case Dependence():
            return 1, "linear dependence", "linear dependences"
        case Identity():
            return 2, "polynomial identity", "polynomial identities"
        case Instantiate():
            return 3, "instance of something said not to exist", "instances of things said not to exist"
        case Inverse():
            return 4, "inverse of a term that is not zero", "inverses of terms that are not zero"
        case Integer():
            gap = "of the gap between 0 and 1 in the integers"
            return 5, f"use {gap}", f"uses {gap}"
        case Swap():
            return 6, "checked symmetry between two points", "checked symmetries between two points"
        case Flip():
            return 7, "checked symmetry between inside and outside", "checked symmetries between inside and outside"
        case Sizes():
            several = "bounds on sizes of systems by their VC dimensions"
            return 8, "bound on the size of a system by its VC dimension", several
        case _:
            assert_never(lemma)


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


def takes_radon_partition(proof: Proof, accepted: Accepted, count: int, dimension: int) -> bool:
    """Whether the step takes an affine dependence of its points, and they are so many in that dimension."""
    if not isinstance(step := accepted.step, BySigns | FewTraces) or not (lifting := _lifting(step.argument)):
        return False
    subject = accepted.subject
    own = (
        _family_and_dimension(proof, subject)[1] if isinstance(subject, Exists) else cast(Family, subject[0]).dimension
    )
    return (lifting[0], own) == (count, dimension) and _is_affine(lifting[1], dimension)


def _dependence(argument: Argument, family: Family | None, dimension: int | None) -> Iterator[str]:
    if not (lifting := _lifting(argument)):
        return
    n, image = lifting
    vector = formula(f"({', '.join(in_own_names(part, family) for part in image)})", 160) if family else ""
    radon = "The points with positive and with negative multipliers are a Radon partition: their hulls meet."
    yield spaced(
        f"The dependence. The {n} vectors",
        vector,
        f"of the points have {counted(len(image), 'entry', 'entries')}, so some multipliers {indexed('m', n)}, not all"
        " zero, combine them to zero.",
        radon if _is_affine(image, dimension) else "",
    )
    if family:
        with suppress(Rejected):
            yield from _signs(family, n, image)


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
        f"The signs. A point is inside when {inside_when(family, *inequality)}."
        f" In {formula(f'{total} = {terms}')} the parameters cancel, {outcome}."
    )
    both_signs = spanned(1)  # then the multipliers add up to zero
    above, under = (formula(f"{total} {relation} 0") for relation in ((">", "<") if both_signs else (">=", "<=")))
    strictly = "" if both_signs else ", one of them strictly"
    yield (
        f"The labelling. A member that holds just the points with positive multipliers would make {above}, and one that"
        f" holds just those with negative multipliers would make {under}{strictly}."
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
