import Sauer

/-!
# Finite set systems

`SetSystem.vc` is the VC dimension of a family, so the Sauer-Shelah lemma applies. The small sets show that it is tight,
which gives `B`.
-/

namespace Shatterproof

variable {α : Type} {A C P : List α}

theorem le_greatest {a b : Int} {l : List Int} : b ≤ greatest a l ↔ b ≤ a ∨ ∃ x ∈ l, b ≤ x := by
  induction l with
  | nil => simp [greatest]
  | cons x l ih =>
    rw [show b ≤ greatest a (x :: l) ↔ b ≤ x ∨ b ≤ greatest a l by simp only [greatest, List.foldr]; omega, ih]
    simp [or_left_comm]

theorem greatest_le {a b : Int} {l : List Int} (least : a ≤ b) (all : ∀ x ∈ l, x ≤ b) : greatest a l ≤ b :=
  (le_greatest.1 (Int.le_refl (greatest a l))).elim (Int.le_trans · least) fun ⟨x, hx, h⟩ => Int.le_trans h (all x hx)

theorem card_nonneg (A : List α) : 0 ≤ card A := Int.natCast_nonneg _

theorem mem_subsets : A ∈ subsets P ↔ A.Sublist P := by
  induction P generalizing A with
  | nil => simp [subsets]
  | cons x P ih => simp [subsets, ih, List.sublist_cons_iff, and_comm, eq_comm]

theorem length_subsets : (subsets P).length = 2 ^ P.length := by
  induction P with
  | nil => rfl
  | cons x P ih => simp [subsets, ih]; omega

theorem nodup_subsets (h : P.Nodup) : (subsets P).Nodup := by
  induction P with
  | nil => simp [subsets]
  | cons x P ih =>
    have ⟨fresh, rest⟩ := List.nodup_cons.1 h
    refine List.nodup_append.2 ⟨ih rest, List.pairwise_map.2 ((ih rest).imp (by simp)), fun A hA => ?_⟩
    exact List.forall_mem_map.2 fun C _ e => fresh ((mem_subsets.1 hA).subset (e ▸ List.mem_cons_self))

theorem countP_subsets (k : Nat) : (subsets P).countP (·.length < k) = chooseSum P.length k := by
  induction P generalizing k with
  | nil => cases k; rfl; simp [subsets, chooseSum_zero_succ]
  | cons x P ih => cases k with
    | zero => simp [chooseSum]
    | succ k => simp [subsets, chooseSum_succ_succ, ← ih, Function.comp_def]

variable [DecidableEq α]

theorem mem_meet {x : α} : x ∈ meet A C ↔ x ∈ A ∧ x ∈ C := by simp [meet]

theorem meet_eq_meet : meet P A = meet P C ↔ ∀ x ∈ P, (x ∈ A ↔ x ∈ C) :=
  ⟨fun h x hx => by simpa [mem_meet, hx] using congrArg (x ∈ ·) h, fun h => List.filter_congr (by simpa using h)⟩

theorem meet_of_sublist (sub : A.Sublist P) (nodup : P.Nodup) : meet P A = A := by
  have part : A.Sublist (meet P A) := by simpa [meet, List.filter_eq_self.2] using sub.filter (· ∈ A)
  exact (part.eq_of_length_le (length_le_of_nodup_of_subset (nodup.filter _) fun _ h => (mem_meet.1 h).2)).symm

theorem mem_dedup {x : α} : x ∈ dedup A ↔ x ∈ A := by
  induction A with
  | nil => rfl
  | cons y A ih => unfold dedup; split <;> simp_all

theorem nodup_dedup : (dedup A).Nodup := by
  induction A with
  | nil => exact List.nodup_nil
  | cons y A ih => unfold dedup; split <;> simp_all [mem_dedup]

theorem dedup_of_nodup (h : A.Nodup) : dedup A = A := by
  induction A with
  | nil => rfl
  | cons y A ih => simp_all [dedup]

