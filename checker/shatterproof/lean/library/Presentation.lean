import Cases
import View

/-!
# A family as the user wrote it, and its view

The points of the one are lists, and those of the other are sequences. Once the two are known to have the same members,
every statement about traces passes between them.
-/

namespace Shatterproof

theorem Family.Determines.shatters {X Y : Type} {F : Family X} {G : Family Y} {f : X → Y} {P : List X}
    (h : G.Determines F f) (g : Y → X) (back : ∀ x ∈ P, g (f x) = x) (s : Shatters F P) : Shatters G (P.map f) := by
  refine ⟨List.pairwise_map.2 (s.1.imp_of_mem fun ha hb ne e => ne (by rw [← back _ ha, e, back _ hb])),
    List.forall_mem_map.2 fun x hx => h.ground x (s.2.1 x hx), fun T => ?_⟩
  have ⟨A, member, hA⟩ := s.2.2 fun x => T (f x)
  exact (h.member A member).imp fun B hB =>
    ⟨hB.1, List.forall_mem_map.2 fun x hx => (hB.2 x (s.2.1 x hx)).trans (hA x hx)⟩

variable {K : Type} [Lean.Grind.Field K]

/-- A list as a sequence, counted from 0. -/
def coord (l : List K) (i : Nat) : K := l.getD i 0

theorem coord_zero (a : K) (l : List K) : coord (a :: l) 0 = a := rfl

theorem coord_succ (a : K) (l : List K) (i : Nat) : coord (a :: l) (i + 1) = coord l i := rfl

/-- The first `d` values of a sequence. -/
def toList (d : Nat) (p : Nat → K) : List K := (List.range d).map p

theorem toList_coord {d : Nat} {l : List K} (h : l.length = d) : toList d (coord l) = l :=
  List.ext_getElem (by simp [toList, h]) fun i _ lt => by simp [toList, coord, lt]

theorem join_coord_toList {d : Nat} {p t : Nat → K} : join d (coord (toList d p)) t = join d p t :=
  funext fun i => by by_cases lt : i < d <;> simp [join, coord, toList, lt]

theorem natCast_eq_ofNat (n : Nat) : @Nat.cast K Lean.Grind.Semiring.natCast n = OfNat.ofNat n :=
  (Lean.Grind.Semiring.ofNat_eq_natCast n).symm

variable [LE K] [LT K] {F G : Family (List K)} {U V W : View} {n m : Nat}

/-- `V` is a view of `F`: they have the same points and the same members. -/
structure Presents (F : Family (List K)) (V : View) : Prop where
  ground : ∀ l, F.ground l ↔ l.length = V.dimension ∧ V.Contains (coord l)
  sound : ∀ A, F.member A → ∃ b ∈ V.branches, ∃ t, V.Allows b t ∧ ∀ l, F.ground l → (V.Holds b t (coord l) ↔ A l)
  complete : ∀ b ∈ V.branches, ∀ t, V.Allows b t → F.member fun l => V.Holds b t (coord l)

namespace Presents

theorem ground_iff (mp : ∀ l, F.ground l → l.length = V.dimension ∧ V.Contains (coord l))
    (mpr : ∀ p, V.Contains p → F.ground (toList V.dimension p)) (l : List K) :
    F.ground l ↔ l.length = V.dimension ∧ V.Contains (coord l) :=
  ⟨mp l, fun h => toList_coord h.1 ▸ mpr _ h.2⟩

theorem toView (h : Presents F V) : (V.family K).Determines F coord where
  ground l hl := ((h.ground l).1 hl).2
  member A hA :=
    have ⟨b, hb, t, allowed, same⟩ := h.sound A hA
    ⟨_, ⟨b, hb, t, allowed, fun _ => Iff.rfl⟩, same⟩

theorem ofView (h : Presents F V) : F.Determines (V.family K) (toList V.dimension) where
  ground p hp := (h.ground _).2 ⟨by simp [toList], by rwa [View.Contains, join_coord_toList]⟩
  member := fun A ⟨b, hb, t, allowed, same⟩ =>
    ⟨_, h.complete b hb t allowed, fun p _ => by rw [same, View.Holds, join_coord_toList]; rfl⟩

