import Labellings
import Dependence

/-!
# Dudley's theorem

Let each member be given by the sign of `g + s * rest`, with `g` in the span of some features and `s > 0`. At more
points than there are features, some multipliers cancel every feature. No member follows their signs.

Members may have further sides, each a bound from below on a key. A point of least key settles such a side.
-/

namespace Shatterproof

open Lean.Grind

variable {K : Type} [Lean.Grind.Field K] {X : Type} {F : Family X} {n : Nat}

/-- The linear combinations of some functions. -/
inductive Span (features : List (X → K)) : (X → K) → Prop
  | zero : Span features fun _ => 0
  | add {f g : X → K} (c : K) : f ∈ features → Span features g → Span features fun x => c * f x + g x

theorem Span.sumTo_eq_zero {features : List (X → K)} {g : X → K} (h : Span features g) {w : Nat → K} {P : Nat → X}
    (cancel : ∀ f ∈ features, sumTo n (fun i => w i * f (P i)) = 0) : sumTo n (fun i => w i * g (P i)) = 0 := by
  induction h with
  | zero => simp only [Semiring.mul_zero, sumTo_zero]
  | add c mem _ ih =>
    simp only [Semiring.left_distrib, CommSemiring.mul_comm c, ← Semiring.mul_assoc, sumTo_add, sumTo_mul, ih,
      cancel _ mem, Semiring.zero_mul, Semiring.add_zero]

theorem exists_dependence_of_length_lt (fs : List (Nat → K)) (h : fs.length < n) :
    ∃ w : Nat → K, (∃ i < n, w i ≠ 0) ∧ ∀ f ∈ fs, sumTo n (fun i => w i * f i) = 0 :=
  have ⟨w, nonzero, cancel⟩ := exists_dependence n fs.length h fun i j => fs[j]?.getD (fun _ => 0) i
  ⟨w, nonzero, List.forall_mem_iff_forall_getElem.2 fun j hj => by
    simpa only [List.getElem?_eq_getElem hj, Option.getD_some] using cancel j hj⟩

theorem sumTo_neg_mul (w f : Nat → K) : sumTo n (fun i => -w i * f i) = -sumTo n fun i => w i * f i := by
  induction n <;> simp only [sumTo, *, AddCommGroup.neg_zero, AddCommGroup.neg_add] <;> rw [Ring.neg_mul]

theorem sumTo_eq_of_eq_zero {f : Nat → K} {k : Nat} (hk : k < n) (h : ∀ i < n, i ≠ k → f i = 0) : sumTo n f = f k :=
  (sumTo_congr fun i hi => by split <;> simp only [*, ne_eq, not_false_eq_true]).trans (sumTo_single hk (f k))

variable [LE K] [LT K]

/-- How a value is compared with zero. -/
inductive Relation where
  | nonneg
  | pos
  | zero

/-- The value stands in the relation to zero. -/
def Relation.Holds : Relation → K → Prop
  | nonneg, a => 0 ≤ a
  | pos, a => 0 < a
  | zero, a => a = 0

/-- A way of writing the members of a family. -/
structure LinearForm (K X : Type) where
  relation : Relation
  features : List (X → K)
  rest : X → K
  keys : List (X → K)
  /-- Whether 1 is a feature and the relation is an inequality. Then the scale may be zero. -/
  affine : Bool

/-- For each key, `A` holds a point whose key is at most that of `x`. -/
def Surrounds (keys : List (X → K)) (A : X → Prop) (x : X) : Prop :=
  ∀ key ∈ keys, ∃ y, A y ∧ key y ≤ key x

/-- Each member is given by the sign of some `g + s * rest`, at the points that it surrounds. -/
structure LinearForm.Describes (L : LinearForm K X) (F : Family X) : Prop where
  one : L.affine → L.relation ≠ .zero ∧ (fun _ => 1) ∈ L.features
  member : ∀ A, F.member A → (L.affine → ∃ y, A y) → ∃ g s, Span L.features g ∧
    ∀ x, Surrounds L.keys A x →
      (if L.affine then 0 ≤ s else 0 < s) ∧ (A x ↔ L.relation.Holds (g x + s * L.rest x))

