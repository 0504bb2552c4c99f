import Presentation

/-!
# Rational witnesses

Members with rational parameters are tested at rational points by computation. What holds of rational numbers holds of
their images in every ordered field.
-/

namespace Shatterproof

open Lean.Grind Field.NormNum

/-- The value of a polynomial at rational numbers. -/
def Term.value (ρ : Nat → Rat) : Term → Rat
  | num n => .ofInt n
  | var i => ρ i
  | neg a => -a.value ρ
  | add a b => a.value ρ + b.value ρ
  | sub a b => a.value ρ - b.value ρ
  | mul a b => a.value ρ * b.value ρ
  | pow a n => a.value ρ ^ n

/-- The truth of a condition at rational numbers. -/
def Formula.test (ρ : Nat → Rat) : Condition → Bool
  | atom (.lt a b) => a.value ρ < b.value ρ
  | atom (.le a b) => a.value ρ ≤ b.value ρ
  | atom (.eq a b) => a.value ρ = b.value ρ
  | top => true
  | bot => false
  | not f => !test ρ f
  | and f g => test ρ f && test ρ g
  | or f g => test ρ f || test ρ g

/-- A member, said to cut out a mask. Its parameters have a common denominator. -/
structure Witness where
  mask : Nat
  branch : Nat
  denominator : Nat
  numerators : List Int

/-- The parameters of a witness. -/
def Witness.parameters (w : Witness) (i : Nat) : Rat := mkRat (w.numerators.getD i 0) w.denominator

/-- Whether the member is allowed, and cuts its mask out of the points. -/
def View.testCut (V : View) (points : List (List Rat)) (w : Witness) : Bool :=
  V.branches[w.branch]?.any fun b => b.allowed.test (join V.dimension (fun _ => 0) w.parameters) &&
    points.zipIdx.all fun (p, i) => b.member.test (join V.dimension (p.getD · 0) w.parameters) == w.mask.testBit i

/-- Whether the points lie in the domain, and each member cuts out its mask. -/
def View.testCuts (V : View) (points : List (List Rat)) (ws : List Witness) : Bool :=
  (points.all fun p => V.domain.test (join V.dimension (p.getD · 0) fun _ => 0)) && ws.all (V.testCut points)

/-- Whether the numbers rise strictly, and stay below the bound. -/
def risesBelow (bound : Nat) : List Nat → Bool
  | [] => true
  | a :: l => a.blt (l.headD bound) && risesBelow bound l

theorem pairwise_of_risesBelow {bound : Nat} {l : List Nat} (h : risesBelow bound l) :
    l.Pairwise (· < ·) ∧ ∀ a ∈ l, a < bound := by
  induction l with
  | nil => simp
  | cons a l ih =>
    rw [risesBelow, Bool.and_eq_true, Nat.blt_eq] at h
    have ⟨sorted, below⟩ := ih h.2
    rw [List.pairwise_cons, List.forall_mem_cons]
    cases l with
    | nil => simpa using h.1
    | cons b l =>
      refine ⟨⟨List.forall_mem_cons.2 ⟨h.1, fun c hc => ?_⟩, sorted⟩, Nat.lt_trans h.1 (below b (.head _)), below⟩
      exact Nat.lt_trans h.1 (List.rel_of_pairwise_cons sorted hc)