namespace SetSystem

variable {S : SetSystem α} {k : Nat}

/-- Nothing is repeated, and the sets list their points in the order of the ground set. -/
structure Proper (S : SetSystem α) : Prop where
  ground : S.ground.Nodup
  sets : S.sets.Nodup
  sublist : ∀ A ∈ S.sets, A.Sublist S.ground

theorem proper_system (points : List α) (sets : List (List α)) : (system points sets).Proper :=
  ⟨nodup_dedup, nodup_dedup, fun _ h => have ⟨_, _, e⟩ := List.mem_map.1 (mem_dedup.1 h); e ▸ List.filter_sublist⟩

theorem proper_powerset (n : Int) : (powerset n).Proper :=
  ⟨nodup_integers, nodup_subsets nodup_integers, fun _ => mem_subsets.1⟩

/-- The system as a family of sets. -/
def toFamily (S : SetSystem α) : Family α := ⟨(· ∈ S.ground), fun M => ∃ A ∈ S.sets, M = (· ∈ A)⟩

theorem shatters_iff (nodup : P.Nodup) :
    S.shatters P ↔ ∀ T : α → Prop, ∃ M, S.toFamily.member M ∧ ∀ x ∈ P, (M x ↔ T x) := by
  classical
  refine ⟨fun h T => ?_, fun h T hT => ?_⟩
  · have ⟨A, hA, e⟩ := h (P.filter (T ·)) (mem_subsets.2 List.filter_sublist)
    exact ⟨_, ⟨A, hA, rfl⟩, fun x hx => by simpa [mem_meet, hx] using congrArg (x ∈ ·) e⟩
  · obtain ⟨_, ⟨A, hA, rfl⟩, cuts⟩ := h (· ∈ T)
    exact ⟨A, hA, (meet_eq_meet.2 cuts).trans (meet_of_sublist (mem_subsets.1 hT) nodup)⟩

theorem le_vc : k ≤ S.vc ↔ ∃ P : List α, P.Sublist S.ground ∧ S.shatters P ∧ k ≤ P.length := by
  simp only [vc, le_greatest, List.mem_map, List.mem_filter, mem_subsets, decide_eq_true_eq]
  constructor
  · rintro (_ | ⟨_, ⟨P, ⟨sub, h⟩, rfl⟩, le⟩)
    · omega
    · exact ⟨P, sub, h, Int.ofNat_le.1 le⟩
  · exact fun ⟨P, sub, h, le⟩ => .inr ⟨_, ⟨P, ⟨sub, h⟩, rfl⟩, Int.ofNat_le.2 le⟩

theorem neg_one_le_vc (S : SetSystem α) : -1 ≤ S.vc := le_greatest.2 (.inl (Int.le_refl _))

theorem vc_le_card_ground (S : SetSystem α) : S.vc ≤ card S.ground :=
  greatest_le (by have := card_nonneg S.ground; omega) <| List.forall_mem_map.2 fun _ h =>
    Int.ofNat_le.2 (mem_subsets.1 (List.mem_filter.1 h).1).length_le

theorem vc_nonneg (S : SetSystem α) (h : 1 ≤ S.size) : 0 ≤ S.vc :=
  le_vc (k := 0).2 ⟨[], List.nil_sublist _,
    List.forall_mem_singleton.2 ⟨_, List.getElem_mem (Int.ofNat_lt.1 h), rfl⟩, Nat.le_refl _⟩

theorem power_vc_le_size (h : S.Proper) (nonneg : 0 ≤ S.vc) : power 2 S.vc ≤ S.size := by
  have ⟨P, sub, shatters, le⟩ := (le_vc (S := S) (k := S.vc.toNat)).1 (by omega)
  have := length_le_of_nodup_of_subset (nodup_subsets (h.ground.sublist sub)) fun T hT => List.mem_map.2 (shatters T hT)
  rw [length_subsets, List.length_map] at this
  rw [power_eq (by decide)]
  exact Int.ofNat_le.2 (Nat.le_trans (Nat.pow_le_pow_right (by decide) le) this)

