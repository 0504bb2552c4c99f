import Labellings

/-!
# Sorting numbered points
-/

namespace Shatterproof

/-- The numbers below `n` can be put in the order of a total relation: a least one first, and then the others. -/
theorem IsTotalBelow.exists_sorted {R : Nat → Nat → Prop} {n : Nat} (h : IsTotalBelow R n) :
    ∃ σ : Nat → Nat, (∀ i < n, σ i < n) ∧ ∀ i j, i < j → j < n → σ i ≠ σ j ∧ R (σ i) (σ j) := by
  induction n generalizing R with
  | zero => exact ⟨id, nofun, nofun⟩
  | succ n ih =>
    have ⟨e, he, least⟩ := h.exists_least (Nat.succ_pos n)
    let skip i := if i < e then i else i + 1
    have spec i : i < e ∧ skip i = i ∨ e ≤ i ∧ skip i = i + 1 := by unfold skip; split <;> omega
    have below i (hi : i < n) : skip i < n + 1 := by have := spec i; omega
    have ⟨σ, lt, sorted⟩ := ih (h.comp skip below)
    refine ⟨fun | 0 => e | i + 1 => skip (σ i), fun | 0, _ => he | i + 1, hi => below _ (lt i (by omega)), ?_⟩
    rintro (_ | i) (_ | j) hij hj <;> dsimp only
    · omega
    · exact ⟨by have := spec (σ j); omega, least _ (below _ (lt j (by omega)))⟩
    · omega
    · exact (sorted i j (by omega) (by omega)).imp_left fun ne => by have := spec (σ i); have := spec (σ j); omega

end Shatterproof
