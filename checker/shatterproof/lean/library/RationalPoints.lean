import Existentials
import Witness

/-!
# Labellings of rational points that no member gives

The checker knows only whole coefficients. So a rational point is an unknown point, fixed by equations.
-/

namespace Shatterproof

/-- The first `d` coordinates of the unknown points are as listed. -/
def fixedAt (d : Nat) (points : List (List Rat)) : Condition :=
  .allBelow points.length fun k => .allBelow d fun j =>
    let q := (points.getD k []).getD j 0
    .atom (.eq (.mul (.num q.den) (unknownPoint k j)) (if q.num < 0 then .neg (.num q.num.natAbs) else .num q.num.natAbs))

open Lean.Grind Existential

variable {K : Type} [Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

theorem holds_fixedAt (d : Nat) (points : List (List Rat)) (T : Nat → Nat → K) :
    (fixedAt d points).Holds (trial (fun k => point (points.getD k [])) T) := by
  refine Formula.holds_allBelow.2 fun k _ => Formula.holds_allBelow.2 fun j _ => ?_
  simp only [Formula.Eval, Comparison.Holds, Term.eval, eval_unknownPoint, point, Field.NormNum.ofRat]
  generalize (points.getD k []).getD j 0 = q
  rw [CommSemiring.mul_comm, Semiring.ofNat_eq_natCast, Field.div_mul_cancel (Field.natCast_ne_zero q.den_nz)]
  split
  · exact (congrArg _ (show q.num = -q.num.natAbs by omega)).trans
      ((Ring.intCast_neg _).trans (congrArg _ (Ring.intCast_ofNat q.num.natAbs)))
  · exact (congrArg _ (show q.num = q.num.natAbs by omega)).trans (Ring.intCast_ofNat q.num.natAbs)

theorem not_realizes_of_impossible {V : View} {points : List (List Rat)} {inside outside : List Nat}
    (refuted : ((fixedAt V.dimension points).and (realizes V inside outside (unknownMember 0))).Impossible K) :
    ¬ Realizes (V.family K) (inside.map fun k => point (points.getD k [])) (outside.map fun k => point (points.getD k [])) :=
  fun realized =>
    have ⟨_, witnessed, holds⟩ := expresses_realizes (P := fun k => (point (points.getD k []) : Nat → K)) V inside outside
    have ⟨t, witness⟩ := witnessed.1 realized
    refuted _ ⟨holds_fixedAt _ _ fun _ => t, (holds _ _).2 (by simpa only [eval_unknownMember] using witness)⟩

end Shatterproof
