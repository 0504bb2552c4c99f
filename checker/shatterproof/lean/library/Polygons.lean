import Parts
import Sorted

/-!
# Intersections of halfplanes

Intersections of `k` halfplanes shatter no `2 * k + 2` points. Each of the points is a corner of their hull. Sort the
others by their angle about one of them, and label them in and out by turns. A side misses at most one outside point.
-/

namespace Shatterproof

open Lean.Grind

variable {K : Type} [Lean.Grind.Field K] {o a b c : Nat → K} {u v w : K × K}

/-- How far `p` lies beyond `o` in the direction `v`. -/
def height (v : K × K) (o p : Nat → K) : K := v.1 * (p 0 - o 0) + v.2 * (p 1 - o 1)

/-- Positive if `o`, `a`, `b` turn left. -/
def turn (o a b : Nat → K) : K := (a 0 - o 0) * (b 1 - o 1) - (a 1 - o 1) * (b 0 - o 0)

theorem height_eq_sub (v : K × K) (o a b : Nat → K) : height v a b = height v o b - height v o a := by
  unfold height; grind only

theorem height_self (v : K × K) (o : Nat → K) : height v o o = 0 := by unfold height; grind only

theorem turn_swap (o a b : Nat → K) : turn o b a = -turn o a b := by unfold turn; grind only

theorem turn_mul_height (v : K × K) (o a b c : Nat → K) :
    turn o a c * height v o b = turn o b c * height v o a + turn o a b * height v o c := by
  unfold turn height; grind only

theorem height_mul_height (u v : K × K) (o a b : Nat → K) :
    height u o a * height v o b - height u o b * height v o a = (u.1 * v.2 - u.2 * v.1) * turn o a b := by
  unfold turn height; grind only

