import Formula

/-!
# Polynomials and conditions on their signs

Polynomials in numbered variables as data, formulas that compare them, and their meaning in an ordered field.
The meaning unfolds to the expression as one would write it, so `Iff.rfl` ties a condition to its formula.
-/

namespace Shatterproof

/-- A polynomial with whole coefficients, as it is written. -/
inductive Term where
  | num (n : Nat)
  | var (i : Nat)
  | neg (a : Term)
  | add (a b : Term)
  | sub (a b : Term)
  | mul (a b : Term)
  | pow (a : Term) (n : Nat)

/-- A comparison of two polynomials. -/
inductive Comparison where
  | lt (a b : Term)
  | le (a b : Term)
  | eq (a b : Term)

/-- A formula whose atoms compare polynomials. -/
abbrev Condition := Formula Comparison

/-- Put a polynomial for each variable. -/
def Term.subst (σ : Nat → Term) : Term → Term
  | num n => num n
  | var i => σ i
  | neg a => neg (a.subst σ)
  | add a b => add (a.subst σ) (b.subst σ)
  | sub a b => sub (a.subst σ) (b.subst σ)
  | mul a b => mul (a.subst σ) (b.subst σ)
  | pow a n => pow (a.subst σ) n

/-- Put a polynomial for each variable. -/
def Comparison.subst (σ : Nat → Term) : Comparison → Comparison
  | lt a b => lt (a.subst σ) (b.subst σ)
  | le a b => le (a.subst σ) (b.subst σ)
  | eq a b => eq (a.subst σ) (b.subst σ)

/-- Put a polynomial for each variable. -/
def Formula.subst (σ : Nat → Term) (f : Condition) : Condition := f.bind fun c => atom (c.subst σ)

variable {K : Type} [Lean.Grind.Field K]

/-- The value of a polynomial, where variable `i` is `ρ i`. -/
def Term.eval (ρ : Nat → K) : Term → K
  | num n => OfNat.ofNat n
  | var i => ρ i
  | neg a => -a.eval ρ
  | add a b => a.eval ρ + b.eval ρ
  | sub a b => a.eval ρ - b.eval ρ
  | mul a b => a.eval ρ * b.eval ρ
  | pow a n => a.eval ρ ^ n

theorem Term.eval_subst (ρ : Nat → K) (σ : Nat → Term) (t : Term) :
    (t.subst σ).eval ρ = t.eval fun i => (σ i).eval ρ := by
  induction t <;> simp only [subst, eval, *]

variable [LE K] [LT K]

/-- The truth of a comparison, where variable `i` is `ρ i`. -/
def Comparison.Holds (ρ : Nat → K) : Comparison → Prop
  | lt a b => a.eval ρ < b.eval ρ
  | le a b => a.eval ρ ≤ b.eval ρ
  | eq a b => a.eval ρ = b.eval ρ

/-- The truth of a condition, where variable `i` is `ρ i`. -/
abbrev Formula.Holds (ρ : Nat → K) (f : Condition) : Prop := f.Eval (Comparison.Holds ρ)

theorem Formula.holds_subst {ρ : Nat → K} {σ : Nat → Term} {f : Condition} :
    (f.subst σ).Holds ρ ↔ f.Holds fun i => (σ i).eval ρ := by
  refine eval_bind.trans (Iff.of_eq (congrArg (Eval · f) (funext fun c => ?_)))
  cases c <;> simp only [Eval, Comparison.subst, Comparison.Holds, Term.eval_subst]

end Shatterproof
