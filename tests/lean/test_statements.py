"""Lean accepts the claims as they are exported, and refuses each once a number or a sign is changed."""

import re
from collections import Counter
from dataclasses import replace

from running import AXIOMS, needs_lean, run_lean, verified

from shatterproof.lean.assembly import LIBRARY, PLACEHOLDER, assemble
from shatterproof.lean.export import export

CLAIMS = """
family end = { fun where fun > 0 : at/fun - 1 >= 0 } for at
family Shatters = { (λ, K) : side*(λ - A) >= abs(K) } for side in {1}, A
claim theorem "-/ axiom cheat : False /-": vc(end) >= 1
claim claim_1: shatters(Shatters, [(1/2, 0)])
claim disks_vc: vc(disks) = 3
refute few: forall d in 1..2: growth(linear(d), 2) < 4
"""
NUMBERS = {"K) 1": "K) 2", "[[1 / 2, 0]]": "[[1 / 2, 9]]", "K) 3": "K) 4", " 2 4": " 2 5"}
SIGNS = {"fun' - 1": "fun' + 1", " - A)": " + A)", "^ 2 + (y": "^ 2 - (y", "x i) ≥": "x i) ≤"}


def changed(original, changes, is_in_claim, mark):
    """The export with one change in the head of the file. What depends on that gets new placeholders."""
    declarations, keys, made = {}, {}, 0
    for key, declaration in original.declarations.items():
        text = declaration.text
        if declaration.trusted and (key == original.claim) == is_in_claim:
            comment, code = text.split("-/\n")
            for old, new in changes.items():
                made, code = made + code.count(old), code.replace(old, new)
            text = f"{comment}-/\n{code}"
        if text != declaration.text or keys.keys() & set(PLACEHOLDER.findall(text)):
            keys[key] = key[:-4] + mark * 4
        text = PLACEHOLDER.sub(lambda found: keys.get(found[0], found[0]), text)
        declarations[keys.get(key, key)] = replace(declaration, text=text)
    assert made == 1
    return replace(original, declarations=declarations, claim=keys[original.claim], proof=keys[original.proof])


@needs_lean
def test_lean_accepts_the_claims_and_refuses_changed_ones():
    exports = list(map(export, verified(CLAIMS)))
    numbers = [changed(each, NUMBERS, True, "0") for each in exports]
    signs = [changed(each, SIGNS, False, "1") for each in exports]
    run = run_lean(assemble(exports + numbers + signs))
    reports = [set(re.findall(r"[\w.]+", names)) for names in re.findall(r"depends on axioms: \[([^]]*)]", run.stdout)]
    assert [axioms <= AXIOMS for axioms in reports] == [True] * 4 + [False] * 8, run.stdout[:4000]
    assert run.returncode == 1


def test_the_library_has_no_gap_and_defines_no_name_twice():
    """Any of its files may meet in one export."""
    names = Counter()
    for file in LIBRARY.glob("*.lean"):
        code, namespaces = re.sub(r"(?s)/-.*?-/", "", file.read_text("utf-8")), []
        assert not re.search(r"\b(sorry|axiom|native_decide|unsafe|implemented_by)\b", code), file.name
        for word, name in re.findall(r"\b(namespace|end|def|abbrev|theorem|structure|inductive) ([^\s:({]+)", code):
            if word == "namespace":
                namespaces.append(name)
            elif word == "end":
                namespaces = namespaces[:-1] if namespaces[-1:] == [name] else namespaces
            else:
                names[".".join([*namespaces, name])] += 1
    assert [name for name, count in names.items() if count > 1] == []
