/-!
# A checker for refutations by unit propagation

A literal is a number: `2 * v` for the variable `v`, and `2 * v + 1` for its negation. A clause is a bit mask of
literals. A refutation is a table of lemmas, each with hints as in LRAT.

The checker is written for Lean's kernel, which is quick at operations on large numbers and slow at all else. So lists
are packed into the digits of a number, and loops are made of `Nat.rec`.
-/

namespace Shatterproof.Sat

/-- Truth values for literals, under which a literal and its negation differ. -/
structure Assignment where
  Holds : Nat → Prop
  holds_neg (l : Nat) : Holds (l ^^^ 1) ↔ ¬ Holds l

/-- The assignment with these values for the variables. -/
def Assignment.of (τ : Nat → Prop) : Assignment where
  Holds l := τ (l / 2) ↔ l % 2 = 0
  holds_neg l := by
    have half : (l ^^^ 1) / 2 = l / 2 := by simp [Nat.xor_div_two]
    have parity : (l ^^^ 1) % 2 = 0 ↔ ¬ l % 2 = 0 := by
      have := @Nat.xor_mod_two_eq_one l 1
      omega
    by_cases h : τ (l / 2) <;> simp only [half, parity, h, true_iff, false_iff]

/-- Some literal of the clause is true. -/
def Assignment.Satisfies (τ : Assignment) (clause : Nat) : Prop := ∃ l, clause.testBit l ∧ τ.Holds l

/-- The clause with one more literal. -/
def insert (l clause : Nat) : Nat := Nat.lor clause (Nat.shiftLeft (nat_lit 1) l)

/-- Whether each literal of `c` is in `d`. -/
def subsumes (c d : Nat) : Bool := Nat.beq (Nat.lor c d) d

variable {τ : Assignment}

theorem not_satisfies_zero : ¬ τ.Satisfies 0 := by simp [Assignment.Satisfies]

theorem satisfies_insert {l c : Nat} : τ.Satisfies (insert l c) ↔ τ.Holds l ∨ τ.Satisfies c := by
  change τ.Satisfies (c ||| 1 <<< l) ↔ _
  simp [Assignment.Satisfies, Nat.one_shiftLeft, Nat.testBit_two_pow, or_and_right, exists_or, or_comm]

theorem satisfies_of_subsumes {c d : Nat} (h : subsumes c d) : τ.Satisfies c → τ.Satisfies d := by
  have h : c ||| d = d := Nat.eq_of_beq_eq_true h
  exact fun ⟨l, hl, holds⟩ => ⟨l, by rw [← h, Nat.testBit_or, hl, Bool.true_or], holds⟩

/-- A loop with two numbers as its state, which gives `stop` once the fuel is spent. -/
noncomputable def loop {α : Type} (stop : α) (step : (Nat → Nat → α) → Nat → Nat → α) (fuel a b : Nat) : α :=
  Nat.rec (motive := fun _ => Nat → Nat → α) (fun _ _ => stop) (fun _ => step) fuel a b

theorem loop_succ {α : Type} (stop : α) (step : (Nat → Nat → α) → Nat → Nat → α) (fuel a b : Nat) :
    loop stop step (fuel + 1) a b = step (loop stop step fuel) a b := rfl

/-- The same loop, for the compiler. -/
def compiledLoop {α : Type} (stop : α) (step : (Nat → Nat → α) → Nat → Nat → α) : Nat → Nat → Nat → α
  | 0, _, _ => stop
  | fuel + 1, a, b => step (compiledLoop stop step fuel) a b

@[csimp] theorem loop_eq_compiledLoop : @loop = @compiledLoop := by
  funext α stop step fuel
  induction fuel with
  | zero => rfl
  | succ fuel ih => exact congrArg step ih

/-- Apply `f` to the value of `n`. The kernel then recognises a call that it has met before. -/
def force {α : Type} (n : Nat) (f : Nat → α) : α := Nat.casesOn n (f 0) fun m => f m.succ

theorem force_eq {α : Type} (n : Nat) (f : Nat → α) : force n f = f n := by cases n <;> rfl

/-- A clause, and the reason for it. -/
structure Lemma where
  /-- Each digit is one more than a literal. -/
  literals : Nat
  /-- The digits come in pairs: a clause, and one more than the literal that it implies, or 0 for a conflict. -/
  hints : Nat

/-- The lemmas numbered from `first`, where the input clauses end, to `last`, which is to be the empty clause. -/
structure Refutation where
  base : Nat
  first : Nat
  last : Nat
  lemmas : Lean.RArray Lemma

