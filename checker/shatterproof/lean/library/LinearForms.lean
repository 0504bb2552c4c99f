import Dudley
import Trials

/-!
# Dudley's theorem for polynomial families

The features, the rest and the keys are polynomials in the point. The coefficients are polynomials in the parameters.
-/

namespace Shatterproof

/-- A `LinearForm` of polynomials, with the scale and the coefficients for each branch of a view. -/
structure PolynomialForm where
  relation : Relation
  features : List Term
  rest : Term
  keys : List Term
  affine : Bool
  coefficients : List (Term × List Term)

/-- The sum of the coefficients at member 0 times the features at point 0. -/
def combinationAt : List Term → List Term → Term
  | c :: cs, f :: fs => .add (.mul (c.subst (unknownMember 0)) (f.subst (unknownPoint 0))) (combinationAt cs fs)
  | _, _ => .num 0

/-- The polynomial stands in the relation to zero. -/
def Relation.condition : Relation → Term → Condition
  | nonneg, a => .atom (.le (.num 0) a)
  | pos, a => .atom (.lt (.num 0) a)
  | zero, a => .atom (.eq a (.num 0))

/-- Some member is not as the form says. -/
def PolynomialForm.failure (L : PolynomialForm) (V : View) : Condition :=
  .anyPair (fun b (scale, cs) =>
    .and (.and (V.allowsAt b 0) (.and (V.surroundsAt b L.keys) (bif L.affine then V.holdsAt b.member 0 1 else .top)))
      (.not (.and ((bif L.affine then Relation.nonneg else .pos).condition (scale.subst (unknownMember 0)))
        (.iff (V.holdsAt b.member 0 0) (L.relation.condition (combinationAt (scale :: cs) (L.rest :: L.features)))))))
    V.branches L.coefficients

/-- The functions that the polynomials are. -/
def PolynomialForm.eval (L : PolynomialForm) (K : Type) [Lean.Grind.Field K] : LinearForm K (Nat → K) :=
  ⟨L.relation, L.features.map fun f p => f.eval p, (L.rest.eval ·), L.keys.map fun f p => f.eval p, L.affine⟩

variable {K : Type} [Lean.Grind.Field K]

theorem exists_span_combinationAt {features : List Term} (t : Nat → K) : (cs fs : List Term) → fs ⊆ features →
    ∃ g, Span (features.map fun f p => f.eval p) g ∧ ∀ P, (combinationAt cs fs).eval (trial P fun _ => t) = g (P 0)
  | [], _, _ | _ :: _, [], _ => ⟨_, .zero, fun _ => rfl⟩
  | c :: cs, f :: fs, sub =>
    have ⟨mem, sub⟩ := List.cons_subset.1 sub
    have ⟨g, span, value⟩ := exists_span_combinationAt t cs fs sub
    ⟨_, .add (c.eval t) (List.mem_map_of_mem mem) span, fun P => by
      simp only [combinationAt, Term.eval, value, eval_subst_unknownPoint, eval_subst_unknownMember]⟩

variable [LE K] [LT K]

theorem Relation.holds_condition {r : Relation} {a : Term} {ρ : Nat → K} : (r.condition a).Holds ρ ↔ r.Holds (a.eval ρ) := by
  cases r <;> rfl

theorem PolynomialForm.describes (L : PolynomialForm) {V : View} (h : (L.failure V).Impossible K)
    (one : L.affine → L.relation ≠ .zero ∧ .num 1 ∈ L.features) : (L.eval K).Describes (V.family K) := by
  refine ⟨fun affine => ⟨(one affine).1, List.mem_map.2 ⟨_, (one affine).2, rfl⟩⟩, ?_⟩
  intro A ⟨b, hb, t, allowed, same⟩ held
  obtain rfl : A = V.Holds b t := funext fun p => propext (same p)
  have ⟨⟨scale, cs⟩, _, h⟩ := h.exists_pair hb
  have ⟨g, span, value⟩ := exists_span_combinationAt t cs L.features (List.Subset.refl _)
  have ⟨y, held⟩ : ∃ y, L.affine → V.Holds b t y :=
    if affine : L.affine then (held affine).imp fun _ h _ => h else ⟨t, (absurd · affine)⟩
  refine ⟨g, scale.eval t, span, fun x surrounds => ?_⟩
  obtain ⟨P, rfl, rfl, surrounds⟩ := V.exists_surroundsAt (keys := L.keys) y fun _ mem => surrounds _ (List.mem_map_of_mem mem)
  have ⟨sign, agree⟩ := Classical.not_not.1 fun no => h (trial P fun _ => t) ⟨⟨V.holds_allowsAt.2 allowed, surrounds, by
    cases affine : L.affine
    · trivial
    · exact V.holds_holdsAt.2 (held affine)⟩, no⟩
  simp only [Formula.eval_iff, Relation.holds_condition, View.holds_holdsAt, combinationAt, Term.eval, value,
    eval_subst_unknownPoint, eval_subst_unknownMember, Lean.Grind.Semiring.add_comm _ (g _)] at sign agree
  refine ⟨?_, agree⟩
  change if L.affine then _ else _
  cases affine : L.affine <;> rw [affine] at sign <;> exact sign

end Shatterproof
