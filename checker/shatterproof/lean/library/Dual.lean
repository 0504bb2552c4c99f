import Systems

/-!
# The dual bound

Assouad's theorem: if the dual shatters `2 ^ k` sets, then those sets shatter `k` points. It is tight.
-/

namespace Shatterproof

/-- Let each point `y` of `G` name a member `R y` of `F`, and let each member of `G` be the names that hold one point
of `F`. Number `2 ^ k` shattered names. For each `i < k`, some point lies in just those whose number has bit `i`. -/
theorem VcAtLeast.of_dual {X Y : Type} {F : Family X} {G : Family Y} {k : Nat} (R : Y → X → Prop)
    (rows : ∀ y, G.ground y → ∃ A, F.member A ∧ ∀ x, F.ground x → (A x ↔ R y x))
    (columns : ∀ C, G.member C → ∃ x, F.ground x ∧ ∀ y, G.ground y → (C y ↔ R y x))
    (h : VcAtLeast G (2 ^ k)) : VcAtLeast F k := by
  classical
  have ⟨L, length, nodup, ground, cut⟩ := h
  have (i : Nat) : ∃ x, F.ground x ∧ ∀ y ∈ L, (R y x ↔ (L.idxOf y).testBit i) :=
    have ⟨C, member, cuts⟩ := cut fun y => (L.idxOf y).testBit i
    (columns C member).imp fun _ hx => ⟨hx.1, fun y hy => (hx.2 y (ground y hy)).symm.trans (cuts y hy)⟩
  have ⟨P, spec⟩ := Classical.axiomOfChoice this
  refine ⟨(List.range k).map P, by simp, shatters_iff_cuts.2 ⟨fun i _ => (spec i).1, fun mask lt => ?_⟩⟩
  have mem := List.getElem_mem (length ▸ lt : mask < L.length)
  refine (rows _ (ground _ mem)).imp fun A hA => ⟨hA.1, fun i _ => ?_⟩
  rw [hA.2 _ (spec i).1, (spec i).2 _ mem, nodup.idxOf_getElem]

namespace SetSystem

variable {α : Type} [DecidableEq α] {S : SetSystem α}

theorem proper_dual (S : SetSystem α) : S.dual.Proper := proper_system _ _

theorem card_ground_dual (h : S.Proper) : card S.dual.ground = S.size := congrArg card (dedup_of_nodup h.sets)

theorem dual_member_of_point (x : α) (hx : x ∈ S.ground) :
    ∃ M, S.dual.toFamily.member M ∧ ∀ A, A ∈ S.dual.ground → (M A ↔ x ∈ A) :=
  ⟨_, ⟨_, mem_dedup.2 (List.mem_map_of_mem (List.mem_map_of_mem hx)), rfl⟩, fun A hA => by
    simp [mem_meet, mem_dedup, mem_dedup.1 hA]⟩

theorem point_of_dual_member (M : List α → Prop) (h : S.dual.toFamily.member M) :
    ∃ x, x ∈ S.ground ∧ ∀ A, A ∈ S.dual.ground → (M A ↔ x ∈ A) := by
  obtain ⟨_, hC, rfl⟩ := h
  obtain ⟨x, hx, rfl⟩ := List.mem_map.1 (List.map_map ▸ mem_dedup.1 hC)
  exact ⟨x, hx, fun A hA => by simp [mem_meet, mem_dedup, mem_dedup.1 hA]⟩

/-- **The dual bound**. -/
theorem vc_dual_lt (h : S.Proper) : S.dual.vc < power 2 (S.vc + 1) :=
  Int.not_le.1 fun le => not_vcAtLeast h <|
    .of_dual (fun A x => x ∈ A) (fun A hA => ⟨_, ⟨A, mem_dedup.1 hA, rfl⟩, fun _ _ => Iff.rfl⟩) point_of_dual_member
      ((le_vc_iff S.proper_dual).1 (power_eq (a := 2) (by decide) _ ▸ le))

/-- The dual bound, the other way round. -/
theorem vc_lt_dual (h : S.Proper) : S.vc < power 2 (S.dual.vc + 1) :=
  Int.not_le.1 fun le => not_vcAtLeast S.proper_dual <|
    .of_dual (G := S.toFamily) (fun x A => x ∈ A) dual_member_of_point
      (fun _ ⟨A, hA, e⟩ => ⟨A, mem_dedup.2 hA, fun _ _ => e ▸ Iff.rfl⟩)
      ((le_vc_iff h).1 (power_eq (a := 2) (by decide) _ ▸ le))

/-- The dual of the power set of `m` points, with its points numbered: set `i` holds `x` if `x - 1` has bit `i`. -/
theorem exists_dual_shattered (m : Nat) (n : Int) (pos : 0 < m) (count : n = (2 ^ m : Nat)) :
    ∃ S ∈ systems n, S.size ≤ m ∧ m ≤ S.dual.vc := by
  subst count
  let points := integers 1 (2 ^ m : Nat)
  let row (i : Nat) := points.filter fun x => (x - 1).toNat.testBit i
  let S : SetSystem Int := ⟨points, meet (subsets points) ((List.range m).map row)⟩
  have rows (i : Nat) (hi : i < m) : row i ∈ S.sets :=
    mem_meet.2 ⟨mem_subsets.2 List.filter_sublist, List.mem_map_of_mem (List.mem_range.2 hi)⟩
  have mem : S ∈ systems (2 ^ m : Nat) := mem_systems.2 ⟨rfl, List.ne_nil_of_mem (rows 0 pos), List.filter_sublist⟩
  refine ⟨S, mem, Int.ofNat_le.2 ?_, (le_vc_iff S.proper_dual).2 ⟨(List.range m).map row, by simp, ?_⟩⟩
  · simpa using length_le_of_nodup_of_subset (proper_of_mem mem).sets fun _ h => (mem_meet.1 h).2
  · refine shatters_iff_cuts.2 ⟨fun i hi => mem_dedup.2 (rows i hi), fun mask lt => ?_⟩
    have point : (mask + 1 : Int) ∈ points := mem_integers.2 (by omega)
    refine (dual_member_of_point (S := S) _ point).imp fun M hM => ⟨hM.1, fun i hi => ?_⟩
    rw [hM.2 _ (mem_dedup.2 (rows i hi))]
    simp [row, point]

end SetSystem

end Shatterproof
