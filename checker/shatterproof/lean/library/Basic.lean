import Defs

/-!
# Traces

How shattering, VC dimension and growth bear on each other, and their forms with numbered points and bit masks.
-/

namespace Shatterproof

variable {X Y : Type} {F : Family X} {G : Family Y} {A B : X → Prop} {P Q : List X} {n n' m m' : Nat}

theorem length_le_of_nodup_of_subset {α : Type} {l l' : List α} (h : l.Nodup) (sub : ∀ a ∈ l, a ∈ l') :
    l.length ≤ l'.length := by
  classical
  induction l generalizing l' with
  | nil => exact Nat.zero_le _
  | cons a l ih =>
    have ⟨fresh, rest⟩ := List.nodup_cons.1 h
    have mem := sub a List.mem_cons_self
    have := ih (l' := l'.erase a) rest fun b hb =>
      (List.mem_erase_of_ne fun (e : b = a) => fresh (e ▸ hb)).2 (sub b (List.mem_cons_of_mem _ hb))
    have := List.length_erase_of_mem mem
    have := List.length_pos_of_mem mem
    rw [List.length_cons]; omega

theorem trace_eq_trace : trace A P = trace B P ↔ ∀ x ∈ P, (A x ↔ B x) := by
  simp only [trace, List.map_inj_left, decide_eq_decide]

theorem trace_map (A : Y → Prop) (f : X → Y) : trace A (P.map f) = trace (fun x => A (f x)) P := List.map_map

/-- The lowest `n` bits of a mask. -/
def bitsOf (n mask : Nat) : List Bool := (List.range n).map mask.testBit

theorem bitsOf_inj {a b : Nat} (ha : a < 2 ^ n) (hb : b < 2 ^ n) (h : bitsOf n a = bitsOf n b) : a = b := by
  refine Nat.eq_of_testBit_eq fun i => ?_
  by_cases hi : i < n
  · exact List.map_inj_left.1 h i (List.mem_range.2 hi)
  · have : 2 ^ n ≤ 2 ^ i := Nat.pow_le_pow_right (by decide) (by omega)
    rw [Nat.testBit_lt_two_pow (by omega), Nat.testBit_lt_two_pow (by omega)]

/-- Every subset of `0, ..., n - 1` has a mask. -/
theorem exists_testBit_iff (n : Nat) (T : Nat → Prop) : ∃ mask < 2 ^ n, ∀ i < n, (T i ↔ mask.testBit i) := by
  induction n generalizing T with
  | zero => exact ⟨0, by decide, nofun⟩
  | succ n ih =>
    have ⟨mask, lt, bits⟩ := ih fun i => T (i + 1)
    have ⟨bit, _, first⟩ : ∃ bit < 2, (T 0 ↔ bit = 1) := by by_cases h : T 0 <;> simp [h] <;> decide
    refine ⟨2 * mask + bit, by omega, fun i hi => ?_⟩
    cases i with
    | zero => rw [first, Nat.testBit_zero, decide_eq_true_iff]; omega
    | succ i => rw [bits i (by omega), Nat.testBit_succ, show (2 * mask + bit) / 2 = mask by omega]

/-- Some member holds `P i`, for `i < n`, just if bit `i` of the mask is set. -/
def Cuts (F : Family X) (n : Nat) (P : Nat → X) (mask : Nat) : Prop :=
  ∃ A, F.member A ∧ ∀ i < n, (A (P i) ↔ mask.testBit i)

theorem trace_eq_bitsOf {P : Nat → X} {mask : Nat} :
    trace A ((List.range n).map P) = bitsOf n mask ↔ ∀ i < n, (A (P i) ↔ mask.testBit i) := by
  simp only [trace, bitsOf, List.map_map, List.map_inj_left, List.mem_range, Function.comp]
  exact forall_congr' fun i => imp_congr_right fun _ => by cases mask.testBit i <;> simp

/-- The points of a list, by number; `x` stands in past its end. -/
theorem exists_numbering (P : List X) (x : X) : ∃ f : Nat → X, (List.range P.length).map f = P ∧ ∀ i, f i ∈ x :: P := by
  refine ⟨fun i => P[i]?.getD x, List.ext_getElem (by simp) fun i _ h => by simp [h], fun i => ?_⟩
  by_cases h : i < P.length <;> simp [h]

