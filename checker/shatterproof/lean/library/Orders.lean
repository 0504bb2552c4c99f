import Rup
import Sorted
import Trials

/-!
# Unavoidable patterns

A pattern labels a few points and says some of their order along a few keys. If no member gives any of the patterns,
and one of them occurs however `n` points are ordered, then no `n` points are shattered. The first is a condition on
polynomials. The second is a set of clauses, with a variable for each key and each two points.
-/

namespace Shatterproof

/-- Some numbered points inside and some outside, and triples `(k, i, j)`: by key `k`, point `i` is no later than `j`. -/
structure OrderPattern where
  inside : List Nat
  outside : List Nat
  before : List (Nat × Nat × Nat)

namespace Orders

open Sat

/-- That point `i` comes before point `j` by key `k`. Of two points with equal keys, the lower number comes first. -/
def literal (n k i j : Nat) : Nat :=
  bif Nat.blt i j then Nat.mul 2 (Nat.add i (Nat.mul n (Nat.add j (Nat.mul n k))))
  else Nat.xor (Nat.mul 2 (Nat.add j (Nat.mul n (Nat.add i (Nat.mul n k))))) 1

/-- A place says, by its digits in base `n`, which of `n` points are those of a pattern. -/
def digit (n place i : Nat) : Nat := Nat.mod (Nat.div place (Nat.pow n i)) n

/-- The clause that one of the comparisons fails at the place. Points are numbered along key 0, so its truth is known. -/
def denial (n place : Nat) : List (Nat × Nat × Nat) → Nat
  | [] => 0
  | (k, i, j) :: rest => force (digit n place i) fun i => force (digit n place j) fun j =>
    bif Nat.beq k 0 && Nat.blt i j then denial n place rest
    else insert (Nat.xor (literal n k i j) 1) (denial n place rest)

/-- The clause that a pattern does not occur at a place. Past the patterns: that a key has no cycle of three there. -/
def clauseAt (n : Nat) (patterns : List OrderPattern) (kind place : Nat) : Nat :=
  match patterns[kind]? with
  | some p =>
    bif p.inside.all fun i => p.outside.all fun j => !Nat.beq (digit n place i) (digit n place j)
    then denial n place p.before else insert 0 (insert 1 0)
  | none => force (kind - patterns.length) fun k => denial n place [(k, 0, 1), (k, 1, 2), (k, 2, 0)]

/-- The clauses of a table, each entry of which holds a kind below `kinds` and a place. -/
def clause (n : Nat) (patterns : List OrderPattern) (kinds : Nat) (table : Lean.RArray Nat) (i : Nat) : Nat :=
  force (table.get i) fun entry => force (Nat.mod entry kinds) fun kind =>
    force (Nat.div entry kinds) (clauseAt n patterns kind)

variable {K : Type} [LE K] {n place : Nat} {key : Nat → Nat → K}

/-- The values of the literals, where `key k i` is key `k` of point `i`. -/
def assignment (n : Nat) (key : Nat → Nat → K) : Assignment :=
  .of fun v => key (v / n / n) (v % n) ≤ key (v / n / n) (v / n % n)

/-- The order by a key, with ties broken by number. -/
def Before (key : Nat → K) (i j : Nat) : Prop := if i < j then key i ≤ key j else ¬ key j ≤ key i

theorem holds_literal {k i j : Nat} (hi : i < n) (hj : j < n) :
    (assignment n key).Holds (literal n k i j) ↔ Before (key k) i j := by
  have positive {i j : Nat} (hi : i < n) (hj : j < n) :
      (assignment n key).Holds (2 * (i + n * (j + n * k))) ↔ key k i ≤ key k j := by
    simp [assignment, Assignment.of, Nat.add_mul_div_left _ _ (Nat.zero_lt_of_lt hi), Nat.div_eq_of_lt,
      Nat.mod_eq_of_lt, hi, hj]
  simp only [literal, Before, cond_eq_ite, Nat.blt_eq]
  split
  · exact positive hi hj
  · exact (Assignment.holds_neg _ _).trans (not_congr (positive hj hi))

