import Existentials
import Presentation
import Radon

/-!
# Statements about configurations

The points of a configuration become unknown points, and what a claim says of them becomes a formula in existential
statements.
-/

namespace Shatterproof

open Existential

/-- The statement `S` is the formula `f` in the statements `Ss`. -/
def Means (Ss : List Prop) (S : Prop) (f : Formula Nat) : Prop := S ↔ f.Eval (Ss.getD · True)

namespace Means

variable {Ss : List Prop} {S S' : Prop} {f g : Formula Nat} {α : Type} {p : α → Prop} {a : α} {l : List α}

theorem atom (j : Nat) (h : S = Ss.getD j True) : Means Ss S (.atom j) := h.to_iff

theorem top (h : S) : Means Ss S .top := iff_true_intro h

theorem bot (h : ¬ S) : Means Ss S .bot := iff_false_intro h

theorem of_iff (same : S ↔ S') (h : Means Ss S' f) : Means Ss S f := same.trans h

theorem not (h : Means Ss S f) : Means Ss (¬ S) f.not := not_congr h

theorem and (h : Means Ss S f) (h' : Means Ss S' g) : Means Ss (S ∧ S') (f.and g) := and_congr h h'

theorem or (h : Means Ss S f) (h' : Means Ss S' g) : Means Ss (S ∨ S') (f.or g) := or_congr h h'

theorem imp (h : Means Ss S f) (h' : Means Ss S' g) : Means Ss (S → S') (f.imp g) :=
  (imp_congr h h').trans Formula.eval_imp.symm

theorem iff (h : Means Ss S f) (h' : Means Ss S' g) : Means Ss (S ↔ S') (f.iff g) :=
  (iff_congr h h').trans Formula.eval_iff.symm

theorem forall_nil : Means Ss (∀ x ∈ [], p x) .top := top nofun

theorem forall_cons (h : Means Ss (p a) f) (rest : Means Ss (∀ x ∈ l, p x) g) : Means Ss (∀ x ∈ a :: l, p x) (f.and g) :=
  of_iff List.forall_mem_cons (h.and rest)

theorem exists_nil : Means Ss (∃ x ∈ [], p x) .bot := bot nofun

theorem exists_cons (h : Means Ss (p a) f) (rest : Means Ss (∃ x ∈ l, p x) g) : Means Ss (∃ x ∈ a :: l, p x) (f.or g) :=
  of_iff (by simp only [List.mem_cons, exists_eq_or_imp]) (h.or rest)

end Means

theorem exists_split {X : Type} (T : X → Prop) (L : List X) : ∃ s ∈ splits L, (∀ x ∈ s.1, T x) ∧ ∀ x ∈ s.2, ¬ T x := by
  induction L with
  | nil => exact ⟨_, .head _, nofun, nofun⟩
  | cons x L ih =>
    obtain ⟨s, hs, inside, outside⟩ := ih
    by_cases h : T x
    · exact ⟨_, mem_splits_cons.2 ⟨s, hs, .inl rfl⟩, List.forall_mem_cons.2 ⟨h, inside⟩, outside⟩
    · exact ⟨_, mem_splits_cons.2 ⟨s, hs, .inr rfl⟩, inside, List.forall_mem_cons.2 ⟨h, outside⟩⟩

theorem nodup_iff_splits {X : Type} {L : List X} : L.Nodup ↔ ∀ s ∈ splits L, ∀ x ∈ s.1, x ∉ s.2 := by
  induction L with
  | nil => exact iff_of_true .nil (List.forall_mem_singleton.2 nofun)
  | cons x L ih =>
    rw [List.nodup_cons, ih]
    refine ⟨fun ⟨new, apart⟩ s hs => ?_, fun apart => ⟨fun mem => ?_, fun s hs y hy => ?_⟩⟩
    · obtain ⟨t, ht, rfl | rfl⟩ := mem_splits_cons.1 hs <;> rw [← mem_append_of_mem_splits ht, List.mem_append] at new
      · exact List.forall_mem_cons.2 ⟨(new <| .inr ·), apart t ht⟩
      · exact fun y hy mem => (List.mem_cons.1 mem).elim (fun e => new (.inl (e ▸ hy))) (apart t ht y hy)
    · obtain ⟨s, hs, none, -⟩ := exists_split (fun _ => False) L
      exact apart _ (mem_splits_cons.2 ⟨s, hs, .inl rfl⟩) x (.head _)
        ((List.mem_append.1 ((mem_append_of_mem_splits hs x).2 mem)).resolve_left (none x))
    · exact apart _ (mem_splits_cons.2 ⟨s, hs, .inl rfl⟩) y (.tail _ hy)

/-- Points are shattered just if each way to split them is realized. -/
theorem shatters_iff_splits {X : Type} {F : Family X} {L : List X} : Shatters F L ↔ ∀ s ∈ splits L, Realizes F s.1 s.2 := by
  refine ⟨fun ⟨nodup, ground, cut⟩ s hs => ?_, fun h => ⟨nodup_iff_splits.2 fun s hs x inside outside => ?_, ?_, fun T => ?_⟩⟩
  · have mem x := (mem_append_of_mem_splits hs x).1
    obtain ⟨A, member, same⟩ := cut (· ∈ s.1)
    exact ⟨fun x hx => ground x (mem x hx), A, member, fun x hx => (same x (mem x (List.mem_append_left _ hx))).2 hx,
      fun x hx held => nodup_iff_splits.1 nodup s hs x ((same x (mem x (List.mem_append_right _ hx))).1 held) hx⟩
  · obtain ⟨-, A, -, held, missed⟩ := h s hs
    exact missed x outside (held x inside)
  · obtain ⟨s, hs, -⟩ := exists_split (fun _ => True) L
    exact fun x hx => (h s hs).1 x ((mem_append_of_mem_splits hs x).2 hx)
  · obtain ⟨s, hs, inside, outside⟩ := exists_split T L
    obtain ⟨-, A, member, held, missed⟩ := h s hs
    exact ⟨A, member, fun x hx => (List.mem_append.1 ((mem_append_of_mem_splits hs x).2 hx)).elim
      (fun m => iff_of_true (held x m) (inside x m)) fun m => iff_of_false (missed x m) (outside x m)⟩

namespace Existential

/-- The sum of `f` over some points, with the weights `ts start`, `ts (start + 1)` and so on. -/
def momentTerm (ts f : Nat → Term) : Nat → List Nat → Term
  | _, [] => .num 0
  | start, k :: rest => .add (.mul (ts start) (f k)) (momentTerm ts f (start + 1) rest)

/-- The hulls of the points numbered `A`, and of those numbered `B`, meet. The witness lists their weights. -/
def hullsMeet (d : Nat) (A B : List Nat) : Existential := fun ts =>
  let same f : Condition := .atom (.eq (momentTerm ts f 0 A) (momentTerm ts f A.length B))
  .and (.allBelow (A.length + B.length) fun i => .atom (.le (.num 0) (ts i)))
    (.and (.atom (.lt (.num 0) (momentTerm ts (fun _ => .num 1) 0 A)))
      (.and (same fun _ => .num 1) (.allBelow d fun j => same (unknownPoint · j))))

/-- The first `n` points are distinct. -/
def distinct (n d : Nat) : Existential := fun _ =>
  .allBelow n fun l => .allBelow l fun k => .not (.allBelow d fun j => .atom (.eq (unknownPoint k j) (unknownPoint l j)))

/-- As `determinant`, for terms. -/
def determinantTerm : Nat → (Nat → Nat → Term) → Term
  | 0, _ => .num 1
  | n + 1, rows => (List.range (n + 1)).foldr (init := .num 0) fun r => .add <|
    .mul (.mul (.pow (.neg (.num 1)) r) (rows r 0)) (determinantTerm n fun i j => rows (if i < r then i else i + 1) (j + 1))

/-- The `d + 1` points numbered `ks` lie in no hyperplane. -/
def independent (d : Nat) (ks : List Nat) : Existential := fun _ => .not <| .atom <|
  .eq (determinantTerm (d + 1) fun i j => match j with | 0 => .num 1 | j + 1 => unknownPoint (ks.getD i 0) j) (.num 0)

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] {n d : Nat}

/-- No points make the statement true, if its Skolem form is impossible. -/
theorem refute {P : Nat → Nat → K} {es : List Existential} {Ss : List Prop} {S : Prop} {f : Formula Nat}
    {instances : List (Nat × List Term)} (refuted : (skolemised es f instances).Impossible K) (h : Express P es Ss)
    (means : Means Ss S f) : ¬ S := mt means.1 (not_eval refuted h)

omit [LE K] [LT K] in
theorem eval_determinantTerm (ρ : Nat → K) (n : Nat) {rows : Nat → Nat → Term} {values : Nat → Nat → K}
    (h : ∀ i < n, ∀ j, (rows i j).eval ρ = values i j) : (determinantTerm n rows).eval ρ = determinant n values := by
  induction n generalizing rows values with
  | zero => rfl
  | succ n ih =>
    rw [determinantTerm, determinant]
    have small : ∀ r ∈ List.range (n + 1), r < n + 1 := fun _ => List.mem_range.1
    generalize List.range (n + 1) = rs at small
    induction rs with
    | nil => rfl
    | cons r rs rest =>
      rw [List.forall_mem_cons] at small
      rw [List.foldr_cons, Term.eval, rest small.2, Term.eval, Term.eval, h r small.1,
        ih fun i _ j => h (if i < r then i else i + 1) (by split <;> omega) (j + 1)]
      rfl

/-- The points `P k`, cut down to `d` coordinates. -/
def cutDown (d : Nat) (P : Nat → Nat → K) (k : Nat) : Nat → K := coord (toList d (P k))

omit [Lean.Grind.Field K] [LE K] [LT K] in
theorem length_of_mem_map_toList {P : Nat → Nat → K} {ks : List Nat} : ∀ p ∈ ks.map (toList d <| P ·), p.length = d :=
  List.forall_mem_map.2 fun _ _ => by simp [toList]

omit [LE K] [LT K] in
theorem _root_.Shatterproof.IsConfig.exists_numbering {L : List (List K)} (h : IsConfig n d L) :
    ∃ P : Nat → Nat → K, L = (List.range n).map (toList d <| P ·) :=
  ⟨fun k => coord (L.getD k []), List.ext_getElem (by simp [h.1]) fun i hi _ => by
    simp [hi, toList_coord (h.2.2 _ (List.getElem_mem hi))]⟩

omit [LE K] [LT K] in
theorem cutDown_of_lt {P : Nat → Nat → K} {k j : Nat} (h : j < d) : cutDown d P k j = P k j := by
  simp [cutDown, coord, toList, h]

theorem expresses_independent (d : Nat) (P : Nat → Nat → K) (ks : List Nat) (length : ks.length = d + 1) :
    Expresses (cutDown d P) (independent d ks)
      (determinant (d + 1) (fun i j => (1 :: (ks.map (toList d <| P ·)).getD i []).getD j 0) ≠ 0) :=
  expresses_const fun T => not_congr <| Eq.to_iff <| congrArg (· = (0 : K)) <| eval_determinantTerm _ _ fun i hi j => by
    cases j with
    | zero => rfl
    | succ j => exact (eval_unknownPoint j).trans (by simp [cutDown, coord, length, hi])

theorem expresses_distinct (n d : Nat) (P : Nat → Nat → K) :
    Expresses (cutDown d P) (distinct n d) ((List.range n).map (toList d <| P ·)).Nodup := expresses_const fun T => by
  have (k l : Nat) : (∀ j < d, cutDown d P k j = cutDown d P l j) ↔ toList d (P k) = toList d (P l) := by
    simp +contextual [cutDown, coord, toList]
  change (Formula.allBelow n _).Holds _ ↔ _
  simp only [Formula.holds_allBelow, Formula.Eval, Comparison.Holds, eval_unknownPoint, this, List.Nodup,
    List.pairwise_iff_getElem, List.getElem_map, List.getElem_range, List.length_map, List.length_range]
  exact ⟨fun h k l _ hl hk => h l hl k hk, fun h l hl k hk => h k l (by omega) hl hk⟩

theorem _root_.Shatterproof.Presents.expresses {F : Family (List K)} {V : View} (h : Presents F V) (P : Nat → Nat → K)
    (inside outside : List Nat) : Expresses (cutDown V.dimension P) (realizes V inside outside)
      (Realizes F (inside.map (toList V.dimension <| P ·)) (outside.map (toList V.dimension <| P ·))) :=
  (expresses_realizes V inside outside).congr (by
    rw [h.realizes_iff length_of_mem_map_toList length_of_mem_map_toList, List.map_map, List.map_map]; rfl)

/-- Some points with the weights `t start`, `t (start + 1)` and so on. -/
def weighted (t : Nat → K) (Q : Nat → List K) (start : Nat) (ks : List Nat) : List (K × List K) :=
  (ks.zipIdx start).map fun a => (t a.2, Q a.1)

omit [LE K] [LT K] in
theorem eval_momentTerm {ρ : Nat → K} {ts f : Nat → Term} (Q : Nat → List K) (g : List K → K)
    (h : ∀ k, (f k).eval ρ = g (Q k)) (start : Nat) (ks : List Nat) :
    (momentTerm ts f start ks).eval ρ = moment g (weighted (fun i => (ts i).eval ρ) Q start ks) := by
  induction ks generalizing start with
  | nil => rfl
  | cons k ks ih => rw [momentTerm, Term.eval, Term.eval, ih, h]; rfl

omit [Lean.Grind.Field K] [LE K] [LT K] in
theorem weighted_eq {t : Nat → K} {Q : Nat → List K} {start : Nat} {ks : List Nat} {W : List (K × List K)}
    (points : W.map (·.2) = ks.map Q) (weights : ∀ i (h : i < W.length), t (start + i) = W[i].1) :
    weighted t Q start ks = W := by
  have length : W.length = ks.length := by simpa using congrArg List.length points
  refine List.ext_getElem (by simp [weighted, length]) fun i _ hi => ?_
  have := List.getElem_of_eq points (i := i) (by simpa using hi)
  simp only [List.getElem_map] at this
  simp [weighted, weights i hi, ← this]

variable [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K]

theorem expresses_hullsMeet (d : Nat) (P : Nat → Nat → K) (A B : List Nat) :
    Expresses (cutDown d P) (hullsMeet d A B) (HullsMeet (A.map (toList d <| P ·)) (B.map (toList d <| P ·))) := by
  let Q k := toList d (P k)
  refine ⟨fun t => Balance d (weighted t Q 0 A) (weighted t Q A.length B), ?_, fun T ts => ?_⟩
  · have points (t : Nat → K) (start : Nat) (ks : List Nat) : (weighted t Q start ks).map (·.2) = ks.map Q :=
      List.ext_getElem (by simp [weighted]) (by simp [weighted])
    rw [hullsMeet_iff_balance (d := d) (List.map_append ▸ length_of_mem_map_toList)]
    refine ⟨fun ⟨U, W, hU, hW, h⟩ => ⟨fun i => ((U ++ W)[i]?.getD (0, [])).1, ?_⟩,
      fun ⟨t, h⟩ => ⟨_, _, points t 0 A, points t _ B, h⟩⟩
    have length : A.length = U.length := by simpa using congrArg List.length hU.symm
    change Balance d _ _
    rwa [weighted_eq (Q := Q) (start := 0) hU fun i hi => by simp [List.getElem?_append_left, hi],
      weighted_eq (Q := Q) (start := A.length) hW fun i hi => by simp [length, hi]]
  · have signs (t : Nat → K) (start : Nat) (ks : List Nat) :
        (∀ a ∈ weighted t Q start ks, 0 ≤ a.1) ↔ ∀ i < ks.length, 0 ≤ t (start + i) := by
      rw [List.forall_mem_iff_forall_getElem]; simp [weighted]
    simp only [hullsMeet, Formula.Eval, Formula.holds_allBelow, Comparison.Holds,
      eval_momentTerm (f := fun _ => .num 1) (ρ := trial (cutDown d P) T) Q (fun _ => 1) fun _ => rfl,
      fun j => eval_momentTerm (ts := ts) (ρ := trial (cutDown d P) T) (f := (unknownPoint · j)) Q (·.getD j 0)
        fun _ => eval_unknownPoint j]
    refine ⟨fun ⟨nonneg, pos, total, moments⟩ => ⟨(signs ..).2 fun i _ => nonneg _ (by omega),
      (signs ..).2 fun i _ => nonneg _ (by omega), pos, total, moments⟩, fun h => ⟨fun i hi => ?_, h.pos, h.total, h.moments⟩⟩
    by_cases first : i < A.length
    · exact Nat.zero_add i ▸ (signs ..).1 h.left i first
    · exact Nat.add_sub_cancel' (Nat.le_of_not_lt first) ▸ (signs ..).1 h.right (i - A.length) (by omega)

end Existential

/-- Unfold a condition on points whose coordinates are listed, and leave the arithmetic to `grind`. -/
macro "on_coordinates" : tactic =>
  `(tactic| same_condition [eval_unknownPoint, Existential.cutDown_of_lt, pointAt, abs, minimum, maximum])

end Shatterproof