theorem growthAtLeast (h : Presents F V) : GrowthAtLeast (V.family K) n m → GrowthAtLeast F n m :=
  h.ofView.growthAtLeast

theorem growthAtMost (h : Presents F V) : GrowthAtMost (V.family K) n m → GrowthAtMost F n m := h.toView.growthAtMost

omit [LE K] [LT K] in
private theorem map_back {d : Nat} {P : List (List K)} (lengths : ∀ l ∈ P, l.length = d) :
    (P.map coord).map (toList d) = P := by
  rw [List.map_map]
  exact (List.map_congr_left fun l hl => toList_coord (lengths l hl)).trans (List.map_id P)

theorem shatters_iff (h : Presents F V) {P : List (List K)} (lengths : ∀ l ∈ P, l.length = V.dimension) :
    Shatters F P ↔ Shatters (V.family K) (P.map coord) :=
  ⟨h.toView.shatters (toList V.dimension) fun l hl => toList_coord (lengths l hl), fun s =>
    map_back lengths ▸ h.ofView.shatters coord (List.forall_mem_map.2 fun l hl => by rw [toList_coord (lengths l hl)]) s⟩

theorem realizes_iff (h : Presents F V) {I O : List (List K)} (inside : ∀ l ∈ I, l.length = V.dimension)
    (outside : ∀ l ∈ O, l.length = V.dimension) : Realizes F I O ↔ Realizes (V.family K) (I.map coord) (O.map coord) :=
  ⟨h.toView.realizes, fun r => by simpa only [map_back inside, map_back outside] using h.ofView.realizes r⟩

end Presents

/-- The sign of a product, by which a denominator is cleared. -/
theorem signs_mul [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K] (a b : K) :
    (0 < a * b ↔ 0 < a ∧ 0 < b ∨ a < 0 ∧ b < 0) ∧ (0 ≤ a * b ↔ 0 ≤ a ∧ 0 ≤ b ∨ a ≤ 0 ∧ b ≤ 0) :=
  ⟨Lean.Grind.OrderedRing.mul_pos_iff, Lean.Grind.OrderedRing.mul_nonneg_iff⟩

/-- Unfold a family and its view at known sizes, until only arithmetic is left. -/
macro "unfold_family" "[" given:Lean.Parser.Tactic.simpLemma,* "]" : tactic =>
  `(tactic| try simp only [View.Contains, View.Allows, View.Holds, Formula.Holds, Formula.Eval, Formula.all, Formula.any,
    Comparison.Holds, Term.eval, join, coord_zero, coord_succ, coordinates, item, sumOver, productOver, interval,
    natCast_eq_ofNat, List.range'_succ, List.range'_zero, List.map_cons, List.map_nil, List.foldr_cons, List.foldr_nil,
    List.cons_append, List.nil_append, List.getD_cons_zero, List.getD_cons_succ, List.mem_cons, List.not_mem_nil,
    or_false, forall_eq_or_imp, forall_eq, exists_eq_or_imp, exists_eq_left, false_implies, implies_true, false_and,
    exists_false, Nat.reduceAdd, Nat.reduceSub, Nat.reduceMul, Nat.reduceMod, Nat.reducePow, Nat.reduceLT,
    Nat.reduceLeDiff, Nat.reduceEqDiff, ↓reduceIte, $given,*] at *)

/-- Show that two ways of writing a polynomial condition agree. -/
macro "same_condition" "[" given:Lean.Parser.Tactic.simpLemma,* "]" : tactic =>
  `(tactic| (unfold_family [$given,*] <;> grind (splits := 1000)))

/-- As `same_condition`, by cases on each absolute value, minimum and maximum. -/
macro "same_condition_by_cases" "[" given:Lean.Parser.Tactic.simpLemma,* "]" : tactic =>
  `(tactic| (unfold_family [abs, minimum, maximum, $given,*] <;> (repeat' split) <;> grind (splits := 1000)))

end Shatterproof
