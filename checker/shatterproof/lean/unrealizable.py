"""Labellings of rational points that no member gives, as in RationalPoints.lean."""

from shatterproof.kernel.api import Accepted, Realizes, Unrealizable, numbered
from shatterproof.lean import existentials
from shatterproof.lean.brackets import listed
from shatterproof.lean.development import Development, proves
from shatterproof.lean.existentials import fixed_at, fixing_identities, unknown_member, unknown_point, values_of
from shatterproof.lean.signs import argument_against, refutation, replayed
from shatterproof.lean.trials import member_variable
from shatterproof.lean.witnesses import points_text


@proves(Unrealizable)
def by_signs(dev: Development, fact: Unrealizable, accepted: Accepted | None) -> str:
    family, both = fact.subject, fact.inside + fact.outside
    view, points = dev.view(family), list(map(existentials.rational_coordinates, both))
    inside, outside = range(len(fact.inside)), range(len(fact.inside), len(points))
    fixed = (("all", *(fixed_at(unknown_point(k, i), x) for i, x in enumerate(p))) for k, p in enumerate(points))
    realized = existentials.realizes(family, inside, outside, unknown_member(0))
    goal = Realizes(family, fact.inside, fact.outside)
    lemmas = replayed(dev, goal, argument_against(dev, goal))[0]
    lemmas.identities += fixing_identities(realized, values_of(enumerate(points)))
    numbering = {t: member_variable(0, i) for i, t in enumerate(numbered("t", family.arity))}
    dev.need("RationalPoints")
    realized_text = f"Existential.realizes {view} {listed(inside)} {listed(outside)} (unknownMember 0)"
    condition = f"Formula.and (fixedAt {view}.dimension {points_text(both)}) ({realized_text})"
    refuted = refutation(dev, condition, ("and", ("all", *fixed), realized), lemmas, numbering)
    return f"not_realizes_of_impossible {refuted}"
