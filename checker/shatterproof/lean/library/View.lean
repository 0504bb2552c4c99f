import Basic
import Polynomial

/-!
# Polynomial families as data

A view of a family lists its domain, and for each choice of the finite parameters a constraint and a condition for
membership. Points and parameters are sequences of numbers.
-/

namespace Shatterproof

/-- The members for one choice of the finite parameters. -/
structure Branch where
  allowed : Condition
  member : Condition

/-- A family of subsets of space. The first `dimension` variables are the point, and the rest are the parameters. -/
structure View where
  dimension : Nat
  domain : Condition
  branches : List Branch

/-- The first `d` values of `p`, followed by those of `t`. -/
def join {α : Type} (d : Nat) (p t : Nat → α) (i : Nat) : α := if i < d then p i else t (i - d)

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K]

/-- The point lies in the domain. -/
def View.Contains (V : View) (p : Nat → K) : Prop := V.domain.Holds (join V.dimension p fun _ => 0)

/-- The parameters meet the constraint. -/
def View.Allows (V : View) (b : Branch) (t : Nat → K) : Prop := b.allowed.Holds (join V.dimension (fun _ => 0) t)

/-- The member with these parameters holds the point. -/
def View.Holds (V : View) (b : Branch) (t p : Nat → K) : Prop := b.member.Holds (join V.dimension p t)

/-- The family that a view describes. -/
def View.family (V : View) (K : Type) [Lean.Grind.Field K] [LE K] [LT K] : Family (Nat → K) where
  ground := V.Contains
  member A := ∃ b ∈ V.branches, ∃ t, V.Allows b t ∧ ∀ p, A p ↔ V.Holds b t p

theorem View.cuts_iff {V : View} {n mask : Nat} {P : Nat → Nat → K} :
    Cuts (V.family K) n P mask ↔ ∃ b ∈ V.branches, ∃ t, V.Allows b t ∧ ∀ i < n, (V.Holds b t (P i) ↔ mask.testBit i) :=
  ⟨fun ⟨_, ⟨b, hb, t, allowed, same⟩, cut⟩ => ⟨b, hb, t, allowed, fun i hi => (same _).symm.trans (cut i hi)⟩,
    fun ⟨b, hb, t, allowed, cut⟩ => ⟨_, ⟨b, hb, t, allowed, fun _ => Iff.rfl⟩, cut⟩⟩

end Shatterproof
