/-!
# Pseudo-angles

An ordered field has no angles, but quarter turns can be counted. The direction of `(1 - r, r)`, for `0 ≤ r < 1`, has
the pseudo-angle `r`, and each quarter turn anticlockwise adds 1. Like an angle, it is known only up to whole turns.
-/

namespace Shatterproof

open Lean.Grind

attribute [local instance] Ring.intCast

variable {K : Type} [Lean.Grind.Field K] {u v : K × K} {θ φ : K} {j k : Int}

/-- Positive if `v` points to the left of `u`. -/
def cross (u v : K × K) : K := u.1 * v.2 - u.2 * v.1

/-- The vector after `k` quarter turns anticlockwise. -/
def rotate (k : Int) (v : K × K) : K × K :=
  if k % 4 = 0 then v else if k % 4 = 1 then (-v.2, v.1) else if k % 4 = 2 then (-v.1, -v.2) else (v.2, -v.1)

theorem rotate_congr (h : j % 4 = k % 4) (v : K × K) : rotate j v = rotate k v := by simp only [rotate, h]

private theorem emod_four (k : Int) : k % 4 = 0 ∨ k % 4 = 1 ∨ k % 4 = 2 ∨ k % 4 = 3 := by omega

theorem rotate_rotate (j k : Int) (v : K × K) : rotate j (rotate k v) = rotate (j + k) v := by
  unfold rotate
  rw [Int.add_emod]
  rcases emod_four j with a | a | a | a <;> rcases emod_four k with b | b | b | b <;>
    simp only [a, b, Int.reduceAdd, Int.reduceMod, Int.reduceEq, ↓reduceIte, AddCommGroup.neg_neg]

theorem cross_rotate (k : Int) (u v : K × K) : cross (rotate k u) (rotate k v) = cross u v := by
  unfold rotate cross; grind only

variable [LE K] [LT K]

/-- `θ` is a pseudo-angle of `v`. The zero vector has them all. -/
def HasAngle (v : K × K) (θ : K) : Prop :=
  ∃ (k : Int) (s r : K), 0 ≤ s ∧ 0 ≤ r ∧ r < 1 ∧ θ = k + r ∧ v = rotate k (s * (1 - r), s * r)

theorem HasAngle.rotate (h : HasAngle v θ) (same : j % 4 = k % 4) : HasAngle (rotate k v) (θ + j) := by
  obtain ⟨q, s, r, hs, low, high, rfl, rfl⟩ := h
  exact ⟨j + q, s, r, hs, low, high, by rw [Ring.intCast_add]; grind only, by rw [← rotate_congr same, rotate_rotate]⟩

theorem HasAngle.add_four (h : HasAngle v θ) : HasAngle v (θ + 4) :=
  Ring.intCast_ofNat (α := K) 4 ▸ h.rotate (j := 4) (k := 0) rfl

theorem HasAngle.sub_four (h : HasAngle v θ) : HasAngle v (θ - 4) := by
  have : HasAngle v _ := h.rotate (j := -4) (k := 0) rfl
  rwa [Ring.intCast_neg, Ring.intCast_ofNat, ← Ring.sub_eq_add_neg] at this

