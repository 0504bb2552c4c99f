import Dependence
import Trials

/-!
# Statements that something exists

Of unknown points, `realizes` and the like say that some numbers exist. A formula in such statements becomes a
condition by Skolemisation: statement `j` gets unknown member `j` as its witness, and any instance of it implies it.
-/

namespace Shatterproof

/-- A condition on the unknown points, and on the terms that are tried as a witness. -/
abbrev Existential := (Nat → Term) → Condition

namespace Existential

/-- The formula with a witness for each statement, together with some instances. -/
def skolemised (es : List Existential) (f : Formula Nat) (instances : List (Nat × List Term)) : Condition :=
  let e j := es.getD j fun _ => .top
  .and (f.bind fun j => e j (unknownMember j))
    (.all (instances.map fun (j, ts) => .imp (e j (ts.getD · (.num 0))) (e j (unknownMember j))))

/-- Some member holds the points numbered `inside`, and none of those numbered `outside`. -/
def realizes (V : View) (inside outside : List Nat) : Existential := fun ts =>
  .and (.all ((inside ++ outside).map V.containsAt)) (.any (V.branches.map fun b =>
    let holds k := b.member.subst (join V.dimension (unknownPoint k) ts)
    .and (b.allowed.subst (join V.dimension (fun _ => .num 0) ts))
      (.and (.all (inside.map holds)) (.all (outside.map fun k => .not (holds k))))))

/-- The sum of `f i` over `i < n`. -/
def sum (f : Nat → Term) : Nat → Term
  | 0 => .num 0
  | n + 1 => .add (sum f n) (f n)

/-- A term in the coordinates of the points, which are numbered one point after another, `d` to a point. -/
def inPoints (d : Nat) (a : Term) : Term := a.subst fun v => unknownPoint (v / d) (v % d)

/-- Some vectors, whose entries are terms in the points, are dependent. -/
def dependent (d length : Nat) (vectors : List (List Term)) : Existential := fun ts =>
  let entry i j := inPoints d ((vectors.getD i []).getD j (.num 0))
  .and (.any ((List.range vectors.length).map fun i => .not (.atom (.eq (ts i) (.num 0)))))
    (.allBelow length fun j => .atom (.eq (sum (fun i => .mul (ts i) (entry i j)) vectors.length) (.num 0)))

/-- A term in the points is zero, or has an inverse. -/
def invertible (d : Nat) (a : Term) : Existential := fun ts =>
  .or (.atom (.eq (inPoints d a) (.num 0))) (.atom (.eq (.mul (ts 0) (inPoints d a)) (.num 1)))

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] {P : Nat → Nat → K} {S : Prop}

/-- At the points `P`, the statement `S` says that `e` has a witness. -/
def Expresses (P : Nat → Nat → K) (e : Existential) (S : Prop) : Prop :=
  ∃ W : (Nat → K) → Prop, (S ↔ ∃ t, W t) ∧ ∀ T ts, (e ts).Holds (trial P T) ↔ W fun i => (ts i).eval (trial P T)

/-- The same, of two lists in step. -/
def Express (P : Nat → Nat → K) (es : List Existential) (Ss : List Prop) : Prop :=
  ∀ j, Expresses P (es.getD j fun _ => .top) (Ss.getD j True)

theorem expresses_const {f : Condition} (h : ∀ T, f.Holds (trial P T) ↔ S) : Expresses P (fun _ => f) S :=
  ⟨fun _ => S, ⟨(⟨fun _ => 0, ·⟩), fun ⟨_, s⟩ => s⟩, fun T _ => h T⟩

theorem Expresses.congr {e : Existential} {S' : Prop} (h : Expresses P e S) (same : S' ↔ S) : Expresses P e S' :=
  propext same ▸ h

theorem Express.nil : Express P [] [] := fun _ => expresses_const fun _ => .rfl

theorem Express.cons {e : Existential} {es : List Existential} {Ss : List Prop} (h : Expresses P e S)
    (rest : Express P es Ss) : Express P (e :: es) (S :: Ss)
  | 0 => h
  | j + 1 => rest j

