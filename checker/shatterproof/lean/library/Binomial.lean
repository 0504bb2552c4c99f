import SystemDefs

/-!
# Binomial coefficients, their sums, and powers

Pascal's rule and the usual estimates, first for natural numbers and then for the integers in which claims are stated.
-/

namespace Shatterproof

section Nat

variable {n m k j : Nat}

theorem choose_zero_succ : choose 0 (k + 1) = 0 := by simp [choose]

private def pascal : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => pascal n k + pascal n (k + 1)

private theorem pascal_succ_mul : (pascal n (k + 1) : Int) * (k + 1) = pascal n k * (n - k) := by
  induction n generalizing k with
  | zero => cases k <;> simp [pascal]
  | succ n ih =>
    cases k with
    | zero => have := @ih 0; simp [pascal] at this ⊢; omega
    | succ k => have := @ih k; have := @ih (k + 1); simp only [pascal]; grind

private theorem choose_eq_pascal : choose n k = pascal n k := by
  induction k with
  | zero => simp [choose, pascal]
  | succ k ih =>
    have := congrArg Int.toNat (@pascal_succ_mul n k)
    have split (a : Nat) (b : Int) : (a * b).toNat = a * b.toNat := by
      rcases Int.le_total 0 b with h | h
      · rw [Int.toNat_mul (by omega) h]; rfl
      · rw [Int.toNat_of_nonpos h, Int.toNat_of_nonpos (Int.mul_nonpos_of_nonneg_of_nonpos (by omega) h)]; rfl
    rw [split, split, Int.toNat_sub] at this
    rw [choose, ih, ← this]
    exact Nat.mul_div_cancel _ k.succ_pos

theorem choose_succ_succ : choose (n + 1) (k + 1) = choose n k + choose n (k + 1) := by
  simp only [choose_eq_pascal, pascal]

theorem choose_succ_mul : (choose n (k + 1) : Int) * (k + 1) = choose n k * (n - k) := by
  simp only [choose_eq_pascal, pascal_succ_mul]

/-- The number of subsets of `n` points that have fewer than `k`. -/
def chooseSum (n : Nat) : (k : Nat) → Nat
  | 0 => 0
  | k + 1 => chooseSum n k + choose n k

theorem chooseSum_zero_succ : chooseSum 0 (k + 1) = 1 := by
  induction k with
  | zero => rfl
  | succ k ih => rw [chooseSum, ih, choose_zero_succ]

theorem chooseSum_succ_succ : chooseSum (n + 1) (k + 1) = chooseSum n (k + 1) + chooseSum n k := by
  induction k with
  | zero => rfl
  | succ k ih => rw [chooseSum, ih, choose_succ_succ]; simp only [chooseSum]; omega

theorem chooseSum_mono (hn : n ≤ m) (hk : k ≤ j) : chooseSum n k ≤ chooseSum m j := by
  refine Nat.le_trans (m := chooseSum m k) ?_ ?_
  · induction hn with
    | refl => exact Nat.le_refl _
    | step _ ih => cases k with
      | zero => exact Nat.le_refl _
      | succ k => rw [chooseSum_succ_succ]; omega
  · induction hk with
    | refl => exact Nat.le_refl _
    | step _ ih => rw [chooseSum]; omega

theorem chooseSum_vs_two_pow : (n < k → chooseSum n k = 2 ^ n) ∧ (k ≤ n → chooseSum n k < 2 ^ n) := by
  induction n generalizing k with
  | zero => cases k with
    | zero => decide
    | succ k => rw [chooseSum_zero_succ]; omega
  | succ n ih => cases k with
    | zero => exact ⟨nofun, fun _ => Nat.two_pow_pos _⟩
    | succ k => have := @ih k; have := @ih (k + 1); rw [chooseSum_succ_succ]; omega

/-- An estimate by powers passes from one row to the next. -/
private theorem pow_succ_add_pow_le (n k : Nat) : n ^ (k + 1) + n ^ k ≤ (n + 1) ^ (k + 1) :=
  Nat.mul_le_mul_right (n + 1) (Nat.pow_le_pow_left n.le_succ k)

