"""The refutations in a proof, in words: their lemmas, their cases and their size."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from shatterproof.kernel.api import (
    Configs,
    Family,
    Json,
    Lrat,
    Quantified,
    Quantity,
    Realizes,
    Rejected,
    Step,
    Term,
    features,
    numbered,
    positions,
    span_dimension,
    variables_of,
)
from shatterproof.present.evidence.members import by_size
from shatterproof.present.evidence.obstacles import margin
from shatterproof.present.evidence.walk import NO_VALUE
from shatterproof.present.prose.notation import in_own_names, inside_when, unused
from shatterproof.present.prose.sentences import reasons
from shatterproof.present.prose.words import counted, formula, indexed, joined, series, spaced

_LEMMAS = {
    "skolem": ("choice of unknown parameters or weights", "choices of unknown parameters or weights"),
    "dependence": ("linear dependence", ""),
    "identity": ("polynomial identity", "polynomial identities"),
    "instantiate": ("instance of something said not to exist", "instances of things said not to exist"),
    "inverse": ("inverse of a term that is not zero", "inverses of terms that are not zero"),
    "integer": ("use of the gap between 0 and 1 in the integers", "uses of the gap between 0 and 1 in the integers"),
    "swap": ("checked symmetry between two points", "checked symmetries between two points"),
    "flip": ("checked symmetry between inside and outside", "checked symmetries between inside and outside"),
    "sizes": ("bound on the size of a system by its VC dimension", "bounds on sizes of systems by their VC dimensions"),
}
_BALANCE = "An identity limits the signs: if one of its terms is positive, another is negative."
_LISTED_LABELLINGS = 8
_COORDINATE = re.compile(r".*\[(\d+)\]\[(\d+)\]")


def refutation(proof: Json) -> str:
    if proof is None:
        return "The conditions contradict each other outright."
    if "cubes" in proof:
        checked = f"{counted(len(proof['cubes']), 'part')}, and that they cover all assignments"
    else:
        checked = counted(sum(chunk.count(b"\n") - chunk.count(b"d") for chunk in Lrat.read(proof).text()), "step")
    return f"A SAT proof shows that no case is left: the kernel has checked its {checked}."


def argument(step: Step) -> Iterator[str]:
    """For a step of the rule `sat` or `signs`."""
    stored, subject = step.stored, step.subject
    if isinstance(subject, Realizes) and (found := reasons(subject.family, subject.inside, subject.outside)):
        yield " ".join(found)
    elif isinstance(subject, Quantity):
        yield _supposition(subject.args[0], subject.args[1], stored)
    elif stored["rule"] == "sat":
        yield "Whether each possible set, or point, is there becomes a variable of a SAT formula."
    elif isinstance(subject, Quantified):
        names = joined(formula(binder.name) for binder in subject.binders)
        yield f"Suppose otherwise, and take {names} as unknown, with no case left out."
    yield from _dependence(step)
    counts = {kind: len(found) for kind in _LEMMAS if (found := _lemmas(stored, kind))}
    used = joined(counted(count, *_LEMMAS[kind]) for kind, count in counts.items())
    yield spaced(
        used and f"The step uses {used}.",
        _BALANCE if "identity" in counts else "",
        refutation(stored.get("proof")),
    )


def _lemmas(stored: Json, kind: str) -> list[Json]:
    """The kernel reads a lemma as one kind only, so one that could be of two is left out."""
    return [lemma[kind] for lemma in stored.get("lemmas", []) if lemma.keys() & {*_LEMMAS, "declare"} == {kind}]


def _supposition(family: Family, n: int, stored: Json) -> str:
    """For a step that bounds the traces on n points."""
    if n == 0:
        return "Suppose that some parameters gave a member."
    masks = sorted(stored["labellings"], key=by_size)
    cases = f"{len(masks):,} of the {2**n:,} labellings"
    if 0 < len(masks) <= _LISTED_LABELLINGS:
        cases += ": " + joined(formula("{" + ", ".join(f"p{i + 1}" for i in positions(mask)) + "}") for mask in masks)
    return spaced(
        f"Suppose that {counted(n, 'point')} {indexed('p', n)} did, degenerate positions included.",
        _order(family, stored) if n > 1 else "",
        f"It is enough to look at {cases}." if len(masks) < 2**n else "",
        "Each labelling has parameters of its own." if len(masks) > 1 else "",
    )


def _order(family: Family, stored: Json) -> str:
    if "key" in stored:
        key = polynomial(stored["key"], {x: x for x in family.point})
        return f"They may be taken sorted by {formula(in_own_names(key, family), 80)}." if variables_of(key) else ""
    if family.dimension == 1:
        return "They may be taken in rising order."
    return "They may be taken sorted along some direction that tells them apart."


def _lifting(stored: Json) -> tuple[int, list[Term]] | None:
    """If the one dependence is among the images of all the points under one map: their number, and that map."""
    match _lemmas(stored, "dependence"):
        case [vectors] if all(type(entry) is list for vector in vectors for entry in vector):
            images = [_of_own_point(vector, index + 1) for index, vector in enumerate(vectors)]
            if images[0] and all(image == images[0] for image in images):
                return len(vectors), images[0]
    return None


def _of_own_point(vector: Sequence[Json], number: int) -> list[Term] | None:
    """If the vector depends only on the point with this number: its entries, as terms in x1, x2, ..."""
    symbols = {}
    for name in {name for entry in vector for term in entry for name in term[1:]}:
        if not (match := _COORDINATE.fullmatch(name)) or int(match[1]) != number:
            return None
        symbols[name] = numbered("x", int(match[2]))[-1]
    return [polynomial(entry, symbols) for entry in vector]


def affine_dependence(step: Step) -> tuple[int, int] | None:
    """The number of points and their dimension, if the step takes an affine dependence of its points."""
    if (
        step.stored["rule"] in ("sat", "signs")
        and (lifting := _lifting(step.stored))
        and (dimension := _dimension(step))
    ):
        count, image = lifting
        if set(image) == {1, *(x.term for x in numbered("x", dimension))}:
            return count, dimension
    return None


def _dimension(step: Step) -> int | None:
    if isinstance(step.subject, Quantified):
        domain = step.evaluator.value(step.subject.binders[0].args[0], dict(step.subject.env))
        return domain.d if isinstance(domain, Configs) else None
    return family.dimension if (family := _family(step)) else None


def _dependence(step: Step) -> Iterator[str]:
    if not (lifting := _lifting(step.stored)):
        return
    (n, image), family = lifting, _family(step)
    vector = formula(f"({', '.join(in_own_names(part, family) for part in image)})", 160) if family else ""
    radon = "The points with positive and with negative multipliers are a Radon partition: their hulls meet."
    yield spaced(
        f"The dependence. The {n} vectors",
        vector,
        f"of the points have {counted(len(image), 'entry', 'entries')}, so some multipliers {indexed('m', n)}, not all"
        " zero, combine them to zero.",
        radon if affine_dependence(step) else "",
    )
    if family:
        with suppress(Rejected):
            yield from _signs(family, n, image)


def _signs(family: Family, n: int, image: list[Term]) -> Iterator[str]:
    """For one inequality whose parameters all multiply functions in the span of the dependence."""

    def spanned(*functions: Term) -> bool:
        return span_dimension([*image, *functions]) == span_dimension(image)

    inequality, parts = margin(family), features(family)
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


def _family(step: Step) -> Family | None:
    """The one family that a step is about."""
    subject, found = step.subject, []
    if isinstance(subject, Quantity):
        found = [subject.args[0]]
    elif isinstance(subject, Quantified):
        env = dict(subject.env)
        for node in subject.node.walk():
            if node.kind == "builtin" and node.name in ("shatters", "realizes") and node.args[0].free <= env.keys():
                with suppress(*NO_VALUE):
                    found.append(step.evaluator.value(node.args[0], env))
    return found[0] if len(set(found)) == 1 and isinstance(found[0], Family) and found[0].branches else None
