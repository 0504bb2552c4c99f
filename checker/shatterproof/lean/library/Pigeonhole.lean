import Parts

/-!
# Upper bounds by the pigeonhole principle

Shattering demands, for each point, a part that misses it and holds the others. And a branch whose members are nested
gives at most one labelling of an antichain.
-/

namespace Shatterproof

/-- Among one more point than its capacity, a part misses each while holding the rest. -/
def View.missesEach (V : View) (b : Branch) (p : Condition × Nat) : Condition :=
  .allBelow (p.2 + 1) fun j => V.givesAt b p.1 j (p.2 + 1) (· != j)

/-- Two members of one branch each hold a point that the other misses. -/
def View.notNested (V : View) : Condition := .any (V.branches.map fun b => V.missesEach b (b.member, 1))

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] {V : View} {n : Nat}

/-- No more points are shattered than the capacities of all the parts add up to. -/
theorem View.not_givesAll_of_pigeonhole {parts : List (List (Condition × Nat))}
    (h : (V.partsFailure V.missesEach parts).Impossible K)
    (many : 1 < n ∧ (((V.branches.zip parts).flatMap fun (b, ps) => ps.map (b, ·)).map (·.2.2)).sum < n)
    (P : Nat → Nat → K) : ¬ GivesAll (V.family K) n P := fun all => by
  have ⟨⟨b, f, c⟩, _, σ, increasing, met⟩ := exists_overloaded (fun (q : Branch × Condition × Nat) d =>
      (V.missesEach q.1 q.2).Impossible K ∧ ∃ t, V.Allows q.1 t ∧ ∀ i < n, (q.2.1.Holds (join V.dimension (P i) t) ↔ i ≠ d))
    _ _ (fun d hd => by
      have ⟨b, ps, t, pair, allowed, inside, outside⟩ :=
        V.exists_parts h (all.gives (· ≠ d)) (k := 1 - d) (by omega) (by omega)
      have ⟨p, mem, misses⟩ := outside d hd (absurd rfl)
      exact ⟨(b, p), List.mem_flatMap.2 ⟨_, pair, List.mem_map_of_mem mem⟩, (inside p mem).1, t, allowed,
        fun i hi => ⟨fun held e => misses (e ▸ held), (inside p mem).2 i hi⟩⟩) many.2
  have ⟨T, spec⟩ := Classical.axiomOfChoice fun j => (met (min j c) (Nat.min_le_right _ _)).2.2
  refine (met 0 (Nat.zero_le _)).2.1 (trial (fun i => P (σ i)) T) (Formula.holds_allBelow.2 fun j hj =>
    holds_givesAt (spec j).1 fun i hi => ((spec j).2 _ (met i (Nat.le_of_lt_succ hi)).1).trans ?_)
  have := increasing i j
  have := increasing j i
  rw [Nat.min_eq_left (Nat.le_of_lt_succ hj), bne_iff_ne]
  exact ⟨fun ne e => ne (e ▸ rfl), by dsimp only at *; omega⟩

/-- Nested branches are too few for a longer list of masks, none of which contains another. -/
theorem View.not_givesAll_of_nested (masks : List Nat) (h : V.notNested.Impossible K)
    (many : (V.branches.map fun _ => 1).sum < masks.length ∧ masks.Pairwise fun a b =>
      (∃ i < n, a.testBit i = false ∧ b.testBit i) ∧ ∃ i < n, a.testBit i ∧ b.testBit i = false)
    (P : Nat → Nat → K) : ¬ GivesAll (V.family K) n P := fun all => by
  have ⟨b, hb, k :: l :: _, sub, _, met⟩ := exists_sublist_of_sum_lt
    (fun b (k : Nat) => ∃ t, V.Allows b t ∧ ∀ i < n, (V.Holds b t (P i) ↔ k.testBit i)) _ _ _
    (fun k _ => View.gives_iff.1 (all.gives _)) many.1
  have ⟨⟨i, hi, ki, li⟩, j, hj, kj, lj⟩ := List.rel_of_pairwise_cons (many.2.sublist sub) (.head _)
  have ⟨s, allowedS, cutS⟩ := met k (.head _)
  have ⟨t, allowedT, cutT⟩ := met l (.tail _ (.head _))
  have ⟨si, sj, ti, tj⟩ := And.intro (cutS i hi) (And.intro (cutS j hj) (And.intro (cutT i hi) (cutT j hj)))
  simp only [ki, kj, li, lj] at si sj ti tj
  exact h.of_mem hb (trial (fun | 0 => P i | _ => P j) fun | 0 => s | _ => t) (Formula.holds_allBelow.2 fun
    | 0, _ => holds_givesAt allowedS fun | 0, _ => si.trans (by decide) | 1, _ => sj.trans (by decide)
    | 1, _ => holds_givesAt allowedT fun | 0, _ => ti.trans (by decide) | 1, _ => tj.trans (by decide))

end Shatterproof
