import ConvexDefs
import Dependence

/-!
# Radon's theorem

Any `d + 2` points of `d`-space have an affine dependence. The points with positive multipliers, and the others, have
convex hulls that meet.
-/

namespace Shatterproof

open Lean.Grind

variable {K : Type} [Field K] {U W : List (K × List K)} {f : List K → K} {A B P : List (List K)}

/-- The sum of `f` over some weighted points. -/
def moment (f : List K → K) (W : List (K × List K)) : K := (W.map fun a => a.1 * f a.2).sum

theorem moment_nil : moment f [] = 0 := rfl

theorem moment_cons (a : K × List K) : moment f (a :: W) = a.1 * f a.2 + moment f W := rfl

theorem moment_one : moment (fun _ => 1) W = (W.map (·.1)).sum := by simp only [moment, Semiring.mul_one]

theorem moment_scale (c : K) : moment f (W.map fun a => (c * a.1, a.2)) = c * moment f W := by
  induction W <;> simp only [List.map, moment_nil, moment_cons, Semiring.mul_zero, Semiring.left_distrib,
    Semiring.mul_assoc, *]

theorem moment_append : moment f (U ++ W) = moment f U + moment f W := by
  induction U <;> simp only [List.nil_append, List.cons_append, moment_nil, moment_cons, AddCommMonoid.zero_add,
    Semiring.add_assoc, *]

theorem moment_range (n : Nat) (g : Nat → K × List K) :
    moment f ((List.range n).map g) = sumTo n fun i => (g i).1 * f (g i).2 := by
  induction n <;> simp only [List.range_zero, List.range_succ, List.map_append, List.map, moment_append, moment_cons,
    moment_nil, sumTo, Semiring.add_zero, *]

theorem moment_of_length_le {j : Nat} (h : ∀ p ∈ W.map (·.2), p.length ≤ j) : moment (·.getD j 0) W = 0 := by
  induction W with
  | nil => rfl
  | cons a W ih =>
    rw [List.map_cons, List.forall_mem_cons] at h
    rw [moment_cons, ih h.2, List.getD_eq_getElem?_getD, List.getElem?_eq_none h.1, Option.getD_none, Semiring.mul_zero,
      Semiring.add_zero]

theorem exists_affine_dependence {d : Nat} (many : d + 2 ≤ P.length) : ∃ W : List (K × List K), W.map (·.2) = P ∧
    (∃ a ∈ W, a.1 ≠ 0) ∧ moment (fun _ => 1) W = 0 ∧ ∀ j < d, moment (·.getD j 0) W = 0 := by
  obtain ⟨c, ⟨i, hi, nonzero⟩, sums⟩ := exists_dependence P.length (d + 1) many fun i j => (1 :: P.getD i []).getD j (0 : K)
  exact ⟨(List.range P.length).map fun i => (c i, P.getD i []), List.ext_getElem (by simp) fun i _ h => by simp [h],
    ⟨_, List.mem_map_of_mem (List.mem_range.2 hi), nonzero⟩, (moment_range _ _).trans (sums 0 (Nat.succ_pos d)),
    fun j hj => (moment_range _ _).trans (sums (j + 1) (Nat.succ_lt_succ hj))⟩

theorem mem_splits_cons {X : Type} {x : X} {L : List X} {s : List X × List X} :
    s ∈ splits (x :: L) ↔ ∃ t ∈ splits L, s = (x :: t.1, t.2) ∨ s = (t.1, x :: t.2) := by
  simp only [splits, List.mem_flatMap, List.mem_cons, List.not_mem_nil, or_false]

theorem mem_append_of_mem_splits {X : Type} {L : List X} {s : List X × List X} (h : s ∈ splits L) (x : X) :
    x ∈ s.1 ++ s.2 ↔ x ∈ L := by
  induction L generalizing s with
  | nil => rw [List.mem_singleton.1 h]; rfl
  | cons y L ih =>
    obtain ⟨t, ht, rfl | rfl⟩ := mem_splits_cons.1 h <;>
      simp only [List.mem_cons, ← ih ht, List.mem_append, _root_.or_assoc, or_left_comm]