/-- The two definitions of the VC dimension agree. -/
theorem le_vc_iff (h : S.Proper) : k ≤ S.vc ↔ VcAtLeast S.toFamily k := by
  refine le_vc.trans ⟨fun ⟨P, sub, shatters, le⟩ => ?_, fun ⟨Q, length, nodup, ground, cut⟩ => ?_⟩
  · have nodup := h.ground.sublist sub
    exact VcAtLeast.mono ⟨P, rfl, nodup, fun _ hx => sub.subset hx, (shatters_iff nodup).1 shatters⟩ le
  · refine ⟨meet S.ground Q, List.filter_sublist, (shatters_iff (h.ground.filter _)).2 fun T => ?_, ?_⟩
    · exact (cut T).imp fun _ hM => ⟨hM.1, fun x hx => hM.2 x (mem_meet.1 hx).2⟩
    · exact length ▸ length_le_of_nodup_of_subset nodup fun x hx => mem_meet.2 ⟨ground x hx, hx⟩

theorem not_vcAtLeast (h : S.Proper) : ¬ VcAtLeast S.toFamily (S.vc + 1).toNat := fun more => by
  have := (le_vc_iff h).2 more
  omega

/-- **Sauer-Shelah**, for a finite system. -/
theorem size_le_sauer (h : S.Proper) : S.size ≤ sauer (card S.ground) S.vc := by
  have := length_le_chooseSum (not_vcAtLeast h) (P := S.ground) (fun _ => id) (L := S.sets.map fun A => (· ∈ A))
    (List.forall_mem_map.2 fun A hA => ⟨A, hA, rfl⟩)
    (List.pairwise_map.2 <| h.sets.imp_of_mem fun hA hC ne agree => ne <| by
      rw [← meet_of_sublist (h.sublist _ hA) h.ground, meet_eq_meet.2 agree, meet_of_sublist (h.sublist _ hC) h.ground])
  rw [List.length_map] at this
  exact sauer_eq .. ▸ Int.ofNat_le.2 this

theorem vc_system_le (h : S.Proper) {L : List (List α)} (ground : P ⊆ S.ground) (sets : L ⊆ S.sets) :
    (system P L).vc ≤ S.vc := by
  have : S.toFamily.Determines (system P L).toFamily id := by
    refine ⟨fun _ hx => ground (mem_dedup.1 hx), ?_⟩
    rintro _ ⟨_, hC, rfl⟩
    obtain ⟨A, hA, rfl⟩ := List.mem_map.1 (mem_dedup.1 hC)
    exact ⟨_, ⟨A, sets hA, rfl⟩, fun x hx => (mem_meet.trans (and_iff_right hx)).symm⟩
  have := S.neg_one_le_vc
  exact Int.not_lt.1 fun lt =>
    not_vcAtLeast h (Family.Determines.vcAtLeast ‹_› ((le_vc_iff (proper_system P L)).1 (by omega)))

theorem growth_le_sauer (h : S.Proper) (n : Int) : S.growth n ≤ sauer n S.vc := by
  refine greatest_le (sauer_eq .. ▸ Int.natCast_nonneg _) (List.forall_mem_map.2 fun P hP => ?_)
  simp only [List.mem_filter, mem_subsets, decide_eq_true_eq] at hP
  refine Int.le_trans (size_le_sauer (proper_system _ _))
    (sauer_mono _ _ _ _ ?_ (vc_system_le h hP.1.subset fun _ => id))
  exact Int.le_trans (Int.le_of_eq (congrArg card (dedup_of_nodup (h.ground.sublist hP.1)))) hP.2

variable {n : Int} {S : SetSystem Int}

