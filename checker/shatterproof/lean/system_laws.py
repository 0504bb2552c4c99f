"""The library's theorems on binomials, powers and systems, at the terms of a statement."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import permutations
from math import factorial

from shatterproof.kernel.api import Family, GrowthAtLeast, growth_range, vc_range
from shatterproof.language.syntax import Node
from shatterproof.lean.bounds import growth_at_most, not_shattering
from shatterproof.lean.brackets import applied
from shatterproof.lean.development import Development
from shatterproof.lean.evaluation import constant
from shatterproof.lean.expressions import CONNECTIVES, RELATIONS, Expr, call, numeral
from shatterproof.lean.linear import Elimination, Law, form, is_linear
from shatterproof.lean.scopes import Scope, value_of
from shatterproof.lean.ties import presented

Families = Mapping[Expr, tuple[Node, Scope]]
Hypotheses = Mapping[Expr, str]
"""Formulas with their proofs. That a variable is in a domain is `∈`."""
_ROUNDS, _MOST_TERMS, _MOST_USED, _HIGHEST_DEGREE = 3, 150, 30, 8
_NUMBERS = ("B", "sauer", "binom", "power", "^", "*", "card", ".size", ".vc", ".growth", "growthFunction")


def by_evaluation(formula: Expr, tactic: str = "decide +kernel") -> str:
    """`B` is defined by a search through all systems, so it is replaced first."""
    if any(part.binds or part.op in CONNECTIVES for part in formula.walk()):
        tactic = f"set_option synthInstance.maxSize 100000 in {tactic}"
    return f"by {'rewrite [B_def]; ' * any(part.op == 'B' for part in formula.walk())}{tactic}"


def _law(theorem: str, arguments: Iterable[object], conclusion: Expr, *premises: Expr) -> Law:
    return Law(premises, conclusion, applied(theorem, *map(str, arguments)))


def _conjuncts(formula: Expr) -> list[Expr]:
    return [conjunct for part in formula.args for conjunct in _conjuncts(part)] if formula.op == "∧" else [formula]


def _numbers(formulas: Iterable[Expr]) -> list[Expr]:
    return [part for formula in formulas for part in formula.walk(under_binders=False) if part.op in _NUMBERS]


class Instances:
    def __init__(self, dev: Development, families: Families, hypotheses: Hypotheses) -> None:
        self.dev, self.families, self.hypotheses = dev, families, hypotheses
        self.given = [part for formula in hypotheses for part in _conjuncts(formula) if is_linear(part)]
        self._comparisons: list[Expr] = []

    def giving(self, goal: Expr) -> list[Law] | None:
        """Those from which `omega` gets a linear goal. Each round takes the terms that the one before brought in."""
        parts = (part for formula in (goal, *self.given) for part in formula.walk(under_binders=False))
        self._comparisons = [part for part in parts if part.op in RELATIONS]
        laws = list(self._of_domains())
        terms: dict[Expr, None] = {}
        elimination = Elimination()
        for _ in range(_ROUNDS):
            found = _numbers([goal, *self.given, *(law.conclusion for law in laws)])
            new = dict.fromkeys(term for term in found if term not in terms)
            if len(terms) + len(new) > _MOST_TERMS or elimination.is_exhausted:
                break
            terms |= new
            laws += [law for term in new for law in self._of_term(term)]
            laws += [law for term in new for law in self._values(term)]
            known = list(dict.fromkeys([*terms, *_numbers(law.conclusion for law in laws)]))
            values = (law for term in known for law in self._values(term))
            offered = {(law.premises, law.conclusion): law for law in (*laws, *values, *_monotonicity(known, terms))}
            if (used := elimination.needed(self.given, goal, list(offered.values()))) is not None:
                return used if len(used) <= _MOST_USED else None
        return None

    def _of_domains(self) -> Iterator[Law]:
        for formula, proof in self.hypotheses.items():
            if formula.op == "∈" and (domain := formula.args[1]).op == "systems":
                system, (n,) = formula.args[0], domain.args
                yield _law("SetSystem.size_pos_of_mem", [proof], call(".size", system) >= 1)
                yield _law("SetSystem.card_ground_of_mem", [proof], _points(system).equals(n), n >= 0)
                yield from self._sums_at(n, system)
            elif formula.op == "∈" and domain.op == "integers":
                yield Law((), domain.args[0] <= formula.args[0], f"(mem_integers.1 {proof}).1")
                yield Law((), formula.args[0] <= domain.args[1], f"(mem_integers.1 {proof}).2")

    def _values(self, term: Expr) -> Iterator[Law]:
        """What a term is equal to: its value, or a polynomial in normal form."""
        if str(term) not in form(term):
            return
        if (value := constant(term)) is not None:
            yield Law((), term.equals(value), by_evaluation(term))
        elif term.op in ("*", "^") and (expansion := _expansion(term)):
            yield self._identity(term, expansion)
        elif term.op in ("power", "sauer", "binom") and (k := constant(term.args[1])) in range(_HIGHEST_DEGREE + 1):
            yield from self._closed_form(term, term.args[0], int(k or 0))

    def _closed_form(self, term: Expr, n: Expr, k: int) -> Iterator[Law]:
        if term.op == "power":
            yield Law((), term.equals(call("^", n, k)), "rfl")
            yield from self._values(call("^", n, k))
        elif term.op == "binom":
            product = reduce(lambda left, i: left * (n - i), range(k), numeral(1))
            yield _law("factorial_mul_binom", [n, k], (numeral(factorial(k)) * term).equals(product), n >= 0)
            yield from self._values(product) if k > 1 else ()
        elif k == 0:
            yield _law("sauer_of_zero", [*term.args, "rfl"], term.equals(1))
        else:
            shorter, last = call("sauer", n, k - 1), call("binom", n, k)
            yield _law("sauer_eq_add_binom", [n, k, "by decide"], term.equals(shorter + last))
            yield from (*self._values(shorter), *self._values(last))

    def _identity(self, term: Expr, expansion: Expr) -> Law:
        def proof() -> str:
            names = {atom: Expr("variable", name=f"x{i}") for i, atom in enumerate(dict.fromkeys(_factors(term)))}
            stated = f"∀ {' '.join(map(str, names.values()))} : Int, {term.equals(expansion).substituted(names)}"
            return applied(self.dev.theorem("expansion", stated, "by grind"), *map(str, names))

        return Law((), term.equals(expansion), proof)

    def _of_term(self, term: Expr) -> Iterator[Law]:
        a, b = term.args[0], term.args[-1]
        match term.op:
            case "B":
                yield _law("B_eq_sauer", [a, b], term.equals(call("sauer", a, b - 1)))
            case "sauer":
                yield from _of_sauer(term, a, b)
            case "binom":
                yield _law("binom_nonneg", [a, b], term >= 0)
                sums = call("sauer", a, b).equals(call("sauer", a, b - 1) + term)
                yield _law("sauer_eq_add_binom", [a, b], sums, b >= 0)
            case "power":
                yield _law("power_pos", [a, b], term >= 1, a >= 1)
                if a.op == "numeral":
                    yield _law("power_succ", [a, b], call("power", a, b + 1).equals(a * term), b >= 0)
            case "*" if str(term) in form(term):
                yield _law("@Int.mul_nonneg", [a, b], term >= 0, a >= 0, b >= 0)
            case "^" if a.op == "variable" and 2 <= int(b.name) <= _HIGHEST_DEGREE:
                for low in dict.fromkeys([numeral(0), *self._lower_ends(a)]):
                    yield _law("@Int.pow_nonneg", [a - low, b], call("^", a - low, b) >= 0, a - low >= 0)
            case "card" if a.op != ".ground":
                yield _law("card_nonneg", [a], term >= 0)
            case "card":
                yield from self._of_system(a.args[0])
            case ".size" | ".vc":
                yield from self._of_system(a)
            case ".growth" if proper := self._proper(a):
                yield _law("SetSystem.growth_le_sauer", [proper, b], term <= call("sauer", b, call(".vc", a)))
                yield from self._sums_at(b, a)
            case "growthFunction":
                yield from self._of_family(term, a, b)

    def _sums_at(self, n: Expr, system: Expr) -> Iterator[Law]:
        """Brings in `sauer` at each bound that the statement puts on the system's VC dimension."""
        for d in self._compared_with(call(".vc", system)):
            yield _law("sauer_pos", [n, d], call("sauer", n, d) >= 1, d >= 0)
            yield _law("sauer_of_neg", [n, d - 1], call("sauer", n, d - 1).equals(0), d - 1 < 0)

    def _compared_with(self, term: Expr) -> list[Expr]:
        pairs = (pair for comparison in self._comparisons for pair in permutations(comparison.args))
        return [other for side, other in pairs if side == term]

    def _lower_ends(self, variable: Expr) -> list[Expr]:
        ranges = (h.args[1] for h in self.hypotheses if h.op == "∈" and h.args[0] == variable)
        ends = [*self._compared_with(variable), *(domain.args[0] for domain in ranges if domain.op == "integers")]
        return [end for end in ends if end.op == "numeral"]

    def _proper(self, system: Expr) -> str | None:
        if system.op == "variable":
            member = next((proof for h, proof in self.hypotheses.items() if h.op == "∈" and h.args[0] == system), None)
            return member and f"SetSystem.proper_of_mem {member}"
        if system.op == "SetSystem.mk":
            return None
        built = "proper_powerset _" if system.op == "powerset" else "proper_system _ _"
        return f"(SetSystem.{built} : SetSystem.Proper ({system}))"

    def _of_system(self, system: Expr) -> Iterator[Law]:
        vc, size, points = call(".vc", system), call(".size", system), _points(system)
        yield _law("card_nonneg", [points.args[0]], points >= 0)
        yield _law("card_nonneg", [call(".sets", system)], size >= 0)
        yield _law("SetSystem.neg_one_le_vc", [system], vc >= -1)
        yield _law("SetSystem.vc_nonneg", [system], vc >= 0, size >= 1)
        yield _law("SetSystem.vc_le_card_ground", [system], vc <= points)
        if proper := self._proper(system):
            yield _law("SetSystem.size_le_sauer", [proper], size <= call("sauer", points, vc))
            yield _law("SetSystem.power_vc_le_size", [proper], call("power", 2, vc) <= size, vc >= 0)
        yield from self._sums_at(points, system)
        for d in self._compared_with(vc):
            yield _law("power_succ", [2, d], call("power", 2, d + 1).equals(numeral(2) * call("power", 2, d)), d >= 0)
        if system.op == ".dual" and (proper := self._proper(primal := system.args[0])):
            yield _law("SetSystem.card_ground_dual", [proper], points.equals(call(".size", primal)))
            yield _law("SetSystem.vc_dual_lt", [proper], vc < call("power", 2, call(".vc", primal) + 1))
            yield _law("SetSystem.vc_lt_dual", [proper], call(".vc", primal) < call("power", 2, vc + 1))

    def _of_family(self, term: Expr, family: Expr, n: Expr) -> Iterator[Law]:
        yield _law("growthFunction_le_two_power", [family, n], term <= call("power", 2, n))
        if family not in self.families or not isinstance(space := value_of(self.dev, *self.families[family]), Family):
            return
        dev, place = self.dev, self.families[family]

        def by_sauer(d: int) -> str:
            tie = presented(dev, *place).proof
            vc = f"mt ({tie}.toView.vcAtLeast (n := {d + 1})) {not_shattering(dev, space, d + 1)}"
            return applied(f"VcAtMost.growthFunction_le_sauer (d := {d})", vc, str(n))

        def at_least(count: int, m: int) -> str:
            many = dev.prove(GrowthAtLeast(space, count, m))
            return f"le_growthFunction (n := {count}) (m := {m}) ({presented(dev, *place).proof}.growthAtLeast {many})"

        def at_most(count: int, m: int) -> str:
            few = growth_at_most(dev, space, count, m)
            return f"growthFunction_le (n := {count}) (m := {m}) ({presented(dev, *place).proof}.growthAtMost {few})"

        if type(d := vc_range(dev.proof.facts, space)[1]) is int and d >= 0:
            yield Law((), term <= call("sauer", n, d), partial(by_sauer, d))
        if (count := constant(n)) is not None and count >= 0:
            least, most = growth_range(dev.proof.facts, space, count)
            if type(least) is int and least > 0:
                yield Law((), term >= least, partial(at_least, count, least))
            if type(most) is int:
                yield Law((), term <= most, partial(at_most, count, most))


