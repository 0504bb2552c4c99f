"""Notation from lectures, LaTeX and programming languages, with what to type instead. Only refused text is matched."""

import re

from shatterproof.language.source import Source

BUILDER = (
    "write `{x in D : CONDITION}` or `set(x in D where CONDITION: TERM)`, or begin the statement with `family NAME =`"
)
_REACH = 200

_HABITS = {
    r"&&|/\\": "write `and`",
    r"\|\|[^|=<>]+\|\||‖": "write `norm(p)` for the length of a vector",
    r"\|\||\\/": "write `or`",
    r"\{\s*\w+\s*(in\b|∈)([^{}:|]|\{[^{}]*\})*\||\{\s*\w+\s*\|": BUILDER,
    r"<=>|<->|↔": "write `iff`",
    r"==?>|->|→": "write `implies`",
    r"\|": "write `size(A)` for the size of a set, or `abs(x)` for an absolute value",
    r"=<": "write `<=`",
    r"<>|=/=|/=": "write `!=`",
    r"//": "write `floor(a/b)`",
    r"\bchoose\b|\b(C|nCr|comb|[Bb]inomial)\(": "write `binom(n, k)`",
    r"\\?\b(is )?(sub|su?per|sup)set(eq|_of)?\b": "write `A <= C` or `A ⊆ C`; for a proper subset, `A < C`",
    r"\\?\b(union|cup)\b": "write `A | C` for sets, or `unions(F, G)` for families",
    r"\\?\b(intersect(ion)?|cap)\b": "write `A & C` for sets, or `intersections(F, G)` for families",
    r"\\?\bnotin\b": "write `not in`",
    r"\\?\bsum_\{?|[∑Σ]_?\{?": "write `sum(i in 1..n: TERM)`",
    r"\\?\bprod_\{?|[∏Π]_?\{?": "write `prod(i in 1..n: TERM)`",
    r"\b(len|length|card|cardinality)\(": "write `size(A)`",
    r"(?i:\bvc_?dim(ension)?\b)": "write `vc(F)`",
    r"\b[Ll]dim\b": "write `littlestone(S)`",
    r"\bsgn\b": "write `sign(x)`",
    r"\b(Pr|P|Prob|probability)[(\[]": "write `prob(x in D: CONDITION)`",
    r"\b(E|mean|average|avg)[(\[]": "write `expect(x in D: TERM)`",
    r"\brange\(": "write `a..b`, which includes both ends",
    r"\b(R|ℝ|reals)\s*(\^|\*\*)|ℝ[²³]": (
        "write `x[3]` for a family's point of 3-space; in a claim, bind each coordinate, as in `x in reals, y in reals`"
    ),
    r"(\bin|∈)\s*R\b|ℝ": "write `reals`",
    r"(\bin|∈)\s*(N|naturals)\b|ℕ": "write `0..inf` or `1..inf`",
    r"(\bin|∈)\s*(Z|integers)\b|ℤ": "write `-inf..inf`",
    r"\w*[²³]": "write a power with `^`, as in `x^2`",
    r"√": "write `sqrt(x)`",
    r"∅|\bemptyset\b": "write `{}`",
    r"[⌊⌈]": "write `floor(x)` or `ceil(x)`",
    r"⟨|<\s*\w+\s*,\s*\w+\s*>|@": "write `dot(p, q)` for an inner product",
    r"\.\.\.|…": "write a range as `1..n`",
    r"\?": "write `if CONDITION then A else B`",
    r"\bfor (all|every|each)\b": "write `forall x in D: BODY`",
    r"\bthere (exists|is)\b": "write `exists x in D: BODY`",
    r"\bfor \w+ in\b": "write the variable first, as in `list(x in D: TERM)` or `sum(x in D: TERM)`",
    r"\blet rec \w+": "write `let recursive`",
    r"^\s*def \w+": "write `let NAME(ARGUMENTS) = TERM`",
}


def instead(source: Source, offset: int) -> str:
    """What to type in place of the notation that stands at this offset, if it is a known one."""
    for pattern, advice in _HABITS.items():
        found = re.compile(pattern).finditer(source.text, max(0, offset - _REACH), offset + _REACH)
        if any(match.start() <= offset < match.end() for match in found):
            return advice
    return ""