/-- Skolemisation is sound. -/
theorem not_eval {es : List Existential} {Ss : List Prop} {f : Formula Nat} {instances : List (Nat × List Term)}
    (refuted : (skolemised es f instances).Impossible K) (h : Express P es Ss) : ¬ f.Eval (Ss.getD · True) := by
  obtain ⟨W, spec⟩ := Classical.axiomOfChoice h
  have : Nonempty K := ⟨0⟩
  let T j := Classical.epsilon (W j)
  have named (j : Nat) : (es.getD j (fun _ => .top) (unknownMember j)).Holds (trial P T) ↔ Ss.getD j True := by
    simp only [(spec j).1, (spec j).2, eval_unknownMember]
    exact ⟨(⟨_, ·⟩), Classical.epsilon_spec⟩
  refine fun holds => refuted (trial P T) ⟨Formula.eval_bind.2 (by simpa only [named] using holds), ?_⟩
  exact Formula.eval_all.2 (List.forall_mem_map.2 fun (j, _) _ => Formula.eval_imp.2 fun witness =>
    (named j).2 ((spec j).1.2 ⟨_, ((spec j).2 _ _).1 witness⟩))

theorem eval_any_map {α β : Type} {τ : α → Prop} {l : List β} {f : β → Formula α} :
    (Formula.any (l.map f)).Eval τ ↔ ∃ b ∈ l, (f b).Eval τ := by
  induction l <;> simp [Formula.any, Formula.Eval, *]

theorem expresses_realizes (V : View) (inside outside : List Nat) :
    Expresses P (realizes V inside outside) (Realizes (V.family K) (inside.map P) (outside.map P)) := by
  refine ⟨fun t => (∀ k ∈ inside ++ outside, V.Contains (P k)) ∧
    ∃ b ∈ V.branches, V.Allows b t ∧ (∀ k ∈ inside, V.Holds b t (P k)) ∧ ∀ k ∈ outside, ¬ V.Holds b t (P k), ?_, ?_⟩
  · simp only [Realizes, ← List.map_append, List.forall_mem_map]
    exact ⟨fun ⟨ground, A, ⟨b, hb, t, allowed, same⟩, cut⟩ => ⟨t, ground, b, hb, allowed, by simpa only [same] using cut⟩,
      fun ⟨t, ground, b, hb, allowed, cut⟩ => ⟨ground, _, ⟨b, hb, t, allowed, fun _ => .rfl⟩, cut⟩⟩
  · simp only [realizes, Formula.Eval, Formula.eval_all, eval_any_map, List.forall_mem_map, View.holds_containsAt,
      holds_subst_join, eval_unknownPoint]
    exact fun _ _ => .rfl

omit [LE K] [LT K] in
theorem eval_inPoints {T : Nat → Nat → K} (d : Nat) (a : Term) :
    (inPoints d a).eval (trial P T) = a.eval fun v => P (v / d) (v % d) := by
  simp only [inPoints, Term.eval_subst, eval_unknownPoint]

/-- More vectors than their length are always dependent. -/
theorem expresses_dependent (d length : Nat) (vectors : List (List Term)) (many : length < vectors.length) :
    Expresses P (dependent d length vectors) True := by
  refine ⟨_, iff_of_true trivial (exists_dependence _ length many fun i j =>
    ((vectors.getD i []).getD j (.num 0)).eval fun v => P (v / d) (v % d)), fun T ts => ?_⟩
  have (f : Nat → Term) (n : Nat) : (sum f n).eval (trial P T) = sumTo n fun i => (f i).eval (trial P T) := by
    induction n <;> simp only [sum, Term.eval, sumTo, *]
  simp only [dependent, Formula.Eval, eval_any_map, Formula.holds_allBelow, Comparison.Holds, this, Term.eval,
    eval_inPoints, List.mem_range]

theorem expresses_invertible (d : Nat) (a : Term) : Expresses P (invertible d a) True := by
  let x := a.eval fun v => P (v / d) (v % d)
  refine ⟨fun t => x = 0 ∨ t 0 * x = 1,
    iff_of_true trivial ⟨fun _ => x⁻¹, (Classical.em _).imp_right Lean.Grind.Field.inv_mul_cancel⟩, fun T ts => ?_⟩
  simp only [invertible, Formula.Eval, Comparison.Holds, Term.eval, eval_inPoints, x]

end Existential

end Shatterproof