theorem before_of_not_satisfies (pos : 0 < n) (sorted : ∀ i j, i < j → j < n → key 0 i ≤ key 0 j)
    {cs : List (Nat × Nat × Nat)} (h : ¬ (assignment n key).Satisfies (denial n place cs)) :
    ∀ c ∈ cs, Before (key c.1) (digit n place c.2.1) (digit n place c.2.2) := by
  have lt (i : Nat) : digit n place i < n := Nat.mod_lt _ pos
  induction cs with
  | nil => nofun
  | cons c cs ih =>
    simp only [denial, force_eq, cond_eq_ite, Bool.and_eq_true, Nat.beq_eq, Nat.blt_eq] at h
    split at h
    next known =>
      exact List.forall_mem_cons.2 ⟨by rw [Before, if_pos known.2, known.1]; exact sorted _ _ known.2 (lt _), ih h⟩
    rw [satisfies_insert, not_or, Nat.xor_eq, Assignment.holds_neg, Classical.not_not, holds_literal (lt _) (lt _)] at h
    exact List.forall_mem_cons.2 ⟨h.1, ih h.2⟩

variable [Std.IsLinearOrder K]

theorem Before.le {key : Nat → K} {i j : Nat} (h : Before key i j) : key i ≤ key j := by
  unfold Before at h; grind only

theorem Before.acyclic {key : Nat → K} {i j l : Nat} (a : Before key i j) (b : Before key j l) : ¬ Before key l i := by
  unfold Before at *; grind only

/-- If the clauses are refuted, some pattern occurs among any `n` points that are numbered along key 0. -/
theorem exists_occurrence {patterns : List OrderPattern} {kinds : Nat} {table : Lean.RArray Nat} {r : Refutation}
    (refuted : r.check (clause n patterns kinds table)) (pos : 0 < n)
    (sorted : ∀ i j, i < j → j < n → key 0 i ≤ key 0 j) :
    ∃ p ∈ patterns, ∃ σ : Nat → Nat, (∀ i, σ i < n) ∧ (∀ i ∈ p.inside, ∀ j ∈ p.outside, σ i ≠ σ j) ∧
      ∀ c ∈ p.before, key c.1 (σ c.2.1) ≤ key c.1 (σ c.2.2) := by
  have ⟨kind, place, fails⟩ : ∃ kind place, ¬ (assignment n key).Satisfies (clauseAt n patterns kind place) :=
    Classical.byContradiction fun none => r.sound refuted (assignment n key) fun i _ => by
      simp only [clause, force_eq]
      exact Classical.byContradiction fun fails => none ⟨_, _, fails⟩
  simp only [clauseAt, force_eq, cond_eq_ite] at fails
  split at fails
  next p found =>
    split at fails
    next apart =>
      exact ⟨p, List.mem_of_getElem? found, digit n place, fun _ => Nat.mod_lt _ pos,
        by simpa [← Bool.not_eq_true] using apart,
        fun c mem => (before_of_not_satisfies pos sorted fails c mem).le⟩
    simp only [satisfies_insert, not_or] at fails
    exact absurd ((Assignment.holds_neg _ 0).2 fails.1) fails.2.1
  have cycle := before_of_not_satisfies pos sorted fails
  simp only [List.forall_mem_cons] at cycle
  exact absurd cycle.2.2.1 (cycle.1.acyclic cycle.2.1)

end Orders

/-- A name for the statement that member 0 holds point `i`, so that the patterns need not repeat it. -/
def OrderPattern.held (i : Nat) : Condition := .atom (.lt (.num 0) (unknownMember 1 i))

/-- The unknown points are labelled and ordered as the pattern says. -/
def OrderPattern.condition (keys : List Term) (p : OrderPattern) : Condition :=
  .and (.and (.all (p.inside.map held)) (.all (p.outside.map fun i => .not (held i))))
    (.all (p.before.map fun c => (keys.getD c.1 (.num 0)).leAt c.2.1 c.2.2))

