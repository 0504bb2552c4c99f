/-!
# Propositional formulas

Formulas as data, over any type of atoms, and what they mean.
-/

namespace Shatterproof

/-- A propositional formula with atoms in `α`. -/
inductive Formula (α : Type) where
  | atom (a : α)
  | top
  | bot
  | not (f : Formula α)
  | and (f g : Formula α)
  | or (f g : Formula α)

namespace Formula

variable {α β : Type} {τ : α → Prop}

/-- The truth of a formula, given that of its atoms. -/
def Eval (τ : α → Prop) : Formula α → Prop
  | atom a => τ a
  | top => True
  | bot => False
  | not f => ¬ f.Eval τ
  | and f g => f.Eval τ ∧ g.Eval τ
  | or f g => f.Eval τ ∨ g.Eval τ

/-- Implication. -/
def imp (f g : Formula α) : Formula α := or (not f) g

/-- Equivalence. -/
def iff (f g : Formula α) : Formula α := and (imp f g) (imp g f)

/-- The conjunction of a list. -/
def all : List (Formula α) → Formula α
  | [] => top
  | f :: fs => and f (all fs)

/-- The disjunction of a list. -/
def any : List (Formula α) → Formula α
  | [] => bot
  | f :: fs => or f (any fs)

/-- Put a formula for each atom. -/
def bind (σ : α → Formula β) : Formula α → Formula β
  | atom a => σ a
  | top => top
  | bot => bot
  | not f => not (f.bind σ)
  | and f g => and (f.bind σ) (g.bind σ)
  | or f g => or (f.bind σ) (g.bind σ)

theorem eval_imp {f g : Formula α} : (imp f g).Eval τ ↔ (f.Eval τ → g.Eval τ) := by
  by_cases h : f.Eval τ <;> simp only [imp, Eval, h] <;> simp

theorem eval_iff {f g : Formula α} : (iff f g).Eval τ ↔ (f.Eval τ ↔ g.Eval τ) :=
  (and_congr eval_imp eval_imp).trans iff_def.symm

theorem eval_all {fs : List (Formula α)} : (all fs).Eval τ ↔ ∀ f ∈ fs, f.Eval τ := by
  induction fs <;> simp [all, Eval, *]

theorem eval_any {fs : List (Formula α)} : (any fs).Eval τ ↔ ∃ f ∈ fs, f.Eval τ := by
  induction fs <;> simp [any, Eval, *]

theorem eval_bind {τ : β → Prop} {σ : α → Formula β} {f : Formula α} :
    (f.bind σ).Eval τ ↔ f.Eval fun a => (σ a).Eval τ := by
  induction f <;> simp only [bind, Eval, *]

end Formula

end Shatterproof