theorem mem_systems : S ∈ systems n ↔ S.ground = integers 1 n ∧ S.sets ≠ [] ∧ S.sets.Sublist (subsets S.ground) := by
  simp only [systems, List.mem_map, List.mem_filter, mem_subsets, decide_eq_true_eq]
  constructor
  · rintro ⟨_, ⟨sub, nonempty⟩, rfl⟩; exact ⟨rfl, nonempty, sub⟩
  · exact fun ⟨e, nonempty, sub⟩ => ⟨S.sets, ⟨e ▸ sub, nonempty⟩, e ▸ rfl⟩

theorem proper_of_mem (h : S ∈ systems n) : S.Proper :=
  have ⟨e, _, sub⟩ := mem_systems.1 h
  have nodup : S.ground.Nodup := e ▸ nodup_integers
  ⟨nodup, (nodup_subsets nodup).sublist sub, fun _ hA => mem_subsets.1 (sub.subset hA)⟩

theorem size_pos_of_mem (h : S ∈ systems n) : 1 ≤ S.size :=
  Int.ofNat_le.2 (List.length_pos_iff.2 (mem_systems.1 h).2.1)

theorem card_ground_of_mem (h : S ∈ systems n) (nonneg : 0 ≤ n) : card S.ground = n := by
  rw [card, (mem_systems.1 h).1, length_integers]; omega

/-- The sets of fewer than `k` points shatter no `k`, and are as many as the Sauer-Shelah lemma allows. -/
theorem exists_size_eq_sauer (n k : Int) (pos : 0 < k) : ∃ S ∈ systems n, S.vc < k ∧ S.size = sauer n (k - 1) := by
  refine ⟨⟨integers 1 n, (subsets (integers 1 n)).filter (·.length < k.toNat)⟩,
    mem_systems.2 ⟨rfl, List.ne_nil_of_mem (a := []) (by simpa [mem_subsets]), List.filter_sublist⟩, ?_, ?_⟩
  · refine Int.not_le.1 fun le => ?_
    have ⟨P, _, shatters, long⟩ := (le_vc (k := k.toNat)).1 (Int.le_trans (by omega) le)
    have ⟨A, hA, all⟩ := shatters P (mem_subsets.2 (.refl P))
    have := of_decide_eq_true (List.mem_filter.1 hA).2
    have := length_le_of_nodup_of_subset (nodup_integers.sublist ‹_›) fun x hx =>
      (mem_meet.1 (all.symm ▸ hx : x ∈ meet P A)).2
    omega
  · rw [size, card, ← List.countP_eq_length_filter, countP_subsets, length_integers, sauer_eq, Int.sub_add_cancel]

end SetSystem

open SetSystem in
theorem B_eq_sauer (n k : Int) : B n k = sauer n (k - 1) := by
  refine Int.le_antisymm (greatest_le (sauer_eq .. ▸ Int.natCast_nonneg _) (List.forall_mem_map.2 fun S h => ?_)) ?_
  · simp only [List.mem_filter, decide_eq_true_eq] at h
    refine Int.le_trans (size_le_sauer (proper_of_mem h.1)) ?_
    rw [sauer_eq, sauer_eq, card, (mem_systems.1 h.1).1, length_integers]
    exact Int.ofNat_le.2 (chooseSum_mono (by omega) (by omega))
  · by_cases pos : 0 < k
    · have ⟨S, mem, small, size⟩ := exists_size_eq_sauer n k pos
      exact le_greatest.2 (.inr ⟨_, List.mem_map_of_mem (List.mem_filter.2 ⟨mem, decide_eq_true small⟩),
        Int.le_of_eq size.symm⟩)
    · exact le_greatest.2 (.inl (Int.le_of_eq (sauer_of_neg _ _ (by omega))))

theorem B_def : B = fun n k => sauer n (k - 1) := funext fun n => funext (B_eq_sauer n)

end Shatterproof