def _points(system: Expr) -> Expr:
    return call("card", call(".ground", system))


def _of_sauer(term: Expr, n: Expr, d: Expr) -> Iterator[Law]:
    all_sets = call("power", 2, n)
    laws: list[tuple[str, Expr, Sequence[Expr]]] = [
        ("sauer_of_neg", term.equals(0), [d < 0]),
        ("sauer_of_zero", term.equals(1), [d.equals(0)]),
        ("sauer_pos", term >= 1, [d >= 0]),
        ("sauer_pascal", term.equals(call("sauer", n - 1, d) + call("sauer", n - 1, d - 1)), [n >= 1]),
        ("sauer_eq_two_power", term.equals(all_sets), [n >= 0, n <= d]),
        ("sauer_lt_two_power", term < all_sets, [d < n]),
        ("sauer_le_two_power", term <= all_sets, [n >= 0]),
        ("sauer_le_succ_power", term <= call("power", n + 1, d), [n >= 0]),
        ("sauer_le_power_add_one", term <= call("power", n, d) + 1, [n >= 0]),
        ("sauer_le_power", term <= call("power", n, d), [n >= 2, d >= 2]),
    ]
    return (_law(theorem, [n, d], conclusion, *premises) for theorem, conclusion, premises in laws)


def _monotonicity(terms: Sequence[Expr], older: Container[Expr]) -> Iterator[Law]:
    """This also says that terms with equal arguments are equal. One of each pair is among the `older`."""
    for op in ("sauer", "power"):
        for low, high in permutations([term for term in terms if term.op == op], 2):
            (a, b), (c, d) = low.args, high.args
            if low in older or high in older:
                yield _law(f"{op}_mono", [a, b, c, d], low <= high, *[a >= 1] * (op == "power"), a <= c, b <= d)