namespace Refutation

variable (r : Refutation) (input : Nat → Nat)

/-- The clause with the number `i`. -/
def clause (i : Nat) : Nat :=
  bif Nat.blt i r.first then input i else
    loop 0 (fun next digits c => bif Nat.beq digits 0 then c else
      next (Nat.div digits r.base) (insert (Nat.mod digits r.base).pred c)) r.base (r.lemmas.get i).literals 0

/-- Whether the hints lead to a conflict by the clauses below `bound`, if the literals of `denied` are false. -/
def propagates (clauses : Nat → Nat) (base bound fuel hints denied : Nat) : Bool :=
  loop false (fun next hints denied =>
    force (Nat.mod hints base) fun i => Nat.blt i bound &&
      Nat.casesOn (Nat.mod (Nat.div hints base) base) (subsumes (clauses i) denied) fun l =>
        subsumes (clauses i) (insert l denied) &&
          next (Nat.div (Nat.div hints base) base) (insert (Nat.xor l (nat_lit 1)) denied)) fuel hints denied

theorem satisfies_of_propagates {clauses : Nat → Nat} {base bound fuel hints denied : Nat}
    (known : ∀ i, i < bound → τ.Satisfies (clauses i)) (h : propagates clauses base bound fuel hints denied) :
    τ.Satisfies denied := by
  induction fuel generalizing hints denied with
  | zero => cases h
  | succ fuel ih =>
    rw [propagates, loop_succ, force_eq] at h
    obtain ⟨below, h⟩ := Bool.and_eq_true_iff.mp h
    have hint := known _ (Nat.blt_eq.mp below)
    generalize Nat.mod (Nat.div hints base) base = digit at h
    cases digit with
    | zero => exact satisfies_of_subsumes h hint
    | succ l =>
      obtain ⟨unit, rest⟩ := Bool.and_eq_true_iff.mp h
      refine (satisfies_insert.mp (ih rest)).elim (fun neg => ?_) id
      exact (satisfies_insert.mp (satisfies_of_subsumes unit hint)).resolve_left ((τ.holds_neg l).mp neg)

/-- Whether `p` holds of the `count` numbers from `start` on. Halving keeps the recursion shallow. -/
def allFrom (p : Nat → Bool) (depth start count : Nat) : Bool :=
  loop false (fun next start count =>
    bif Nat.beq count 1 then force start p else
      force (Nat.div count 2) fun half => next start half && next (Nat.add start half) (Nat.sub count half))
    depth start count

theorem of_allFrom {p : Nat → Bool} {depth start count i : Nat} (h : allFrom p depth start count)
    (low : start ≤ i) (high : i < start + count) : p i := by
  induction depth generalizing start count with
  | zero => cases h
  | succ depth ih =>
    change (bif Nat.beq count 1 then force start p else force (count / 2) fun half =>
      allFrom p depth start half && allFrom p depth (start + half) (count - half)) = true at h
    simp only [force_eq, cond_eq_ite, Nat.beq_eq] at h
    split at h
    · rwa [show i = start by omega]
    · obtain ⟨left, right⟩ := Bool.and_eq_true_iff.mp h
      exact if lower : i < start + count / 2 then ih left low lower else ih right (by omega) (by omega)

/-- Whether each lemma follows from the clauses before it, and the last is empty. -/
def check : Bool :=
  Nat.beq (r.clause input r.last) 0 &&
    allFrom (fun i => propagates (r.clause input) r.base i r.base (r.lemmas.get i).hints (r.clause input i))
      64 r.first (r.last + 1 - r.first)

/-- The checker is sound. -/
theorem sound {r : Refutation} {input : Nat → Nat} (h : r.check input) (τ : Assignment) :
    ¬ ∀ i, i < r.first → τ.Satisfies (input i) := fun given => by
  obtain ⟨empty, steps⟩ := Bool.and_eq_true_iff.mp h
  have (i : Nat) : i ≤ r.last → τ.Satisfies (r.clause input i) := by
    induction i using Nat.strongRecOn with | _ i ih
    intro hi
    by_cases low : i < r.first
    · simpa only [clause, Nat.blt_eq.mpr low, cond_true] using given i low
    · have step := of_allFrom (i := i) steps (by omega) (by omega)
      exact satisfies_of_propagates (fun j hj => ih j hj (by omega)) step
  exact not_satisfies_zero (Nat.eq_of_beq_eq_true empty ▸ this r.last (Nat.le_refl _))

end Refutation

end Shatterproof.Sat
