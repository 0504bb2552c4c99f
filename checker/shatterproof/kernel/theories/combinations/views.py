"""What it means that other families, each seen through a map, determine the members of a family."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Solvable
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, iff, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, expect
from shatterproof.kernel.core.signs.atoms import sign_atoms
from shatterproof.kernel.core.spaces.families import Branch, Family, numbered
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.theories.combinations.stated import stated_condition, stated_terms


@dataclass(frozen=True)
class View:
    """A map into the domain of another family, from the points that satisfy `where`. Both are in x1, x2, ... alone."""

    family: str
    point: tuple[str, ...]
    where: str = "true"

    def target(self, context: Context) -> Family:
        return expect(context.term(self.family), Family)

    def mapped(self, context: Context, source: Family) -> tuple[Truth, Value, Truth]:
        """Whether the point is mapped; its image; and that the map fails, by having no value or missing the domain."""
        target, anywhere, there = self.target(context), Conditions(), Conditions()
        require(len(self.point) == target.dimension, "a map has the wrong number of coordinates")
        where = stated_condition(context, self.where, source.point, anywhere)
        image = point_of(stated_terms(context, self.point, source.point, there))
        there.fail_if(negate(target.at(target.domain, image)))
        return where, image, any_of((anywhere.failure, all_of((where, there.failure))))


@dataclass(frozen=True)
class Counterpart:
    """The member of a view's family that goes with a member: a branch, and its parameters in t1, t2, ... alone."""

    parameters: tuple[str, ...]
    branch: int = 0

    def holding(self, context: Context, source: Branch, target: Family, point: Value, wd: Conditions) -> Truth:
        """Whether it holds the point. Where it is no member of `target`, `wd` fails."""
        branch = target.branch(self.branch)
        require(len(self.parameters) == branch.arity, "a member has the wrong number of parameters")
        parameters = stated_terms(context, self.parameters, source.parameters, wd)
        wd.fail_if(negate(target.at(branch.allowed, None, parameters)))
        return target.at(branch.member, point, parameters)


@dataclass(frozen=True)
class Subfamily:
    """Some branches of a family, with a counterpart in each view for each of their members.

    The argument shows that two of these members agree at a point if their counterparts agree at its images. So on any
    points, the traces of the counterparts on the images determine the trace of the member. There are then no more
    traces than the product of the views' numbers of traces, each on as many points or fewer.
    """

    views: tuple[View, ...]
    branches: tuple[tuple[int, tuple[Counterpart, ...]], ...]
    argument: Argument

    def undetermined(self, context: Context, family: Family) -> Solvable:
        """That a map or a counterpart fails; or that of two members with the same answers y, just one holds x."""
        targets = [view.target(context) for view in self.views]
        maps = [view.mapped(context, family) for view in self.views]
        answers, others = numbered("y", len(self.views)), numbered("u", family.arity)
        failures = [all_of((family.domain, failure)) for _, _, failure in maps]
        inside, outside = [], []
        for index, counterparts in self.branches:
            require(len(counterparts) == len(self.views), "a member needs one counterpart in each view")
            branch, wd = family.branch(index), Conditions()
            answered = [branch.allowed]
            for counterpart, target, (where, image, _), y in zip(counterparts, targets, maps, answers, strict=True):
                holds = counterpart.holding(context, branch, target, image, wd)
                answered.append(iff(all_of((where, holds)), sign_atoms(y.term)[0]))
            failures.append(all_of((branch.allowed, wd.failure)))
            inside.append(all_of((*answered, branch.member)))
            outside.append(all_of((*answered, negate(branch.member))))
        other = family.at(any_of(outside), None, [symbol.term for symbol in others])
        variables = (*family.point, *numbered("t", family.arity), *others, *answers)
        return Solvable(variables, any_of((*failures, all_of((family.domain, any_of(inside), other)))))


def require_determined(context: Context, family: Family, subfamilies: Sequence[Subfamily]) -> None:
    """Each member lies in one of the subfamilies, and each of those is determined by its views."""
    listed = sorted(index for subfamily in subfamilies for index, _ in subfamily.branches)
    require(listed == list(range(len(family.branches))), "each branch of the family should be listed once")
    for subfamily in subfamilies:
        subfamily.argument.refute(context, subfamily.undetermined(context, family))
