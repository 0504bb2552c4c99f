import Parts
import Sorted

/-!
# Upper bounds by alternation

Sort the points by a key, and label them in and out by turns. A part that misses many of the outside points follows
the labels along a shorter list. `first` and `last` are 1 if the list begins, or ends, with an inside point, and else 0.
-/

namespace Shatterproof

/-- Along points of rising key, a part misses one more than its capacity, and holds the points between them. -/
def View.alternates (V : View) (key : Term) (first last : Nat) (b : Branch) (p : Condition × Nat) : Condition :=
  .and (.allBelow (first + 2 * p.2 + 1 + last) fun j => .allBelow j fun i => key.leAt i j)
    (V.givesAt b p.1 0 (first + 2 * p.2 + 1 + last) fun i => (i + first) % 2 == 1)

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] [Std.IsLinearOrder K] {V : View} {n first last : Nat} {key : Term}

/-- The parts of one member are too few for the outside points. -/
theorem View.not_givesAll_of_alternation {parts : List (List (Condition × Nat))}
    (h : (V.partsFailure (V.alternates key first last) parts).Impossible K)
    (many : (1 < n ∧ first ≤ 1 ∧ last ≤ 1) ∧ ∀ ps ∈ parts, first + 2 * (ps.map (·.2)).sum + 1 + last ≤ n)
    (P : Nat → Nat → K) : ¬ GivesAll (V.family K) n P := fun all => by
  have ⟨sizes, enough⟩ := many
  have ⟨τ, lt, sorted⟩ := (isTotalBelow_le (fun i => key.eval (P i)) n).exists_sorted
  have ⟨b, ps, t, pair, allowed, inside, outside⟩ := V.exists_parts h
    ((all.comp lt fun i j a b => (sorted i j a b).1).gives fun i => (i + first) % 2 = 1) (k := 1 - first) (by omega) (by omega)
  have enough := enough ps (List.of_mem_zip pair).2
  have ⟨p, mem, σ, increasing, met⟩ := exists_overloaded _ (·.2) ps
    (fun d _ => outside (first + 2 * d) (by omega) (by omega)) (Nat.lt_succ_self _)
  let q i := if i < first then 0 else first + 2 * σ ((i - first) / 2) + (i - first) % 2
  have spec i : i < first ∧ q i = 0 ∨ first ≤ i ∧ q i = first + 2 * σ ((i - first) / 2) + (i - first) % 2 := by
    unfold q; split <;> omega
  have below i (hi : i < first + 2 * p.2 + 1 + last) : q i < n := by
    have := (met ((i - first) / 2) (by omega)).1
    have := (met p.2 (Nat.le_refl _)).1
    have := increasing ((i - first) / 2) p.2
    have := spec i
    omega
  refine (inside p mem).1 (trial (fun i => P (τ (q i))) fun _ => t) ⟨Formula.holds_allBelow.2 fun j hj =>
    Formula.holds_allBelow.2 fun i hi => Term.holds_leAt.2 (sorted _ _ ?_ (below j hj)).2, holds_givesAt allowed fun i hi => ?_⟩
  · have := increasing ((i - first) / 2) ((j - first) / 2)
    have := @congrArg _ _ ((i - first) / 2) ((j - first) / 2) σ
    have := spec i
    have := spec j
    omega
  · have := spec i
    rw [beq_iff_eq]
    refine ⟨fun held => Decidable.byContradiction fun even => (met ((i - first) / 2) (by omega)).2 ?_,
      fun odd => (inside p mem).2 _ (below i hi) (by omega)⟩
    rwa [show first + 2 * σ ((i - first) / 2) = q i by omega]

end Shatterproof