variable [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

/-- Weights for two lists of points that have the same positive total, and the same first `d` moments. -/
structure Balance (d : Nat) (U W : List (K × List K)) : Prop where
  left : ∀ a ∈ U, 0 ≤ a.1
  right : ∀ a ∈ W, 0 ≤ a.1
  pos : 0 < moment (fun _ => 1) U
  total : moment (fun _ => 1) U = moment (fun _ => 1) W
  moments : ∀ j < d, moment (·.getD j 0) U = moment (·.getD j 0) W

theorem inHull_of_weights (nonneg : ∀ a ∈ W, 0 ≤ a.1) (pos : 0 < moment (fun _ => 1) W) :
    InHull (W.map (·.2)) fun j => (moment (fun _ => 1) W)⁻¹ * moment (·.getD j 0) W := by
  refine ⟨W.map fun a : K × List K => ((moment (fun _ => 1) W)⁻¹ * a.1, a.2), List.map_map, List.forall_mem_map.2 fun a ha => ?_, ?_,
    fun j => moment_scale (W := W) (f := fun p : List K => p.getD j 0) _⟩
  · exact OrderedRing.mul_nonneg (Preorder.le_of_lt (Field.IsOrdered.inv_pos_iff.2 pos)) (nonneg a ha)
  · rw [← moment_one, moment_scale, Field.inv_mul_cancel (Preorder.ne_of_gt pos)]

/-- The weights need not add up to 1. -/
theorem hullsMeet_iff_balance {d : Nat} (lengths : ∀ p ∈ A ++ B, p.length = d) :
    HullsMeet A B ↔ ∃ U W, U.map (·.2) = A ∧ W.map (·.2) = B ∧ Balance d U W := by
  constructor
  · rintro ⟨x, ⟨U, hU, left, one, mean⟩, W, hW, right, one', mean'⟩
    rw [← moment_one] at one one'
    exact ⟨U, W, hU, hW, left, right, one.symm ▸ OrderedRing.zero_lt_one, one.trans one'.symm,
      fun j _ => (mean j).trans (mean' j).symm⟩
  · rintro ⟨U, W, rfl, rfl, h⟩
    refine ⟨_, inHull_of_weights h.left h.pos, ?_⟩
    have (j : Nat) : moment (·.getD j 0) U = moment (·.getD j 0) W := by
      refine (Nat.lt_or_ge j d).elim (h.moments j) fun le => ?_
      rw [moment_of_length_le fun p hp => lengths p (List.mem_append_left _ hp) ▸ le,
        moment_of_length_le fun p hp => lengths p (List.mem_append_right _ hp) ▸ le]
    simpa only [this, h.total] using inHull_of_weights h.right (h.total ▸ h.pos)

/-- Weights of both signs split into a positive and a negative part. -/
theorem exists_parts (C : List (K × List K)) : ∃ U W, (U.map (·.2), W.map (·.2)) ∈ splits (C.map (·.2)) ∧
    (∀ a ∈ U, 0 ≤ a.1) ∧ (∀ a ∈ W, 0 ≤ a.1) ∧ (∀ f, moment f U = moment f C + moment f W) ∧
    0 ≤ moment (fun _ => 1) U + moment (fun _ => 1) W ∧
    ((∃ a ∈ C, a.1 ≠ 0) → 0 < moment (fun _ => 1) U + moment (fun _ => 1) W) := by
  induction C with
  | nil => exact ⟨[], [], .head _, nofun, nofun, fun _ => (Semiring.add_zero _).symm,
      Std.le_of_eq (Semiring.add_zero _).symm, nofun⟩
  | cons a C ih =>
    obtain ⟨U, W, split, left, right, moments, nonneg, pos⟩ := ih
    simp only [List.mem_cons, exists_eq_or_imp]
    generalize (∃ a ∈ C, a.1 ≠ 0) = nontrivial at pos
    rcases Std.le_total (a := 0) (b := a.1) with sign | sign
    · refine ⟨a :: U, W, mem_splits_cons.2 ⟨_, split, .inl rfl⟩, List.forall_mem_cons.2 ⟨sign, left⟩, right,
        fun f => by simp only [moment_cons, moments, Semiring.add_assoc], ?_⟩
      clear left right moments split
      simp only [moment_cons, Semiring.mul_one]
      grind only
    · refine ⟨U, (-a.1, a.2) :: W, mem_splits_cons.2 ⟨_, split, .inr rfl⟩, left,
        List.forall_mem_cons.2 ⟨OrderedAdd.neg_nonneg_iff.2 sign, right⟩, fun f => ?_, ?_⟩ <;>
        have := moments <;> clear left right moments split
      · simp only [moment_cons, this]
        clear this pos nonneg sign
        grind only
      · clear this
        simp only [moment_cons, Semiring.mul_one]
        grind only

/-- Radon's theorem. -/
theorem hasRadonPartition {d : Nat} (lengths : ∀ p ∈ P, p.length = d) (many : d + 2 ≤ P.length) : HasRadonPartition P := by
  obtain ⟨C, rfl, nontrivial, total, sums⟩ := exists_affine_dependence many
  obtain ⟨U, W, split, left, right, moments, -, pos⟩ := exists_parts C
  have same : moment (fun _ => 1) U = moment (fun _ => 1) W := by rw [moments, total, AddCommMonoid.zero_add]
  refine ⟨_, split, (hullsMeet_iff_balance fun p hp => lengths p ((mem_append_of_mem_splits split p).1 hp)).2
    ⟨U, W, rfl, rfl, left, right, ?_, same, fun j hj => by rw [moments, sums j hj, AddCommMonoid.zero_add]⟩⟩
  have := pos nontrivial
  clear lengths pos nontrivial sums split left right moments
  grind only

theorem IsConfig.hasRadonPartition {n d : Nat} (config : IsConfig n d P) (many : d + 2 ≤ n) : HasRadonPartition P :=
  Shatterproof.hasRadonPartition config.2.2 (config.1 ▸ many)

end Shatterproof
