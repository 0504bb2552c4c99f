import Dudley
import FamilyDefs

/-!
# Halfspaces and balls in every dimension

Let the members be given by the sign of `a₁ x₁ + ⋯ + a_d x_d + c + rest x`, for any `a` and `c`. The origin and the unit
vectors are shattered, and by Dudley's theorem no more points are. Without the constant `c`, the origin is left out.
-/

namespace Shatterproof

open Lean.Grind

theorem mem_interval_iff {a b i : Nat} : i ∈ interval a b ↔ a ≤ i ∧ i ≤ b := by
  rw [interval, List.mem_range'_1]; omega

variable {K : Type} [Lean.Grind.Field K] {d : Nat} {l : List Nat} {f g : Nat → K}

theorem sumOver_cons (i : Nat) : sumOver (i :: l) f = f i + sumOver l f := rfl

theorem sumOver_eq_of_eq (h : ∀ i ∈ l, f i = g i) : sumOver l f = sumOver l g :=
  congrArg (List.foldr _ _) (List.map_congr_left h)

theorem sumOver_unit (nodup : l.Nodup) (j : Nat) :
    sumOver l (fun i => f i * if i = j then 1 else 0) = if j ∈ l then f j else 0 := by
  induction l with
  | nil => rfl
  | cons i l ih =>
    have ⟨fresh, nodup⟩ := List.nodup_cons.1 nodup
    simp only [sumOver_cons, ih nodup, List.mem_cons]
    grind only

theorem item_coordinates_of_mem {x : Nat → K} {i : Nat} (h : i ∈ interval 1 d) : item (coordinates d x) i = x i := by
  have := mem_interval_iff.1 h
  rw [item, coordinates, interval, List.getD_eq_getElem?_getD, List.getElem?_map, List.getElem?_range' (by omega)]
  exact congrArg x (by omega)

theorem Span.sumOver {features : List (List K → K)} {g : List K → K} (a : Nat → K) (span : Span features g)
    (h : ∀ i ∈ l, (item · i) ∈ features) : Span features fun p => sumOver l (fun i => a i * item p i) + g p := by
  induction l with
  | nil => simpa only [Shatterproof.sumOver, List.map, List.foldr, AddCommMonoid.zero_add] using span
  | cons i l ih =>
    simp only [sumOver_cons, Semiring.add_assoc]
    exact .add (a i) (h i (.head _)) (ih fun j mem => h j (.tail _ mem))

variable [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K] {F : Family (List K)} {r : Relation}

/-- The sets where `a₁ x₁ + ⋯ + a_d x_d + c + rest x` stands in a relation to 0. Unless `constant`, `c` is 0. -/
structure IsAffine (F : Family (List K)) (d : Nat) (r : Relation) (constant : Bool) (rest : List K → K) : Prop where
  ground : ∀ p, F.ground p ↔ ∃ x, p = coordinates d x
  member : ∀ A, F.member A ↔ ∃ (a : Nat → K) (c : K), (constant = false → c = 0) ∧ ∀ x, A (coordinates d x) ↔
    r.Holds (sumOver (interval 1 d) (fun i => a i * x i) + c + rest (coordinates d x))

namespace IsAffine

variable {constant : Bool} {rest : List K → K}

omit [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K] in
private theorem sum_items (a x : Nat → K) :
    sumOver (interval 1 d) (fun i => a i * item (coordinates d x) i) = sumOver (interval 1 d) fun i => a i * x i :=
  sumOver_eq_of_eq fun _ mem => by rw [item_coordinates_of_mem mem]

theorem vcAtMost (h : IsAffine F d r constant rest) : VcAtMost F (d + constant.toNat) := by
  let features : List (List K → K) := (bif constant then [fun _ => 1] else []) ++ (interval 1 d).map fun i p => item p i
  let G : Family (List K) := ⟨fun _ => True, fun A => ∃ g, Span features g ∧ ∀ p, A p ↔ r.Holds (g p + 1 * rest p)⟩
  have describes : LinearForm.Describes ⟨r, features, rest, [], false⟩ G :=
    ⟨nofun, fun A ⟨g, span, sign⟩ _ => ⟨g, 1, span, fun p _ => ⟨OrderedRing.zero_lt_one, sign p⟩⟩⟩
  have determines : G.Determines F id := ⟨fun _ _ => trivial, fun A member => by
    have ⟨a, c, zero, sign⟩ := (h.member A).1 member
    have span : Span features fun _ => c * 1 + 0 := by
      cases constant
      · simpa only [zero rfl, Semiring.zero_mul, Semiring.add_zero] using Span.zero
      · exact .add c (.head _) .zero
    refine ⟨_, ⟨_, span.sumOver a fun i mem => List.mem_append_right _ (List.mem_map_of_mem mem), fun _ => Iff.rfl⟩,
      fun p ground => ?_⟩
    obtain ⟨x, rfl⟩ := (h.ground p).1 ground
    simp only [sign, id, sum_items, Semiring.mul_one, Semiring.one_mul, Semiring.add_zero]⟩
  exact not_vcAtLeast_of_growthAtMost
    (determines.growthAtMost (describes.growthAtMost (by cases constant <;> simp [features, interval])))
    (Nat.sub_lt (Nat.two_pow_pos _) Nat.one_pos)

theorem vcAtLeast (h : IsAffine F d r constant rest) : VcAtLeast F (d + constant.toNat) := by
  let unit (j : Nat) : List K := coordinates d fun i => if i = j + 1 then 1 else 0
  have ⟨value, sign⟩ := Classical.axiomOfChoice fun b : Bool => show ∃ v : K, r.Holds v ↔ b by
    cases b
    · exact ⟨-1, by cases r <;> simp only [Relation.Holds] <;> grind only⟩
    · cases r
      · exact ⟨0, iff_of_true (Std.le_refl _) rfl⟩
      · exact ⟨1, iff_of_true OrderedRing.zero_lt_one rfl⟩
      · exact ⟨0, iff_of_true rfl rfl⟩
  refine ⟨(List.range (d + constant.toNat)).map unit, by simp, shatters_iff_cuts.2
    ⟨fun j _ => (h.ground _).2 ⟨_, rfl⟩, fun mask _ => ?_⟩⟩
  let wanted j := value (mask.testBit j) - rest (unit j)
  let c := bif constant then wanted d else 0
  let a i := wanted (i - 1) - c
  refine ⟨fun p => r.Holds (sumOver (interval 1 d) (fun i => a i * item p i) + c + rest p),
    (h.member _).2 ⟨a, c, fun e => by simp only [c, e, cond], fun x => by rw [sum_items]⟩, fun j hj => ?_⟩
  refine (iff_of_eq (congrArg r.Holds ?_)).trans (sign _)
  rw [sum_items, sumOver_unit (l := interval 1 d) List.nodup_range']
  simp only [mem_interval_iff, a, c, wanted, Nat.add_sub_cancel]
  cases constant <;> simp only [Bool.toNat, cond] at hj ⊢ <;> grind only

end IsAffine

/-- The members are given by the sign of `side s c`, where `s` is the sum of `term i xᵢ wᵢ`. The side is affine in `s`
and `c`, and each term mixes `xᵢ` and `wᵢ` only in a multiple of their product. -/
theorem hasVc_of_sum (r : Relation) (constant : Bool) (term : Nat → K → K → K) (side : K → K → K)
    (ground : ∀ p, F.ground p ↔ ∃ x, p = coordinates d x)
    (member : ∀ A, F.member A ↔ ∃ (w : Nat → K) (c : K), ∀ x,
      A (coordinates d x) ↔ r.Holds (side (sumOver (interval 1 d) fun i => term i (x i) (w i)) c))
    (mixed : ∀ i x w, term i x w = (term 1 1 1 - term 1 1 0 - term 1 0 1 + term 1 0 0) * (w * x) + term i x 0 +
      bif constant then term i 0 w - term i 0 0 else 0)
    (affine : ∀ s c, side s c = (side 1 0 - side 0 0) * s + side 0 0 + bif constant then (side 0 1 - side 0 0) * c else 0)
    (nonzero : (side 1 0 - side 0 0) * (term 1 1 1 - term 1 1 0 - term 1 0 1 + term 1 0 0) ≠ 0 ∧
      (constant → side 0 1 - side 0 0 ≠ 0)) : HasVc F (d + constant.toNat) := by
  generalize side 1 0 - side 0 0 = k, side 0 1 - side 0 0 = γ at affine nonzero
  generalize term 1 1 1 - term 1 1 0 - term 1 0 1 + term 1 0 0 = α at mixed nonzero
  generalize side 0 0 = δ at affine
  let rest (p : List K) := k * sumOver (interval 1 d) (fun i => term i (item p i) 0) + δ
  let offset (w : Nat → K) := k * sumOver (interval 1 d) fun i => term i 0 (w i) - term i 0 0
  have expand (w x : Nat → K) (c : K) : side (sumOver (interval 1 d) fun i => term i (x i) (w i)) c =
      sumOver (interval 1 d) (fun i => k * α * w i * x i) + (bif constant then offset w + γ * c else 0) +
        rest (coordinates d x) := by
    have : k * sumOver (interval 1 d) (fun i => term i (x i) (w i)) = sumOver (interval 1 d) (fun i => k * α * w i * x i) +
        k * sumOver (interval 1 d) (fun i => term i (x i) 0) + bif constant then offset w else 0 := by
      unfold offset
      clear ground member affine nonzero rest offset
      induction interval 1 d with
      | nil => cases constant <;> simp only [sumOver, List.map, List.foldr, cond] <;> grind only
      | cons i l ih =>
        simp only [sumOver_cons, mixed i (x i) (w i)]
        clear mixed
        cases constant <;> simp only [cond] at ih ⊢ <;> grind only
    have same : sumOver (interval 1 d) (fun i => term i (item (coordinates d x) i) 0) = _ :=
      sumOver_eq_of_eq fun i mem => congrArg (term i · 0) (item_coordinates_of_mem mem)
    simp only [affine _ c, this, rest, same]
    clear ground member affine mixed this same nonzero
    cases constant <;> simp only [cond] <;> grind only
  have : IsAffine F d r constant rest := ⟨ground, fun A => (member A).trans (by
    simp only [expand]
    refine ⟨fun ⟨w, c, h⟩ => ⟨_, _, fun e => by rw [e, cond_false], h⟩, fun ⟨a, c, zero, h⟩ => ?_⟩
    let w i := (k * α)⁻¹ * a i
    have cancel {u : K} (ne : u ≠ 0) (v : K) : u * (u⁻¹ * v) = v := by
      rw [← Semiring.mul_assoc, Field.mul_inv_cancel ne, Semiring.one_mul]
    refine ⟨w, γ⁻¹ * (c - offset w), ?_⟩
    cases constant
    · simpa only [w, cancel nonzero.1, cond, zero rfl] using h
    · rw [cancel (nonzero.2 rfl), Semiring.add_comm (offset w), AddCommGroup.sub_add_cancel]
      simpa only [w, cancel nonzero.1, cond] using h)⟩
  exact ⟨this.vcAtLeast, this.vcAtMost⟩

end Shatterproof
