"""Which terms have a value at every binding. Only of these may a part be skipped."""

from collections.abc import Iterator

from shatterproof.kernel.core.fast.terms import (
    FALSE,
    LOOPS,
    TRUE,
    TRUTH,
    Function,
    Sort,
    Term,
    complement,
    constant,
    negation,
    operation,
    rewritten,
)


class Totality:
    def __init__(self) -> None:
        self._known: dict[Function, bool] = {}

    def of(self, term: Term, within: Function | None = None) -> bool:
        """Calls of the function `within` are taken to have a value."""
        calls = (part.data for part in term.walk() if part.op == "call" and part.data is not within)
        return all(part.op != "attempt" for part in term.walk()) and all(map(self.of_function, calls))

    def of_function(self, function: Function) -> bool:
        """By induction on the size of an argument, if it calls itself."""
        if function not in self._known:
            self._known[function] = False  # for a circle through several functions
            self._known[function] = self.of(function.body, function) and _descends(function)
        return self._known[function]


def _descends(function: Function) -> bool:
    """Whether there is a parameter of which each recursive call gets a proper subset."""
    calls = [(call, guards) for call, guards in _calls(function.body, ()) if call.data is function]
    return not calls or any(
        all(_is_smaller(call.args[index], parameter, guards) for call, guards in calls)
        for index, parameter in enumerate(function.parameters)
        if parameter.sort.name in ("set", "system")
    )


def _calls(term: Term, guards: tuple[Term, ...]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each call, with truths that hold whenever it is reached."""
    if term.op == "call":
        yield term, guards
    known: list[tuple[Term, ...]] = [()] * len(term.args)
    if term.op == "if":
        known[1:] = (term.args[0],), (negation(term.args[0]),)
    elif term.op in ("and", "or"):
        known[1] = (term.args[0] if term.op == "and" else negation(term.args[0]),)
    elif term.op in LOOPS:
        variable, domain, condition, _ = term.args
        inside = (operation("has", TRUTH, domain, variable),) if domain.sort.name == "set" else ()
        known[2:] = inside, (*inside, condition)
    for arg, more in zip(term.args, known, strict=True):
        yield from _calls(arg, guards + more)


def _is_smaller(argument: Term, parameter: Term, guards: tuple[Term, ...]) -> bool:
    """The argument is an intersection with the parameter; and if it were all of that, a guard would be false."""
    sort = Sort("set", parameter.sort.universe)
    whole, supersets = operation("as", sort, parameter), _intersected(operation("as", sort, argument))

    def if_equal(term: Term) -> Term:
        if term.op == "&" and whole in (parts := _intersected(term)):
            if parts <= supersets:
                return whole
            if not supersets.isdisjoint(map(complement, parts)):
                return constant(0, sort)
        if term.op == "has" and term.args[0] == whole and complement(operation("bit", sort, term.args[1])) in supersets:
            return FALSE
        return term

    return whole in supersets and any(_is_surely(False, rewritten(guard, if_equal)) for guard in guards)


def _intersected(mask: Term) -> set[Term]:
    return {part for arg in mask.args for part in _intersected(arg)} if mask.op == "&" else {mask}


def _is_surely(value: bool, truth: Term) -> bool:
    if truth.op == "not":
        return _is_surely(not value, truth.args[0])
    if truth.op in ("and", "both", "or"):
        return (any if value == (truth.op == "or") else all)(_is_surely(value, arg) for arg in truth.args)
    return truth == (TRUE if value else FALSE)
