"""A conflict cache: points in the same order along each axis mostly have the same infeasible cores."""

from collections.abc import Hashable, Iterator

from shatterproof.kernel.api import Array
from shatterproof.search.lifting.linearisation import Constraint, times
from shatterproof.search.realizability.case_splitting import Conflict, joined, solve

_KEPT = 6


class ConflictCache:
    """Conflicts, filed by the labels of their points and by the order of these along each axis."""

    def __init__(self, floats: Array) -> None:
        self._floats = floats
        self._filed: dict[Hashable, list[tuple[list[int], Conflict]]] = {}
        self._solved: dict[tuple[Constraint, ...], Conflict | None] = {}

    def remember(self, positions: Array, labels: Array, conflict: Conflict) -> None:
        filed = self._filed.setdefault(self._shape(positions, labels), [])
        filed[:] = [(positions.tolist(), conflict), *filed[: _KEPT - 1]]

    def recall(self, positions: Array, labels: Array) -> Iterator[Conflict]:
        """The earlier conflicts whose cores are all infeasible at these points too."""
        for earlier, conflict in self._filed.get(self._shape(positions, labels), []):
            moved, parts = dict(zip(earlier, positions.tolist(), strict=True)), []
            for core in conflict.cores:
                there = tuple(_moved(constraint, moved) for constraint in core.constraints)
                if there not in self._solved:
                    self._solved[there] = found if isinstance(found := solve(there), Conflict) else None
                if (part := self._solved[there]) is None:
                    break
                parts.append(part)
            else:
                yield joined(parts)

    def _shape(self, positions: Array, labels: Array) -> Hashable:
        places = self._floats[positions]
        return labels.tobytes(), (places[:, None] < places).tobytes()


def _moved(constraint: Constraint, moved: dict[int, int]) -> Constraint:
    if any(premise.point in moved for premise in constraint.premises):
        return times(*(_moved(premise, moved) for premise in constraint.premises))
    if constraint.atom is None or constraint.point not in moved:
        return constraint
    lifted, literal = constraint.atom
    return lifted.constraint(literal, moved[constraint.point])
