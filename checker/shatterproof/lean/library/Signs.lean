import Polynomial
import Sat

/-!
# Refutations of conditions by sign lemmas

If some products of polynomials add up to zero, then one of them is positive just if one is negative. A certificate
lists such identities, and refutes the condition together with them as a propositional formula.

It has a table of polynomials. Atom `2 * i` says that polynomial `i` is positive, and atom `2 * i + 1` that it is
negative. An identity is expanded once, and its copies in other variables are only compared with it.
-/

namespace Shatterproof

open Lean.Grind Lean.Grind.CommRing

namespace Term

/-- The same polynomial, for Lean's own normaliser. -/
def toExpr : Term → Expr
  | num n => .num (.ofNat n)
  | var i => .var i
  | neg a => .neg a.toExpr
  | add a b => .add a.toExpr b.toExpr
  | sub a b => .sub a.toExpr b.toExpr
  | mul a b => .mul a.toExpr b.toExpr
  | pow a n => .pow a.toExpr n

/-- The normal form. -/
noncomputable def normal (t : Term) : Poly := t.toExpr.toPoly_k

/-- Whether the second term is the first with its variables renamed. -/
def isRenamed (r : Nat → Nat) : Term → Term → Bool
  | num n, t => match t with | num m => Nat.beq n m | _ => false
  | var i, t => match t with | var j => Nat.beq (r i) j | _ => false
  | neg a, t => match t with | neg c => isRenamed r a c | _ => false
  | add a b, t => match t with | add c d => isRenamed r a c && isRenamed r b d | _ => false
  | mul a b, t => match t with | mul c d => isRenamed r a c && isRenamed r b d | _ => false
  | _, _ => false

variable {K : Type} [Field K]

theorem eval_of_isRenamed {r : Nat → Nat} {s t : Term} (h : isRenamed r s t) (ρ : Nat → K) :
    t.eval ρ = s.eval fun i => ρ (r i) := by
  induction s generalizing t with
  | num | var => cases t <;> first | cases h | exact Nat.eq_of_beq_eq_true h ▸ rfl
  | neg a ih => cases t <;> first | exact congrArg Neg.neg (ih h) | cases h
  | add a b iha ihb | mul a b iha ihb =>
    cases t <;> first
      | (cases h; done)
      | simp only [eval, iha (Bool.and_eq_true_iff.mp h).1, ihb (Bool.and_eq_true_iff.mp h).2]
  | sub | pow => cases h

/-- The values of the variables up to `n`, in the form that the normaliser takes. -/
def context (ρ : Nat → K) : Nat → Context K
  | 0 => .leaf (ρ 0)
  | n + 1 => .branch (n + 1) (context ρ n) (.leaf (ρ (n + 1)))

omit [Field K] in
theorem get_context (ρ : Nat → K) {i n : Nat} (h : i ≤ n) : (context ρ n).get i = ρ i := by
  rw [Lean.RArray.get_eq_getImpl]
  induction n with
  | zero => rw [Nat.le_zero.mp h]; rfl
  | succ n ih =>
    rw [context, Lean.RArray.getImpl]
    split
    · exact ih (by omega)
    · rw [show i = n + 1 by omega]; rfl

theorem denote_toExpr (ρ : Nat → K) (t : Term) : ∃ m, ∀ n, m ≤ n → t.toExpr.denote (context ρ n) = t.eval ρ := by
  induction t with
  | num k => exact ⟨0, fun _ _ => (denoteInt_eq _).trans (Ring.intCast_ofNat k)⟩
  | var i => exact ⟨i, fun _ => get_context ρ⟩
  | neg a ih | pow a k ih => exact ih.imp fun m h n hn => by rw [eval, ← h n hn]; rfl
  | add a b iha ihb | sub a b iha ihb | mul a b iha ihb =>
    obtain ⟨⟨l, ha⟩, m, hb⟩ := iha, ihb
    exact ⟨l + m, fun n hn => by rw [eval, ← ha n (by omega), ← hb n (by omega)]; rfl⟩

theorem denote_normal (ρ : Nat → K) (s t : Term) :
    ∃ c : Context K, s.normal.denote c = s.eval ρ ∧ t.normal.denote c = t.eval ρ := by
  obtain ⟨⟨l, hs⟩, m, ht⟩ := denote_toExpr ρ s, denote_toExpr ρ t
  refine ⟨context ρ (l + m), ?_⟩
  simp only [normal, Expr.toPoly_k_eq_toPoly, Expr.denote_toPoly]
  exact ⟨hs _ (by omega), ht _ (by omega)⟩

/-- Whether the term expands to zero. -/
noncomputable def isZero (t : Term) : Bool := t.normal.beq' (.num 0)

