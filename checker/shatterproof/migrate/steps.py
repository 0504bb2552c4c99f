"""The steps of format 1, as typed steps. Their SAT proofs are still those of the old clauses."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, TypeAlias, TypeVar, cast

from shatterproof.kernel.api import (
    INF,
    About,
    Alternate,
    AnyStep,
    Argument,
    Balls,
    Binders,
    Blocked,
    BySigns,
    Cite,
    CompressedLrat,
    Cube,
    CubeAndConquer,
    CutMember,
    Dependence,
    Enclose,
    Enumerate,
    Exists,
    FarApart,
    FewTraces,
    FileSlice,
    Flip,
    Forbidden,
    HeavyGroups,
    Identity,
    IllDefined,
    Instantiate,
    Integer,
    Interpolate,
    Inverse,
    Json,
    Lemma,
    Lrat,
    MayBeUndefined,
    Members,
    NoOtherTraces,
    PlainLrat,
    Poly,
    Polynomial,
    Proof,
    Rational,
    Refutation,
    Rejected,
    Replay,
    Restrict,
    ShatteredPoints,
    Sizes,
    Skolem,
    SmallSets,
    Split,
    Swap,
    Term,
    Unshattered,
    Witness,
    atoms,
    family_and_points,
    integer,
    rational,
    require,
    shown,
)
from shatterproof.migrate.fingerprints import Fingerprints, polynomial_name, primitive, symbol_text

Old: TypeAlias = dict[str, Any]
"""Unchecked JSON. What has the wrong shape raises one of Python's errors here, or is refused by the decoder."""


class Translator:
    def __init__(self, proof: Proof) -> None:
        self.old_proofs: dict[int, Refutation] = {}
        """By their identity."""
        self._proof = proof

    def steps(self, old: Old) -> list[AnyStep]:
        """It reads the facts of the steps before it."""
        rule, about = old["rule"], old.get("about", "")
        match rule:
            case "witness":
                return [self._witness(old)]
            case "sat" | "signs":
                return [self._few_traces(old) if "labellings" in old else self._by_signs(old)]
            case "enumerate":
                return [
                    Enumerate(_about(old)) if "with" in old or "bound" not in old else Unshattered(about, old["bound"])
                ]
            case "enclose":
                pieces = tuple((p[0], rational(p[1])) if isinstance(p, list) else p for p in old["pieces"])
                return [Enclose(_about(old), pieces)]
            case "split":
                return [Split(about, self._refutation(old["proof"]))]
            case "restrict":
                return [Restrict(old["sets"], tuple(map(integer, _numbers(old["columns"]))))]
            case "traces":
                return [self._traces(old)]
            case "ball":
                return self._balls(old)
            case "interpolate":
                return [Interpolate(about, tuple(map(_polynomial, old["parameters"])))]
            case "alternate":
                return [self._alternate(old)]
            case "cite":
                return [Cite(old["theorem"], about, old.get("bound"))]
        raise Rejected("no such rule exists")

    def _witness(self, old: Old) -> AnyStep:
        if "members" in old:
            return Members(old["about"], tuple(map(_numbers, old["members"])))
        if "points" in old:
            return ShatteredPoints(old["about"], old["points"])
        if "sizes" in old:
            return SmallSets(old["about"], tuple(old["sizes"]))
        return Witness(_about(old | {"bound": None}), tuple(old["values"].items()))

    def _by_signs(self, old: Old) -> BySigns:
        about = _about(old)
        return BySigns(about, self._argument(old, self._proof.context().to_refute(about)))

    def _few_traces(self, old: Old) -> FewTraces:
        key = _polynomial(old["key"]) if "key" in old else None
        step = FewTraces(old["about"], old["bound"], tuple(old["labellings"]), Argument(), key)
        return replace(step, argument=self._argument(old, step.goal(self._proof.context())))

    def _traces(self, old: Old) -> NoOtherTraces:
        family, points = family_and_points(self._proof.context(), old["about"], "trace")
        patterns = []
        for stored in old["patterns"] if family.arity else []:
            pattern = Forbidden(tuple(stored["in"]), tuple(stored["out"]), Argument(), stored.get("branch"))
            patterns.append(replace(pattern, argument=self._argument(stored, shown(family, points, pattern))))
        return NoOtherTraces(old["about"], tuple(patterns))

    def _balls(self, old: Old) -> list[AnyStep]:
        about, steps = old["about"], list[AnyStep]()
        if "centres" in old:
            steps.append(Balls(about, tuple(map(_numbers, old["centres"])), rational(old["squared"])))
        if "groups" in old:
            groups = tuple(tuple((j, rational(weight)) for j, weight in group) for group in old["groups"])
            proof = self._refutation(old["proof"]) if "proof" in old else None
            steps.append(HeavyGroups(about, tuple(old["among"]), old["spared"], groups, proof))
        if "apart" in old:
            steps.append(FarApart(about, tuple(map(tuple, old["apart"]))))
        require(len(steps) > 0, "there are neither centres nor groups")
        return steps

    def _alternate(self, old: Old) -> Alternate:
        def member(start: str, branch: str) -> CutMember | None:
            return CutMember(old[branch], tuple(map(_polynomial, old[start]))) if start in old else None

        members = (
            member("inside", "branch"),
            member("outside", "outside_branch" if "outside_branch" in old else "branch"),
        )
        step = Alternate(old["about"], old["cuts"], tuple(map(_polynomial, old["curve"])), Argument(), *members)
        return replace(step, argument=self._argument(old, step.goal(step.space(self._proof.context()))))

    def _argument(self, old: Old, goal: Exists) -> Argument:
        lemmas = _Lemmas(replay := Replay(self._proof.context(), goal))
        translated = tuple(filter(None, map(lemmas.next, old.get("lemmas", []))))
        lemmas.register()
        # A part that cannot be evaluated has an atom for its truth and one for its failure. Alone, it is the second.
        parts = Counter(atom.meaning for atom in replay.problem.open)
        if parts and all(isinstance(part, Blocked) and times == 1 for part, times in parts.items()):
            raise MayBeUndefined("a part of the statement cannot be evaluated")
        return Argument(translated, self._refutation(old["proof"]) if "proof" in old else None)

    def _refutation(self, old: Old) -> Refutation:
        proof: Refutation
        if "cubes" in old:
            cubes = tuple(Cube(tuple(cube["assume"]), _lrat(cube["proof"])) for cube in old["cubes"])
            proof = CubeAndConquer(cubes, _lrat(old["cover"]))
        else:
            proof = _lrat(old)
        self.old_proofs[id(proof)] = proof
        return proof