theorem chooseSum_le_succ_pow : chooseSum n (k + 1) ≤ (n + 1) ^ k := by
  induction n generalizing k with
  | zero => simp [chooseSum_zero_succ]
  | succ n ih => cases k with
    | zero => exact Nat.le_refl _
    | succ k =>
      have := @ih k; have := @ih (k + 1); have := pow_succ_add_pow_le (n + 1) k
      rw [chooseSum_succ_succ]; omega

theorem chooseSum_le_pow_add_one : chooseSum n (k + 1) ≤ n ^ k + 1 := by
  induction n generalizing k with
  | zero => simp [chooseSum_zero_succ]
  | succ n ih => cases k with
    | zero => exact Nat.le_succ _
    | succ k =>
      have := @ih (k + 1); have := @chooseSum_le_succ_pow n k
      have := Nat.mul_le_mul_right n (Nat.pow_le_pow_left (Nat.le_add_right n 1) k)
      rw [chooseSum_succ_succ, Nat.pow_succ (n + 1), Nat.mul_add]; rw [Nat.pow_succ] at *; omega

theorem chooseSum_le_pow (hn : 2 ≤ n) (hk : 2 ≤ k) : chooseSum n (k + 1) ≤ n ^ k := by
  obtain ⟨k, rfl⟩ : ∃ j, k = j + 1 := ⟨k - 1, by omega⟩
  obtain ⟨n, rfl⟩ : ∃ m, n = m + 1 := ⟨n - 1, by omega⟩
  have := @chooseSum_le_pow_add_one n (k + 1); have := @chooseSum_le_succ_pow n k
  have := Nat.mul_lt_mul_of_pos_right (Nat.pow_lt_pow_left (Nat.lt_add_one n) (n := k) (by omega)) (k := n) (by omega)
  rw [chooseSum_succ_succ, Nat.pow_succ (n + 1), Nat.mul_add]; rw [Nat.pow_succ] at *; omega

end Nat

theorem mem_integers {a b x : Int} : x ∈ integers a b ↔ a ≤ x ∧ x ≤ b := by
  simp only [integers, List.mem_map, List.mem_range]
  exact ⟨fun ⟨i, _, _⟩ => by omega, fun _ => ⟨(x - a).toNat, by omega, by omega⟩⟩

theorem nodup_integers {a b : Int} : (integers a b).Nodup :=
  List.pairwise_map.2 (List.nodup_range.imp fun _ => by omega)

theorem length_integers {n : Int} : (integers 1 n).length = n.toNat := by simp [integers]

theorem binom_natCast (n : Int) (k : Nat) : binom n k = choose n.toNat k := if_neg (by omega)

theorem sauer_eq (n d : Int) : sauer n d = chooseSum n.toNat (d + 1).toNat := by
  rw [sauer, integers, Int.sub_zero]
  induction (d + 1).toNat with
  | zero => rfl
  | succ k ih =>
    rw [List.range_succ, List.map_append, List.map_append, List.sum_append, ih]
    simp [chooseSum, binom_natCast]

theorem power_eq {a : Int} (h : 0 ≤ a) (b : Int) : power a b = (a.toNat ^ b.toNat : Nat) := by
  rw [power, Int.natCast_pow, Int.toNat_of_nonneg h]

theorem power_pos (a b : Int) (h : 1 ≤ a) : 1 ≤ power a b := Int.pow_pos h

theorem power_succ (a b : Int) (h : 0 ≤ b) : power a (b + 1) = a * power a b := by
  rw [power, show (b + 1).toNat = b.toNat + 1 by omega, Int.pow_succ, Int.mul_comm, power]

theorem power_mono (a b c d : Int) (pos : 1 ≤ a) (base : a ≤ c) (exponent : b ≤ d) : power a b ≤ power c d := by
  rw [power_eq (by omega), power_eq (by omega)]
  exact Int.ofNat_le.2 (Nat.le_trans (Nat.pow_le_pow_left (by omega) _) (Nat.pow_le_pow_right (by omega) (by omega)))

theorem binom_nonneg (n k : Int) : 0 ≤ binom n k := by unfold binom; omega

/-- `n (n - 1) ... (n - k + 1)`. -/
def falling (n : Int) : (k : Nat) → Int
  | 0 => 1
  | k + 1 => falling n k * (n - k)

