import Angles
import Polygons

/-!
# Intersections of halfplanes whose sides turn together

Shattered points are the corners of a polygon. A side that misses a corner and holds its two neighbours has its inner
normal between those of the two edges there, in the *cone* of the corner. The normals of a *group* of sides differ by
quarter turns. Turn a group clockwise until one of its normals is at the start of a cone: none has left its cone. That
leaves finitely many positions for each group, and a condition that is linear in the pseudo-angles of the edges.
-/

namespace Shatterproof

namespace NormalCones

open Lean.Grind

attribute [local instance] Ring.intCast

/-- The corner after `c`, of `n`. -/
def next (n c : Nat) : Nat := if c + 1 = n then 0 else c + 1

/-- The corner before `c`, of `n`. -/
def previous (n c : Nat) : Nat := if c = 0 then n - 1 else c - 1

/-- The pseudo-angle at which the cone of corner `c` starts, for `c ≤ n`. -/
def border (n c : Nat) : Term := if c = n then .add (.var 0) (.num 4) else .var c

/-- The cone of corner `c` holds the direction that is `d` quarter turns after the start of cone `s`. -/
def meets (n s d c : Nat) : Condition :=
  have angle : Term := .sub (.add (border n s) (.num d)) (.num (if c < s then 4 else 0))
  .and (.atom (.le (border n c) angle)) (.atom (.lt angle (border n (c + 1))))

/-- The groups have positions in which the cone of each outside corner holds a normal, unless it is `met` already. -/
def covers (n : Nat) (outside : List Nat) : List (List Nat) → (met : Nat → Condition) → Condition
  | [], met => .all (outside.map met)
  | group :: groups, met => .any (outside.map fun s => .any (group.map fun own =>
    covers n outside groups fun c => .or (.any (group.map fun k => meets n s ((k + 3 * own) % 4) c)) (met c)))

/-- The quarter turns of one group, where a side is the number of its group and its quarter turns. -/
def group (sides : List (Nat × Nat)) (g : Nat) : List Nat := (sides.filter (·.1 == g)).map (·.2)

/-- The cones go round in order, and each set of outside corners is covered by the sides of some branch. -/
def condition (n : Nat) (labellings : List (List Nat)) (branches : List (List (Nat × Nat))) : Condition :=
  .and (.allBelow n fun c => .atom (.lt (border n c) (border n (c + 1))))
    (.all (labellings.map fun outside => .any (branches.map fun sides =>
      covers n outside ((sides.map (·.1)).eraseDups.map (group sides)) fun _ => .bot)))

/-- There are some corners, and no two are neighbours. -/
abbrev Apart (n : Nat) (outside : List Nat) : Prop :=
  outside ≠ [] ∧ ∀ c ∈ outside, c < n ∧ next n c < n ∧ next n c ∉ outside ∧ previous n c ∉ outside

/-- A vector of polynomials after `k` quarter turns. -/
def rotateTerms : Nat → Term × Term → Term × Term
  | 0, v => v
  | k + 1, v => (.neg (rotateTerms k v).2, (rotateTerms k v).1)

variable {K : Type} [Lean.Grind.Field K] {n : Nat} {e : Nat → K} {θ : K}

theorem eval_rotateTerms (t : Nat → K) (k : Nat) (v : Term × Term) :
    ((rotateTerms k v).1.eval t, (rotateTerms k v).2.eval t) = rotate k (v.1.eval t, v.2.eval t) := by
  induction k with
  | zero => rfl
  | succ k ih => rw [Int.natCast_succ, Int.add_comm, ← rotate_rotate, ← ih]; rfl

/-- The normal to the left of the edge from `a` to `b`. -/
def normal (a b : Nat → K) : K × K := (a 1 - b 1, b 0 - a 0)

theorem cross_normal (v : K × K) (a b : Nat → K) : cross v (normal a b) = height v a b := by
  unfold cross normal height; grind only

theorem normal_cross (v : K × K) (a b : Nat → K) : cross (normal a b) v = height v b a := by
  unfold cross normal height; grind only

variable [LE K] [LT K]

/-- The cone of corner `c` is from `e c` to `e (c + 1)`, and the `n` cones make a whole turn. -/
structure IsFan (n : Nat) (e : Nat → K) : Prop where
  whole : e n = e 0 + 4
  lt : ∀ c < n, e c < e (c + 1)