/-- Some member gives one of the patterns, whose points are numbered below `size`. -/
def View.givesPattern (V : View) (keys : List Term) (size : Nat) (patterns : List OrderPattern) : Condition :=
  .and (.any (V.branches.map fun b =>
      .and (V.allowsAt b 0) (.allBelow size fun i => .iff (OrderPattern.held i) (V.holdsAt b.member 0 i))))
    (.any (patterns.map (·.condition keys)))

open Lean.Grind

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

omit [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K] in
/-- A long list of patterns may be refuted in halves. -/
theorem View.givesPattern_halves {V : View} {keys : List Term} {size : Nat} {patterns : List OrderPattern} (k : Nat)
    (front : (V.givesPattern keys size (patterns.take k)).Impossible K)
    (back : (V.givesPattern keys size (patterns.drop k)).Impossible K) :
    (V.givesPattern keys size patterns).Impossible K := fun ρ ⟨member, occurs⟩ => by
  rw [← List.take_append_drop k patterns, List.map_append] at occurs
  have ⟨f, mem, holds⟩ := Formula.eval_any.1 occurs
  rcases List.mem_append.1 mem with mem | mem
  · exact front ρ ⟨member, Formula.eval_any.2 ⟨f, mem, holds⟩⟩
  · exact back ρ ⟨member, Formula.eval_any.2 ⟨f, mem, holds⟩⟩

/-- No `n` points are shattered, if they cannot avoid patterns that no member gives. -/
theorem View.not_givesAll_of_patterns {V : View} {keys : List Term} {n size kinds : Nat} {patterns : List OrderPattern}
    {table : Lean.RArray Nat} {r : Sat.Refutation} (unrealised : (V.givesPattern keys size patterns).Impossible K)
    (cover : r.check (Orders.clause n patterns kinds table)) (pos : 0 < n) (P : Nat → Nat → K) :
    ¬ GivesAll (V.family K) n P := fun all => by
  classical
  have ⟨τ, below, sorted⟩ := (isTotalBelow_le (fun i => (keys.getD 0 (.num 0)).eval (P i)) n).exists_sorted
  have all := all.comp below fun i j hij hj => (sorted i j hij hj).1
  have ⟨p, mem, σ, lt, apart, ordered⟩ := Orders.exists_occurrence
    (key := fun k i => (keys.getD k (.num 0)).eval (P (τ i))) cover pos fun i j hij hj => (sorted i j hij hj).2
  have ⟨b, hb, t, allowed, cut⟩ := View.gives_iff.1 (all.gives fun k => ∃ i ∈ p.inside, σ i = k)
  let Q i := P (τ (σ i))
  let T : Nat → Nat → K := fun | 0 => t | _ => fun i => if V.Holds b t (Q i) then 1 else 0
  have held (i : Nat) : (OrderPattern.held i).Holds (trial Q T) ↔ V.Holds b t (Q i) := by
    simp only [OrderPattern.held, Formula.Eval, Comparison.Holds, eval_unknownMember, T]
    split
    next h => exact iff_of_true OrderedRing.zero_lt_one h
    next h => exact iff_of_false Std.lt_irrefl h
  refine unrealised (trial Q T) ⟨Formula.eval_any.2 ⟨_, List.mem_map_of_mem hb, holds_allowsAt.2 allowed,
    Formula.holds_allBelow.2 fun i _ => Formula.eval_iff.2 ((held i).trans (holds_holdsAt (T := T) (j := 0)).symm)⟩,
    Formula.eval_any.2 ⟨_, List.mem_map_of_mem mem, ⟨?_, ?_⟩, ?_⟩⟩ <;>
    refine Formula.eval_all.2 (List.forall_mem_map.2 fun i hi => ?_)
  · exact (held i).2 ((cut _ (lt i)).2 ⟨i, hi, rfl⟩)
  · exact fun h => have ⟨j, hj, same⟩ := (cut _ (lt i)).1 ((held i).1 h); apart j hj i hi same
  · exact Term.holds_leAt.2 (ordered i hi)

end Shatterproof
