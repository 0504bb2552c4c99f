import Dependence
import Polynomial

/-!
# Auxiliary variables

A refutation may name an inverse, or the multipliers of a linear dependence. The new variables are numbered from `n`,
and all others must lie below `n`.
-/

namespace Shatterproof

/-- Whether all variables are below `n`. -/
def Term.isBelow (n : Nat) : Term → Bool
  | num _ => true
  | var i => Nat.blt i n
  | neg a | pow a _ => a.isBelow n
  | add a b | sub a b | mul a b => a.isBelow n && b.isBelow n

/-- Whether all variables are below `n`. -/
def Formula.isBelow (n : Nat) : Condition → Bool
  | atom (.lt a b) | atom (.le a b) | atom (.eq a b) => a.isBelow n && b.isBelow n
  | top | bot => true
  | not f => isBelow n f
  | and f g | or f g => isBelow n f && isBelow n g

/-- The sum of `f i` over `i < n`. -/
def Term.sum (f : Nat → Term) : Nat → Term
  | 0 => num 0
  | n + 1 => add (sum f n) (f n)

/-- Variable `n` is the inverse of `t`, unless that is zero. -/
def inverseAt (n : Nat) (t : Term) : Condition := .or (.atom (.eq t (.num 0))) (.atom (.eq (.mul (.var n) t) (.num 1)))

/-- The `count` variables from `n` on are not all zero, and they combine the entries of each column to zero. -/
def dependenceAt (n count : Nat) (columns : List (List Term)) : Condition :=
  .and (.any ((List.range count).map fun i => .not (.atom (.eq (.var (n + i)) (.num 0)))))
    (.all (columns.map fun c => .atom (.eq (.sum (fun i => .mul (.var (n + i)) (c.getD i (.num 0))) count) (.num 0))))

variable {K : Type} [Lean.Grind.Field K] {n : Nat} {ρ σ : Nat → K}

theorem Term.eval_sum (f : Nat → Term) (n : Nat) : (sum f n).eval ρ = sumTo n fun i => (f i).eval ρ := by
  induction n <;> simp only [sum, eval, sumTo, *]

theorem Term.eval_congr (same : ∀ i, i < n → σ i = ρ i) {t : Term} (h : t.isBelow n) : t.eval σ = t.eval ρ := by
  induction t <;> simp_all only [isBelow, eval, Bool.and_eq_true, Nat.blt_eq]

variable [LE K] [LT K] {f : Condition}

theorem Formula.holds_congr (same : ∀ i, i < n → σ i = ρ i) (h : f.isBelow n) : f.Holds σ ↔ f.Holds ρ := by
  induction f with
  | atom c =>
    cases c <;> obtain ⟨a, b⟩ := Bool.and_eq_true_iff.mp h <;>
      simp only [Holds, Eval, Comparison.Holds, Term.eval_congr same a, Term.eval_congr same b]
  | top | bot => rfl
  | not f ih => exact not_congr (ih h)
  | and f g ihf ihg => exact and_congr (ihf (Bool.and_eq_true_iff.mp h).1) (ihg (Bool.and_eq_true_iff.mp h).2)
  | or f g ihf ihg => exact or_congr (ihf (Bool.and_eq_true_iff.mp h).1) (ihg (Bool.and_eq_true_iff.mp h).2)

theorem not_holds_of_inverse {t : Term} (refuted : ∀ ρ : Nat → K, ¬ (f.and (inverseAt n t)).Holds ρ)
    (h : (f.isBelow n && t.isBelow n) = true) (ρ : Nat → K) : ¬ f.Holds ρ := fun holds => by
  obtain ⟨hf, ht⟩ := Bool.and_eq_true_iff.mp h
  let σ i := if i < n then ρ i else (t.eval ρ)⁻¹
  have same (i : Nat) (hi : i < n) : σ i = ρ i := if_pos hi
  refine refuted σ ⟨(Formula.holds_congr same hf).mpr holds, ?_⟩
  change t.eval σ = 0 ∨ σ n * t.eval σ = 1
  rw [Term.eval_congr same ht, show σ n = _ from if_neg (Nat.lt_irrefl n)]
  exact (Classical.em _).imp_right Lean.Grind.Field.inv_mul_cancel

theorem not_holds_of_dependence {count : Nat} {columns : List (List Term)}
    (refuted : ∀ ρ : Nat → K, ¬ (f.and (dependenceAt n count columns)).Holds ρ)
    (h : (f.isBelow n && Nat.blt columns.length count && columns.all (·.all (·.isBelow n))) = true) (ρ : Nat → K) :
    ¬ f.Holds ρ := fun holds => by
  simp only [Bool.and_eq_true, Nat.blt_eq, List.all_eq_true] at h
  obtain ⟨c, ⟨i, hi, nonzero⟩, sums⟩ :=
    exists_dependence count columns.length h.1.2 fun i j => ((columns.getD j []).getD i (.num 0)).eval ρ
  let σ i := if i < n then ρ i else c (i - n)
  have same (i : Nat) (hi : i < n) : σ i = ρ i := if_pos hi
  have new (i : Nat) : σ (n + i) = c i := (if_neg (by omega)).trans (congrArg c (by omega))
  refine refuted σ ⟨(Formula.holds_congr same h.1.1).mpr holds,
    Formula.eval_any.mpr ⟨_, List.mem_map_of_mem (List.mem_range.mpr hi), fun zero => nonzero ((new i).symm.trans zero)⟩,
    Formula.eval_all.mpr (List.forall_mem_map.mpr fun column mem => ?_)⟩
  obtain ⟨j, hj, entry⟩ := List.getElem_of_mem mem
  refine ((Term.eval_sum _ _).trans (sumTo_congr fun i _ => ?_)).trans (sums j hj)
  have below : (column.getD i (.num 0)).isBelow n := by
    rw [List.getD_eq_getElem?_getD]
    cases e : column[i]? with
    | none => rfl
    | some t => exact h.2 _ mem t (List.mem_of_getElem? e)
  rw [Term.eval, Term.eval, new, Term.eval_congr same below, ← List.getElem_eq_getD (h := hj), entry]

end Shatterproof