theorem eval_of_isZero {t : Term} (h : t.isZero) (ρ : Nat → K) : t.eval ρ = 0 := by
  obtain ⟨c, ht, -⟩ := denote_normal ρ t t
  rw [← ht, (Poly.beq'_eq _ _).mp h]
  exact Ring.intCast_zero

/-- The size of the first coefficient, or 1 if there is none. -/
def leading : Poly → Int
  | .num k | .add k _ _ => .ofNat k.natAbs.pred.succ

/-- Whether one term is a positive multiple of the other. -/
noncomputable def isMultiple (s t : Term) : Bool :=
  (s.normal.mulConst_k (leading t.normal)).beq' (t.normal.mulConst_k (leading s.normal))

variable [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

attribute [local instance] Ring.intCast in
theorem pos_iff_of_isMultiple {s t : Term} (h : isMultiple s t) (ρ : Nat → K) : 0 < s.eval ρ ↔ 0 < t.eval ρ := by
  obtain ⟨c, hs, ht⟩ := denote_normal ρ s t
  have scale (p : Poly) (x : K) : 0 < (leading p : K) * x ↔ 0 < x := by
    have : 0 < leading p := by cases p <;> exact Int.natCast_pos.mpr (Nat.succ_pos _)
    simpa only [Semiring.mul_zero] using
      Field.IsOrdered.mul_lt_mul_iff_of_pos_left (a := 0) (b := x) (OrderedRing.pos_intCast_of_pos _ this)
  have := congrArg (Poly.denote c) ((Poly.beq'_eq _ _).mp h)
  simp only [Poly.mulConst_k_eq_mulConst, Poly.denote_mulConst, hs, ht] at this
  rw [← scale t.normal, this, scale]

end Term

/-- The comparison, by atoms which say that a term is positive. -/
def Comparison.signs : Comparison → Formula Term
  | lt a b => .atom (.sub b a)
  | le a b => .not (.atom (.sub a b))
  | eq a b => .not (.or (.atom (.sub b a)) (.atom (.sub a b)))

namespace Signs

/-- A coefficient, times some polynomials of the table. -/
structure Product where
  negative : Bool
  /-- One less than the size of the coefficient. -/
  size : Nat
  factors : List Nat

/-- The atom that polynomial `i` is positive, or that it is negative. -/
def sign (negative : Bool) (i : Nat) : Formula Nat := .atom (bif negative then (Nat.mul 2 i).succ else Nat.mul 2 i)

/-- That a product of polynomials is positive, or that it is negative. -/
def productSign : List Nat → Bool → Formula Nat
  | [], negative => bif negative then .bot else .top
  | [i], negative => sign negative i
  | i :: rest, negative =>
    .or (.and (sign false i) (productSign rest negative)) (.and (sign true i) (productSign rest !negative))

/-- That one of the products is positive, or that one is negative. Their factors are first renumbered by `m`. -/
def someSign (m : Nat → Nat) (negative : Bool) (ps : List Product) : Formula Nat :=
  .any (ps.map fun p => productSign (p.factors.map m) (negative ^^ p.negative))

/-- The sign lemma of an identity. -/
def balanced (m : Nat → Nat) (ps : List Product) : Formula Nat := .iff (someSign m false ps) (someSign m true ps)

/-- The product of some polynomials. -/
def product (table : Nat → Term) : List Nat → Term
  | [] => .num 1
  | i :: rest => .mul (table i) (product table rest)

/-- The term, or its negative. -/
def signed (negative : Bool) (t : Term) : Term := bif negative then .neg t else t

/-- The sum of the products. -/
def total (table : Nat → Term) : List Product → Term
  | [] => .num 0
  | p :: ps => .add (.mul (.num p.size.succ) (signed p.negative (product table p.factors))) (total table ps)

/-- The term that an atom says is positive. -/
def atomTerm (table : Nat → Term) (a : Nat) : Term := signed (Nat.beq (Nat.mod a 2) 1) (table (Nat.div a 2))

/-- The map that sends the items of one list to those of another. -/
def lookup : List Nat → List Nat → Nat → Nat
  | a :: as, b :: bs, i => bif Nat.beq a i then b else lookup as bs i
  | _, _, i => i

/-- Products that add up to zero, with their variables and factors, and the images of these in each copy. -/
structure Identity where
  products : List Product
  vars : List Nat
  factors : List Nat
  copies : List (List Nat × List Nat)

/-- Whether the identity is true, and its copies are copies. -/
noncomputable def Identity.check (table : Nat → Term) (e : Identity) : Bool :=
  (total table e.products).isZero && e.copies.all fun copy => e.products.all fun p => p.factors.all fun i =>
    Term.isRenamed (lookup e.vars copy.1) (table i) (Sat.force (lookup e.factors copy.2 i) table)

/-- The sign lemmas of an identity and its copies. -/
def Identity.lemmas (e : Identity) : Formula Nat :=
  .and (balanced id e.products) (.all (e.copies.map fun copy => balanced (lookup e.factors copy.2) e.products))

/-- All that is used of ordered fields: no polynomial has both signs, and the identities are balanced. -/
def lemmas (count : Nat) (es : List Identity) : Formula Nat :=
  .and (.all ((List.range count).map fun i => .not (.and (sign false i) (sign true i)))) (.all (es.map (·.lemmas)))

variable {K : Type} [Field K] {table : Nat → Term} {ρ : Nat → K}

theorem eval_total_congr {other : Nat → Term} {σ : Nat → K} {ps : List Product}
    (h : ∀ p ∈ ps, ∀ i ∈ p.factors, (table i).eval ρ = (other i).eval σ) :
    (total table ps).eval ρ = (total other ps).eval σ := by
  induction ps with
  | nil => rfl
  | cons p ps ih =>
    rw [List.forall_mem_cons] at h
    have (is : List Nat) (h : ∀ i ∈ is, (table i).eval ρ = (other i).eval σ) :
        (product table is).eval ρ = (product other is).eval σ := by
      induction is with
      | nil => rfl
      | cons i is ih => rw [List.forall_mem_cons] at h; simp only [product, Term.eval, h.1, ih h.2]
    simp only [total]
    cases p.negative <;> simp only [signed, cond, Term.eval, ih h.2, this _ h.1]

variable [LT K]

/-- The truth of the atoms. -/
def truth (table : Nat → Term) (ρ : Nat → K) (a : Nat) : Prop := 0 < (atomTerm table a).eval ρ

theorem eval_sign {s : Bool} {i : Nat} : (sign s i).Eval (truth table ρ) ↔ 0 < (signed s (table i)).eval ρ := by
  cases s
  · change 0 < (signed (Nat.beq (2 * i % 2) 1) (table (2 * i / 2))).eval ρ ↔ _
    rw [show 2 * i % 2 = 0 by omega, show 2 * i / 2 = i by omega]; rfl
  · change 0 < (signed (Nat.beq ((2 * i + 1) % 2) 1) (table ((2 * i + 1) / 2))).eval ρ ↔ _
    rw [show (2 * i + 1) % 2 = 1 by omega, show (2 * i + 1) / 2 = i by omega]; rfl

variable [LE K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

theorem eval_productSign (m : Nat → Nat) (is : List Nat) (s : Bool) :
    (productSign (is.map m) s).Eval (truth table ρ) ↔ 0 < (signed s (product (fun i => table (m i)) is)).eval ρ := by
  induction is generalizing s with
  | nil =>
    cases s
    · exact iff_of_true trivial OrderedRing.zero_lt_one
    · exact iff_of_false id (Preorder.not_gt_of_lt OrderedRing.neg_one_lt_zero)
  | cons i rest ih =>
    cases rest with
    | nil => cases s <;> simp only [List.map, productSign, eval_sign, product, signed, cond, Term.eval, Semiring.mul_one]
    | cons j rest =>
      rw [product]
      simp only [List.map] at ih
      cases s <;> simp only [List.map, productSign, Formula.Eval, ih, eval_sign, signed, Bool.not_true, Bool.not_false,
        cond_true, cond_false, Term.eval, ← Ring.mul_neg, OrderedRing.mul_pos_iff, OrderedAdd.neg_pos_iff,
        OrderedAdd.neg_lt_iff, AddCommGroup.neg_zero]

/-- If no product has the sign `s`, then the sum does not, and it has the other sign if some product has. -/
theorem sign_total (m : Nat → Nat) (ps : List Product) (s : Bool) (h : ¬ (someSign m s ps).Eval (truth table ρ)) :
    (signed s (total (fun i => table (m i)) ps)).eval ρ ≤ 0 ∧
      ((someSign m (!s) ps).Eval (truth table ρ) → (signed s (total (fun i => table (m i)) ps)).eval ρ < 0) := by
  induction ps with
  | nil => cases s <;> exact ⟨by simp [signed, total, Term.eval, AddCommGroup.neg_zero, Std.le_refl], False.elim⟩
  | cons p ps ih =>
    obtain ⟨head, tail⟩ := not_or.mp h
    obtain ⟨weak, strict⟩ := ih tail
    have size : (0 : K) < OfNat.ofNat p.size.succ := by
      rw [Semiring.ofNat_eq_natCast p.size.succ]; exact OrderedRing.pos_natCast_of_pos _ (Nat.succ_pos _)
    generalize hx : (signed p.negative (product (fun i => table (m i)) p.factors)).eval ρ = x
    have sign (s : Bool) : (productSign (p.factors.map m) (s ^^ p.negative)).Eval (truth table ρ) ↔
        0 < bif s then -(OfNat.ofNat p.size.succ * x) else OfNat.ofNat p.size.succ * x := by
      rw [eval_productSign, ← hx]
      cases s <;> cases p.negative <;> simp [signed, Term.eval, ← Ring.mul_neg, OrderedRing.mul_pos_iff, size,
        Preorder.not_gt_of_lt size, AddCommGroup.neg_neg]
    rw [sign] at head
    change _ ∧ (_ ∨ (someSign m (!s) ps).Eval _ → _)
    rw [sign, total]
    generalize signed p.negative _ = t at hx
    generalize (someSign m (!s) ps).Eval _ = later at strict
    clear sign ih h tail size
    cases s <;> simp only [signed, Bool.not_true, Bool.not_false, cond, Term.eval, hx] at * <;>
      generalize OfNat.ofNat p.size.succ * x = y at * <;> grind only

theorem eval_balanced {m : Nat → Nat} {ps : List Product} (h : (total (fun i => table (m i)) ps).eval ρ = 0) :
    (balanced m ps).Eval (truth table ρ) := by
  have (s : Bool) (other : (someSign m (!s) ps).Eval (truth table ρ)) : (someSign m s ps).Eval (truth table ρ) :=
    Classical.byContradiction fun none => by
      have := (sign_total m ps s none).2 other
      cases s <;> simp only [signed, cond, Term.eval, h, AddCommGroup.neg_zero, Preorder.lt_irrefl] at this
  exact Formula.eval_iff.mpr ⟨this true, this false⟩

theorem eval_lemmas {es : List Identity} (h : es.all (·.check table)) (count : Nat) :
    (lemmas count es).Eval (truth table ρ) := by
  simp only [List.all_eq_true, Identity.check, Bool.and_eq_true, Sat.force_eq] at h
  simp only [lemmas, Identity.lemmas, Formula.Eval, Formula.eval_all, List.forall_mem_map, eval_sign]
  refine ⟨fun i _ both => Preorder.not_gt_of_lt both.1 (OrderedAdd.neg_pos_iff.mp both.2), fun e he => ?_⟩
  refine ⟨eval_balanced (Term.eval_of_isZero (h e he).1 ρ), fun copy hc => eval_balanced ?_⟩
  rw [eval_total_congr fun p hp i hi => Term.eval_of_isRenamed ((h e he).2 copy hc p hp i hi) ρ]
  exact Term.eval_of_isZero (h e he).1 _

theorem eval_signs (c : Comparison) : c.signs.Eval (fun t => 0 < t.eval ρ) ↔ c.Holds ρ := by
  cases c <;> simp only [Comparison.signs, Formula.Eval, Term.eval, Comparison.Holds, OrderedAdd.sub_pos_iff] <;>
    grind only

/-- Whether the identities are true, and the literal `root` computes the condition and the sign lemmas. -/
noncomputable def check (f : Condition) (table : Lean.RArray Term) (es : List Identity) (c : Sat.Circuit) (root : Nat) :
    Bool :=
  es.all (·.check table.get) && c.isAnd
    (c.computes (fun t a => t.isMultiple (atomTerm table.get a)) (f.bind Comparison.signs))
    (c.computes Nat.beq (lemmas (c.atoms / 2) es)) root

/-- The checker is sound: no values in an ordered field satisfy the condition. -/
theorem sound {f : Condition} (table : Lean.RArray Term) (es : List Identity) {c : Sat.Circuit} {root : Nat}
    {r : Sat.Refutation} (refuted : r.check (c.clause root)) (h : check f table es c root) (ρ : Nat → K) :
    ¬ f.Holds ρ := fun holds => by
  obtain ⟨identities, gate⟩ := Bool.and_eq_true_iff.mp h
  obtain ⟨a, b, ha, hb, both⟩ := c.of_isAnd (τ := truth table.get ρ) gate
  refine r.sound refuted _ fun i _ => c.satisfies_clause (both.mpr ⟨?_, ?_⟩) i
  · have agree (t : Term) (a : Nat) (same : t.isMultiple (atomTerm table.get a)) :
        truth table.get ρ a ↔ 0 < t.eval ρ := (Term.pos_iff_of_isMultiple same ρ).symm
    rw [c.holds_of_computes agree ha, Formula.eval_bind]
    simpa only [eval_signs] using holds
  · exact (c.holds_of_computes (fun _ _ e => by rw [Nat.eq_of_beq_eq_true e]) hb).mpr (eval_lemmas identities _)

end Signs

end Shatterproof
