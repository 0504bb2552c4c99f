import Sorting
import Trials

/-!
# Upper bounds on growth, by one member for each labelling

The condition that some sorted points have more than `bound` traces. The member for the labelling `mask` is unknown
member `mask`. Later members lend their variables: one for the direction of sorting, one for each labelling to mark it
as missed, and the rest to count the missed labellings in unary. A labelling that is not listed counts as cut out.
-/

namespace Shatterproof

/-- As `horner`, for terms. -/
def Term.horner (t : Term) : Nat → (Nat → Term) → Term
  | 0, _ => num 0
  | d + 1, p => add (p 0) (mul t (horner t d fun j => p (j + 1)))

namespace FewTraces

/-- A truth value, held by the sign of a variable. Row 0 marks labellings; row `j + 1` says that `j` are missed. -/
def flag (n row i : Nat) : Condition := .atom (.lt (.num 0) (unknownMember (2 ^ n + 1 + row) i))

/-- Steps that count the marked labellings up to `limit`. Entry `k` of the counter is about the last `k` of them.
Once more than `spare` are unmarked, the count no longer matters. -/
def counter (n limit spare : Nat) : List Nat → Condition
  | [] => .top
  | mask :: rest =>
    .and (.allBelow (min limit spare + 1) fun offset =>
      let j := rest.length - spare + offset
      .imp (flag n (j + 1) rest.length)
        (.and (flag n (j + 1) (rest.length + 1)) (.imp (flag n 0 mask) (flag n (j + 2) (rest.length + 1)))))
      (counter n limit spare rest)

/-- All but fewer than `limit` of the listed labellings are cut out. -/
def enough (V : View) (n limit : Nat) (masks : List Nat) : Condition :=
  .and (.all (masks.map fun mask =>
      .or (flag n 0 mask) (.any (V.branches.map fun b => V.givesAt b b.member mask n mask.testBit))))
    (.and (.and (flag n 1 0) (counter n limit (masks.length - limit) masks)) (.not (flag n (limit + 1) masks.length)))

/-- The points are in the domain, and sorted weakly by a key. -/
def sortedBy (V : View) (n : Nat) (key : Term) : Condition :=
  .and (.allBelow n V.containsAt) (.allBelow n fun j => .allBelow j fun i => key.leAt i j)

/-- The points are sorted strictly along some direction, and are in the domain if none can be spared. -/
def sortedStrictly (V : View) (n bound : Nat) : Condition :=
  let key i := Term.horner (unknownMember (2 ^ n) 0) V.dimension (unknownPoint i)
  .and (if 2 ^ (n - 1) ≤ bound then .allBelow n V.containsAt else .top)
    (.allBelow n fun j => .allBelow j fun i => .atom (.lt (key i) (key j)))

variable {K : Type} [Lean.Grind.Field K]

theorem eval_horner (ρ : Nat → K) (t : Term) (d : Nat) (p : Nat → Term) :
    (t.horner d p).eval ρ = horner (t.eval ρ) d fun j => (p j).eval ρ := by
  induction d generalizing p <;> simp only [Term.horner, horner, Term.eval, *]

variable [LE K] [LT K] {V : View} {n bound : Nat} {masks : List Nat}

theorem holds_counter {ρ : Nat → K} {missed : Nat → Bool} (limit spare : Nat) (marks : ∀ k, (flag n 0 k).Holds ρ ↔ missed k)
    (counts : ∀ j rest, rest <:+ masks → ((flag n (j + 1) rest.length).Holds ρ ↔ j ≤ rest.countP missed)) :
    (counter n limit spare masks).Holds ρ := by
  induction masks with
  | nil => trivial
  | cons mask rest ih =>
    refine ⟨Formula.holds_allBelow.2 fun offset _ => ?_, ih fun j l h => counts j l (h.trans (List.suffix_cons _ _))⟩
    generalize rest.length - spare + offset = j
    refine Formula.eval_imp.2 fun h => ?_
    have h := (counts j rest (List.suffix_cons _ _)).1 h
    refine ⟨(counts j _ (List.suffix_refl _)).2 (by rw [List.countP_cons]; omega), Formula.eval_imp.2 fun marked => ?_⟩
    exact (counts (j + 1) _ (List.suffix_refl _)).2 (by rw [List.countP_cons_of_pos ((marks _).1 marked)]; omega)

variable [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K]