/-- `k!`. -/
def factorial : (k : Nat) → Int
  | 0 => 1
  | k + 1 => factorial k * (k + 1)

theorem factorial_mul_binom (n : Int) (k : Nat) (h : 0 ≤ n) : factorial k * binom n k = falling n k := by
  rw [binom_natCast]
  induction k with
  | zero => rfl
  | succ k ih =>
    have := @choose_succ_mul n.toNat k
    rw [Int.toNat_of_nonneg h] at this
    rw [factorial, falling, ← ih, Int.mul_assoc, Int.mul_assoc, ← this, Int.mul_comm (k + 1)]

theorem sauer_of_neg (n d : Int) (h : d < 0) : sauer n d = 0 := by
  rw [sauer_eq, show (d + 1).toNat = 0 by omega]; rfl

theorem sauer_of_zero (n d : Int) (h : d = 0) : sauer n d = 1 := by rw [sauer_eq, h]; rfl

theorem sauer_eq_add_binom (n d : Int) (h : 0 ≤ d) : sauer n d = sauer n (d - 1) + binom n d := by
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le h
  rw [sauer_eq, sauer_eq, binom_natCast, Int.sub_add_cancel]; rfl

theorem sauer_mono (n d m e : Int) (hn : n ≤ m) (hd : d ≤ e) : sauer n d ≤ sauer m e := by
  rw [sauer_eq, sauer_eq]; exact Int.ofNat_le.2 (chooseSum_mono (by omega) (by omega))

theorem sauer_pos (n d : Int) (h : 0 ≤ d) : 1 ≤ sauer n d :=
  sauer_of_zero n 0 rfl ▸ sauer_mono n 0 n d (Int.le_refl n) h

theorem sauer_pascal (n d : Int) (h : 1 ≤ n) : sauer n d = sauer (n - 1) d + sauer (n - 1) (d - 1) := by
  by_cases neg : d < 0
  · rw [sauer_of_neg _ _ neg, sauer_of_neg _ _ neg, sauer_of_neg _ _ (by omega)]; rfl
  · simp only [sauer_eq]
    rw [show n.toNat = (n - 1).toNat + 1 by omega, show (d + 1).toNat = (d - 1 + 1).toNat + 1 by omega,
      chooseSum_succ_succ]; rfl

theorem sauer_eq_two_power (n d : Int) (hn : 0 ≤ n) (h : n ≤ d) : sauer n d = power 2 n := by
  rw [sauer_eq, power_eq (by decide), chooseSum_vs_two_pow.1 (by omega)]; rfl

theorem sauer_lt_two_power (n d : Int) (h : d < n) : sauer n d < power 2 n := by
  rw [sauer_eq, power_eq (by decide)]; exact Int.ofNat_lt.2 (chooseSum_vs_two_pow.2 (by omega))

theorem sauer_le_two_power (n d : Int) (hn : 0 ≤ n) : sauer n d ≤ power 2 n := by
  have := sauer_eq_two_power n d; have := sauer_lt_two_power n d; omega

theorem sauer_le_succ_power (n d : Int) (hn : 0 ≤ n) : sauer n d ≤ power (n + 1) d := by
  rw [sauer_eq, power_eq (by omega), show (n + 1).toNat = n.toNat + 1 by omega]
  exact Int.ofNat_le.2 (Nat.le_trans (chooseSum_mono (Nat.le_refl _) (by omega)) chooseSum_le_succ_pow)

theorem sauer_le_power_add_one (n d : Int) (hn : 0 ≤ n) : sauer n d ≤ power n d + 1 := by
  rw [sauer_eq, power_eq hn]
  exact Int.ofNat_le.2 (Nat.le_trans (chooseSum_mono (Nat.le_refl _) (by omega)) chooseSum_le_pow_add_one)

theorem sauer_le_power (n d : Int) (hn : 2 ≤ n) (hd : 2 ≤ d) : sauer n d ≤ power n d := by
  rw [sauer_eq, power_eq (by omega), show (d + 1).toNat = d.toNat + 1 by omega]
  exact Int.ofNat_le.2 (chooseSum_le_pow (by omega) (by omega))

end Shatterproof