theorem Shatters.subset (h : Shatters F P) (nodup : Q.Nodup) (sub : ∀ x ∈ Q, x ∈ P) : Shatters F Q :=
  ⟨nodup, fun x hx => h.2.1 x (sub x hx), fun T => (h.2.2 T).imp fun _ hA => ⟨hA.1, fun x hx => hA.2 x (sub x hx)⟩⟩

theorem Shatters.sublist (h : Shatters F P) (sub : Q.Sublist P) : Shatters F Q :=
  h.subset (h.1.sublist sub) fun _ hx => sub.subset hx

theorem Shatters.perm (h : Shatters F P) (perm : P.Perm Q) : Shatters F Q :=
  h.subset (perm.nodup h.1) fun _ => perm.mem_iff.2

/-- Numbered points are shattered just if every mask is cut out. -/
theorem shatters_iff_cuts {P : Nat → X} :
    Shatters F ((List.range n).map P) ↔ (∀ i < n, F.ground (P i)) ∧ ∀ mask < 2 ^ n, Cuts F n P mask := by
  have nodup : ((List.range n).map P).Nodup ↔ ∀ i j, i < j → j < n → P i ≠ P j := by
    simp only [List.Nodup, List.pairwise_iff_getElem, List.getElem_map, List.getElem_range, List.length_map,
      List.length_range]
    exact ⟨fun h i j a b => h i j (by omega) b a, fun h i j _ b a => h i j a b⟩
  simp only [Shatters, nodup, List.forall_mem_map, List.mem_range]
  constructor
  · refine fun ⟨distinct, ground, cut⟩ => ⟨ground, fun mask _ => ?_⟩
    have ⟨A, member, hA⟩ := cut fun x => ∃ j < n, P j = x ∧ mask.testBit j
    refine ⟨A, member, fun i hi => (hA i hi).trans ⟨fun ⟨j, hj, e, bit⟩ => ?_, fun bit => ⟨i, hi, rfl, bit⟩⟩⟩
    rcases Nat.lt_trichotomy i j with h | h | h
    · exact absurd e.symm (distinct i j h hj)
    · exact h ▸ bit
    · exact absurd e (distinct j i h hi)
  · refine fun ⟨ground, cut⟩ => ⟨fun i j hij hj e => ?_, ground, fun T => ?_⟩
    · have ⟨mask, lt, bits⟩ := exists_testBit_iff n (· = i)
      have ⟨A, _, hA⟩ := cut mask lt
      have held := (hA i (by omega)).2 ((bits i (by omega)).1 rfl)
      have := (bits j hj).2 ((hA j hj).1 (e ▸ held))
      omega
    · have ⟨mask, lt, bits⟩ := exists_testBit_iff n fun i => T (P i)
      exact (cut mask lt).imp fun A hA => ⟨hA.1, fun i hi => (hA.2 i hi).trans (bits i hi).symm⟩

theorem VcAtLeast.mono (h : VcAtLeast F n) (le : m ≤ n) : VcAtLeast F m :=
  have ⟨P, length, shatters⟩ := h
  ⟨P.take m, by rw [List.length_take]; omega, shatters.sublist (List.take_sublist _ _)⟩

theorem VcAtMost.mono (h : VcAtMost F n) (le : n ≤ m) : VcAtMost F m := fun more => h (more.mono (by omega))

theorem GrowthAtLeast.mono (h : GrowthAtLeast F n m) (hn : n ≤ n') (hm : m' ≤ m) : GrowthAtLeast F n' m' :=
  have ⟨P, few, ground, ts, length, nodup, traces⟩ := h
  ⟨P, by omega, ground, ts.take m', by rw [List.length_take]; omega, nodup.sublist (List.take_sublist _ _),
    fun t ht => traces t (List.mem_of_mem_take ht)⟩

theorem GrowthAtMost.mono (h : GrowthAtMost F n m) (hn : n' ≤ n) (hm : m ≤ m') : GrowthAtMost F n' m' :=
  fun more => h (more.mono hn (by omega))

theorem growthAtLeast_zero : GrowthAtLeast F n 0 := ⟨[], Nat.zero_le _, nofun, [], rfl, List.nodup_nil, nofun⟩

