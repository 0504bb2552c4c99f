import Trials

/-!
# Upper bounds by extreme points

Let a member hold each point that it surrounds: for each key, it holds a point whose key is no greater. Among as many
shattered points as there are keys, each is then least for one key, and they may be numbered accordingly.
-/

namespace Shatterproof

/-- A member misses a point that it surrounds; or point `j` is least for key `j`, and members give all the masks. -/
def View.extremesFailure (V : View) (keys : List Term) (masks : List Nat) : Condition :=
  .or (.any (V.branches.map fun b => .and (.and (V.allowsAt b 0) (V.surroundsAt b keys)) (.not (V.holdsAt b.member 0 0))))
    (.and (.allBelow keys.length fun j => .allBelow keys.length fun i => (keys.getD j (.num 0)).leAt j i)
      (.allBelow masks.length fun j =>
        .any (V.branches.map fun b => V.givesAt b b.member j keys.length (masks.getD j 0).testBit)))

/-- A map of the numbers below `n` onto themselves is injective. -/
theorem ne_of_surjective {n : Nat} {e : Nat → Nat} (onto : ∀ i < n, ∃ j < n, e j = i) (i j : Nat) (lt : i < j)
    (hj : j < n) : e i ≠ e j := fun same => by
  have := length_le_of_nodup_of_subset (l' := ((List.range n).erase j).map e) (List.nodup_range (n := n)) fun k hk => by
    obtain ⟨l, hl, rfl⟩ := onto k (List.mem_range.1 hk)
    simp only [List.mem_map, List.nodup_range.mem_erase_iff, List.mem_range]
    exact if h : l = j then ⟨i, by omega, h ▸ same⟩ else ⟨l, ⟨h, hl⟩, rfl⟩
  rw [List.length_map, List.length_erase_of_mem (List.mem_range.2 hj), List.length_range] at this
  omega

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] [Std.IsLinearOrder K] {V : View} {n : Nat}

theorem View.not_givesAll_of_extremes {keys : List Term} {masks : List Nat}
    (h : (V.extremesFailure keys masks).Impossible K) (many : keys.length = n ∧ 0 < n) (P : Nat → Nat → K) :
    ¬ GivesAll (V.family K) n P := fun all => by
  obtain ⟨rfl, pos⟩ := many
  have ⟨e, least⟩ := Classical.axiomOfChoice fun j =>
    (isTotalBelow_le (fun i => (keys.getD j (.num 0)).eval (P i)) keys.length).exists_least pos
  have onto i (hi : i < keys.length) : ∃ j < keys.length, e j = i := Classical.byContradiction fun unused => by
    have ⟨b, hb, t, allowed, cut⟩ := View.gives_iff.1 (all.gives (· ≠ i))
    have ⟨Q, same, _, surrounds⟩ := V.exists_surroundsAt (b := b) (t := t) (keys := keys) (x := P i) t
      (List.forall_mem_iff_forall_getElem.2 fun j hj => ⟨P (e j), (cut _ (least j).1).2 fun h => unused ⟨j, hj, h⟩,
        List.getElem_eq_getD (h := hj) (.num 0) ▸ (least j).2 i hi⟩)
    exact h.left.of_mem hb _ ⟨⟨holds_allowsAt.2 allowed, surrounds⟩,
      fun held => (cut i hi).1 (same ▸ holds_holdsAt.1 held) rfl⟩
  have all := all.comp (fun j _ => (least j).1) (ne_of_surjective onto)
  have ⟨b, spec⟩ := Classical.axiomOfChoice fun j => View.gives_iff.1 (all.gives fun i => (masks.getD j 0).testBit i)
  have ⟨T, cut⟩ := Classical.axiomOfChoice fun j => (spec j).2
  exact h.right (trial (fun j => P (e j)) T)
    ⟨Formula.holds_allBelow.2 fun j _ => Formula.holds_allBelow.2 fun i _ => Term.holds_leAt.2 ((least j).2 _ (least i).1),
      Formula.holds_allBelow.2 fun j _ =>
        Formula.eval_any.2 ⟨_, List.mem_map_of_mem (spec j).1, holds_givesAt (cut j).1 (cut j).2⟩⟩

end Shatterproof