variable [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

theorem pos_of_mul_pos_of_pos {x y : K} (h : 0 < x * y) (pos : 0 < y) : 0 < x :=
  (Field.IsOrdered.mul_lt_mul_iff_of_pos_right pos).1 (by rwa [Semiring.zero_mul])

/-- The order by angle is transitive on the points beyond a line through `o`. -/
theorem turn_trans (ha : 0 < height u o a) (hb : 0 < height u o b) (hc : 0 < height u o c) (ab : 0 ≤ turn o a b)
    (bc : 0 ≤ turn o b c) : 0 ≤ turn o a c := by
  refine (Field.IsOrdered.mul_le_mul_iff_of_pos_right hb).1 ?_
  have := OrderedAdd.add_le_add (OrderedRing.mul_nonneg bc (Std.le_of_lt ha)) (OrderedRing.mul_nonneg ab (Std.le_of_lt hc))
  rwa [Semiring.add_zero, ← turn_mul_height, ← Semiring.zero_mul (height u o b)] at this

/-- Let `b` lie between `a` and `c` by angle. If it is a corner, no direction `v` has `a` and `c` below `o` and `b`. -/
theorem not_separates_of_turn (ha : 0 < height u o a) (hb : 0 < height u o b) (hc : 0 < height u o c)
    (ab : 0 ≤ turn o a b) (bc : 0 ≤ turn o b c) (corner : 0 < height w b o ∧ 0 < height w b a ∧ 0 < height w b c) :
    ¬ ((0 < height v a o ∧ 0 < height v a b) ∧ 0 < height v c o ∧ 0 < height v c b) := fun ⟨⟨vao, vab⟩, vco, vcb⟩ => by
  have ⟨wbo, wba, wbc⟩ := corner
  have shift := fun v => height_eq_sub v o
  rcases Std.le_iff_lt_or_eq.1 ab with left | straight
  · have combine {x y z t : K} (hx : 0 < x) (hy : 0 < y) (e : z * t = turn o b c * x + turn o a b * y) : 0 < z * t :=
      e ▸ Std.lt_of_le_of_lt (OrderedRing.mul_nonneg bc (Std.le_of_lt hx))
        (by simpa only [Semiring.add_zero] using OrderedAdd.add_lt_right (turn o b c * x) (OrderedRing.mul_pos left hy))
    have along := turn_mul_height v o a b c
    have across := turn_mul_height w o a b c
    have wide := pos_of_mul_pos_of_pos (combine ha hc (turn_mul_height u o a b c)) hb
    have low := pos_of_mul_pos_of_pos (combine (z := -height v o b) (t := turn o a c) vao vco
      (by rw [shift v a, shift v c, height_self]; grind only)) wide
    have inside := pos_of_mul_pos_of_pos (combine (z := turn o a c - turn o b c - turn o a b) (t := -height v o b) vab vcb
      (by rw [shift v a, shift v c]; grind only)) low
    have outside := pos_of_mul_pos_of_pos (combine (z := -(turn o a c - turn o b c - turn o a b)) (t := height w b o) wba wbc
      (by rw [shift w b, shift w b, shift w b, height_self]; grind only)) wbo
    exact Std.not_gt_of_lt inside (OrderedAdd.neg_pos_iff.1 outside)
  · have along := height_mul_height u v o a b
    have across := height_mul_height u w o a b
    rw [← straight, Semiring.mul_zero] at along across
    have near : 0 < (height u o a - height u o b) * height v a o := by
      refine Std.lt_of_lt_of_le (OrderedRing.mul_pos ha vab) (Std.le_of_eq ?_)
      rw [shift v a, shift v a, height_self]; grind only
    have far : 0 < -(height u o a - height u o b) * height w b o := by
      refine Std.lt_of_lt_of_le (OrderedRing.mul_pos hb wba) (Std.le_of_eq ?_)
      rw [shift w b, shift w b, height_self]; grind only
    exact Std.not_gt_of_lt (pos_of_mul_pos_of_pos near vao) (OrderedAdd.neg_pos_iff.1 (pos_of_mul_pos_of_pos far wbo))

/-- If `k` directions separate the outside points from the inside ones, then no `2 * k + 2` points are shattered. -/
theorem not_givesAll_of_sides {F : Family (Nat → K)} {n k : Nat} (many : 2 * k + 2 ≤ n)
    (sides : ∀ P S, Gives F n P S → ∀ e < n, S e → ∃ vs : List (K × K), vs.length ≤ k ∧
      ∀ i < n, ¬ S i → ∃ v ∈ vs, ∀ j < n, S j → 0 < height v (P i) (P j))
    (P : Nat → Nat → K) : ¬ GivesAll F n P := fun all => by
  have corner i (hi : i < n) : ∃ v, ∀ j < n, j ≠ i → 0 < height v (P i) (P j) :=
    have ⟨_, _, separate⟩ := sides P _ (all.gives (· ≠ i)) (1 - i) (by omega) (by omega)
    (separate i hi (absurd rfl)).imp fun _ => And.right
  obtain ⟨n, rfl⟩ : ∃ m, n = m + 1 := ⟨n - 1, by omega⟩
  have last := Nat.lt_succ_self n
  have ⟨u, beyond⟩ := corner n last
  have beyond i (hi : i < n) := beyond i (Nat.lt_succ_of_lt hi) (Nat.ne_of_lt hi)
  have ⟨τ, lt, sorted⟩ := IsTotalBelow.exists_sorted (R := fun i j => 0 ≤ turn (P n) (P i) (P j)) (n := n)
    ⟨fun i _ j _ => by rw [turn_swap _ (P i) (P j), OrderedAdd.neg_nonneg_iff]; exact Std.le_total,
      fun i hi j hj l hl => turn_trans (beyond i hi) (beyond j hj) (beyond l hl)⟩
  let outside i := ∃ d < k + 1, τ (2 * d) = i
  have centre : ¬ outside n := fun ⟨d, _, e⟩ => Nat.ne_of_lt (lt _ (by omega)) e
  have ⟨vs, few, separate⟩ := sides P _ (all.gives (¬ outside ·)) n last centre
  have ⟨v, _, σ, increasing, met⟩ := exists_overloaded (m := k + 1) _ (fun _ => 1) vs
    (fun d hd => separate (τ (2 * d)) (Nat.lt_succ_of_lt (lt _ (by omega))) (absurd ⟨d, hd, rfl⟩))
    (by rw [List.map_const', List.sum_replicate_nat]; omega)
  have ⟨_, missesA⟩ := met 0 (by decide)
  have ⟨_, missesC⟩ := met 1 (by decide)
  have := increasing 0 1 (by decide) (by decide)
  have ⟨ha, hb, hc⟩ : τ (2 * σ 0) < n ∧ τ (2 * σ 0 + 1) < n ∧ τ (2 * σ 1) < n :=
    ⟨lt _ (by omega), lt _ (by omega), lt _ (by omega)⟩
  have ab := sorted (2 * σ 0) (2 * σ 0 + 1) (by omega) (by omega)
  have bc := sorted (2 * σ 0 + 1) (2 * σ 1) (by omega) (by omega)
  have between : ¬ outside (τ (2 * σ 0 + 1)) := fun ⟨d, _, e⟩ =>
    if before : d ≤ σ 0 then (sorted _ _ (by omega) (by omega)).1 e else (sorted _ _ (by omega) (by omega)).1 e.symm
  have hb' := Nat.lt_succ_of_lt hb
  have ⟨w, corner⟩ := corner _ hb'
  exact not_separates_of_turn (beyond _ ha) (beyond _ hb) (beyond _ hc) ab.2 bc.2
    ⟨corner n last (Nat.ne_of_gt hb), corner _ (Nat.lt_succ_of_lt ha) ab.1, corner _ (Nat.lt_succ_of_lt hc) bc.1.symm⟩
    ⟨⟨missesA n last centre, missesA _ hb' between⟩, missesC n last centre, missesC _ hb' between⟩

/-- A part holds point 1 and misses point 0, though point 1 is no further along its inner normal. -/
def View.notHalfplane (V : View) (b : Branch) (p : Condition × Term × Term) : Condition :=
  have along (c : Term) (i : Nat) : Term := .mul (c.subst (unknownMember 0)) (.sub (unknownPoint 1 i) (unknownPoint 0 i))
  .and (V.givesAt b p.1 0 2 (· == 1)) (.not (.atom (.lt (.num 0) (.add (along p.2.1 0) (along p.2.2 1)))))

/-- Intersections of `k` halfplanes shatter no `2 * k + 2` points. -/
theorem View.not_givesAll_of_halfplanes {V : View} {n : Nat} {parts : List (List (Condition × Term × Term))}
    (h : (V.partsFailure V.notHalfplane parts).Impossible K) (many : 1 < n ∧ ∀ ps ∈ parts, ps.length < n / 2) :
    ∀ P, ¬ GivesAll (V.family K) n P := not_givesAll_of_sides (k := n / 2 - 1) (by omega) fun P S gives e he held => by
  have ⟨b, ps, t, pair, allowed, inside, outside⟩ := V.exists_parts h gives he held
  have := many.2 ps (List.of_mem_zip pair).2
  refine ⟨ps.map fun p => (p.2.1.eval t, p.2.2.eval t), by rw [List.length_map]; omega, fun i hi out => ?_⟩
  have ⟨p, mem, misses⟩ := outside i hi out
  refine ⟨_, List.mem_map_of_mem mem, fun j hj held => ?_⟩
  have := Classical.not_not.1 fun no => (inside p mem).1 (trial (fun | 0 => P i | _ => P j) fun _ => t)
    ⟨holds_givesAt allowed fun
      | 0, _ => iff_of_false misses nofun
      | 1, _ => iff_of_true ((inside p mem).2 j hj held) rfl, no⟩
  simp only [Formula.Eval, Comparison.Holds, Term.eval, eval_subst_unknownMember, eval_unknownPoint] at this
  exact this

end Shatterproof
