"""From the exports of some claims to one Lean file: what must be trusted, the library, the proofs, the axioms."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from shatterproof.lean.names import fresh, words_in

LIBRARY = Path(__file__).parent / "library"
PLACEHOLDER = re.compile(r"decl_[0-9a-f]{16}")
ORDERED_FIELD = "[OrderedField K]"
_UNBUNDLED = "[Lean.Grind.Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K]"
"""As the library takes it."""
_CASTS = "attribute [local instance low] Lean.Grind.Semiring.natCast"
END_OF_HEAD = "/-! # Nothing below needs to be read, except the last lines -/"
NATIVE_NOTE = (
    "Some proofs are checked by compiled code. That adds Lean's compiler and runtime to what is trusted, and "
    "`#print axioms` lists an axiom for each such check."
)
_IMPORT = re.compile(r"^import (\S+)\n", re.MULTILINE)
_COMMENT = re.compile(r"/-.*?-/", re.DOTALL)
_DECLARED = re.compile(r"\b(?:def|abbrev|structure|class|inductive) ([^\s:(]+)")
_SCAFFOLDING = re.compile(r"(import|namespace|end|variable|/-!)\s")
_OPTIONS = ("autoImplicit false", "linter.all false", "linter.unusedVariables false", "linter.unusedSectionVars false")
_PROOF_OPTIONS = (
    "maxRecDepth 100000",
    "maxHeartbeats 0",
    "linter.unusedSimpArgs false",
    "exponentiation.threshold 4096",
)


@dataclass(frozen=True)
class Declaration:
    name: str
    """The user's name for it if it is trusted, and otherwise a stem that is numbered."""
    text: str
    trusted: bool


@dataclass(frozen=True)
class Export:
    """One claim, as plain data."""

    declarations: Mapping[str, Declaration]
    """By placeholder, each after those that it uses."""
    libraries: tuple[str, ...]
    claim: str
    """The placeholder of its statement."""
    proof: str
    """The placeholder of the theorem that proves it."""
    assumed: tuple[str, ...]
    """The names of the cited theorems that are its hypotheses."""

    @property
    def native(self) -> bool:
        return any("+native" in d.text for d in self.declarations.values() if not d.trusted)


@cache
def _source(library: str) -> str:
    return (LIBRARY / f"{library}.lean").read_text(encoding="utf-8")


def in_order(libraries: Iterable[str]) -> tuple[list[str], list[str]]:
    """The library files that these need, each after its own; and the modules of Lean that they import."""
    own: dict[str, None] = {}
    others: dict[str, None] = {}

    def visit(name: str) -> None:
        if "." in name or not (LIBRARY / f"{name}.lean").exists():
            others[name] = None
        elif name not in own:
            for needed in _IMPORT.findall(_source(name)):
                visit(needed)
            own[name] = None

    for name in libraries:
        visit(name)
    return list(own), list(others)


def _definitions(library: str) -> list[str]:
    """Those of a trusted file, in which blank lines stand between declarations only."""
    text = re.sub(r"/-!.*?-/", "", _source(library), flags=re.DOTALL)
    return [block for block in map(str.strip, text.split("\n\n")) if block and not _SCAFFOLDING.match(block)]


@cache
def reserved() -> frozenset[str]:
    """The names that statements may use, and that no name of the user's may hide."""
    blocks = (block for file in LIBRARY.glob("*Defs.lean") for block in _definitions(file.stem))
    declared = (name for block in blocks for name in _DECLARED.findall(_COMMENT.sub("", block)))
    return frozenset({*declared, "K", "List", "Nat", "Int", "True", "False", "Claims", "Shatterproof", "Lean"})


def _code_words(text: str) -> set[str]:
    return words_in(_COMMENT.sub("", text))


def _mentioned(definitions: Sequence[str], text: str) -> list[str]:
    """The definitions on which the meaning of a text depends."""
    words, used = _code_words(text), []
    for definition in reversed(definitions):
        declared = _DECLARED.search(_COMMENT.sub("", definition))
        if declared is None or declared[1].rpartition(".")[2] in words:
            words |= _code_words(definition)
            used.append(definition)
    return used[::-1]


