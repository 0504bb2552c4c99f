"""What a claim says: its definitions and the built-in functions that it uses."""

import re
from collections.abc import Iterator

from shatterproof.kernel.api import (
    BUILTINS,
    Family,
    GrowthCurve,
    Proof,
    Truth,
    below,
    coefficients,
    degree,
    polynomial_of,
    polynomials_of,
    show,
    span_dimension,
)
from shatterproof.language.syntax import Definition, Node
from shatterproof.present.evidence.lookup import facts_of, known_value, primal_of
from shatterproof.present.prose.document import Block
from shatterproof.present.prose.naming import bounded_families, curve_text, letters
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import backquoted, capital, formula, series

_MOST_DEFINITIONS = 30
_WELL_KNOWN = {
    *("true", "false", "inf", "e", "pi", "mod", "abs", "floor", "ceil", "sqrt", "exp", "ln", "log2", "sin"),
    *("factorial", "binom", "min", "max", "size", "cos", "sign"),
}
_TERM = r"\w+\([^()]*\)|\{[^{}]*\}|-?\d+\b|[A-Za-z]\b"
_MATHEMATICS = re.compile(rf"`[^`]*`|(?<![\w'])(?:{_TERM})(?: ?(?:[<>]=|\.\.|[-+^]) ?(?:{_TERM}|\.\.\.))*")
"""In a function's manual line: calls, sets, numbers and single letters, with the signs between them."""


def glossary(proof: Proof) -> Iterator[Block]:
    for definition in proof.definitions[:_MOST_DEFINITIONS]:
        yield Block("display", formula(definition.text, 600))
        if definition.body.kind == "family":
            yield Block("paragraph", " ".join(_family(proof, definition)))
    yield from _duals(proof)
    if (more := len(proof.definitions) - _MOST_DEFINITIONS) > 0:
        yield Block("paragraph", f"The certificate has {more:,} more definitions.")
    if unnamed := letters(proof):
        yield Block("paragraph", f"The proof also uses {'these families' if len(unnamed) > 1 else 'this family'}.")
        yield from (Block("display", formula(f"family {name} = {brief(f)}", 600)) for f, name in unnamed.items())
    used = [node.name for node in proof.claim.walk() if node.kind == "builtin"]
    if any("sauer" in curve_text(fact.curve) for fact, _ in facts_of(proof, GrowthCurve)):
        used.append("sauer")
    for name in dict.fromkeys(used):
        call, _, meaning = BUILTINS[name].arity.usage.replace("?", "").partition(": ")
        if meaning and name not in _WELL_KNOWN:
            yield Block("display", f"{formula(call)}: {_marked(meaning, call)}.")


def _marked(meaning: str, call: str) -> str:
    """The word "a" is an article, unless it is an argument of the call."""

    def quoted(match: re.Match[str]) -> str:
        is_article = match[0] == "a" and "a" not in re.findall(r"\w+", call)
        return match[0] if is_article else f"`{match[0].strip('`')}`"

    return backquoted(_MATHEMATICS.sub(quoted, meaning))


def _duals(proof: Proof) -> Iterator[Block]:
    for family in bounded_families(proof):
        if (primal := primal_of(proof, family)) and len(primal.branches) == 1 and primal.arity:
            point, member = (
                formula(f"({series(names)})" if len(names) > 1 else names[0]) for names in (family.names, primal.names)
            )
            yield Block(
                "paragraph",
                f"A point {point} of {formula(show(family))} is a member of {formula(show(primal))}. A member of the"
                f" dual is a point {member}, and stands for the members that hold it. So each trace is a cell of their"
                " arrangement.",
            )


def _family(proof: Proof, definition: Definition) -> Iterator[str]:
    """What the definition does not show at a glance."""
    family = _instance(proof, definition) if _all_real(definition.body.args[0]) else None
    if family and (traits := "; ".join(filter(None, (_boundary(family), _sides(family))))):
        yield f"{capital(traits)}."


def _all_real(variables: Node) -> bool:
    return all(option.name != "within" for variable in variables.args for option in variable.args)


def _instance(proof: Proof, definition: Definition) -> Family | None:
    """The family itself or, if it takes arguments, the largest instance of it in the proof."""
    spaces: list[object] = [
        family for family in bounded_families(proof) if show(family).startswith(f"{definition.name}(")
    ]
    if use := next((node for node in proof.claim.walk() if node.definition is definition and not node.free), None):
        spaces.insert(0, known_value(proof, use, {}))
    defined = (space for space in spaces if isinstance(space, Family) and space.ill_defined is None)
    return max(defined, key=lambda family: family.dimension, default=None)


def _boundary(family: Family) -> str:
    """Empty if some inequalities are strict and others are not, as also happens with `abs` or `floor`."""
    strict = {sign for branch in family.branches for sign in _strictness(branch.member)}
    if len(strict) != 1:
        return ""
    return "members are open: no boundary belongs to them" if True in strict else "members are closed"


def _strictness(truth: Truth, positive: bool = True) -> set[bool]:
    """For each inequality that can put a point inside, whether it is strict."""
    if isinstance(truth, bool):
        return set()
    if not truth.positive:
        return _strictness(truth.negation, not positive)
    if parts := below(truth):
        return set().union(*(_strictness(part, positive) for part in parts))
    jumps = any(
        symbol.function in ("fraction", "inverse") and symbol.variables for symbol in polynomial_of(truth).symbols
    )
    return {True, False} if jumps else {positive}


def _sides(family: Family) -> str:
    sides = polynomials_of(*(branch.member for branch in family.branches))
    if family.dimension < 2 or not sides or not all(p.plain and degree(p, family.point) <= 1 for p in sides):
        return ""
    slopes = [[c for monomial, c in coefficients(p, family.point).items() if monomial] for p in sides]
    if all(len(slope) <= 1 for slope in slopes):
        return "sides are parallel to the axes"
    turning = any(span_dimension(slope) > 1 for slope in slopes)
    return "sides are straight and may turn with the parameters" if turning else "sides have fixed directions"
