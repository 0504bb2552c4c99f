"""The refutations in a proof, in words: their lemmas, their cases and their size."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from shatterproof.kernel.binders import Quantified
from shatterproof.kernel.data import Json
from shatterproof.kernel.domains import Configs
from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.facts import Quantity
from shatterproof.kernel.families import Family, numbered
from shatterproof.kernel.goals import Realizes
from shatterproof.kernel.polynomials import Term
from shatterproof.kernel.refutation import Lrat
from shatterproof.kernel.rules.cite import features, span_dimension
from shatterproof.kernel.rules.step import Step, polynomial
from shatterproof.kernel.systems import positions
from shatterproof.present.evidence.obstacles import margin
from shatterproof.present.evidence.walk import NO_VALUE
from shatterproof.present.prose.notation import combination, in_own_names
from shatterproof.present.prose.sentences import reasons
from shatterproof.present.prose.words import counted, formula, joined

_LEMMAS = {
    "skolem": ("choice of unknown parameters or weights", "choices of unknown parameters or weights"),
    "dependence": ("linear dependence", ""),
    "identity": ("polynomial identity", "polynomial identities"),
    "instantiate": ("instance of something said not to exist", "instances of things said not to exist"),
    "inverse": ("inverse of a term that is not zero", "inverses of terms that are not zero"),
    "integer": ("use of the gap between 0 and 1 in the integers", "uses of the gap between 0 and 1 in the integers"),
    "swap": ("checked symmetry between two points", "checked symmetries between two points"),
}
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
    stored, subject = step.stored, step.subject
    if isinstance(subject, Realizes) and (found := reasons(subject.family, subject.inside, subject.outside)):
        yield " ".join(found)
    elif isinstance(subject, Quantity):
        yield _supposition(subject.args[1], stored)
    elif stored["rule"] == "sat":
        yield "Whether each possible set, or point, is there becomes a variable of a SAT formula."
    elif isinstance(subject, Quantified):
        names = joined(formula(binder.name) for binder in subject.binders)
        yield f"Suppose otherwise, and take {names} as unknown, with no case left out."
    yield from _dependence(step)
    kinds = Counter(kind for lemma in stored.get("lemmas", []) for kind in lemma)
    used = joined(counted(kinds[kind], *names) for kind, names in _LEMMAS.items() if kinds[kind])
    balance = " An identity limits the signs: if one of its terms is positive, another is negative."
    yield f"The lemmas are {used}.{balance * ('identity' in kinds)} " * bool(used) + refutation(stored.get("proof"))


def _supposition(n: int, stored: Json) -> str:
    masks = stored["labellings"]
    order = "" if stored.get("key") == [] else " The points may be taken in sorted order."
    text = (
        f"Suppose that {counted(n, 'point')} {formula(f'p1, ..., p{n}') * (n > 1)} did, degenerate positions included."
    )
    few = sorted(map(positions, masks), key=lambda inside: (len(inside), inside)) if len(masks) <= 8 else []
    shown = joined(formula("{" + ", ".join(f"p{i + 1}" for i in inside) + "}") for inside in few)
    cases = f"It is enough to look at {len(masks):,} of the {2**n:,} labellings{f', {shown}' * bool(few)}"
    return f"{text}{order} {cases}{', each with parameters of its own' * (len(masks) > 1)}."


def _lifting(stored: Json) -> tuple[int, list[Term]] | None:
    """If the one dependence is among the images of all the points under one map: their number, and that map."""
    match [lemma["dependence"] for lemma in stored.get("lemmas", []) if "dependence" in lemma]:
        case [vectors] if all(type(entry) is list for vector in vectors for entry in vector):
            images = [_of_own_point(vector, index + 1) for index, vector in enumerate(vectors)]
            if images[0] and all(image == images[0] for image in images):
                return len(vectors), images[0]
    return None


def _of_own_point(vector: Sequence[Json], number: int) -> list[Term] | None:
    symbols = {}
    for name in {name for entry in vector for term in entry for name in term[1:]}:
        if not (match := _COORDINATE.fullmatch(name)) or int(match[1]) != number:
            return None
        symbols[name] = numbered("x", int(match[2]))[-1]
    return [polynomial(entry, symbols) for entry in vector]


def affine_dependence(step: Step) -> tuple[int, int] | None:
    """The number of points and their dimension, if the step takes an affine dependence of its points."""
    if (lifting := _lifting(step.stored)) and (dimension := _dimension(step)):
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
    vector = f"({', '.join(in_own_names(part, family, family.branches[0]) for part in image)})" if family else ""
    lifted = f"The {n} vectors {formula(vector, 160) + ' ' * bool(vector)}of the points have {len(image)} entries"
    radon = " The points with positive and with negative multipliers are a Radon partition: their hulls meet."
    yield (
        f"The dependence. {lifted}, so some multipliers {formula(f'm1, ..., m{n}')},"
        " not all zero, combine them to zero." + radon * bool(affine_dependence(step))
    )
    if family:
        with suppress(Rejected):
            yield from _signs(family, n, image)


def _signs(family: Family, n: int, image: list[Term]) -> Iterator[str]:
    """For one inequality whose parameters all multiply functions in the span of the dependence."""
    inequality, parts, rank = margin(family), features(family), span_dimension(image)
    if not inequality or span_dimension([*image, *(f for monomial, f in parts.items() if monomial)]) > rank:
        return
    (h, strict), branch = inequality, family.branches[0]
    terms = [f"m{i}*h(p{i})" for i in range(1, n + 1)]
    total = combination([1] * n, terms) if n <= 4 else f"{terms[0]} + ... + {terms[-1]}"
    inside = formula(f"h = {in_own_names(h, family, branch)} {'>' if strict else '>='} 0", 200)
    cancel = f"The signs. A point is inside when {inside}. In {formula(f'R = {total}')} the parameters cancel"
    vanishes = span_dimension([*image, parts.get((), 0)]) == rank
    yield (
        f"{cancel}, and {formula('R = 0')}."
        if vanishes
        else f"{cancel}, so {formula('R')} is the same for all members."
    )
    sharp = span_dimension([*image, 1]) == rank
    above, under = (formula(f"R {relation}{'=' * (not sharp)} 0") for relation in "><")
    yield (
        f"The labelling. A member that holds just the points with positive multipliers would make {above}, and one that"
        f" holds just those with negative multipliers would make {under}{', one of them strictly' * (not sharp)}."
        f" So {'neither' if vanishes and sharp else 'at most one'} of these two labellings is given by a member."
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