/-- The cone of corner `c` holds the direction that is `k` quarter turns after `θ`. -/
def InCone (e : Nat → K) (c : Nat) (θ : K) (k : Nat) : Prop :=
  ∃ j : Int, j % 4 = k % 4 ∧ e c ≤ θ + j ∧ θ + j < e (c + 1)

omit [LE K] in
theorem IsFan.eval_border (fan : IsFan n e) (c : Nat) : (border n c).eval e = e c := by
  unfold border; split
  next last => exact last ▸ fan.whole.symm
  rfl

variable [Std.IsLinearOrder K] [Std.LawfulOrderLT K]

theorem IsFan.le (fan : IsFan n e) {s c : Nat} (le : s ≤ c) (hc : c ≤ n) : e s ≤ e c := by
  induction le with
  | refl => exact Std.le_refl _
  | step _ ih => exact Std.le_trans (ih (Nat.le_of_lt hc)) (Std.le_of_lt (fan.lt _ hc))

variable [OrderedRing K]

theorem IsFan.holds_meets (fan : IsFan n e) {s c d : Nat} (hs : s < n) (hc : c < n) (h : InCone e c (e s) d) (hd : d < 4) :
    (meets n s d c).Holds e := by
  obtain ⟨j, same, low, high⟩ := h
  have cast (n : Nat) : ((n : Int) : K) = (Term.num n).eval e := Ring.intCast_ofNat n
  have ⟨w, stated, whole, after, before⟩ : ∃ w : Nat, (if c < s then 4 else 0) = w ∧ w % 4 = 0 ∧
      e s ≤ e c + (w : Int) ∧ e (c + 1) + (w : Int) ≤ e s + 4 := by
    have ⟨_, _, _, _, _⟩ : e 0 ≤ e s ∧ e 0 ≤ e c ∧ e s ≤ e n ∧ e (c + 1) ≤ e n ∧ e n = e 0 + 4 :=
      ⟨fan.le s.zero_le (by omega), fan.le c.zero_le (by omega), fan.le (by omega) n.le_refl, fan.le hc n.le_refl, fan.whole⟩
    split
    next lt =>
      exact ⟨4, rfl, rfl, by have := fan.le lt (by omega); rw [cast, Term.eval]; clear cast; grind only⟩
    next ge =>
      exact ⟨0, rfl, rfl, by have := fan.le (Nat.le_of_not_lt ge) (by omega); rw [cast, Term.eval]; clear cast; grind only⟩
  have := OrderedRing.le_of_intCast_le_intCast (R := K) 0 (j + w)
    (by rw [Ring.intCast_add, Ring.intCast_zero]; clear cast stated; grind only)
  have := OrderedRing.lt_of_intCast_lt_intCast (R := K) (j + w) 4
    (by rw [Ring.intCast_add, Ring.intCast_ofNat 4]; clear cast stated; grind only)
  have angle : e s + j = ((Term.add (border n s) (.num d)).sub (.num w)).eval e := by
    change _ = (border n s).eval e + (Term.num d).eval e - (Term.num w).eval e
    rw [← cast, ← cast, fan.eval_border, show j = d - w by omega, Ring.intCast_sub,
      Ring.sub_eq_add_neg, Ring.sub_eq_add_neg, Semiring.add_assoc]
  simp only [meets, stated, Formula.Eval, Comparison.Holds, fan.eval_border, ← angle]
  exact ⟨low, high⟩

