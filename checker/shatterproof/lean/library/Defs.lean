/-!
# Shattering, VC dimension and growth

The definitions in which claims are stated.
-/

namespace Shatterproof

/-- A family of sets: which points there are, and which sets are members. Only points of `ground` count. -/
structure Family (X : Type) where
  ground : X → Prop
  member : (X → Prop) → Prop

/-- Some member holds all of `inside` and none of `outside`. -/
def Realizes {X : Type} (F : Family X) (inside outside : List X) : Prop :=
  (∀ x ∈ inside ++ outside, F.ground x) ∧ ∃ A, F.member A ∧ (∀ x ∈ inside, A x) ∧ ∀ x ∈ outside, ¬ A x

/-- The points are distinct, and every subset `T` of them is cut out by a member. -/
def Shatters {X : Type} (F : Family X) (P : List X) : Prop :=
  P.Nodup ∧ (∀ x ∈ P, F.ground x) ∧ ∀ T : X → Prop, ∃ A, F.member A ∧ ∀ x ∈ P, (A x ↔ T x)

/-- `vc(F) ≥ n`: some `n` points are shattered. -/
def VcAtLeast {X : Type} (F : Family X) (n : Nat) : Prop := ∃ P : List X, P.length = n ∧ Shatters F P

/-- `vc(F) ≤ n`: no `n + 1` points are shattered. -/
def VcAtMost {X : Type} (F : Family X) (n : Nat) : Prop := ¬ VcAtLeast F (n + 1)

/-- `vc(F) = n`. -/
def HasVc {X : Type} (F : Family X) (n : Nat) : Prop := VcAtLeast F n ∧ VcAtMost F n

/-- For each of the points, whether `A` holds it. -/
noncomputable def trace {X : Type} (A : X → Prop) (P : List X) : List Bool :=
  P.map fun x => open Classical in decide (A x)

/-- Some member has the trace `t` on the points. -/
def IsTrace {X : Type} (F : Family X) (P : List X) (t : List Bool) : Prop := ∃ A, F.member A ∧ trace A P = t

/-- `growth(F, n) ≥ m`: some `n` points, or fewer, have `m` different traces. -/
def GrowthAtLeast {X : Type} (F : Family X) (n m : Nat) : Prop :=
  ∃ P : List X, P.length ≤ n ∧ (∀ x ∈ P, F.ground x) ∧
    ∃ ts : List (List Bool), ts.length = m ∧ ts.Nodup ∧ ∀ t ∈ ts, IsTrace F P t

/-- `growth(F, n) ≤ m`. -/
def GrowthAtMost {X : Type} (F : Family X) (n m : Nat) : Prop := ¬ GrowthAtLeast F n (m + 1)

/-- `growth(F, n) = m`. -/
def HasGrowth {X : Type} (F : Family X) (n m : Nat) : Prop := GrowthAtLeast F n m ∧ GrowthAtMost F n m

end Shatterproof