variable [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K]

theorem sumTo_nonneg_and_pos {f : Nat → K} (h : ∀ i < n, 0 ≤ f i) :
    0 ≤ sumTo n f ∧ ∀ i < n, 0 < f i → 0 < sumTo n f := by
  induction n with
  | zero => exact ⟨Std.le_refl _, nofun⟩
  | succ n ih =>
    have ⟨earlier, last⟩ := Nat.forall_lt_succ_right.1 h
    have ⟨nonneg, pos⟩ := ih earlier
    rw [sumTo]
    exact ⟨by grind only, Nat.forall_lt_succ_right.2 ⟨fun i hi p => by have := pos i hi p; grind only, by grind only⟩⟩

/-- Multipliers that add up to zero, and are not all zero, have a positive one among them. -/
theorem exists_pos_of_sumTo_eq_zero {w : Nat → K} (nonzero : ∃ i < n, w i ≠ 0) (sum : sumTo n (fun i => w i * 1) = 0) :
    ∃ i < n, 0 < w i := Classical.byContradiction fun none => by
  have ⟨k, hk, ne⟩ := nonzero
  have le i (hi : i < n) : ¬ 0 < w i := fun pos => none ⟨i, hi, pos⟩
  have := (sumTo_nonneg_and_pos (f := fun i => -w i * 1) fun i hi => by have := le i hi; grind only).2 k hk
    (by have := le k hk; grind only)
  rw [sumTo_neg_mul, sum] at this
  grind only

/-- A value that follows the sign of its multiplier. -/
theorem Relation.mul_nonneg {r : Relation} (ne : r ≠ zero) {w a : K} (h : r.Holds a ↔ 0 ≤ w) :
    0 ≤ w * a ∧ ((r = pos → 0 < w) → (r = nonneg → w < 0) → 0 < w * a) := by
  have := @OrderedRing.mul_nonneg_iff K _ _ _ _ _ _ w a
  have := @OrderedRing.mul_pos_iff K _ _ _ _ _ _ w a
  generalize w * a = p at *
  cases r <;> simp only [Holds] at h <;> grind only

namespace LinearForm

variable {L : LinearForm K X} {P : Nat → X} {w : Nat → K}

/-- Multipliers, not all zero, that cancel each feature, and are zero at some point of least key for each key. -/
structure Multipliers (L : LinearForm K X) (n : Nat) (P : Nat → X) (w : Nat → K) : Prop where
  nonzero : ∃ i < n, w i ≠ 0
  cancel : ∀ f ∈ L.features, sumTo n (fun i => w i * f (P i)) = 0
  least : ∀ key ∈ L.keys, ∃ e < n, w e = 0 ∧ ∀ i < n, key (P e) ≤ key (P i)

omit [LT K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K] in
theorem exists_multipliers (many : L.features.length + L.keys.length < n) (P : Nat → X) : ∃ w, L.Multipliers n P w := by
  have ⟨e, least⟩ := Classical.axiomOfChoice fun key : X → K =>
    (isTotalBelow_le (fun i => key (P i)) n).exists_least (by omega)
  have ⟨w, nonzero, cancel⟩ := exists_dependence_of_length_lt (n := n)
    (L.features.map (fun f i => f (P i)) ++ L.keys.map fun key i => if i = e key then 1 else 0) (by simpa using many)
  rw [List.forall_mem_append, List.forall_mem_map, List.forall_mem_map] at cancel
  refine ⟨w, nonzero, cancel.1, fun key mem => ⟨e key, (least key).1, ?_, (least key).2⟩⟩
  have := cancel.2 key mem
  dsimp only at this
  rwa [sumTo_eq_of_eq_zero (least key).1 fun i _ ne => by rw [if_neg ne, Semiring.mul_zero], if_pos rfl,
    Semiring.mul_one] at this

