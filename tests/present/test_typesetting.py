import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from shatterproof.present.prose.latex import mathematics, typeset
from shatterproof.present.prose.mathml import as_html, mathml
from shatterproof.present.prose.words import formula, lead_in, plain
from shatterproof.run.owners import append_owner, in_order_of_claims

WRITTEN = {
    "a <= p1 < p2 <= b": r"a\le p_{1}<p_{2}\le b",
    "{p1, p3} != {}": r"\{p_{1},p_{3}\}\ne\emptyset",
    "low[1] + x(q) - a[i][j]^2": r"\mathrm{low}_{1}+x(q)-a_{i,j}^{2}",
    "2*n*eps^2 + 2*3 + a*(b + c)": r"2n\varepsilon^{2}+2\cdot3+a\cdot(b+c)",
    "(a + b)/c*d - a/(b*c)": r"\frac{a+b}{c}d-\frac{a}{bc}",
    "1/2*3": r"\frac{1}{2}\cdot3",
    "(1/2)^n": r"\bigl(\frac{1}{2}\bigr)^{n}",
    "2^(a/b*c) + 2^a/b": r"2^{a/b\cdot c}+\frac{2^{a}}{b}",
    "a mod b/c": r"a\mathrel{\mathrm{mod}}b/c",
    "a - -b*-c": r"a-(-b\cdot(-c))",
    "sum(i in 0..k: binom(n, i))": r"\sum_{i=0}^{k}{n\choose i}",
    "sum(i in P: i + 1)*c": r"(\sum_{i\in P}(i+1))\cdot c",
    "forall n in 1..inf: n in 0..k + 1": r"\forall n\in\{1,2,\ldots\}:n\in\{0,\ldots,k+1\}",
    "sqrt(floor(x)) + factorial(n - 1)": r"\sqrt{\lfloor x\rfloor}+(n-1)!",
    "1e-30^2": r"(10^{-30})^{2}",
    "binom(n, k ...": r"\mathrm{binom}(n,k\ldots",
    "family f = { x[d] : x[1] > 0 } for w[d] in 0..1": (
        r"\mathrel{\mathrm{family}}f=\{x\in\mathbf{R}^{d}:x_{1}>0\}\mathrel{\mathrm{for}}w\in\{0,1\}^{d}"
    ),
}
PIECES = [
    *"()[]{}^_'!|\\/*-+,:\"$%#&~<é中²",
    "..",
    "...",
    "x",
    "p1",
    "1e5",
    " in ",
    "sum(",
    "binom(",
    "family ",
    " for ",
]


def without_spacing(latex):
    for space in r"\allowbreak", r"\penalty900", r"\penalty0", r"\,", r"\;", " ":
        latex = latex.replace(space, "")
    return latex


def nonsense():
    generator = random.Random(1)
    mixed = ["".join(generator.choices(PIECES, k=generator.randint(0, 12))) for _ in range(600)]
    return [*mixed, "(" * 2000, "-" * 2000, "a^" * 1000, "a/" * 500, "x" + "[1]" * 300, "x" + "![1]" * 300]


@pytest.mark.parametrize("text", WRITTEN)
def test_a_formula_keeps_its_meaning(text):
    assert without_spacing(mathematics(text)) == without_spacing(WRITTEN[text])


def test_the_mathml_has_the_same_structure():
    [row] = ElementTree.fromstring(mathml("p1^2/binom(n, k)"))
    assert [element.tag for element in row.iter() if element.tag not in ("mi", "mn", "mo", "mrow")] == [
        "mfrac",
        "msubsup",
        "mfrac",
    ]


def test_any_text_gives_well_formed_mathml():
    for text in [*nonsense(), '"<script>"', "<script>alert(1)</script>"]:
        page = ElementTree.fromstring(f"<p>{as_html(formula(text, 2000)).replace('<wbr>', '')}</p>")
        assert all(element.tag.startswith("m") for part in page for element in part.iter())


def test_any_text_compiles(compiles):
    assert "Output written" in compiles([typeset(formula(text, 2000)) for text in [*WRITTEN, *nonsense()]])


@pytest.mark.parametrize(
    ("sentence", "lead"),
    [
        ("Case 1. It is so.", "Case 1."),
        (f"Case 2: {formula('x = 1. 5*y')} holds. So it is.", "Case 2: x = 1. 5*y holds."),
        (f"*First {formula('a* b')}.* Then.", "First a* b."),
        ("Cases are many. Case 1. is one.", ""),
    ],
)
def test_a_lead_in_stands_out(sentence, lead):
    assert plain(lead_in(sentence)[0]) == lead
    assert typeset(sentence).startswith(r"\textbf") == as_html(sentence).startswith("<em") == bool(lead)


def test_the_report_keeps_the_order_of_the_claims_file(tmp_path):
    claims, folder = tmp_path / "sheet.claims", tmp_path / "sheet"
    claims.write_text('claim zeta: true\n1 < 2\nrefute alpha "Title":\n  false\n')
    append_owner(folder, claims)
    for name in "alpha", "dropped", "line_2", "zeta":
        (folder / f"{name}.json").touch()

    def order(*paths):
        return [Path(file).stem for file in in_order_of_claims(paths)]

    assert order(tmp_path) == ["zeta", "line_2", "alpha", "dropped"]
    assert order(folder / "alpha.json", folder / "zeta.json") == ["alpha", "zeta"]
    claims.unlink()
    assert order(folder) == ["alpha", "dropped", "line_2", "zeta"]
