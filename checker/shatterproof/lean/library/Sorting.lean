import Basic

/-!
# Points with many traces may be taken sorted

Traces do not depend on the order of the points, nor on repeats, and more points have no fewer. Distinct points of
space have distinct values of `x₀ + t x₁ + t² x₂ + ⋯` once `t` is large, so they can be sorted strictly.
-/

namespace Shatterproof

open Lean.Grind

section Traces

variable {X : Type} {F : Family X} {n m bound : Nat} {P Q : Nat → X}

/-- The first `n` points have more than `bound` traces. -/
def Exceeds (F : Family X) (n : Nat) (P : Nat → X) (bound : Nat) : Prop :=
  ∃ ms : List Nat, bound < ms.length ∧ ms.Nodup ∧ ∀ k ∈ ms, k < 2 ^ n ∧ Cuts F n P k

theorem growthAtMost_of_not_exceeds (pos : 0 < bound) (h : ∀ P, (∀ i < n, F.ground (P i)) → ¬ Exceeds F n P bound) :
    GrowthAtMost F n bound :=
  growthAtMost_of_cuts pos fun P ground ms nodup cuts => Nat.le_of_not_lt fun more => h P ground ⟨ms, more, nodup, cuts⟩

/-- Many traces leave few labellings that are not cut out. -/
theorem Exceeds.length_add_lt (h : Exceeds F n P bound) {missed : List Nat} (nodup : missed.Nodup)
    (none : ∀ k ∈ missed, k < 2 ^ n ∧ ¬ Cuts F n P k) : missed.length + bound < 2 ^ n := by
  obtain ⟨ms, more, distinct, cuts⟩ := h
  have := length_le_of_nodup_of_subset (l := missed ++ ms) (l' := List.range (2 ^ n))
    (List.nodup_append.2 ⟨nodup, distinct, fun a ha b hb e => (none a ha).2 (e ▸ (cuts b hb).2)⟩)
    fun k hk => List.mem_range.2 ((List.mem_append.1 hk).elim (none k · |>.1) (cuts k · |>.1))
  rw [List.length_append, List.length_range] at this
  omega

/-- The points may be replaced by any among which they all occur, as far as members can tell. -/
theorem Exceeds.of_cover (h : Exceeds F n P bound) (cover : ∀ i < n, ∃ j < m, ∀ A, F.member A → (A (Q j) ↔ A (P i))) :
    Exceeds F m Q bound := by
  obtain ⟨ms, more, nodup, cuts⟩ := h
  have (k : Nat) : ∃ l, k ∈ ms → l < 2 ^ m ∧
      ∃ A, F.member A ∧ (∀ j < m, (A (Q j) ↔ l.testBit j)) ∧ ∀ i < n, (A (P i) ↔ k.testBit i) := by
    by_cases hk : k ∈ ms
    · obtain ⟨A, member, cut⟩ := (cuts k hk).2
      obtain ⟨l, lt, bits⟩ := exists_testBit_iff m fun j => A (Q j)
      exact ⟨l, fun _ => ⟨lt, A, member, bits, cut⟩⟩
    · exact ⟨0, hk.elim⟩
  obtain ⟨image, spec⟩ := Classical.axiomOfChoice this
  refine ⟨ms.map image, by rwa [List.length_map], List.pairwise_map.2 (nodup.imp_of_mem fun {a b} ha hb ne e => ne ?_),
    List.forall_mem_map.2 fun k hk => (spec k hk).imp_right (·.imp fun _ h => ⟨h.1, h.2.1⟩)⟩
  obtain ⟨⟨-, A, hA, newA, oldA⟩, -, B, hB, newB, oldB⟩ := spec a ha, spec b hb
  refine bitsOf_inj (cuts a ha).1 (cuts b hb).1 (List.map_inj_left.2 fun i hi => Bool.eq_iff_iff.2 ?_)
  have hi := List.mem_range.1 hi
  obtain ⟨j, hj, same⟩ := cover i hi
  rw [← oldA i hi, ← oldB i hi, ← same A hA, ← same B hB, newA j hj, newB j hj, e]

theorem Exceeds.of_list (h : Exceeds F n P bound) {L : List X}
    (cover : ∀ i < n, ∃ x ∈ L, ∀ A, F.member A → (A x ↔ A (P i))) : Exceeds F L.length (L[·]?.getD (P 0)) bound :=
  h.of_cover fun i hi =>
    have ⟨_, mem, same⟩ := cover i hi
    have ⟨j, hj, e⟩ := List.getElem_of_mem mem
    ⟨j, hj, by simpa only [List.getElem?_eq_getElem hj, Option.getD_some, e] using same⟩

theorem rel_getD_of_pairwise {R : X → X → Prop} {L : List X} (h : L.Pairwise R) (x : X) :
    ∀ j < L.length, ∀ i < j, R (L[i]?.getD x) (L[j]?.getD x) := fun j hj i hi => by
  rw [List.getElem?_eq_getElem hj, List.getElem?_eq_getElem (Nat.lt_trans hi hj)]
  exact List.pairwise_iff_getElem.1 h i j _ hj hi

theorem getD_mem_of_lt {L : List X} {i : Nat} (hi : i < L.length) (x : X) : L[i]?.getD x ∈ L := by
  rw [List.getElem?_eq_getElem hi]; exact List.getElem_mem hi

variable {K : Type} [LE K] [Std.IsLinearOrder K]

theorem exists_sorted_list (key : X → K) (n : Nat) (P : Nat → X) :
    ∃ L : List X, L.length = n ∧ L.Pairwise (key · ≤ key ·) ∧ ∀ x, x ∈ L ↔ ∃ i < n, P i = x := by
  classical
  have sorted := List.pairwise_mergeSort (le := fun x y : X => decide (key x ≤ key y))
    (fun _ _ _ => by simpa only [decide_eq_true_iff] using Std.le_trans) (fun _ _ => by simpa using Std.le_total)
  exact ⟨_, by simp, (sorted ((List.range n).map P)).imp decide_eq_true_iff.1, by simp⟩

/-- The points may be taken sorted weakly by any key. -/
theorem Exceeds.sorted (h : Exceeds F n P bound) (ground : ∀ i < n, F.ground (P i)) (key : X → K) :
    ∃ Q, Exceeds F n Q bound ∧ (∀ i < n, F.ground (Q i)) ∧ ∀ j < n, ∀ i < j, key (Q i) ≤ key (Q j) := by
  obtain ⟨L, rfl, sorted, mem⟩ := exists_sorted_list key n P
  refine ⟨_, h.of_list fun i hi => ⟨_, (mem _).2 ⟨i, hi, rfl⟩, fun _ _ => .rfl⟩, fun j hj => ?_,
    rel_getD_of_pairwise sorted _⟩
  obtain ⟨i, hi, e⟩ := (mem _).1 (getD_mem_of_lt hj (P 0))
  exact e ▸ ground i hi

variable [LT K] [Std.LawfulOrderLT K] {key : X → K}

theorem exists_strict_sublist {L : List X} (sorted : L.Pairwise (key · ≤ key ·)) :
    ∃ S : List X, S.Sublist L ∧ S.Pairwise (key · < key ·) ∧ ∀ x ∈ L, ∃ y ∈ S, key y = key x := by
  induction sorted with
  | nil => exact ⟨[], .slnil, .nil, nofun⟩
  | @cons a L least _ ih =>
    obtain ⟨S, sub, strict, cover⟩ := ih
    by_cases tie : ∃ y ∈ S, key y = key a
    · exact ⟨S, sub.cons a, strict, List.forall_mem_cons.2 ⟨tie, cover⟩⟩
    · refine ⟨a :: S, sub.cons_cons a, .cons (fun y hy => ?_) strict,
        List.forall_mem_cons.2 ⟨⟨a, .head _, rfl⟩, fun x hx => (cover x hx).imp fun _ => .imp_left (.tail _)⟩⟩
      exact Std.lt_of_le_of_ne (least y (sub.subset hy)) fun e => tie ⟨y, hy, e.symm⟩

theorem exists_strict_prefix (lower : ∀ y, ∃ x, key x < key y) (x : X) {S : List X}
    (strict : S.Pairwise (key · < key ·)) (m : Nat) : ∃ R : List X, R.length = m ∧ (R ++ S).Pairwise (key · < key ·) := by
  induction m with
  | zero => exact ⟨[], rfl, strict⟩
  | succ m ih =>
    obtain ⟨R, rfl, strict⟩ := ih
    suffices ∃ x, ∀ y ∈ R ++ S, key x < key y from this.elim fun x least => ⟨x :: R, rfl, .cons least strict⟩
    generalize R ++ S = L at strict
    cases strict with
    | nil => exact ⟨x, nofun⟩
    | cons least => exact (lower _).imp fun _ lt => List.forall_mem_cons.2 ⟨lt, fun y hy => Std.lt_trans lt (least y hy)⟩

/-- If a key tells the points apart, they may be taken sorted strictly. Repeats give way to new points, which need not
be in the ground set; but there are none if fewer points cannot have so many traces. -/
theorem Exceeds.strictly_sorted (h : Exceeds F n P bound) (ground : ∀ i < n, F.ground (P i))
    (lower : ∀ y, ∃ x, key x < key y)
    (apart : ∀ i < n, ∀ j < n, key (P j) = key (P i) → ∀ A, F.member A → (A (P j) ↔ A (P i))) :
    ∃ Q, Exceeds F n Q bound ∧ (2 ^ (n - 1) ≤ bound → ∀ i < n, F.ground (Q i)) ∧
      ∀ j < n, ∀ i < j, key (Q i) < key (Q j) := by
  obtain ⟨L, length, sorted, mem⟩ := exists_sorted_list key n P
  obtain ⟨S, sub, strict, keys⟩ := exists_strict_sublist sorted
  obtain ⟨R, filled, strict⟩ := exists_strict_prefix lower (P 0) strict (n - S.length)
  have cover (i : Nat) (hi : i < n) : ∃ x ∈ S, ∀ A, F.member A → (A x ↔ A (P i)) := by
    obtain ⟨y, hy, same⟩ := keys _ ((mem _).2 ⟨i, hi, rfl⟩)
    obtain ⟨j, hj, rfl⟩ := (mem y).1 (sub.subset hy)
    exact ⟨_, hy, apart i hi j hj same⟩
  have full : (R ++ S).length = n := by have := sub.length_le; rw [List.length_append]; omega
  refine ⟨((R ++ S)[·]?.getD (P 0)), ?_, fun many j hj => ?_, full ▸ rel_getD_of_pairwise strict _⟩
  · exact full ▸ h.of_list fun i hi => (cover i hi).imp fun _ => .imp_left (List.mem_append_right R)
  · have few := (h.of_list cover).length_add_lt List.nodup_nil nofun
    have : n - 1 < S.length := (Nat.pow_lt_pow_iff_right (a := 2) (by decide)).1 (by omega)
    obtain rfl : R = [] := List.eq_nil_of_length_eq_zero (by omega)
    obtain ⟨i, hi, e⟩ := (mem _).1 (sub.subset (getD_mem_of_lt (i := j) (by omega) (P 0)))
    exact (e ▸ ground i hi : F.ground (S[j]?.getD (P 0)))

end Traces

variable {K : Type} [Field K]

/-- `p 0 + t * p 1 + t² * p 2 + ⋯`, with `d` terms. -/
def horner (t : K) : Nat → (Nat → K) → K
  | 0, _ => 0
  | d + 1, p => p 0 + t * horner t d fun j => p (j + 1)

variable [LE K] [Std.IsLinearOrder K] {A B : K → Prop}

/-- The property holds of all large numbers. -/
def Eventually (A : K → Prop) : Prop := ∃ T, ∀ t, T ≤ t → A t

omit [Field K] in
theorem Eventually.and : Eventually A → Eventually B → Eventually fun t => A t ∧ B t := fun ⟨S, a⟩ ⟨T, b⟩ =>
  (Std.le_total (a := S) (b := T)).elim (fun le => ⟨T, fun t h => ⟨a t (Std.le_trans le h), b t h⟩⟩)
    fun le => ⟨S, fun t h => ⟨a t h, b t (Std.le_trans le h)⟩⟩

theorem eventually_forall_lt {A : Nat → K → Prop} (h : ∀ i, Eventually (A i)) : ∀ n, Eventually fun t => ∀ i < n, A i t
  | 0 => ⟨0, fun _ _ => nofun⟩
  | n + 1 => ((eventually_forall_lt h n).and (h n)).imp fun _ both t ht => Nat.forall_lt_succ_right.2 (both t ht)

variable [LT K] [Std.LawfulOrderLT K] [OrderedRing K]

theorem eventually_le_mul {ε : K} (pos : 0 < ε) (c : K) : Eventually fun t => c ≤ t * ε :=
  ⟨c * ε⁻¹, fun t h => by
    have := OrderedRing.mul_le_mul_of_nonneg_right h (Preorder.le_of_lt pos)
    rwa [Semiring.mul_assoc, Field.inv_mul_cancel (Preorder.ne_of_gt pos), Semiring.mul_one] at this⟩

/-- Two different polynomials keep apart at large arguments. -/
theorem horner_apart (d : Nat) (p q : Nat → K) : (∀ j < d, p j = q j) ∧ (∀ t, horner t d p = horner t d q) ∨
    ∃ ε, 0 < ε ∧ Eventually fun t => horner t d p + ε ≤ horner t d q ∨ horner t d q + ε ≤ horner t d p := by
  induction d generalizing p q with
  | zero => exact .inl ⟨nofun, fun _ => rfl⟩
  | succ d ih =>
    simp only [horner]
    rcases ih (fun j => p (j + 1)) fun j => q (j + 1) with ⟨same, values⟩ | ⟨ε, pos, apart⟩
    · simp only [values]
      clear ih values
      rcases LinearOrder.trichotomy (p 0) (q 0) with lt | eq | gt
      · exact .inr ⟨q 0 - p 0, OrderedAdd.sub_pos_iff.2 lt, 0, fun _ _ => .inl (by grind only)⟩
      · exact .inl ⟨Nat.forall_lt_succ_left.2 ⟨eq, same⟩, fun _ => by rw [eq]⟩
      · exact .inr ⟨p 0 - q 0, OrderedAdd.sub_pos_iff.2 gt, 0, fun _ _ => .inr (by grind only)⟩
    · refine .inr ⟨1, OrderedRing.zero_lt_one, (((eventually_le_mul pos (1 + p 0 - q 0)).and
        (eventually_le_mul pos (1 + q 0 - p 0))).and (apart.and ⟨0, fun _ => id⟩)).imp fun _ all t ht => ?_⟩
      obtain ⟨⟨above, below⟩, apart, nonneg⟩ := all t ht
      clear ih all
      refine apart.imp (fun le => ?_) fun le => ?_ <;>
        have := OrderedRing.mul_le_mul_of_nonneg_left le nonneg <;> grind only

/-- Some `t` tells apart those of finitely many points that differ. -/
theorem exists_horner_injective (d n : Nat) (P : Nat → Nat → K) :
    ∃ t, ∀ i < n, ∀ j < n, horner t d (P j) = horner t d (P i) → ∀ k < d, P j k = P i k := by
  have (p q : Nat → K) : Eventually fun t => horner t d p = horner t d q → ∀ k < d, p k = q k := by
    rcases horner_apart d p q with ⟨same, -⟩ | ⟨ε, pos, T, apart⟩
    · exact ⟨0, fun _ _ _ => same⟩
    · exact ⟨T, fun t ht eq => False.elim (by have := apart t ht; clear apart; grind only)⟩
  obtain ⟨T, h⟩ := eventually_forall_lt (fun i => eventually_forall_lt (fun j => this (P j) (P i)) n) n
  exact ⟨T, h T (Std.le_refl T)⟩

theorem exists_horner_lt (t : K) {d : Nat} (pos : 0 < d) (p : Nat → K) : ∃ q, horner t d q < horner t d p := by
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_one.2 pos
  refine ⟨fun j => match j with | 0 => p 0 - 1 | j + 1 => p (j + 1), OrderedAdd.add_lt_left ?_ _⟩
  change p 0 - 1 < p 0
  grind only

end Shatterproof
