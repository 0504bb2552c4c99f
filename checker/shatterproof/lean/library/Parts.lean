import Trials

/-!
# The parts of a member

A member that is a conjunction of parts misses a point only if some part does. Each point that must be missed is a
demand, and the pigeonhole principle finds a part that meets many demands. A union is treated through its complement.
-/

namespace Shatterproof

theorem exists_sublist_of_sum_lt {α β : Type} (meets : α → β → Prop) (capacity : α → Nat) (parts : List α)
    (demands : List β) (met : ∀ d ∈ demands, ∃ p ∈ parts, meets p d) (few : (parts.map capacity).sum < demands.length) :
    ∃ p ∈ parts, ∃ ds : List β, ds.Sublist demands ∧ capacity p < ds.length ∧ ∀ d ∈ ds, meets p d := by
  classical
  induction parts generalizing demands with
  | nil =>
    have ⟨d, mem⟩ := List.exists_mem_of_length_pos few
    nomatch met d mem
  | cons p parts ih =>
    by_cases many : capacity p < (demands.filter (meets p ·)).length
    · exact ⟨p, .head _, _, List.filter_sublist, many, fun d mem => of_decide_eq_true (List.mem_filter.1 mem).2⟩
    have total := List.length_eq_countP_add_countP (meets p ·) (l := demands)
    simp only [List.countP_eq_length_filter, decide_eq_true_eq] at total
    rw [List.map_cons, List.sum_cons] at few
    have ⟨q, mem, ds, sub, rest⟩ := ih (demands.filter (¬ meets p ·)) (fun d mem => by
      have ⟨mem, missed⟩ := List.mem_filter.1 mem
      obtain ⟨q, _ | ⟨_, later⟩, h⟩ := met d mem
      · exact absurd h (of_decide_eq_true missed)
      · exact ⟨q, later, h⟩) (by omega)
    exact ⟨q, .tail _ mem, ds, sub.trans List.filter_sublist, rest⟩

/-- **The pigeonhole principle**: if `m` demands exceed the capacities, some part meets `σ 0 < ... < σ capacity`. -/
theorem exists_overloaded {α : Type} {m : Nat} (meets : α → Nat → Prop) (capacity : α → Nat) (parts : List α)
    (met : ∀ d < m, ∃ p ∈ parts, meets p d) (few : (parts.map capacity).sum < m) :
    ∃ p ∈ parts, ∃ σ : Nat → Nat, (∀ i j, i < j → j ≤ capacity p → σ i < σ j) ∧
      ∀ j ≤ capacity p, σ j < m ∧ meets p (σ j) := by
  have ⟨p, mem, ds, sub, many, all⟩ := exists_sublist_of_sum_lt meets capacity parts (List.range m)
    (fun d mem => met d (List.mem_range.1 mem)) (by rwa [List.length_range])
  refine ⟨p, mem, (ds.getD · 0), fun i j lt le => ?_, fun j le => ?_⟩ <;> dsimp only
  · rw [← List.getElem_eq_getD (h := by omega), ← List.getElem_eq_getD (h := by omega)]
    exact List.pairwise_iff_getElem.1 (List.pairwise_lt_range.sublist sub) i j _ _ lt
  · rw [← List.getElem_eq_getD (h := by omega)]
    exact ⟨List.mem_range.1 (sub.subset (List.getElem_mem _)), all _ (List.getElem_mem _)⟩

/-- The complements of the members. -/
def View.complement (V : View) : View := { V with branches := V.branches.map fun b => ⟨b.allowed, .not b.member⟩ }

/-- A member that is not empty differs from the conjunction of the parts, or one of the parts is `wrong`. -/
def View.partsFailure {α : Type} (V : View) (wrong : Branch → Condition × α → Condition)
    (parts : List (List (Condition × α))) : Condition :=
  .anyPair (fun b ps => .or (.any (ps.map (wrong b))) (.and (.and (V.allowsAt b 0) (V.holdsAt b.member 0 1))
    (.not (.iff (V.holdsAt b.member 0 0) (.all (ps.map fun p => V.holdsAt p.1 0 0)))))) V.branches parts

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] {V : View} {n : Nat} {P : Nat → Nat → K}

theorem GivesAll.complement (h : GivesAll (V.family K) n P) : GivesAll (V.complement.family K) n P :=
  ⟨h.ground, fun T =>
    have ⟨_, hb, t, allowed, cut⟩ := View.gives_iff.1 (h.gives (¬ T ·))
    View.gives_iff.2 ⟨_, List.mem_map_of_mem hb, t, allowed, fun i hi => (not_congr (cut i hi)).trans Classical.not_not⟩⟩

/-- The parts of a member that gives a labelling: all hold the inside points, and some part misses each other point. -/
theorem View.exists_parts {α : Type} {wrong : Branch → Condition × α → Condition} {parts : List (List (Condition × α))}
    (h : (V.partsFailure wrong parts).Impossible K) {S : Nat → Prop} (gives : Gives (V.family K) n P S) {k : Nat}
    (hk : k < n) (inside : S k) :
    ∃ b ps t, (b, ps) ∈ V.branches.zip parts ∧ V.Allows b t ∧
      (∀ p ∈ ps, (wrong b p).Impossible K ∧ ∀ i < n, S i → p.1.Holds (join V.dimension (P i) t)) ∧
      ∀ i < n, ¬ S i → ∃ p ∈ ps, ¬ p.1.Holds (join V.dimension (P i) t) := by
  have ⟨b, hb, t, allowed, cut⟩ := View.gives_iff.1 gives
  have ⟨ps, pair, h⟩ := h.exists_pair hb
  have same i (hi : i < n) : S i ↔ ∀ p ∈ ps, p.1.Holds (join V.dimension (P i) t) := by
    have := Classical.not_not.1 fun no => h.right (trial (fun | 0 => P i | _ => P k) fun _ => t)
      ⟨⟨holds_allowsAt.2 allowed, holds_holdsAt.2 ((cut k hk).2 inside)⟩, no⟩
    simp only [Formula.eval_iff, Formula.eval_all, List.forall_mem_map, holds_holdsAt] at this
    exact (cut i hi).symm.trans this
  exact ⟨b, ps, t, pair, allowed, fun p mem => ⟨h.left.of_mem mem, fun i hi s => (same i hi).1 s p mem⟩,
    fun i hi outside => by simpa only [same i hi, Classical.not_forall, exists_prop] using outside⟩

end Shatterproof