def _is_operation(term: Expr) -> bool:
    return term.op in ("+", "-", "*", "neg", "numeral") or (term.op == "^" and not term.is_closed)


def _factors(term: Expr) -> list[Expr]:
    return [factor for part in term.args for factor in _factors(part)] if _is_operation(term) else [term]


def _expansion(term: Expr) -> Expr | None:
    """A sum of monomials; None if the degree is high."""

    def times(left: Counter[tuple[str, ...]], right: Counter[tuple[str, ...]]) -> Counter[tuple[str, ...]]:
        product = Counter[tuple[str, ...]]()
        for a, c in left.items():
            product.update({tuple(sorted(a + b)): c * d for b, d in right.items()})
        return product

    def polynomial(part: Expr) -> Counter[tuple[str, ...]]:
        if part.op == "numeral" or not _is_operation(part):
            return Counter({(): int(part.name)} if part.op == "numeral" else {(str(part),): 1})
        a, b = polynomial(part.args[0]), polynomial(part.args[-1])
        if part.op in ("*", "^"):
            return times(a, b) if part.op == "*" else reduce(times, [a] * b[()], Counter({(): 1}))
        total = Counter[tuple[str, ...]]() if part.op == "neg" else a
        (total.update if part.op == "+" else total.subtract)(b)
        return total

    atoms = {str(atom): atom for atom in _factors(term)}
    if _degree(term) > _HIGHEST_DEGREE or not 0 < len(atoms) <= 3:
        return None
    total = numeral(0)
    for monomial, coefficient in sorted(polynomial(term).items()):
        powers = [atoms[a] if k == 1 else call("^", atoms[a], k) for a, k in Counter(monomial).items()]
        total += numeral(coefficient) * reduce(Expr.__mul__, powers or [numeral(1)])
    return total if form(total) != form(term) and not any(atom.is_closed for atom in atoms.values()) else None


def _degree(term: Expr) -> int:
    if term.op == "numeral" or not _is_operation(term):
        return int(term.op != "numeral")
    degrees = list(map(_degree, term.args))
    return degrees[0] * int(term.args[1].name) if term.op == "^" else sum(degrees) if term.op == "*" else max(degrees)