/-- A group can be turned until one of its normals is at the start of a cone, and none leaves its cone. -/
theorem exists_position (e : Nat → K) (θ : K) {outside group : List Nat} (some : outside ≠ []) (side : group ≠ []) :
    ∃ s ∈ outside, ∃ own ∈ group, ∀ c ∈ outside, ∀ k ∈ group,
      InCone e c θ k → InCone e c (e s) ((k + 3 * own) % 4) := by
  classical
  have (c k : Nat) : ∃ j : Int, InCone e c θ k → j % 4 = k % 4 ∧ e c ≤ θ + j ∧ θ + j < e (c + 1) :=
    if h : InCone e c θ k then h.imp fun _ h _ => h else ⟨0, h.elim⟩
  have ⟨j, spec⟩ := Classical.axiomOfChoice fun p : Nat × Nat => this p.1 p.2
  let pairs := outside.flatMap fun c => (group.filter (InCone e c θ ·)).map (c, ·)
  have mem {c k : Nat} : (c, k) ∈ pairs ↔ c ∈ outside ∧ k ∈ group ∧ InCone e c θ k := by simp [pairs]
  by_cases none : pairs = []
  · exact ⟨_, List.head_mem some, _, List.head_mem side, fun c hc k hk h => nomatch none ▸ mem.2 ⟨hc, hk, h⟩⟩
  let slack (p : Nat × Nat) : K := θ + j p - e p.1
  have ⟨⟨s, own⟩, chosen, least⟩ : ∃ p ∈ pairs, ∀ q ∈ pairs, slack p ≤ slack q := by
    have ⟨i, hi, least⟩ :=
      (isTotalBelow_le (fun i => slack (pairs.getD i (0, 0))) _).exists_least (List.length_pos_iff.2 none)
    refine ⟨pairs[i], List.getElem_mem hi, List.forall_mem_iff_forall_getElem.2 fun l hl => ?_⟩
    rw [List.getElem_eq_getD (0, 0), List.getElem_eq_getD (0, 0)]
    exact least l hl
  have ⟨hs, hown, h⟩ := mem.1 chosen
  refine ⟨s, hs, own, hown, fun c hc k hk h' => ?_⟩
  have ⟨⟨a, start, _⟩, b, _, stop⟩ := And.intro (spec (s, own) h) (spec (c, k) h')
  have le := least _ (mem.2 ⟨hc, hk, h'⟩)
  dsimp only [slack] at a b le start stop
  refine ⟨j (c, k) - j (s, own), by omega, ?_⟩
  rw [Ring.intCast_sub]
  clear this spec mem least a b
  grind only

theorem IsFan.holds_covers (fan : IsFan n e) {outside : List Nat} (apart : Apart n outside) (θ : Nat → K)
    (turns : Nat → List Nat) (groups : List Nat) (sides : ∀ g ∈ groups, turns g ≠ []) (met : Nat → Condition)
    (h : ∀ c ∈ outside, (met c).Holds e ∨ ∃ g ∈ groups, ∃ k ∈ turns g, InCone e c (θ g) k) :
    (covers n outside (groups.map turns) met).Holds e := by
  induction groups generalizing met with
  | nil => exact Formula.eval_all.2 (List.forall_mem_map.2 fun c hc => (h c hc).resolve_right nofun)
  | cons g groups ih =>
    have ⟨s, hs, own, hown, kept⟩ := exists_position e (θ g) apart.1 (sides g (.head _))
    refine Formula.eval_any.2 ⟨_, List.mem_map_of_mem hs, Formula.eval_any.2 ⟨_, List.mem_map_of_mem hown,
      ih (fun g mem => sides g (.tail _ mem)) _ fun c hc => ?_⟩⟩
    obtain already | ⟨g', _ | ⟨_, later⟩, k, hk, inside⟩ := h c hc
    · exact .inl (.inr already)
    · exact .inl (.inl (Formula.eval_any.2 ⟨_, List.mem_map_of_mem hk,
        fan.holds_meets (apart.2 s hs).1 (apart.2 c hc).1 (kept c hc k hk inside) (Nat.mod_lt _ (by decide))⟩))
    · exact .inr ⟨g', later, k, hk, inside⟩

/-- Let each corner lie lowest in some direction, and let these directions go round in order. Then the normals of the
edges make a fan, in which each cone holds all directions in which a corner is lower than its neighbours. -/
theorem exists_fan {Q : Nat → Nat → K} {w : Nat → K × K} {a : Nat → K} (two : 1 < n) (angle : ∀ c, HasAngle (w c) (a c))
    (lowest : ∀ c < n, ∀ i < n, i ≠ c → 0 < height (w c) (Q c) (Q i)) (sorted : ∀ i j, i < j → j < n → a i ≤ a j)
    (within : ∀ c i, a i < a c + 4) :
    ∃ e, IsFan n e ∧ ∀ c < n, ∀ v θ (k : Nat), HasAngle v θ → 0 < height (rotate k v) (Q c) (Q (previous n c)) →
      0 < height (rotate k v) (Q c) (Q (next n c)) → InCone e c θ k := by
  have ⟨f, edge⟩ := Classical.axiomOfChoice fun c => (angle c).exists_after (normal (Q c) (Q (next n c)))
  have other (c : Nat) (hc : c < n) : next n c < n ∧ next n c ≠ c := by unfold next; split <;> omega
  have after (c : Nat) (hc : c < n) : a c < f c ∧ f c < a c + 2 :=
    have ⟨hf, _, _⟩ := edge c
    (angle c).lt_of_cross_pos hf (cross_normal _ (Q c) _ ▸ lowest c hc _ (other c hc).1 (other c hc).2)
      (by grind only) (Std.le_of_lt ‹_›)
  have before (c : Nat) (hc : c < n) {φ : K} (h : HasAngle (w (next n c)) φ) (low : a c ≤ φ) (high : φ ≤ a c + 4) :
      f c < φ ∧ φ < f c + 2 :=
    have ⟨_, _⟩ := after c hc
    (edge c).1.lt_of_cross_pos h (normal_cross _ (Q c) _ ▸ lowest _ (other c hc).1 c hc (other c hc).2.symm)
      (by grind only) (by grind only)
  obtain ⟨n, rfl⟩ : ∃ m, n = m + 1 := ⟨n - 1, by omega⟩
  let e : Nat → K := fun | 0 => f n - 4 | c + 1 => f c
  have start (c : Nat) (hc : c < n + 1) :
      HasAngle (normal (Q (previous (n + 1) c)) (Q c)) (e c) ∧ e c < a c ∧ a c < e c + 2 := by
    cases c with
    | zero =>
      have wraps : next (n + 1) n = 0 := if_pos rfl
      have := before n n.lt_succ_self (wraps ▸ (angle 0).add_four) (Std.le_of_lt (within 0 n))
        (OrderedAdd.add_le_left (sorted 0 n (by omega) n.lt_succ_self) _)
      exact ⟨(wraps ▸ (edge n).1 :).sub_four, show f n - 4 < _ ∧ _ < f n - 4 + 2 by grind only⟩
    | succ c =>
      have steps : next (n + 1) c = c + 1 := if_neg (by omega)
      exact ⟨(steps ▸ (edge c).1 :),
        before c (by omega) (steps ▸ angle (c + 1)) (sorted c _ c.lt_succ_self hc) (Std.le_of_lt (within c _))⟩
  refine ⟨e, ⟨?_, fun c hc => Std.lt_trans (start c hc).2.1 (after c hc).1⟩, fun c hc v θ k h back forth => ?_⟩
  · exact (AddCommGroup.sub_add_cancel (a := f n) (b := 4)).symm
  have ⟨⟨border, _, _⟩, _, _⟩ := And.intro (start c hc) (after c hc)
  have ⟨j, same, low, high⟩ := h.exists_between border k
  clear after before start sorted within lowest other
  have ⟨_, _⟩ := border.lt_of_cross_pos (h.rotate same) (normal_cross _ _ (Q c) ▸ back) (by grind only) (Std.le_of_lt high)
  exact ⟨j, same, low,
    ((h.rotate same).lt_of_cross_pos (edge c).1 (cross_normal _ (Q c) _ ▸ forth) (by grind only) (by grind only)).1⟩

/-- No `n` points are shattered, if the sides of one of the branches separate each outside point from the inside ones. -/
theorem not_givesAll {F : Family (Nat → K)} {labellings : List (List Nat)} {branches : List (List (Nat × Nat))}
    (impossible : (condition n labellings branches).Impossible K) (two : 1 < n) (apart : ∀ o ∈ labellings, Apart n o)
    (separated : ∀ P S, Gives F n P S → ∀ e < n, S e → ∃ sides ∈ branches, ∃ v : Nat → K × K,
      ∀ i < n, ¬ S i → ∃ s ∈ sides, ∀ j < n, S j → 0 < height (rotate s.2 (v s.1)) (P i) (P j))
    (P : Nat → Nat → K) : ¬ GivesAll F n P := fun all => by
  have corner (i : Nat) : ∃ v, i < n → ∀ j < n, j ≠ i → 0 < height v (P i) (P j) := by
    refine if hi : i < n then ?_ else ⟨(0, 0), hi.elim⟩
    have ⟨_, _, _, separate⟩ := separated P _ (all.gives (· ≠ i)) (1 - i) (by omega) (by omega)
    have ⟨_, _, lowest⟩ := separate i hi (absurd rfl)
    exact ⟨_, fun _ => lowest⟩
  have ⟨w, lowest⟩ := Classical.axiomOfChoice corner
  have ⟨φ, origin⟩ := exists_hasAngle (w 0)
  have ⟨a, angle⟩ := Classical.axiomOfChoice fun i => origin.exists_after (w i)
  have ⟨σ, lt, sorted⟩ := (isTotalBelow_le a n).exists_sorted
  have ⟨e, fan, cones⟩ := exists_fan (Q := fun i => P (σ i)) two (fun c => (angle (σ c)).1)
    (fun c hc i hi ne => lowest _ (lt c hc) _ (lt i hi)
      ((Nat.lt_or_gt_of_ne ne).elim (sorted _ _ · hc |>.1) (sorted _ _ · hi |>.1.symm)))
    (fun i j hij hj => (sorted i j hij hj).2)
    (fun c i => Std.lt_of_lt_of_le (angle (σ i)).2.2 (OrderedAdd.add_le_left (angle (σ c)).2.1 _))
  refine impossible e ⟨Formula.holds_allBelow.2 fun c hc => ?_,
    Formula.eval_all.2 (List.forall_mem_map.2 fun outside mem => ?_)⟩
  · simpa only [Formula.Eval, Comparison.Holds, fan.eval_border] using fan.lt c hc
  have apart := apart outside mem
  have ⟨_, hc, held, _⟩ := apart.2 _ (List.head_mem apart.1)
  have ⟨sides, mem, v, separate⟩ :=
    separated _ _ ((all.comp lt (sorted · · · · |>.1)).gives (· ∉ outside)) _ hc held
  have ⟨θ, direction⟩ := Classical.axiomOfChoice fun g => exists_hasAngle (v g)
  have own {s : Nat × Nat} (hs : s ∈ sides) : s.2 ∈ group sides s.1 :=
    List.mem_map_of_mem (List.mem_filter.2 ⟨hs, beq_self_eq_true _⟩)
  refine Formula.eval_any.2 ⟨_, List.mem_map_of_mem mem, fan.holds_covers apart θ _ _ (fun g hg => ?_) _ fun c out => ?_⟩
  · obtain ⟨s, hs, rfl⟩ := List.mem_map.1 (List.mem_eraseDups.1 hg)
    exact List.ne_nil_of_mem (own hs)
  have ⟨hc, hnext, forth, back⟩ := apart.2 c out
  have ⟨s, hs, misses⟩ := separate c hc (absurd out)
  exact .inr ⟨s.1, List.mem_eraseDups.2 (List.mem_map_of_mem hs), s.2, own hs,
    cones c hc _ _ _ (direction _) (misses _ (by unfold previous; split <;> omega) back) (misses _ hnext forth)⟩

end NormalCones

open Lean.Grind NormalCones

/-- A part is no halfplane with the normal of its group, after its quarter turns. -/
def View.notTurned (V : View) (normals : List (Term × Term)) (b : Branch) (p : Condition × Nat × Nat) : Condition :=
  V.notHalfplane b (p.1, rotateTerms p.2.2 (normals.getD p.2.1 (.num 0, .num 0)))

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

/-- No `n` points are shattered, if no polygon has normal cones in which the sides can give all the labellings. -/
theorem View.not_givesAll_of_normalCones {V : View} {n : Nat} {normals : List (Term × Term)} {labellings : List (List Nat)}
    {parts : List (List (Condition × Nat × Nat))} (h : (V.partsFailure (V.notTurned normals) parts).Impossible K)
    (impossible : (condition n labellings (parts.map (·.map (·.2)))).Impossible K)
    (sizes : 1 < n ∧ ∀ o ∈ labellings, Apart n o) : ∀ P, ¬ GivesAll (V.family K) n P :=
  NormalCones.not_givesAll impossible sizes.1 sizes.2 fun P S gives e he held => by
    have ⟨b, ps, t, pair, allowed, inside, outside⟩ := V.exists_parts h gives he held
    refine ⟨_, List.mem_map_of_mem (List.of_mem_zip pair).2,
      fun g => (normals.getD g (.num 0, .num 0)).map (·.eval t) (·.eval t), fun i hi out => ?_⟩
    have ⟨p, mem, misses⟩ := outside i hi out
    refine ⟨_, List.mem_map_of_mem mem, fun j hj held => ?_⟩
    have := Classical.not_not.1 fun no => (inside p mem).1 (trial (fun | 0 => P i | _ => P j) fun _ => t)
      ⟨holds_givesAt allowed fun
        | 0, _ => iff_of_false misses nofun
        | 1, _ => iff_of_true ((inside p mem).2 j hj held) rfl, no⟩
    simp only [Formula.Eval, Comparison.Holds, Term.eval, eval_subst_unknownMember, eval_unknownPoint] at this
    exact (congrArg (0 < height · (P i) (P j)) (eval_rotateTerms t _ _)).mp this

end Shatterproof
