import Formula
import Rup

/-!
# Refutations of propositional formulas

A certificate gives a circuit of AND gates, and a refutation of its clauses (Tseitin's encoding). The checker walks
through the formula, to see that the circuit computes it.
-/

namespace Shatterproof.Sat

/-- Variable 0 is true, the next `atoms` variables are the atoms, and each later one is the conjunction of two
earlier literals. These are two digits of an entry of `gates`, which serves 64 variables. -/
structure Circuit where
  atoms : Nat
  base : Nat
  gates : Lean.RArray Nat

namespace Circuit

variable (c : Circuit)

/-- The two inputs of a gate, as its lowest digits. -/
def inputs (v : Nat) : Nat :=
  Nat.div (force (Nat.div v (nat_lit 64)) c.gates.get) (Nat.pow c.base (Nat.mul (nat_lit 2) (Nat.mod v (nat_lit 64))))

/-- The first input of a gate. -/
def left (v : Nat) : Nat := Nat.mod (c.inputs v) c.base

/-- The second input of a gate. -/
def right (v : Nat) : Nat := Nat.mod (Nat.div (c.inputs v) c.base) c.base

/-- Whether a variable is a gate whose inputs come before it. -/
def isGate (v : Nat) : Bool :=
  Nat.blt c.atoms v && (Nat.blt (Nat.div (c.left v) 2) v && Nat.blt (Nat.div (c.right v) 2) v)

theorem isGate_iff {v : Nat} : c.isGate v ↔ c.atoms < v ∧ c.left v / 2 < v ∧ c.right v / 2 < v := by
  simp only [isGate, Bool.and_eq_true, Nat.blt_eq]; rfl

/-- The value of a variable, given those of the atoms. -/
def value (τ : Nat → Prop) (v : Nat) : Prop :=
  if _h : c.isGate v then (value τ (c.left v / 2) ↔ c.left v % 2 = 0) ∧ (value τ (c.right v / 2) ↔ c.right v % 2 = 0)
  else v = 0 ∨ τ (v - 1)
decreasing_by
  · exact (c.isGate_iff.mp _h).2.1
  · exact (c.isGate_iff.mp _h).2.2

/-- The values of the literals, given those of the atoms. -/
def assignment (τ : Nat → Prop) : Assignment := .of (c.value τ)

variable {c} {τ : Nat → Prop}

theorem holds_var {v : Nat} : (c.assignment τ).Holds (2 * v) ↔ c.value τ v := by
  simp [assignment, Assignment.of]

theorem holds_gate {v : Nat} (h : c.isGate v) :
    (c.assignment τ).Holds (2 * v) ↔ (c.assignment τ).Holds (c.left v) ∧ (c.assignment τ).Holds (c.right v) := by
  rw [holds_var, value, dif_pos h]; rfl

theorem holds_zero : (c.assignment τ).Holds 0 := by
  rw [holds_var (v := 0), value, dif_neg (by simp [isGate_iff])]; exact .inl rfl

theorem holds_atom {a : Nat} (h : a < c.atoms) : (c.assignment τ).Holds (2 * (a + 1)) ↔ τ a := by
  rw [holds_var, value, dif_neg (by rw [isGate_iff]; omega)]; simp

variable (c)

/-- Clause 0 asserts `root`. Clauses `3 * v` to `3 * v + 2` define the gate `v`. Any other says that true is true. -/
def clause (root i : Nat) : Nat :=
  force (Nat.div i 3) fun v =>
    bif c.isGate v then
      bif Nat.beq (Nat.mod i 3) 0 then
        insert (Nat.mul 2 v) (insert (Nat.xor (c.left v) 1) (insert (Nat.xor (c.right v) 1) 0))
      else insert (Nat.xor (Nat.mul 2 v) 1) (insert (bif Nat.beq (Nat.mod i 3) 1 then c.left v else c.right v) 0)
    else insert (bif Nat.beq i 0 then root else 0) 0

theorem satisfies_clause {root : Nat} (h : (c.assignment τ).Holds root) (i : Nat) :
    (c.assignment τ).Satisfies (c.clause root i) := by
  rw [clause, force_eq]
  generalize Nat.div i 3 = v
  cases gate : c.isGate v
  · cases Nat.beq i 0 <;> exact satisfies_insert.mpr (.inl (by first | exact h | exact holds_zero))
  · cases Nat.beq (Nat.mod i 3) 0 <;> cases Nat.beq (Nat.mod i 3) 1 <;>
      simp only [cond_true, cond_false, satisfies_insert, Nat.xor_eq, Nat.mul_eq, Assignment.holds_neg,
        holds_gate gate] <;>
      by_cases hl : (c.assignment τ).Holds (c.left v) <;> by_cases hr : (c.assignment τ).Holds (c.right v) <;>
      simp [hl, hr]

/-- Whether the literal is a gate whose inputs pass the two tests. -/
def isAnd (p q : Nat → Bool) (l : Nat) : Bool :=
  force (Nat.div l 2) fun v => Nat.beq l (Nat.mul 2 v) && (c.isGate v && (p (c.left v) && q (c.right v)))

theorem of_isAnd {p q : Nat → Bool} {l : Nat} (h : c.isAnd p q l) : ∃ a b, p a ∧ q b ∧
    ((c.assignment τ).Holds l ↔ (c.assignment τ).Holds a ∧ (c.assignment τ).Holds b) := by
  simp only [isAnd, force_eq, Bool.and_eq_true, Nat.beq_eq] at h
  exact ⟨_, _, h.2.2.1, h.2.2.2, (congrArg _ h.1).to_iff.trans (holds_gate h.2.1)⟩

/-- Whether the literal computes the formula. `same x a` says that the formula's atom `x` is the circuit's atom `a`. -/
def computes {α : Type} (same : α → Nat → Bool) : Formula α → Nat → Bool
  | .atom x, l => force (Nat.div l 2).pred fun a => Nat.beq l (Nat.mul 2 a.succ) && (Nat.blt a c.atoms && same x a)
  | .top, l => Nat.beq l 0
  | .bot, l => Nat.beq l 1
  | .not f, l => computes same f (Nat.xor l 1)
  | .and f g, l => c.isAnd (computes same f) (computes same g) l
  | .or f g, l =>
    c.isAnd (fun a => computes same f (Nat.xor a 1)) (fun b => computes same g (Nat.xor b 1)) (Nat.xor l 1)

theorem holds_of_computes {α : Type} {same : α → Nat → Bool} {σ : α → Prop} (agree : ∀ x a, same x a → (τ a ↔ σ x))
    {f : Formula α} {l : Nat} (h : c.computes same f l) : (c.assignment τ).Holds l ↔ f.Eval σ := by
  have neg (l : Nat) : (c.assignment τ).Holds l ↔ ¬ (c.assignment τ).Holds (Nat.xor l 1) :=
    Classical.not_not.symm.trans (not_congr (Assignment.holds_neg _ l).symm)
  induction f generalizing l with
  | atom x =>
    simp only [computes, force_eq, Bool.and_eq_true, Nat.beq_eq, Nat.blt_eq] at h
    exact (congrArg _ h.1).to_iff.trans ((holds_atom h.2.1).trans (agree _ _ h.2.2))
  | top => exact Nat.eq_of_beq_eq_true h ▸ iff_true_intro holds_zero
  | bot => exact Nat.eq_of_beq_eq_true h ▸ iff_false_intro fun one => (neg 1).mp one holds_zero
  | not f ih => exact (neg l).trans (not_congr (ih h))
  | and f g ihf ihg =>
    obtain ⟨a, b, ha, hb, gate⟩ := c.of_isAnd (τ := τ) h
    exact gate.trans (and_congr (ihf ha) (ihg hb))
  | or f g ihf ihg =>
    obtain ⟨a, b, ha, hb, gate⟩ := c.of_isAnd (τ := τ) h
    rw [neg l, gate, neg a, neg b, ← not_or, Classical.not_not]
    exact or_congr (ihf ha) (ihg hb)

end Circuit

end Shatterproof.Sat
