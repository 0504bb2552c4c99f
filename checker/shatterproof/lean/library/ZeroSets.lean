import LinearForms

/-!
# Families of zero sets

Let each member be the set where a combination of `m` features is zero. If the features of some points are dependent, a
member that holds all but one of them holds that one too. They are dependent if there are more than `m` points; and
also if there are `m`, and a combination that is not trivial is zero at all of them.
-/

namespace Shatterproof

open Lean.Grind

/-- A member is not the zero set of its combination; or, if `proper` is asked for, all its coefficients are zero. -/
def View.zeroSetFailure (V : View) (features : List Term) (proper : Bool) (coefficients : List (List Term)) : Condition :=
  .anyPair (fun b cs => .and (V.allowsAt b 0) (.or
    (.and (V.containsAt 0) (.not (.iff (V.holdsAt b.member 0 0) (.atom (.eq (combinationAt cs features) (.num 0))))))
    (bif proper then .all ((cs.zip features).map fun p => .atom (.eq (p.1.subst (unknownMember 0)) (.num 0))) else .bot)))
    V.branches coefficients

variable {K : Type} [Lean.Grind.Field K] {t w : Nat → K} {P : Nat → Nat → K} {n : Nat}

/-- The sum of the coefficients at the parameters `t`, each times a value for its feature. -/
def combination (t : Nat → K) (value : Term → K) : List Term → List Term → K
  | c :: cs, f :: fs => c.eval t * value f + combination t value cs fs
  | _, _ => 0

theorem eval_combinationAt : (cs fs : List Term) →
    (combinationAt cs fs).eval (trial P fun _ => t) = combination t (·.eval (P 0)) cs fs
  | [], _ | _ :: _, [] => rfl
  | _ :: cs, _ :: fs => by
    simp only [combinationAt, combination, Term.eval, eval_combinationAt cs fs, eval_subst_unknownPoint,
      eval_subst_unknownMember]

theorem sumTo_combination : (cs fs : List Term) → sumTo n (fun i => w i * combination t (·.eval (P i)) cs fs) =
    combination t (fun f => sumTo n fun i => w i * f.eval (P i)) cs fs
  | [], _ | _ :: _, [] => by simp only [combination, Semiring.mul_zero, sumTo_zero]
  | c :: cs, _ :: fs => by
    simp only [combination, Semiring.left_distrib, CommSemiring.mul_comm (c.eval t), ← Semiring.mul_assoc, sumTo_add,
      sumTo_mul, sumTo_combination cs fs]

theorem combination_eq_zero {value : Term → K} : (cs fs : List Term) → (∀ f ∈ fs, value f = 0) →
    combination t value cs fs = 0
  | [], _, _ | _ :: _, [], _ => rfl
  | _ :: cs, f :: fs, h => by
    rw [combination, h f (.head _), combination_eq_zero cs fs fun g mem => h g (.tail _ mem), Semiring.mul_zero,
      Semiring.add_zero]

/-- Where a combination that is not trivial is zero, one feature is zero once the others are. -/
theorem exists_fewer_features : (cs fs : List Term) → (∃ p ∈ cs.zip fs, p.1.eval t ≠ 0) →
    ∃ gs : List Term, gs.length < fs.length ∧
      ∀ value : Term → K, (∀ g ∈ gs, value g = 0) → combination t value cs fs = 0 → ∀ f ∈ fs, value f = 0
  | c :: cs, f :: fs, ⟨p, mem, ne⟩ => by
    rcases List.mem_cons.1 mem with rfl | mem
    · refine ⟨fs, Nat.lt_succ_self _, fun value rest sum => List.forall_mem_cons.2 ⟨?_, rest⟩⟩
      rw [combination, combination_eq_zero cs fs rest, Semiring.add_zero] at sum
      exact (Field.of_mul_eq_zero sum).resolve_left ne
    · have ⟨gs, fewer, enough⟩ := exists_fewer_features cs fs ⟨p, mem, ne⟩
      refine ⟨f :: gs, Nat.succ_lt_succ fewer, fun value zero sum => ?_⟩
      have ⟨first, rest⟩ := List.forall_mem_cons.1 zero
      rw [combination, first, Semiring.mul_zero, AddCommMonoid.zero_add] at sum
      exact List.forall_mem_cons.2 ⟨first, enough value rest sum⟩

variable [LE K] [LT K] {V : View}

theorem View.not_givesAll_of_zeroSets {features : List Term} {proper : Bool} {coefficients : List (List Term)}
    (h : (V.zeroSetFailure features proper coefficients).Impossible K) (many : features.length < n + proper.toNat)
    (P : Nat → Nat → K) : ¬ GivesAll (V.family K) n P := fun all => by
  have zeroSet (S : Nat → Prop) : ∃ cs t, (proper → ∃ p ∈ cs.zip features, p.1.eval t ≠ 0) ∧
      ∀ i < n, (combination t (·.eval (P i)) cs features = 0 ↔ S i) := by
    have ⟨b, hb, t, allowed, cut⟩ := View.gives_iff.1 (all.gives S)
    have ⟨cs, _, h⟩ := h.exists_pair hb
    have h x := not_or.1 fun no => h (trial (fun _ => x) fun _ => t) ⟨holds_allowsAt.2 allowed, no⟩
    refine ⟨cs, t, fun asked => ?_, fun i hi => ?_⟩
    · have := (h t).2
      simp only [asked, cond, Formula.eval_all, List.forall_mem_map, Formula.Eval, Comparison.Holds,
        eval_subst_unknownMember] at this
      simp only [Classical.not_forall, _root_.exists_prop] at this
      exact this
    · have := Classical.not_not.1 fun no => (h (P i)).1 ⟨holds_containsAt.2 (all.ground i hi), no⟩
      simp only [Formula.eval_iff, holds_holdsAt, Formula.Eval, Comparison.Holds, eval_combinationAt] at this
      exact this.symm.trans (cut i hi)
  have dependent (fs : List Term) (few : fs.length < n) :=
    exists_dependence_of_length_lt (n := n) (fs.map fun f i => f.eval (P i)) (by rwa [List.length_map])
  simp only [List.forall_mem_map] at dependent
  have ⟨w, ⟨k, hk, ne⟩, cancel⟩ : ∃ w : Nat → K, (∃ i < n, w i ≠ 0) ∧
      ∀ f ∈ features, sumTo n (fun i => w i * f.eval (P i)) = 0 := by
    cases proper
    · exact dependent features many
    have ⟨cs, t, nontrivial, zero⟩ := zeroSet fun _ => True
    have ⟨gs, fewer, enough⟩ := exists_fewer_features cs features (nontrivial rfl)
    refine (dependent gs (Nat.lt_of_lt_of_le fewer (Nat.le_of_lt_succ many))).imp fun w h => ⟨h.1, enough _ h.2 ?_⟩
    rw [← sumTo_combination, sumTo_congr fun i hi => by rw [(zero i hi).2 trivial, Semiring.mul_zero], sumTo_zero]
  have ⟨cs, t, _, zero⟩ := zeroSet (· ≠ k)
  have sum := (sumTo_combination (t := t) cs features).trans (combination_eq_zero cs features cancel)
  rw [sumTo_eq_of_eq_zero hk fun i hi other => by rw [(zero i hi).2 other, Semiring.mul_zero]] at sum
  exact (zero k hk).1 ((Field.of_mul_eq_zero sum).resolve_left ne) rfl

end Shatterproof