omit [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K] in
theorem Multipliers.neg (m : L.Multipliers n P w) : L.Multipliers n P fun i => -w i where
  nonzero := m.nonzero.imp fun _ h => ⟨h.1, mt (AddCommGroup.neg_eq_zero _).1 h.2⟩
  cancel f mem := by rw [sumTo_neg_mul, m.cancel f mem, AddCommGroup.neg_zero]
  least key mem := (m.least key mem).imp fun _ h => ⟨h.1, (AddCommGroup.neg_eq_zero _).2 h.2.1, h.2.2⟩

theorem Multipliers.both_signs (m : L.Multipliers n P w) (one : (fun _ => 1) ∈ L.features) :
    (∃ i < n, 0 < w i) ∧ ∃ i < n, w i < 0 :=
  ⟨exists_pos_of_sumTo_eq_zero m.nonzero (m.cancel _ one),
    (exists_pos_of_sumTo_eq_zero m.neg.nonzero (m.neg.cancel _ one)).imp fun _ h => ⟨h.1, OrderedAdd.neg_pos_iff.1 h.2⟩⟩

omit [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K] in
/-- The values of a member's function at the points, if it holds those whose multiplier is zero. -/
theorem Describes.exists_values (d : L.Describes F) (m : L.Multipliers n P w)
    {T : Nat → Prop} (gives : Gives F n P T) (inside : ∀ i, w i = 0 → T i) (held : L.affine → ∃ i < n, T i) :
    ∃ (v : Nat → K) (s : K), (if L.affine then 0 ≤ s else 0 < s) ∧ (∀ i < n, (L.relation.Holds (v i) ↔ T i)) ∧
      sumTo n (fun i => w i * v i) = sumTo n (fun i => w i * L.rest (P i)) * s := by
  have ⟨A, member, cut⟩ := gives
  have ⟨g, s, span, sign⟩ := d.member A member fun affine =>
    have ⟨i, hi, t⟩ := held affine
    ⟨P i, (cut i hi).2 t⟩
  have sign i (hi : i < n) := sign (P i) fun key mem =>
    have ⟨e, he, zero, least⟩ := m.least key mem
    ⟨P e, (cut e he).2 (inside e zero), least i hi⟩
  have ⟨k, hk, _⟩ := m.nonzero
  refine ⟨_, s, (sign k hk).1, fun i hi => (sign i hi).2.symm.trans (cut i hi), ?_⟩
  simp only [Semiring.left_distrib, CommSemiring.mul_comm s, ← Semiring.mul_assoc, sumTo_add, sumTo_mul,
    span.sumTo_eq_zero m.cancel, AddCommMonoid.zero_add]

/-- No member follows the signs of multipliers that make the rest negative; or zero, if one term must be positive. -/
theorem Describes.not_gives (d : L.Describes F) (m : L.Multipliers n P w)
    (ne : L.relation ≠ .zero) (rest : sumTo n (fun i => w i * L.rest (P i)) ≤ 0)
    (strict : L.affine ∨ sumTo n (fun i => w i * L.rest (P i)) < 0 ∨
      ∃ i < n, (L.relation = .pos → 0 < w i) ∧ (L.relation = .nonneg → w i < 0)) :
    ¬ Gives F n P fun i => 0 ≤ w i := fun gives => by
  have signs affine := m.both_signs (d.one affine).2
  have ⟨v, s, scale, follows, sum⟩ := d.exists_values m gives (fun i e => e ▸ Std.le_refl _)
    fun affine => (signs affine).1.imp fun _ h => ⟨h.1, Std.le_of_lt h.2⟩
  have terms i hi := Relation.mul_nonneg ne (follows i hi)
  have ⟨nonneg, pos⟩ := sumTo_nonneg_and_pos fun i hi => (terms i hi).1
  rw [sum] at nonneg pos
  have none i hi a b : False := Std.not_lt.2 (OrderedRing.mul_nonpos_of_nonpos_of_nonneg rest
    (by split at scale; exact scale; exact Std.le_of_lt scale)) (pos i hi ((terms i hi).2 a b))
  by_cases affine : L.affine
  · have ⟨⟨i, hi, above⟩, j, hj, below⟩ := signs affine
    by_cases r : L.relation = .pos
    · exact none i hi (fun _ => above) (by simp [r])
    · exact none j hj (absurd · r) fun _ => below
  · rcases strict.resolve_left affine with negative | ⟨i, hi, a, b⟩
    · exact Std.not_lt.2 nonneg (OrderedRing.mul_neg_of_neg_of_pos negative (by rwa [if_neg affine] at scale))
    · exact none i hi a b