variable [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

theorem exists_hasAngle (v : K × K) : ∃ θ, HasAngle v θ := by
  have first {x y : K} (hx : 0 < x) (hy : 0 ≤ y) (k : Int) (e : v = rotate k (x, y)) : ∃ θ, HasAngle v θ := by
    have pos : 0 < x + y := by grind only
    have inverse := Field.IsOrdered.inv_pos_iff.2 pos
    have one := Field.mul_inv_cancel (Preorder.ne_of_gt pos)
    have rest : 1 - y * (x + y)⁻¹ = x * (x + y)⁻¹ := by grind only
    refine ⟨_, k, x + y, y * (x + y)⁻¹, Std.le_of_lt pos, OrderedRing.mul_nonneg hy (Std.le_of_lt inverse),
      OrderedAdd.sub_pos_iff.1 (rest ▸ OrderedRing.mul_pos hx inverse), rfl, e.trans (congrArg _ (Prod.ext ?_ ?_))⟩ <;>
      grind only
  have back (k : Int) : v = rotate k (rotate (-k) v) := by rw [rotate_rotate, Int.add_right_neg]; rfl
  obtain ⟨x, y⟩ := v
  have : 0 < x ∧ 0 ≤ y ∨ 0 < y ∧ 0 ≤ -x ∨ 0 < -x ∧ 0 ≤ -y ∨ 0 < -y ∧ 0 ≤ x ∨ x = 0 ∧ y = 0 := by
    clear first back; grind only
  rcases this with h | h | h | h | ⟨rfl, rfl⟩
  · exact first h.1 h.2 0 (back 0)
  · exact first h.1 h.2 1 (back 1)
  · exact first h.1 h.2 2 (back 2)
  · exact first h.1 h.2 3 (back 3)
  · exact ⟨_, 0, 0, 0, Std.le_refl _, Std.le_refl _, OrderedRing.zero_lt_one, rfl, by simp only [Semiring.zero_mul]; rfl⟩

/-- Up to whole turns, `θ + k` lies within one turn after `φ`. -/
theorem HasAngle.exists_between (h : HasAngle v θ) (h' : HasAngle u φ) (k : Int) :
    ∃ j : Int, j % 4 = k % 4 ∧ φ ≤ θ + j ∧ θ + j < φ + 4 := by
  obtain ⟨q, -, r, -, _, _, rfl, -⟩ := h
  obtain ⟨q', -, r', -, _, _, rfl, -⟩ := h'
  have ⟨m, low, high⟩ : ∃ m : Int, q' + r' ≤ q + r + m ∧ q + r + m < q' + r' + 1 := by
    by_cases r' ≤ r
    · exact ⟨q' - q, by rw [Ring.intCast_sub]; grind only⟩
    · exact ⟨q' - q + 1, by rw [Ring.intCast_add, Ring.intCast_sub, Ring.intCast_one]; grind only⟩
  refine ⟨m + (k - m) % 4, by omega, ?_⟩
  rcases emod_four (k - m) with e | e | e | e <;> rw [e, Ring.intCast_add, Ring.intCast_ofNat] <;> clear e <;> grind only

theorem HasAngle.exists_after (h : HasAngle u φ) (v : K × K) : ∃ θ, HasAngle v θ ∧ φ ≤ θ ∧ θ < φ + 4 :=
  have ⟨_, angle⟩ := exists_hasAngle v
  have ⟨_, whole, between⟩ := angle.exists_between h 0
  ⟨_, angle.rotate whole, between⟩

/-- A vector at most half a turn after another does not point to its right. -/
theorem HasAngle.cross_nonneg (hu : HasAngle u θ) (hv : HasAngle v φ) (low : θ ≤ φ) (high : φ ≤ θ + 2) :
    0 ≤ cross u v := by
  obtain ⟨q, s, r, hs, r0, r1, rfl, rfl⟩ := hu
  obtain ⟨q', s', r', hs', r0', r1', rfl, rfl⟩ := hv
  obtain ⟨d, rfl⟩ : ∃ d, q' = q + d := ⟨q' - q, by omega⟩
  rw [Ring.intCast_add] at low high
  have := OrderedRing.lt_of_intCast_lt_intCast (R := K) (-1) d (by rw [Ring.intCast_neg_one]; grind only)
  have := OrderedRing.lt_of_intCast_lt_intCast (R := K) d 3 (by rw [Ring.intCast_ofNat]; grind only)
  have scaled {x c : K} (h : 0 ≤ x) (e : s * s' * x = c) : 0 ≤ c :=
    e ▸ OrderedRing.mul_nonneg (OrderedRing.mul_nonneg hs hs') h
  rw [← rotate_rotate, cross_rotate]
  obtain rfl | rfl | rfl : d = 0 ∨ d = 1 ∨ d = 2 := by omega
  all_goals
    rw [Ring.intCast_ofNat] at low high
    simp only [cross, Shatterproof.rotate, Int.reduceMod, Int.reduceEq, ↓reduceIte]
  · exact scaled (x := r' - r) (by grind only) (by grind only)
  · exact scaled (Semiring.add_zero (0 : K) ▸ OrderedAdd.add_le_add (OrderedRing.mul_nonneg r0 r0')
      (Std.le_of_lt (OrderedRing.mul_pos (OrderedAdd.sub_pos_iff.2 r1) (OrderedAdd.sub_pos_iff.2 r1')))) (by grind only)
  · exact scaled (x := r - r') (by grind only) (by grind only)

/-- A vector that points to the left of another is less than half a turn after it. -/
theorem HasAngle.lt_of_cross_pos (hu : HasAngle u θ) (hv : HasAngle v φ) (left : 0 < cross u v) (low : θ ≤ φ + 2)
    (high : φ ≤ θ + 4) : θ < φ ∧ φ < θ + 2 := by
  have right : ¬ 0 ≤ cross v u := by unfold cross at *; grind only
  have := fun h => right (hv.cross_nonneg hu h low)
  have := fun h => right (hv.cross_nonneg hu.add_four high h)
  clear hu hv left right
  grind only

end Shatterproof