variable {K : Type} [Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

/-- A rational point, in `K`. -/
def point (l : List Rat) (i : Nat) : K := ofRat (l.getD i 0)

omit [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K] in
theorem ofRat_ofNat (n : Nat) : (ofRat (no_index (OfNat.ofNat n)) : K) = OfNat.ofNat n := (ofNat_eq n).symm

theorem ofRat_pos {a : Rat} (h : 0 < a) : (0 : K) < ofRat a := by
  have num : 0 < a.num := by have := Rat.num_nonneg (q := a); have := Rat.num_eq_zero (q := a); grind
  rw [ofRat, Field.div_eq_mul_inv]
  exact OrderedRing.mul_pos (OrderedRing.pos_intCast_of_pos _ num)
    (Field.IsOrdered.inv_pos_iff.2 (OrderedRing.pos_natCast_of_pos _ a.den_pos))

theorem ofRat_lt_ofRat {a b : Rat} : (ofRat a : K) < ofRat b ↔ a < b := by
  have rises (a b : Rat) (h : a < b) : (ofRat a : K) < ofRat b := by
    have := ofRat_pos (K := K) (a := b - a) (by grind)
    rw [ofRat_sub] at this
    generalize (ofRat a : K) = x, (ofRat b : K) = y at *
    grind
  refine ⟨fun h => ?_, rises a b⟩
  rcases (by grind : a < b ∨ a = b ∨ b < a) with lt | rfl | gt
  · exact lt
  · exact absurd h Std.lt_irrefl
  · exact absurd (Std.lt_trans h (rises b a gt)) Std.lt_irrefl

theorem ofRat_le_ofRat {a b : Rat} : (ofRat a : K) ≤ ofRat b ↔ a ≤ b := by
  rw [← Std.not_lt, ofRat_lt_ofRat, Rat.not_lt]

theorem ofRat_inj {a b : Rat} : (ofRat a : K) = ofRat b ↔ a = b :=
  ⟨fun h => Rat.le_antisymm (ofRat_le_ofRat.1 (Std.le_of_eq h)) (ofRat_le_ofRat.1 (Std.le_of_eq h.symm)), congrArg _⟩

theorem Term.eval_ofRat (ρ : Nat → Rat) (t : Term) : t.eval (fun i => (ofRat (ρ i) : K)) = ofRat (t.value ρ) := by
  induction t with
  | num n => exact ofNat_eq n
  | _ => simp only [eval, value, ofRat_neg, ofRat_add, ofRat_sub, ofRat_mul, ofRat_npow, *]

theorem Formula.holds_ofRat (ρ : Nat → Rat) (f : Condition) : f.Holds (fun i => (ofRat (ρ i) : K)) ↔ f.test ρ := by
  induction f with
  | atom c =>
    cases c <;> simp only [Eval, test, Comparison.Holds, Term.eval_ofRat, ofRat_lt_ofRat, ofRat_le_ofRat, ofRat_inj,
      decide_eq_true_iff]
  | _ => simp_all [Holds, Eval, test]

theorem Formula.holds_join_ofRat (d : Nat) (p t : Nat → Rat) (f : Condition) :
    f.Holds (join d (fun i => (ofRat (p i) : K)) fun i => ofRat (t i)) ↔ f.test (join d p t) := by
  rw [← holds_ofRat (K := K)]
  exact Iff.of_eq (congrArg (Holds · f) (funext fun i => (apply_ite ofRat ..).symm))

omit [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K] in
theorem coord_map_ofRat (l : List Rat) : coord (l.map ofRat) = (point l : Nat → K) :=
  funext fun i => by by_cases h : i < l.length <;> simp [coord, point, h, ofRat_ofNat]

namespace View

variable {V : View} {points : List (List Rat)} {ws : List Witness}

theorem cuts_of_testCuts (h : V.testCuts points ws) :
    (∀ i < points.length, V.Contains (K := K) (point (points.getD i []))) ∧
      ∀ w ∈ ws, Cuts (V.family K) points.length (fun i => point (points.getD i [])) w.mask := by
  simp only [testCuts, testCut, Bool.and_eq_true, List.all_eq_true, Option.any_eq_true, beq_iff_eq] at h
  have zero : (fun _ : Nat => (0 : K)) = fun _ => ofRat 0 := funext fun _ => ofNat_eq 0
  refine ⟨fun i hi => ?_, fun w hw => ?_⟩
  · rw [Contains, zero]
    exact (Formula.holds_join_ofRat ..).2 (h.1 _ (by simp [hi]))
  · have ⟨b, hb, allowed, cut⟩ := h.2 w hw
    refine cuts_iff.2 ⟨b, List.mem_of_getElem? hb, fun i => ofRat (w.parameters i), ?_, fun i hi => ?_⟩
    · rw [Allows, zero]
      exact (Formula.holds_join_ofRat ..).2 allowed
    · rw [← cut (points.getD i [], i) (by simp [List.mem_zipIdx_iff_getElem?, hi])]
      exact Formula.holds_join_ofRat ..

/-- Members that cut out different masks bound the growth from below. They are tested in parts, to save memory. -/
theorem growthAtLeast_of_witnesses (V : View) (points : List (List Rat)) (parts : List (List Witness)) {n m : Nat}
    (each : Every (fun ws => ws.all (V.testCut points) = true) parts)
    (h : (V.testCuts points [] && risesBelow (2 ^ points.length) (parts.flatten.map (·.mask)) && points.length.ble n &&
      m.ble parts.flatten.length) = true) : GrowthAtLeast (V.family K) n m := by
  simp only [Bool.and_eq_true, Nat.ble_eq] at h
  have ⟨⟨⟨inside, rises⟩, few⟩, many⟩ := h
  have tested : V.testCuts points parts.flatten := by
    rw [testCuts, Bool.and_eq_true] at inside ⊢
    exact ⟨inside.1, List.all_flatten.trans (List.all_eq_true.2 (forall_mem_of_every each))⟩
  have ⟨ground, cuts⟩ := cuts_of_testCuts (K := K) tested
  have ⟨sorted, below⟩ := pairwise_of_risesBelow rises
  refine (growthAtLeast_of_cuts (F := V.family K) ground (sorted.imp Nat.ne_of_lt) fun k hk => ⟨below k hk, ?_⟩).mono few
    (by rwa [List.length_map])
  exact List.forall_mem_map.2 cuts k hk

/-- The points are shattered if there is a member for each mask. -/
theorem shatters_of_witnesses (V : View) (points : List (List Rat)) (ws : List Witness)
    (h : (V.testCuts points ws && ws.map (·.mask) == List.range (2 ^ points.length)) = true) :
    Shatters (V.family K) (points.map point) := by
  simp only [Bool.and_eq_true, beq_iff_eq] at h
  have ⟨ground, cuts⟩ := cuts_of_testCuts (K := K) h.1
  have := (shatters_iff_cuts (F := V.family K)).2
    ⟨ground, fun k lt => List.forall_mem_map.2 cuts k (h.2 ▸ List.mem_range.2 lt)⟩
  refine cast (congrArg _ (List.ext_getElem (by simp) fun i _ lt => ?_)) this
  simp [show i < points.length by simpa using lt]

/-- A member that cuts out the first points of `inside ++ outside` realizes that labelling. -/
theorem realizes_of_witness (V : View) (inside outside : List (List Rat)) (w : Witness)
    (h : (V.testCuts (inside ++ outside) [w] && w.mask == 2 ^ inside.length - 1) = true) :
    Realizes (V.family K) (inside.map point) (outside.map point) := by
  simp only [Bool.and_eq_true, beq_iff_eq] at h
  have ⟨ground, cuts⟩ := cuts_of_testCuts (K := K) h.1
  have ⟨A, member, cut⟩ := cuts w (.head _)
  simp only [h.2, Nat.testBit_two_pow_sub_one, decide_eq_true_iff, List.length_append] at cut
  refine ⟨List.map_append ▸ List.forall_mem_map.2 (List.forall_mem_iff_forall_getElem.2 fun i lt => ?_), A, member,
    List.forall_mem_map.2 (List.forall_mem_iff_forall_getElem.2 fun i lt => ?_),
    List.forall_mem_map.2 (List.forall_mem_iff_forall_getElem.2 fun i lt => ?_)⟩
  · exact List.getElem_eq_getD (h := lt) [] ▸ ground i lt
  · simpa [List.getElem?_append_left, lt] using cut i (by omega)
  · have := mt (cut (inside.length + i) (by omega)).1 (by omega)
    simpa [List.getElem?_append_right, lt] using this

end View

namespace Presents

variable {F : Family (List K)} {V : View}

theorem shatters_ofRat (h : Presents F V) (points : List (List Rat)) {P : List (List K)}
    (listed : points.map (List.map ofRat) = P) (lengths : ∀ l ∈ points, l.length = V.dimension) :
    Shatters F P ↔ Shatters (V.family K) (points.map point) := by
  rw [← listed, h.shatters_iff (by simpa using lengths), List.map_map, Function.comp_def]
  simp only [coord_map_ofRat]

theorem realizes_ofRat (h : Presents F V) (inside outside : List (List Rat)) {I O : List (List K)}
    (listed : inside.map (List.map ofRat) = I ∧ outside.map (List.map ofRat) = O)
    (lengths : (∀ l ∈ inside, l.length = V.dimension) ∧ ∀ l ∈ outside, l.length = V.dimension) :
    Realizes F I O ↔ Realizes (V.family K) (inside.map point) (outside.map point) := by
  rw [← listed.1, ← listed.2, h.realizes_iff (by simpa using lengths.1) (by simpa using lengths.2)]
  simp only [List.map_map, Function.comp_def, coord_map_ofRat]

end Presents

/-- Show that rational points are the points that a claim lists. -/
macro "same_points" : tactic =>
  `(tactic| simp only [List.map_cons, List.map_nil, ofRat_div, ofRat_neg, ofRat_ofNat, and_self])

end Shatterproof
