import Labellings
import View

/-!
# Conditions on unknown points and members

The hypotheses of the general rules speak of a few points and a few members of a polynomial family. Here they are
written as conditions, which the checker can refute. Each point, and each member, has variables of its own.
-/

namespace Shatterproof

/-- A number for entry `i` of row `k`. -/
def slot (k i : Nat) : Nat := (k + i) * (k + i) + k

theorem slot_inj {k i l j : Nat} (h : slot k i = slot l j) : k = l ∧ i = j := by
  have lt {a b : Nat} (h : a < b) : a * a + a < b * b :=
    Nat.lt_of_le_of_lt (Nat.mul_le_mul_left a h) (Nat.mul_lt_mul_of_pos_right h (Nat.zero_lt_of_lt h))
  have := @lt (k + i) (l + j)
  have := @lt (l + j) (k + i)
  unfold slot at h
  have same : k + i = l + j := by omega
  rw [same] at h
  omega

/-- The coordinates of unknown point `k`. -/
def unknownPoint (k i : Nat) : Term := .var (slot (2 * k) i)

/-- The parameters of unknown member `j`. -/
def unknownMember (j i : Nat) : Term := .var (slot (2 * j + 1) i)

/-- Point `k` is in the domain. -/
def View.containsAt (V : View) (k : Nat) : Condition :=
  V.domain.subst (join V.dimension (unknownPoint k) fun _ => .num 0)

/-- Member `j` meets the constraint. -/
def View.allowsAt (V : View) (b : Branch) (j : Nat) : Condition :=
  b.allowed.subst (join V.dimension (fun _ => .num 0) (unknownMember j))

/-- A condition on a point and parameters, at member `j` and point `k`. -/
def View.holdsAt (V : View) (f : Condition) (j k : Nat) : Condition :=
  f.subst (join V.dimension (unknownPoint k) (unknownMember j))

/-- The key of point `k` is at most that of point `l`. -/
def Term.leAt (key : Term) (k l : Nat) : Condition := .atom (.le (key.subst (unknownPoint k)) (key.subst (unknownPoint l)))

/-- The conjunction of `f i` over `i < n`. -/
def Formula.allBelow (n : Nat) (f : Nat → Condition) : Condition := all ((List.range n).map f)

/-- Member `j` is allowed, and among the first `n` points `f` holds of just those labelled true. -/
def View.givesAt (V : View) (b : Branch) (f : Condition) (j n : Nat) (label : Nat → Bool) : Condition :=
  .and (V.allowsAt b j) (.allBelow n fun k => bif label k then V.holdsAt f j k else .not (V.holdsAt f j k))

/-- For each key, member 0 holds a point whose key is at most that of point 0. These points are numbered from 2. -/
def View.surroundsAt (V : View) (b : Branch) (keys : List Term) : Condition :=
  .allBelow keys.length fun j => .and (V.holdsAt b.member 0 (j + 2)) ((keys.getD j (.num 0)).leAt (j + 2) 0)

/-- The disjunction of `f a b` over two lists in step. It is true if the second is too short. -/
def Formula.anyPair {α β : Type} (f : α → β → Condition) : List α → List β → Condition
  | [], _ => bot
  | _ :: _, [] => top
  | a :: as, b :: bs => or (f a b) (anyPair f as bs)

variable {K : Type} [Lean.Grind.Field K] {P T : Nat → Nat → K} {V : View} {b : Branch} {f g : Condition} {j k l n : Nat}

/-- The values that make `P k` the unknown points and `T j` the unknown members. -/
noncomputable def trial (P T : Nat → Nat → K) (v : Nat) : K :=
  have (r, i) := Classical.epsilon fun s : Nat × Nat => slot s.1 s.2 = v
  if r % 2 = 0 then P (r / 2) i else T (r / 2) i

omit [Lean.Grind.Field K] in
theorem trial_slot (r i : Nat) : trial P T (slot r i) = if r % 2 = 0 then P (r / 2) i else T (r / 2) i := by
  have := slot_inj (Classical.epsilon_spec (p := fun s : Nat × Nat => slot s.1 s.2 = slot r i) ⟨(r, i), rfl⟩)
  simp only [trial, this]

theorem eval_unknownPoint (i : Nat) : (unknownPoint k i).eval (trial P T) = P k i := by
  rw [unknownPoint, Term.eval, trial_slot, if_pos (by omega), show 2 * k / 2 = k by omega]

theorem eval_unknownMember (i : Nat) : (unknownMember j i).eval (trial P T) = T j i := by
  rw [unknownMember, Term.eval, trial_slot, if_neg (by omega), show (2 * j + 1) / 2 = j by omega]

theorem eval_subst_unknownPoint (a : Term) : (a.subst (unknownPoint k)).eval (trial P T) = a.eval (P k) := by
  simp only [Term.eval_subst, eval_unknownPoint]

theorem eval_subst_unknownMember (a : Term) : (a.subst (unknownMember j)).eval (trial P T) = a.eval (T j) := by
  simp only [Term.eval_subst, eval_unknownMember]

variable [LE K] [LT K] {ρ : Nat → K}

