import Basic
import Binomial

/-!
# The Sauer-Shelah lemma

A family that shatters no `k` points has at most `choose n 0 + ... + choose n (k - 1)` traces on `n` points.
-/

namespace Shatterproof

variable {X : Type} {F : Family X} {P : List X} {n m k d : Nat}

/-- The two sets have the same trace on `P`. -/
def AgreeOn (P : List X) (A C : X → Prop) : Prop := ∀ x ∈ P, (A x ↔ C x)

/-- Many sets with different traces shatter `k` points. Split at a point `x`: a *twin* is a set that holds `x` and
agrees elsewhere with one that does not. The twins differ away from `x`, and so do the other sets; and what the twins
shatter is still shattered with `x` added. -/
theorem vcAtLeast_of_chooseSum_lt {L : List (X → Prop)} (differ : L.Pairwise (¬ AgreeOn P · ·))
    (many : chooseSum P.length k < L.length) : VcAtLeast ⟨(· ∈ P), (· ∈ L)⟩ k := by
  classical
  have base {P : List X} {L : List (X → Prop)} (h : 0 < L.length) : VcAtLeast ⟨(· ∈ P), (· ∈ L)⟩ 0 :=
    ⟨[], rfl, List.nodup_nil, nofun, fun _ => ⟨L[0], List.getElem_mem h, nofun⟩⟩
  induction P generalizing L k with
  | nil =>
    match k, L with
    | 0, _ => exact base many
    | _ + 1, [] | _ + 1, [_] => simp [chooseSum_zero_succ] at many
    | _ + 1, _ :: _ :: _ => exact absurd nofun (List.rel_of_pairwise_cons differ List.mem_cons_self)
  | cons x P ih =>
    obtain _ | k := k
    · exact base many
    let Twin (A : X → Prop) : Prop := A x ∧ ∃ C ∈ L, ¬ C x ∧ AgreeOn P A C
    have split := List.length_eq_countP_add_countP (fun A => decide (Twin A)) (l := L)
    simp only [List.countP_eq_length_filter, decide_eq_true_eq] at split
    rw [List.length_cons, chooseSum_succ_succ] at many
    by_cases twins : chooseSum P.length k < (L.filter (Twin ·)).length
    · have ⟨Q, length, nodup, ground, cut⟩ := ih (List.pairwise_filter.2 <| differ.imp fun ne a c agree =>
        ne (List.forall_mem_cons.2 ⟨iff_of_true (of_decide_eq_true a).1 (of_decide_eq_true c).1, agree⟩)) twins
      simp only [List.mem_filter, decide_eq_true_eq] at cut
      refine ⟨x :: Q, congrArg _ length, List.nodup_cons.2 ⟨fun mem => ?_, nodup⟩,
        List.cons_subset_cons x ground, fun T => ?_⟩
      · have ⟨A, ⟨_, held, C, _, missed, agree⟩, _⟩ := cut fun _ => True
        exact missed ((agree x (ground x mem)).1 held)
      · have ⟨A, ⟨hA, held, C, hC, missed, agree⟩, cuts⟩ := cut T
        by_cases wanted : T x
        · exact ⟨A, hA, List.forall_mem_cons.2 ⟨iff_of_true held wanted, cuts⟩⟩
        · exact ⟨C, hC, List.forall_mem_cons.2
            ⟨iff_of_false missed wanted, fun y hy => (agree y (ground y hy)).symm.trans (cuts y hy)⟩⟩
    · have ⟨Q, length, nodup, ground, cut⟩ := ih (k := k + 1) (L := L.filter (¬ Twin ·))
        (List.pairwise_filter.2 <| differ.imp_of_mem fun hA hC ne a c agree => ne <| List.forall_mem_cons.2
          ⟨⟨fun h => Classical.byContradiction fun h' => of_decide_eq_true a ⟨h, _, hC, h', agree⟩,
            fun h => Classical.byContradiction fun h' =>
              of_decide_eq_true c ⟨h, _, hA, h', fun y hy => (agree y hy).symm⟩⟩, agree⟩) (by omega)
      exact ⟨Q, length, nodup, fun y hy => List.mem_cons_of_mem _ (ground y hy),
        fun T => (cut T).imp fun _ h => ⟨(List.mem_filter.1 h.1).1, h.2⟩⟩

/-- **Sauer-Shelah**, for a list of members with different traces. -/
theorem length_le_chooseSum (h : ¬ VcAtLeast F k) (ground : ∀ x ∈ P, F.ground x) {L : List (X → Prop)}
    (members : ∀ A ∈ L, F.member A) (differ : L.Pairwise (¬ AgreeOn P · ·)) : L.length ≤ chooseSum P.length k :=
  Nat.le_of_not_lt fun many => h <| Family.Determines.vcAtLeast (f := id)
    ⟨ground, fun A hA => ⟨A, members A hA, fun _ _ => Iff.rfl⟩⟩ (vcAtLeast_of_chooseSum_lt differ many)

/-- **Sauer-Shelah**, as a bound on the growth. -/
theorem growthAtMost_chooseSum (h : ¬ VcAtLeast F k) : GrowthAtMost F n (chooseSum n k) := by
  rintro ⟨P, few, ground, ts, length, nodup, traces⟩
  have ⟨member, spec⟩ := Classical.axiomOfChoice (r := fun t A => t ∈ ts → F.member A ∧ trace A P = t) fun t =>
    (Classical.em (t ∈ ts)).elim (fun ht => (traces t ht).imp fun _ hA _ => hA) fun ht => ⟨fun _ => True, (absurd · ht)⟩
  have := length_le_chooseSum h ground (L := ts.map member) (List.forall_mem_map.2 fun t ht => (spec t ht).1)
    (List.pairwise_map.2 <| nodup.imp_of_mem fun ha hb ne agree =>
      ne ((spec _ ha).2.symm.trans ((trace_eq_trace.2 agree).trans (spec _ hb).2)))
  have := chooseSum_mono few (Nat.le_refl k)
  rw [List.length_map] at *; omega

theorem VcAtMost.growthAtMost (h : VcAtMost F d) (le : chooseSum n (d + 1) ≤ m) : GrowthAtMost F n m :=
  (growthAtMost_chooseSum h).mono (Nat.le_refl n) le

theorem GrowthAtMost.exists_hasGrowth (h : GrowthAtMost F n m) : ∃ m, HasGrowth F n m := by
  induction m with
  | zero => exact ⟨0, growthAtLeast_zero, h⟩
  | succ m ih => exact (Classical.em (GrowthAtLeast F n (m + 1))).elim (fun many => ⟨_, many, h⟩) ih

theorem growthFunction_le {n : Int} (h : GrowthAtMost F n.toNat m) : growthFunction F n ≤ m :=
  Int.ofNat_le.2 <| Nat.le_of_not_lt fun lt =>
    h ((Classical.epsilon_spec h.exists_hasGrowth).1.mono (Nat.le_refl _) lt)

theorem le_growthFunction {n : Int} (h : GrowthAtLeast F n.toNat m) : m ≤ growthFunction F n :=
  Int.ofNat_le.2 <| Nat.le_of_not_lt fun lt =>
    (Classical.epsilon_spec growthAtMost_pow.exists_hasGrowth).2 (h.mono (Nat.le_refl _) lt)

theorem growthFunction_le_two_power (F : Family X) (n : Int) : growthFunction F n ≤ power 2 n :=
  power_eq (a := 2) (by decide) n ▸ growthFunction_le growthAtMost_pow

theorem VcAtMost.growthFunction_le_sauer (h : VcAtMost F d) (n : Int) : growthFunction F n ≤ sauer n d :=
  sauer_eq n d ▸ growthFunction_le (growthAtMost_chooseSum h)

end Shatterproof
