import Basic

/-!
# Labellings of numbered points

An upper bound is proved by naming, for any `n` points, a labelling that no member gives.
-/

namespace Shatterproof

variable {X : Type} {F : Family X} {n m : Nat} {P : Nat → X}

/-- Some member holds `P i`, for `i < n`, just if `T i`. -/
def Gives (F : Family X) (n : Nat) (P : Nat → X) (T : Nat → Prop) : Prop :=
  ∃ A, F.member A ∧ ∀ i < n, (A (P i) ↔ T i)

/-- The points `P i`, for `i < n`, can be given every labelling. -/
structure GivesAll (F : Family X) (n : Nat) (P : Nat → X) : Prop where
  ground : ∀ i < n, F.ground (P i)
  gives : ∀ T, Gives F n P T

theorem exists_cuts_iff_gives (F : Family X) (n : Nat) (P : Nat → X) (T : Nat → Prop) :
    ∃ k < 2 ^ n, (∀ i < n, (T i ↔ k.testBit i)) ∧ (Cuts F n P k → Gives F n P T) :=
  have ⟨k, lt, bits⟩ := exists_testBit_iff n T
  ⟨k, lt, bits, fun ⟨A, member, cut⟩ => ⟨A, member, fun i hi => (cut i hi).trans (bits i hi).symm⟩⟩

theorem growthAtMost_of_not_givesAll (pos : 0 < n) (h : ∀ P, ¬ GivesAll F n P) : GrowthAtMost F n (2 ^ n - 1) :=
  growthAtMost_pow_of_cuts pos fun P ground cuts => h P ⟨ground, fun T =>
    have ⟨k, lt, _, gives⟩ := exists_cuts_iff_gives F n P T
    gives (cuts k lt)⟩

/-- Two different labellings fail. -/
theorem growthAtMost_of_not_gives_two (two : 1 < n)
    (h : ∀ P : Nat → X, (∀ i < n, F.ground (P i)) → ∃ S T, (∃ i < n, S i ∧ ¬ T i) ∧ ¬ Gives F n P S ∧ ¬ Gives F n P T) :
    GrowthAtMost F n (2 ^ n - 2) := by
  have : 2 ^ 2 ≤ 2 ^ n := Nat.pow_le_pow_right (by decide) two
  refine growthAtMost_of_cuts (by omega) fun P ground ms nodup cuts => ?_
  have ⟨S, T, ⟨i, hi, inS, outT⟩, noS, noT⟩ := h P ground
  have ⟨a, ha, bitsS, givesS⟩ := exists_cuts_iff_gives F n P S
  have ⟨b, hb, bitsT, givesT⟩ := exists_cuts_iff_gives F n P T
  have ne : a ≠ b := fun e => outT ((bitsT i hi).2 (e ▸ (bitsS i hi).1 inS))
  have := length_le_of_nodup_of_subset (l := a :: b :: ms) (l' := List.range (2 ^ n))
    (List.nodup_cons.2 ⟨fun mem => (List.mem_cons.1 mem).elim ne fun mem => noS (givesS (cuts a mem).2),
      List.nodup_cons.2 ⟨fun mem => noT (givesT (cuts b mem).2), nodup⟩⟩)
    (by simpa only [List.forall_mem_cons, List.mem_range] using ⟨ha, hb, fun k hk => (cuts k hk).1⟩)
  simp only [List.length_cons, List.length_range] at this
  omega

/-- Shattered points may be chosen from and renumbered. -/
theorem GivesAll.comp (h : GivesAll F n P) {σ : Nat → Nat} (lt : ∀ i < m, σ i < n)
    (ne : ∀ i j, i < j → j < m → σ i ≠ σ j) : GivesAll F m fun i => P (σ i) := by
  refine ⟨fun i hi => h.ground _ (lt i hi), fun T => ?_⟩
  have ⟨A, member, cut⟩ := h.gives fun k => ∃ j < m, σ j = k ∧ T j
  refine ⟨A, member, fun i hi => (cut _ (lt i hi)).trans ⟨fun ⟨j, hj, e, t⟩ => ?_, fun t => ⟨i, hi, rfl, t⟩⟩⟩
  have := ne i j
  have := ne j i
  rwa [show i = j by omega]

/-- A relation that is total and transitive on the numbers below `n`. -/
structure IsTotalBelow (R : Nat → Nat → Prop) (n : Nat) : Prop where
  total : ∀ i < n, ∀ j < n, R i j ∨ R j i
  trans : ∀ i < n, ∀ j < n, ∀ k < n, R i j → R j k → R i k

theorem IsTotalBelow.comp {R : Nat → Nat → Prop} (h : IsTotalBelow R n) (σ : Nat → Nat) (lt : ∀ i < m, σ i < n) :
    IsTotalBelow (fun i j => R (σ i) (σ j)) m :=
  ⟨fun i hi j hj => h.total _ (lt i hi) _ (lt j hj), fun i hi j hj k hk => h.trans _ (lt i hi) _ (lt j hj) _ (lt k hk)⟩

theorem IsTotalBelow.exists_least {R : Nat → Nat → Prop} (h : IsTotalBelow R n) (pos : 0 < n) :
    ∃ e < n, ∀ i < n, R e i := by
  induction n with
  | zero => omega
  | succ n ih =>
    have last := Nat.lt_succ_self n
    have refl : R n n := (h.total n last n last).elim id id
    rcases Nat.eq_zero_or_pos n with rfl | pos
    · exact ⟨0, last, Nat.forall_lt_succ_right.2 ⟨nofun, refl⟩⟩
    have ⟨e, he, least⟩ := ih (h.comp id fun _ => Nat.lt_succ_of_lt) pos
    have he := Nat.lt_succ_of_lt he
    rcases h.total e he n last with le | le
    · exact ⟨e, he, Nat.forall_lt_succ_right.2 ⟨least, le⟩⟩
    · exact ⟨n, last, Nat.forall_lt_succ_right.2
        ⟨fun i hi => h.trans n last e he i (Nat.lt_succ_of_lt hi) le (least i hi), refl⟩⟩

theorem isTotalBelow_le {K : Type} [LE K] [Std.IsLinearOrder K] (key : Nat → K) (n : Nat) :
    IsTotalBelow (fun i j => key i ≤ key j) n :=
  ⟨fun _ _ _ _ => Std.le_total, fun _ _ _ _ _ _ => Std.le_trans⟩

end Shatterproof