theorem holds_subst_join {d : Nat} {p t : Nat → Term} :
    (f.subst (join d p t)).Holds ρ ↔ f.Holds (join d (fun i => (p i).eval ρ) fun i => (t i).eval ρ) := by
  simp only [Formula.holds_subst, join, apply_ite (Term.eval ρ)]
  rfl

theorem View.holds_containsAt : (V.containsAt k).Holds (trial P T) ↔ V.Contains (P k) := by
  simp only [containsAt, holds_subst_join, eval_unknownPoint]
  rfl

theorem View.holds_allowsAt : (V.allowsAt b j).Holds (trial P T) ↔ V.Allows b (T j) := by
  simp only [allowsAt, holds_subst_join, eval_unknownMember]
  rfl

theorem View.holds_holdsAt : (V.holdsAt f j k).Holds (trial P T) ↔ f.Holds (join V.dimension (P k) (T j)) := by
  simp only [holdsAt, holds_subst_join, eval_unknownPoint, eval_unknownMember]

theorem Term.holds_leAt {key : Term} : (key.leAt k l).Holds (trial P T) ↔ key.eval (P k) ≤ key.eval (P l) := by
  simp only [leAt, Formula.Eval, Comparison.Holds, eval_subst_unknownPoint]

theorem Formula.holds_allBelow {f : Nat → Condition} : (allBelow n f).Holds ρ ↔ ∀ i < n, (f i).Holds ρ := by
  simp only [allBelow, eval_all, List.forall_mem_map, List.mem_range]

theorem View.holds_givesAt {label : Nat → Bool} (allowed : V.Allows b (T j))
    (cut : ∀ k < n, (f.Holds (join V.dimension (P k) (T j)) ↔ label k)) : (V.givesAt b f j n label).Holds (trial P T) :=
  ⟨holds_allowsAt.2 allowed, Formula.holds_allBelow.2 fun k hk => by
    have := holds_holdsAt.trans (cut k hk)
    cases h : label k <;> rw [h] at this
    · exact fun held => Bool.false_ne_true (this.1 held)
    · exact this.2 rfl⟩

theorem View.exists_surroundsAt {keys : List Term} {t x : Nat → K} (y : Nat → K)
    (h : ∀ key ∈ keys, ∃ p, V.Holds b t p ∧ key.eval p ≤ key.eval x) :
    ∃ P : Nat → Nat → K, P 0 = x ∧ P 1 = y ∧ (V.surroundsAt b keys).Holds (trial P fun _ => t) :=
  have ⟨p, spec⟩ := Classical.axiomOfChoice fun j : Fin keys.length => h keys[j] (List.getElem_mem _)
  ⟨fun | 0 => x | 1 => y | j + 2 => if h : j < keys.length then p ⟨j, h⟩ else x, rfl, rfl,
    Formula.holds_allBelow.2 fun j hj => by
      simp only [Formula.Eval, holds_holdsAt, Term.holds_leAt, dif_pos hj, ← List.getElem_eq_getD (h := hj)]
      exact spec ⟨j, hj⟩⟩

/-- No values satisfy the condition. -/
abbrev Formula.Impossible (K : Type) [Lean.Grind.Field K] [LE K] [LT K] (f : Condition) : Prop := ∀ ρ : Nat → K, ¬ f.Holds ρ

namespace Formula.Impossible

theorem left (h : Impossible K (or f g)) : Impossible K f := fun ρ a => h ρ (.inl a)

theorem right (h : Impossible K (or f g)) : Impossible K g := fun ρ a => h ρ (.inr a)

theorem of_mem {α : Type} {f : α → Condition} {as : List α} (h : Impossible K (any (as.map f))) {a : α} (mem : a ∈ as) :
    Impossible K (f a) := fun ρ holds => h ρ (eval_any.2 ⟨_, List.mem_map_of_mem mem, holds⟩)

theorem exists_pair {α β : Type} {f : α → β → Condition} {as : List α} {bs : List β}
    (h : Impossible K (anyPair f as bs)) {a : α} (mem : a ∈ as) : ∃ b, (a, b) ∈ as.zip bs ∧ Impossible K (f a b) :=
  match as, bs, mem with
  | _ :: _, [], _ => (h (fun _ => 0) trivial).elim
  | _ :: _, b :: _, .head _ => ⟨b, .head _, left h⟩
  | _ :: _, _ :: _, .tail _ mem => (exists_pair (right h) mem).imp fun _ pair => ⟨.tail _ pair.1, pair.2⟩

end Formula.Impossible

/-- The member of a view that gives a labelling. -/
theorem View.gives_iff {S : Nat → Prop} :
    Gives (V.family K) n P S ↔ ∃ b ∈ V.branches, ∃ t, V.Allows b t ∧ ∀ i < n, (V.Holds b t (P i) ↔ S i) :=
  ⟨fun ⟨_, ⟨b, hb, t, allowed, same⟩, cut⟩ => ⟨b, hb, t, allowed, fun i hi => (same _).symm.trans (cut i hi)⟩,
    fun ⟨b, hb, t, allowed, cut⟩ => ⟨_, ⟨b, hb, t, allowed, fun _ => Iff.rfl⟩, cut⟩⟩

end Shatterproof