class _Lemmas:
    """Format 1 named by a fingerprint what had occurred so far, so the lemmas are applied as they are read."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self._problem, self._fingerprints = replay, replay.problem, Fingerprints()
        self._polynomials: dict[str, Polynomial] = {}
        self._statements: dict[str, int] = {}
        self._symbols: dict[str, str] = {}
        self._registered = 0

    def next(self, old: Old) -> Lemma | None:
        self.register()
        lemma = self._translated(old)
        if lemma is not None and not isinstance(lemma, Identity | Swap | Flip):  # these bring in no names
            lemma.apply(self._replay)
        return lemma

    def register(self) -> None:
        """Name what the latest assertions have brought in."""
        formulas, self._registered = (
            self._problem.clauses.assumed[self._registered :],
            len(self._problem.clauses.assumed),
        )
        for atom in atoms(*formulas):
            if isinstance(atom.meaning, IllDefined):
                raise MayBeUndefined("a part of the statement is not shown to be defined everywhere")
            if isinstance(atom.meaning, Poly):
                self._declare(atom.meaning)
            elif isinstance(atom.meaning, Exists):
                name = self._fingerprints.statement_name(atom)
                self._statements[f"{name:x}"] = self._problem.statements.index(atom)

    def _declare(self, term: Term) -> None:
        if isinstance(term, Poly):
            self._polynomials[f"{polynomial_name(term):x}"] = Polynomial.of(primitive(term))
            self._symbols |= {symbol_text(symbol): str(symbol) for symbol in term.symbols if symbol.function}

    def _translated(self, old: Old) -> Lemma | None:
        match old:
            case {"identity": terms}:
                return Identity(tuple((rational(c), tuple(map(self._polynomial, factors))) for c, *factors in terms))
            case {"declare": stored}:
                self._declare(self._replay.term(self._polynomial(stored)))
                return None
            case {"skolem": name, "tag": tag}:
                return Skolem(_named(self._statements, name), tag)
            case {"instantiate": name, "values": values}:
                terms = tuple((key, v if isinstance(v, str) else self._polynomial(v)) for key, v in values.items())
                return Instantiate(_named(self._statements, name), terms)
            case {"dependence": vectors, "tag": tag}:
                return Dependence(tuple(tuple(map(self._polynomial, vector)) for vector in vectors), tag)
            case {"inverse": stored, "tag": tag}:
                return Inverse(self._polynomial(stored), tag)
            case {"integer": stored}:
                return Integer(self._polynomial(stored))
            case {"sizes": name}:
                return Sizes(name)
            case {"swap": [first, second]}:
                return Swap((first, second))
            case {"flip": points}:
                return Flip(tuple(points))
        raise Rejected("a lemma is unknown or malformed")

    def _polynomial(self, stored: Any) -> Polynomial:
        return _named(self._polynomials, stored) if isinstance(stored, str) else _polynomial(stored, self._symbols)


T = TypeVar("T")


def _named(names: Mapping[str, T], name: str) -> T:
    require(name in names, "a lemma names nothing that occurs")
    return names[name]


def _about(old: Old) -> About:
    if "with" not in old:
        return cast(str, old["about"])
    bound = old.get("bound")
    number = None if bound is None else INF if bound == "inf" else -INF if bound == "-inf" else rational(bound)
    return Binders(old["about"], old["left"], tuple(old["with"].items()), old.get("nth", 0), number)


def _numbers(stored: Iterable[Json]) -> tuple[Rational, ...]:
    return tuple(map(rational, stored))


def _polynomial(stored: Any, renamed: Mapping[str, str] = MappingProxyType({})) -> Polynomial:
    return Polynomial(tuple((rational(c), tuple(renamed.get(name, name) for name in names)) for c, *names in stored))


def _lrat(old: Old) -> Lrat:
    [(key, text)] = old.items()
    require(key in ("lrat", "zlib") and isinstance(text, str | FileSlice), "an LRAT proof should be text")
    return CompressedLrat(text) if key == "zlib" else PlainLrat(text)
