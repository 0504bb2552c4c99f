"""From the texts of a request to its claims."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from hashlib import sha256
from pathlib import Path

from shatterproof.kernel.api import library
from shatterproof.language.errors import InputError
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import Claim, definitions_used
from shatterproof.run.inputs import Document, Request, as_a_system
from shatterproof.run.lending import lineage, loan_key
from shatterproof.run.system_places import SystemPlaces

TYPED_FOLDER = "typed"
_KEYWORDS = ("timeout", "memory", "theorems", "proofs", "using", "jobs", "scheduler")


@dataclass(frozen=True)
class Job:
    claim: Claim
    folder: str
    """Where, under `--proofs`, it is recorded, if nothing is in the way."""
    file: Path | None = None
    formula: bool = True
    """False if its value is wanted, and it may be any term."""
    namesakes: int = 0
    """The earlier claims that would get its path, where the file system ignores letter case."""
    lends: bool = False
    """Whether another claim of the run builds on it."""


def _scope(request: Request, systems: Collection[str] = ()) -> Scope:
    """The standard names, those passed from Python, and the definitions and claims of the files that are used."""
    scope = Scope(library())
    for name, text in request.defined.items():
        scope.define(Source(text, f"<keyword {name}>"))
    for name in _names(request):
        key = as_a_system(name) if name in systems else name
        scope.define(Source(f'let {name} = standard.given("{key}")', "<keyword>"))
    for document in request.using:
        scope.read(document.text, document.name)
    return scope


def _names(request: Request) -> list[str]:
    second_readings = set(map(as_a_system, request.given))
    return [name for name in request.given if name not in second_readings]


def _claims(document: Document, request: Request) -> list[Claim]:
    """A value from Python that can be a set system is one, if it stands anywhere in place of a system."""
    claims = _scope(request).read(document.text, document.name)
    either = [name for name in request.given if as_a_system(name) in request.given]
    places, asked = SystemPlaces(), claims if either or request.only_systems else []
    used = {name for claim in asked for each in lineage(claim) for name in places.keywords(each.formula)}
    for name, reason in request.only_systems.items():
        if name not in used:
            raise InputError(f"keyword `{name}` stands nowhere in place of a set system, and otherwise: {reason}")
    return _scope(request, systems).read(document.text, document.name) if (systems := used & {*either}) else claims


def jobs_of(request: Request) -> list[Job]:
    """Every file is parsed before anything is searched for, so that a slip in the last one costs no time."""
    jobs = list(_counting_namesakes(_parsed(request)))
    if request.kind != "claims" and len(jobs) != 1:
        raise InputError(f"one {request.kind} should be given, not {len(jobs)}")
    if not jobs:
        raise InputError("no claim was found")
    if request.given or request.defined:
        _refuse_unused([*_names(request), *request.defined], jobs[0].claim)
        _refuse_constants_for_symbols(jobs[0].claim)
    named = {loan_key(earlier) for job in jobs for earlier in job.claim.by}
    return [replace(job, lends=True) if named and loan_key(job.claim) in named else job for job in jobs]


def job_in_file(claim: Claim) -> Job | None:
    """That of a claim which stands in a file, as it is when the file is checked."""
    file = Path(claim.formula.source.file)
    return None if str(file).startswith("<") else Job(claim, file.stem.strip(". ") or "claims", file)


def _parsed(request: Request) -> Iterator[Job]:
    """Typed claims without a name are numbered as if all typed texts stood one below the other."""
    lines_before = 0
    for document in request.documents:
        claims = _claims(document, request)
        if document.is_file:
            file = Path(document.name)
            yield from (Job(claim, file.stem.strip(". ") or "claims", file) for claim in claims)
            continue
        for claim in claims:
            line = claim.formula.source.line
            unnamed = claim.name == f"line_{line}"
            folder = _folder_by_content(claim, request) if unnamed or request.given or request.defined else TYPED_FOLDER
            named = replace(claim, name=f"line_{lines_before + line}") if unnamed else claim
            yield Job(named, folder, formula=request.kind != "term")
        lines_before += len(document.text.splitlines())


def _folder_by_content(claim: Claim, request: Request) -> str:
    """So that calls with different claims or values can share a folder of proofs."""
    definitions = [definition.text for definition in definitions_used(claim.formula)]
    content = [claim.formula.text, *definitions, str(request.given or "")]
    return f"{TYPED_FOLDER}-{sha256(ascii(content).encode()).hexdigest()[:10]}"


def _counting_namesakes(jobs: Iterable[Job]) -> Iterator[Job]:
    seen: Counter[object] = Counter()
    for job in jobs:
        key = job.file, job.folder, job.claim.name.casefold()
        yield replace(job, namesakes=seen[key]) if seen[key] else job
        seen[key] += 1


def _refuse_constants_for_symbols(claim: Claim) -> None:
    """A sympy symbol named e stands for a variable of the claim, and never for Euler's number."""
    for call in claim.formula.walk():
        if (callee := call.definition) and callee.body.place.file.startswith("<keyword "):
            for name, arg in zip(callee.arguments, call.args, strict=True):
                if arg.kind == "builtin" and arg.text == name:
                    advice = f"for the constant, use sympy's own or write standard.{name}"
                    raise InputError(f"keyword `{callee.name}`: the claim has no variable `{name}`; {advice}")


def _refuse_unused(given: Iterable[str], claim: Claim) -> None:
    """A keyword that binds nothing is most likely a misspelt option."""
    nodes = [node for each in lineage(claim) for node in each.formula.walk()]
    used = {node.name for node in nodes if node.kind == "text"}  # as in `given("NAME")`
    used |= {d.name for node in nodes if (d := node.definition) and d.body.place.file.startswith("<keyword")}
    for name in given:
        if name not in used:
            close = get_close_matches(name, _KEYWORDS, 1)
            hint = f"did you mean `{close[0]}`?" if close else f"the options are {', '.join(_KEYWORDS)}"
            raise InputError(f"keyword `{name}` is not an option, and the claim does not use it; {hint}")