def _final_names(declarations: Mapping[str, Declaration], taken: set[str]) -> dict[str, str]:
    names, counts = {}, Counter[str]()
    for key, declaration in declarations.items():
        if declaration.trusted:
            taken.add(name := fresh(declaration.name, taken))
        else:
            counts[declaration.name] += 1
            name = f"{declaration.name}_{counts[declaration.name]}"
        names[key] = name
    return names


def assemble(exports: Sequence[Export]) -> str:
    declarations = {key: d for export in exports for key, d in export.declarations.items()}
    files, imports = in_order(["Defs", "FieldDefs", *(name for export in exports for name in export.libraries)])
    definitions = [block for file in files if file.endswith("Defs") for block in _definitions(file)]
    stated = "\n\n".join(d.text for d in declarations.values() if d.trusted)
    trusted = _mentioned(definitions, stated)
    names = _final_names(declarations, _code_words(stated) | reserved())

    def named(text: str, prefix: str = "_root_.Claims.") -> str:
        return PLACEHOLDER.sub(lambda found: prefix * declarations[found[0]].trusted + names[found[0]], text)

    proofs = {export.claim: export for export in exports}
    theorems = [_conclusion(export, declarations[claim], names[claim]) for claim, export in proofs.items()]
    field = f"variable {{K : Type}} {_UNBUNDLED}"
    setting = f"variable {{K : Type}} {ORDERED_FIELD}\n{_CASTS}"
    parts = [
        "\n".join(f"import {name}" for name in imports),
        _preface(any(export.native for export in exports)),
        "\n".join(f"set_option {option}" for option in _OPTIONS),
        _block("namespace Shatterproof", _with_field(trusted, field)),
        _block("namespace Claims", [f"open Shatterproof Classical\n{_CASTS}", named(stated, "")]),
        END_OF_HEAD,
        _block("namespace Shatterproof", [field, *(d for d in definitions if d not in trusted)]),
        *(_block("section", [_IMPORT.sub("", _source(file)).strip()]) for file in files if not file.endswith("Defs")),
        "/-! # The proofs -/",
        "\n".join(f"set_option {option}" for option in _PROOF_OPTIONS),
        _block("namespace Shatterproof", [setting, *(named(d.text) for d in declarations.values() if not d.trusted)]),
        "/-! # The claims hold -/",
        *map(named, theorems),
        "\n".join(f"#print axioms Claims.{names[claim]}.holds" for claim in proofs),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def notes(exports: Sequence[Export]) -> list[str]:
    """What the file takes on trust, beyond Lean's kernel and its three axioms."""
    assumed = sorted({name for export in exports for name in export.assumed})
    hypotheses = [f"Assumed as a hypothesis: {', '.join(assumed)}."] * bool(assumed)
    return hypotheses + [NATIVE_NOTE] * any(export.native for export in exports)


def _conclusion(export: Export, statement: Declaration, name: str) -> str:
    over_field = ORDERED_FIELD in _COMMENT.sub("", statement.text)
    binders, argument = (" (K : Type) [Shatterproof.OrderedField K]", " K") if over_field else ("", "")
    return f"theorem Claims.{name}.holds{binders} : Claims.{name}{argument} := Shatterproof.{export.proof}"


def _with_field(definitions: Sequence[str], field: str) -> list[str]:
    """The definitions, with K introduced before the first that takes it for granted."""
    uses = (i for i, d in enumerate(definitions) if "K" in _code_words(d) and not re.search(r"[({]K : Type", d))
    first = next(uses, None)
    return list(definitions) if first is None else [*definitions[:first], field, *definitions[first:]]


def _block(opening: str, parts: Sequence[str]) -> str:
    return "\n\n".join([opening, *parts, "end" + opening.removeprefix("namespace").removeprefix("section")])


def _preface(native: bool) -> str:
    return (
        "/-!\n# Claims checked by Lean\n\nWritten by Shatterproof for Lean 4.33. To check it, run `lean` on it.\n"
        "First come the definitions and the claims. The last lines show that each claim holds, and from which axioms.\n"
        f"{NATIVE_NOTE + chr(10) if native else ''}-/"
    )
