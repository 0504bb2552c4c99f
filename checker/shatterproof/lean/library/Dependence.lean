/-!
# Linear dependence

Finite sums, and the theorem that more vectors than their length are linearly dependent.
-/

namespace Shatterproof

variable {K : Type} [Lean.Grind.Field K]

/-- The sum of `f i` over `i < n`. -/
def sumTo : Nat → (Nat → K) → K
  | 0, _ => 0
  | n + 1, f => sumTo n f + f n

theorem sumTo_congr {n : Nat} {f g : Nat → K} (h : ∀ i, i < n → f i = g i) : sumTo n f = sumTo n g := by
  induction n with
  | zero => rfl
  | succ n ih => rw [sumTo, sumTo, ih fun i hi => h i (by omega), h n (by omega)]

theorem sumTo_zero (n : Nat) : sumTo n (fun _ => (0 : K)) = 0 := by
  induction n <;> simp only [sumTo, Lean.Grind.Semiring.add_zero, *]

theorem sumTo_add (n : Nat) (f g : Nat → K) : sumTo n (fun i => f i + g i) = sumTo n f + sumTo n g := by
  induction n <;> simp only [sumTo, *] <;> grind

theorem sumTo_mul (n : Nat) (f : Nat → K) (c : K) : sumTo n (fun i => f i * c) = sumTo n f * c := by
  induction n <;> simp only [sumTo, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.right_distrib, *]

theorem sumTo_single {n k : Nat} (h : k < n) (c : K) : sumTo n (fun i => if i = k then c else 0) = c := by
  induction n with
  | zero => omega
  | succ n ih =>
    by_cases hk : n = k
    · rw [sumTo, if_pos hk, sumTo_congr (g := fun _ => 0) fun i hi => if_neg (by omega), sumTo_zero]
      exact Lean.Grind.AddCommMonoid.zero_add c
    · rw [sumTo, if_neg hk, ih (by omega), Lean.Grind.Semiring.add_zero]

/-- More vectors than their length are linearly dependent. Entry `j` of vector `i` is `v i j`.

By Gaussian elimination: the last vector is zero, or it clears one coordinate of all the others. -/
theorem exists_dependence (n d : Nat) (h : d < n) (v : Nat → Nat → K) :
    ∃ c : Nat → K, (∃ i, i < n ∧ c i ≠ 0) ∧ ∀ j, j < d → sumTo n (fun i => c i * v i j) = 0 := by
  induction n generalizing d v with
  | zero => omega
  | succ n ih =>
    have extend (c : Nat → K) (a : K) (j : Nat) :
        sumTo (n + 1) (fun i => (if i = n then a else c i) * v i j) = sumTo n (fun i => c i * v i j) + a * v n j := by
      rw [sumTo, if_pos rfl, sumTo_congr fun i hi => by rw [if_neg (by omega)]]
    by_cases pivot : ∃ p, p < d ∧ v n p ≠ 0
    · obtain ⟨p, hp, hv⟩ := pivot
      let cleared i j := v i j + v i p * -((v n p)⁻¹ * v n j)
      obtain ⟨c, ⟨i, hi, hc⟩, sums⟩ := ih (d - 1) (by omega) fun i j => cleared i (if j = p then d - 1 else j)
      refine ⟨fun i => if i = n then -(sumTo n (fun i => c i * v i p) * (v n p)⁻¹) else c i,
        ⟨i, by omega, by simpa only [if_neg (Nat.ne_of_lt hi)] using hc⟩, fun j hj => ?_⟩
      rw [extend]
      by_cases hjp : j = p
      · have := Lean.Grind.Field.inv_mul_cancel hv
        subst hjp
        grind
      · have : sumTo n (fun i => c i * cleared i j) = 0 := by
          by_cases last : j = d - 1
          · simpa only [if_true, last] using sums p (by omega)
          · simpa only [if_neg hjp] using sums j (by omega)
        simp only [cleared, Lean.Grind.Semiring.left_distrib, ← Lean.Grind.Semiring.mul_assoc, sumTo_add,
          sumTo_mul] at this
        grind
    · refine ⟨fun i => if i = n then 1 else 0, ⟨n, by omega, ?_⟩, fun j hj => ?_⟩
      · simpa only [if_true] using Lean.Grind.Field.zero_ne_one.symm
      · have : v n j = 0 := Classical.byContradiction fun hv => pivot ⟨j, hj, hv⟩
        simp only [extend, this, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.mul_zero, sumTo_zero,
          Lean.Grind.Semiring.add_zero]

end Shatterproof