omit [Std.IsLinearOrder K] [Lean.Grind.OrderedRing K] in
/-- A zero set that holds all the points but one, whose multiplier is not zero, holds that one too. -/
theorem Describes.not_givesAll_of_zero (d : L.Describes F) (m : L.Multipliers n P w) (zero : L.relation = .zero) :
    ¬ GivesAll F n P := fun all => by
  have plain : ¬ L.affine := fun affine => (d.one affine).1 zero
  have ⟨k, hk, ne⟩ := m.nonzero
  have ⟨u, s, scale, hu, sumU⟩ := d.exists_values m (all.gives fun _ => True) (fun _ _ => trivial) (absurd · plain)
  have ⟨v, t, _, hv, sumV⟩ := d.exists_values m (all.gives (· ≠ k)) (fun i e h => ne (h ▸ e)) (absurd · plain)
  simp only [zero, Relation.Holds, if_neg plain, iff_true] at hu hv scale
  rw [sumTo_eq_of_eq_zero hk fun i hi _ => by rw [hu i hi, Semiring.mul_zero], hu k hk, Semiring.mul_zero] at sumU
  rw [sumTo_eq_of_eq_zero hk fun i hi h => by rw [(hv i hi).2 h, Semiring.mul_zero],
    (Field.of_mul_eq_zero sumU.symm).resolve_right (Std.ne_of_lt scale).symm, Semiring.zero_mul] at sumV
  exact (hv k hk).1 ((Field.of_mul_eq_zero sumV).resolve_left ne) rfl

/-- **Dudley's theorem**: more points than there are features and keys are not shattered. -/
theorem Describes.growthAtMost (d : L.Describes F) (many : L.features.length + L.keys.length < n) :
    GrowthAtMost F n (2 ^ n - 1) := growthAtMost_of_not_givesAll (by omega) fun P all => by
  have ⟨w, m⟩ := L.exists_multipliers many P
  by_cases ne : L.relation = .zero
  · exact d.not_givesAll_of_zero m ne all
  have ⟨k, hk, nonzero⟩ := m.nonzero
  have fails {w} (m : L.Multipliers n P w) rest strict :=
    d.not_gives m ne rest (.inr (Or.imp_right (fun h => ⟨k, hk, h⟩) strict)) (all.gives _)
  have plus := fails m
  have minus := fails m.neg
  rw [sumTo_neg_mul] at minus
  generalize sumTo n (fun i => w i * L.rest (P i)) = D, w k = a, L.relation = r at plus minus nonzero
  clear fails
  cases r <;> grind only

/-- Where 1 is a feature and there is no rest, the multipliers and their negatives rule out two labellings. -/
theorem Describes.growthAtMost_two (d : L.Describes F) (many : L.features.length + L.keys.length < n)
    (affine : L.affine) (rest : ∀ x, L.rest x = 0) : GrowthAtMost F n (2 ^ n - 2) := by
  have ⟨ne, one⟩ := d.one affine
  refine growthAtMost_of_not_gives_two (by have := List.length_pos_of_mem one; omega) fun P _ => ?_
  have fails {w} (m : L.Multipliers n P w) := d.not_gives m ne
    (by simp only [rest, Semiring.mul_zero, sumTo_zero, Std.le_refl]) (.inl affine)
  have ⟨w, m⟩ := L.exists_multipliers many P
  exact ⟨_, _, (m.both_signs one).1.imp fun i h =>
    ⟨h.1, Std.le_of_lt h.2, mt OrderedAdd.neg_nonneg_iff.1 (Std.not_le.2 h.2)⟩, fails m, fails m.neg⟩

end LinearForm

end Shatterproof