theorem exists_holds_enough {P : Nat → Nat → K} (h : Exceeds (V.family K) n P bound) (nodup : masks.Nodup)
    (small : ∀ k ∈ masks, k < 2 ^ n) (t : K) :
    ∃ T : Nat → Nat → K, T (2 ^ n) 0 = t ∧ (enough V n (2 ^ n - bound) masks).Holds (trial P T) := by
  classical
  let missed k := decide ¬ Cuts (V.family K) n P k
  have (k : Nat) : ∃ t, ¬ missed k → ∃ b ∈ V.branches, V.Allows b t ∧ ∀ i < n, (V.Holds b t (P i) ↔ k.testBit i) := by
    by_cases cut : Cuts (V.family K) n P k
    · have ⟨b, hb, t, gives⟩ := View.cuts_iff.1 cut
      exact ⟨t, fun _ => ⟨b, hb, gives⟩⟩
    · exact ⟨fun _ => 0, fun h => (h (decide_eq_true cut)).elim⟩
  obtain ⟨member, spec⟩ := Classical.axiomOfChoice this
  let flags : Nat → Nat → Prop
    | 0, k => missed k
    | j + 1, k => j ≤ (masks.drop (masks.length - k)).countP missed
  let T j i : K := if j < 2 ^ n then member j i else if j = 2 ^ n then t else if flags (j - (2 ^ n + 1)) i then 1 else 0
  have holds (row i : Nat) : (flag n row i).Holds (trial P T) ↔ flags row i := by
    change (0 : K) < Term.eval _ _ ↔ _
    rw [eval_unknownMember, show T _ i = _ from (if_neg (by omega)).trans (if_neg (by omega)), Nat.add_sub_cancel_left]
    split <;> simp only [*, Lean.Grind.OrderedRing.zero_lt_one, Lean.Grind.Preorder.lt_irrefl]
  have counts (j : Nat) (rest : List Nat) (suffix : rest <:+ masks) :
      (flag n (j + 1) rest.length).Holds (trial P T) ↔ j ≤ rest.countP missed :=
    (holds _ _).trans (by simp only [flags, ← List.suffix_iff_eq_drop.1 suffix])
  refine ⟨T, (if_neg (Nat.lt_irrefl _)).trans (if_pos rfl), Formula.eval_all.2 (List.forall_mem_map.2 fun k hk => ?_),
    ⟨(counts 0 [] List.nil_suffix).2 (Nat.zero_le _), holds_counter _ _ (holds 0) counts⟩, fun many => ?_⟩
  · refine (Classical.em (missed k)).imp (holds 0 k).2 fun cut => ?_
    obtain ⟨b, hb, allowed, gives⟩ := spec k cut
    rw [← show T k = member k from funext fun _ => if_pos (small k hk)] at allowed gives
    exact Formula.eval_any.2 ⟨_, List.mem_map_of_mem hb, View.holds_givesAt allowed gives⟩
  · have few := h.length_add_lt (nodup.filter missed) fun k hk =>
      ⟨small k (List.mem_filter.1 hk).1, of_decide_eq_true (List.mem_filter.1 hk).2⟩
    have many := (counts _ masks (List.suffix_refl _)).1 many
    rw [List.countP_eq_length_filter] at many
    omega

/-- The bound holds if no points that are sorted by a key exceed it. -/
theorem growthAtMost_of_sortedBy {key : Term}
    (refuted : ((sortedBy V n key).and (enough V n (2 ^ n - bound) masks)).Impossible K)
    (h : 0 < bound ∧ masks.Nodup ∧ ∀ k ∈ masks, k < 2 ^ n) : GrowthAtMost (V.family K) n bound :=
  growthAtMost_of_not_exceeds h.1 fun _ ground exceeds =>
    have ⟨_, exceeds, ground, sorted⟩ := exceeds.sorted ground fun p => key.eval p
    have ⟨_, _, enough⟩ := exists_holds_enough exceeds h.2.1 h.2.2 0
    refuted _ ⟨⟨Formula.holds_allBelow.2 fun i hi => View.holds_containsAt.2 (ground i hi),
      Formula.holds_allBelow.2 fun j hj => Formula.holds_allBelow.2 fun i hi => Term.holds_leAt.2 (sorted j hj i hi)⟩, enough⟩

/-- The bound holds if no points that are sorted strictly exceed it. -/
theorem growthAtMost_of_sortedStrictly
    (refuted : ((sortedStrictly V n bound).and (enough V n (2 ^ n - bound) masks)).Impossible K)
    (h : 0 < V.dimension ∧ 0 < bound ∧ masks.Nodup ∧ ∀ k ∈ masks, k < 2 ^ n) : GrowthAtMost (V.family K) n bound := by
  refine growthAtMost_of_not_exceeds h.2.1 fun P ground exceeds => ?_
  obtain ⟨t, apart⟩ := exists_horner_injective V.dimension n P
  obtain ⟨Q, exceeds, ground, sorted⟩ := exceeds.strictly_sorted ground (exists_horner_lt t h.1)
    fun i hi j hj e A ⟨b, _, s, _, same⟩ => by
      have : join V.dimension (P j) s = join V.dimension (P i) s :=
        funext fun k => ite_congr rfl (apart i hi j hj e k) fun _ => rfl
      simp only [same, View.Holds, this]
  obtain ⟨T, slope, enough⟩ := exists_holds_enough exceeds h.2.2.1 h.2.2.2 t
  refine refuted _ ⟨⟨?_, Formula.holds_allBelow.2 fun j hj => Formula.holds_allBelow.2 fun i hi => ?_⟩, enough⟩
  · split
    · exact Formula.holds_allBelow.2 fun i hi => View.holds_containsAt.2 (ground ‹_› i hi)
    · trivial
  · simpa only [Formula.Eval, Comparison.Holds, eval_horner, eval_unknownMember, eval_unknownPoint, slope]
      using sorted j hj i hi

end FewTraces

end Shatterproof