/-- Different masks are different traces. -/
theorem growthAtLeast_of_cuts {P : Nat → X} (ground : ∀ i < n, F.ground (P i)) {ms : List Nat} (nodup : ms.Nodup)
    (cuts : ∀ k ∈ ms, k < 2 ^ n ∧ Cuts F n P k) : GrowthAtLeast F n ms.length := by
  refine ⟨(List.range n).map P, by simp, by simpa using ground, ms.map (bitsOf n), List.length_map _, ?_, ?_⟩
  · exact List.pairwise_map.2 (nodup.imp_of_mem fun ha hb ne e => ne (bitsOf_inj (cuts _ ha).1 (cuts _ hb).1 e))
  · exact List.forall_mem_map.2 fun k hk => (cuts k hk).2.imp fun _ hA => ⟨hA.1, trace_eq_bitsOf.2 hA.2⟩

/-- Different traces on at most `n` points are different masks on `n` points, of which some may be repeated. -/
theorem GrowthAtLeast.exists_cuts (h : GrowthAtLeast F n m) (two : 1 < m) :
    ∃ P : Nat → X, (∀ i, F.ground (P i)) ∧
      ∃ ms : List Nat, ms.length = m ∧ ms.Nodup ∧ ∀ k ∈ ms, k < 2 ^ n ∧ Cuts F n P k := by
  obtain ⟨L, few, ground, ts, rfl, nodup, traces⟩ := h
  have ⟨x, hx⟩ : ∃ x, x ∈ L := List.exists_mem_of_ne_nil L fun e => by
    have := length_le_of_nodup_of_subset (l' := [[]]) nodup fun t ht => by
      obtain ⟨A, _, rfl⟩ := traces t ht
      simp [e, trace]
    exact absurd two (Nat.not_lt.2 this)
  have ⟨P, listed, mem⟩ := exists_numbering L x
  have : ∀ t, ∃ k, t ∈ ts → (k < 2 ^ n ∧ Cuts F n P k) ∧ bitsOf L.length k = t := fun t => by
    refine (Classical.em (t ∈ ts)).elim (fun ht => ?_) fun ht => ⟨0, (absurd · ht)⟩
    obtain ⟨A, member, rfl⟩ := traces t ht
    have ⟨k, lt, bits⟩ := exists_testBit_iff n fun i => A (P i)
    have := (trace_eq_bitsOf (n := L.length)).2 fun i hi => bits i (by omega)
    exact ⟨k, fun _ => ⟨⟨lt, A, member, bits⟩, by rw [← this, listed]⟩⟩
  have ⟨mask, spec⟩ := Classical.axiomOfChoice this
  refine ⟨P, fun i => ground _ ((List.mem_cons.1 (mem i)).elim (· ▸ hx) id), ts.map mask, List.length_map _, ?_,
    List.forall_mem_map.2 fun t ht => (spec t ht).1⟩
  exact List.pairwise_map.2 (nodup.imp_of_mem fun ha hb ne e => ne (by rw [← (spec _ ha).2, e, (spec _ hb).2]))

theorem growthAtMost_of_cuts (pos : 0 < m)
    (h : ∀ P : Nat → X, (∀ i < n, F.ground (P i)) → ∀ ms : List Nat, ms.Nodup →
      (∀ k ∈ ms, k < 2 ^ n ∧ Cuts F n P k) → ms.length ≤ m) : GrowthAtMost F n m := fun more => by
  have ⟨P, ground, ms, length, nodup, cuts⟩ := more.exists_cuts (by omega)
  have := h P (fun i _ => ground i) ms nodup cuts
  omega

theorem growthAtMost_pow : GrowthAtMost F n (2 ^ n) :=
  growthAtMost_of_cuts (Nat.two_pow_pos n) fun _ _ _ nodup cuts =>
    List.length_range (n := 2 ^ n) ▸ length_le_of_nodup_of_subset nodup fun k hk => List.mem_range.2 (cuts k hk).1

theorem growthAtMost_pow_of_cuts (pos : 0 < n)
    (h : ∀ P : Nat → X, (∀ i < n, F.ground (P i)) → ¬ ∀ mask < 2 ^ n, Cuts F n P mask) :
    GrowthAtMost F n (2 ^ n - 1) := by
  have := Nat.one_lt_two_pow (Nat.ne_of_gt pos)
  refine growthAtMost_of_cuts (by omega) fun P ground ms nodup cuts => Nat.le_of_not_lt fun many => ?_
  refine h P ground fun k lt => (cuts k (Classical.byContradiction fun missing => ?_)).2
  have := length_le_of_nodup_of_subset (l' := List.range (2 ^ n)) (List.nodup_cons.2 ⟨missing, nodup⟩)
    (List.forall_mem_cons.2 ⟨List.mem_range.2 lt, fun j hj => List.mem_range.2 (cuts j hj).1⟩)
  rw [List.length_cons, List.length_range] at this
  omega

theorem vcAtLeast_iff_growthAtLeast : VcAtLeast F n ↔ GrowthAtLeast F n (2 ^ n) := by
  constructor
  · rintro ⟨L, rfl, shatters⟩
    cases L with
    | nil =>
      have ⟨A, member, _⟩ := shatters.2.2 fun _ => True
      exact ⟨[], Nat.le_refl _, nofun, [[]], rfl, by simp, List.forall_mem_singleton.2 ⟨A, member, rfl⟩⟩
    | cons x L =>
      have ⟨P, listed, _⟩ := exists_numbering (x :: L) x
      have ⟨ground, cuts⟩ := shatters_iff_cuts.1 (listed ▸ shatters)
      exact List.length_range (n := 2 ^ _) ▸ growthAtLeast_of_cuts ground List.nodup_range fun k hk =>
        ⟨List.mem_range.1 hk, cuts k (List.mem_range.1 hk)⟩
  · intro h
    rcases Nat.eq_zero_or_pos n with rfl | pos
    · have ⟨_, _, _, [t], _, _, traces⟩ := h
      have ⟨A, member, _⟩ := traces t List.mem_cons_self
      exact ⟨[], rfl, List.nodup_nil, nofun, fun _ => ⟨A, member, nofun⟩⟩
    · refine Classical.byContradiction fun none => growthAtMost_pow_of_cuts pos (fun P ground cuts => ?_)
        (h.mono (Nat.le_refl _) (by have := Nat.two_pow_pos n; omega))
      exact none ⟨_, by simp, shatters_iff_cuts.2 ⟨ground, cuts⟩⟩

theorem not_vcAtLeast_of_growthAtMost (h : GrowthAtMost F n m) (few : m < 2 ^ n) : ¬ VcAtLeast F n :=
  fun shattered => h ((vcAtLeast_iff_growthAtLeast.1 shattered).mono (Nat.le_refl _) few)

theorem growthAtMost_of_not_vcAtLeast (h : ¬ VcAtLeast F n) : GrowthAtMost F n (2 ^ n - 1) := fun more =>
  h (vcAtLeast_iff_growthAtLeast.2 (more.mono (Nat.le_refl _) (by omega)))

/-- `G` determines `F`: along the map `f` of points, each member of `F` is the preimage of a member of `G`. -/
structure Family.Determines (G : Family Y) (F : Family X) (f : X → Y) : Prop where
  ground : ∀ x, F.ground x → G.ground (f x)
  member : ∀ A, F.member A → ∃ B, G.member B ∧ ∀ x, F.ground x → (B (f x) ↔ A x)

namespace Family.Determines

variable {f : X → Y} (h : G.Determines F f)
include h

theorem growthAtLeast : GrowthAtLeast F n m → GrowthAtLeast G n m := by
  refine fun ⟨P, few, ground, ts, length, nodup, traces⟩ => ⟨P.map f, by rwa [List.length_map],
    List.forall_mem_map.2 fun x hx => h.ground x (ground x hx), ts, length, nodup, fun t ht => ?_⟩
  obtain ⟨A, member, rfl⟩ := traces t ht
  exact (h.member A member).imp fun B hB =>
    ⟨hB.1, (trace_map B f).trans (trace_eq_trace.2 fun x hx => hB.2 x (ground x hx))⟩

theorem growthAtMost (few : GrowthAtMost G n m) : GrowthAtMost F n m := mt h.growthAtLeast few

theorem vcAtLeast (many : VcAtLeast F n) : VcAtLeast G n :=
  vcAtLeast_iff_growthAtLeast.2 (h.growthAtLeast (vcAtLeast_iff_growthAtLeast.1 many))

theorem realizes : Realizes F P Q → Realizes G (P.map f) (Q.map f) := fun ⟨ground, A, member, inside, outside⟩ =>
  have ⟨B, hB, same⟩ := h.member A member
  ⟨List.map_append ▸ List.forall_mem_map.2 fun x hx => h.ground x (ground x hx), B, hB,
    List.forall_mem_map.2 fun x hx => (same x (ground x (List.mem_append_left _ hx))).2 (inside x hx),
    List.forall_mem_map.2 fun x hx => mt (same x (ground x (List.mem_append_right _ hx))).1 (outside x hx)⟩

end Family.Determines

end Shatterproof
