import Trials

/-!
# Families that are determined by others

If two members agree wherever their counterparts in some other families do, the numbers of traces multiply. Over
subfamilies they add. Each other family is seen through a map of the points.
-/

namespace Shatterproof

section Classes

variable {α β X : Type} {M N : α → Prop} {same alike : α → α → Prop} {F : Family X} {n m : Nat}

/-- The things in `M` fall into at most `m` classes, within which all are the `same`. -/
def Classes (M : α → Prop) (same : α → α → Prop) (m : Nat) : Prop :=
  ∃ c : α → Nat, (∀ a, M a → c a < m) ∧ ∀ a b, M a → M b → c a = c b → same a b

theorem Classes.comap {N : β → Prop} {alike : β → β → Prop} (h : Classes N alike m) (f : α → β) (maps : ∀ a, M a → N (f a))
    (reflects : ∀ a b, M a → M b → alike (f a) (f b) → same a b) : Classes M same m :=
  have ⟨c, lt, agree⟩ := h
  ⟨fun a => c (f a), fun a ha => lt _ (maps a ha), fun a b ha hb e => reflects a b ha hb (agree _ _ (maps a ha) (maps b hb) e)⟩

theorem Classes.product {same : β → α → α → Prop} {m : β → Nat} {l : List β} (h : ∀ v ∈ l, Classes M (same v) (m v)) :
    Classes M (fun a b => ∀ v ∈ l, same v a b) ((l.map m).foldr (· * ·) 1) := by
  induction l with
  | nil => exact ⟨fun _ => 0, fun _ _ => Nat.one_pos, fun _ _ _ _ _ => nofun⟩
  | cons v l ih =>
    have ⟨⟨c, lt, agree⟩, rest⟩ := List.forall_mem_cons.1 h
    have ⟨d, lt', agree'⟩ := ih rest
    refine ⟨fun a => m v * d a + c a, fun a ha => ?_, fun a b ha hb e => ?_⟩
    · exact Nat.lt_of_lt_of_le (Nat.add_lt_add_left (lt a ha) _) (Nat.mul_le_mul_left (m v) (lt' a ha))
    · have first := congrArg (· % m v) e
      simp only [Nat.mul_add_mod, Nat.mod_eq_of_lt (lt a ha), Nat.mod_eq_of_lt (lt b hb)] at first e
      exact List.forall_mem_cons.2 ⟨agree a b ha hb first,
        agree' a b ha hb (Nat.eq_of_mul_eq_mul_left (Nat.zero_lt_of_lt (lt a ha)) (by omega))⟩

theorem Classes.sum {M : β → α → Prop} {m : β → Nat} {l : List β} (h : ∀ v ∈ l, Classes (M v) same (m v)) :
    Classes (fun a => ∃ v ∈ l, M v a) same (l.map m).sum := by
  classical
  induction l with
  | nil => exact ⟨fun _ => 0, nofun, nofun⟩
  | cons v l ih =>
    have ⟨⟨c, lt, agree⟩, rest⟩ := List.forall_mem_cons.1 h
    have ⟨d, lt', agree'⟩ := ih rest
    simp only [List.mem_cons, exists_eq_or_imp, List.map_cons, List.sum_cons]
    exact ⟨fun a => if M v a then c a else m v + d a, fun a ha => by grind only, fun a b ha hb e => by
      have := lt a; have := lt b; have := agree a b; have := agree' a b; grind only⟩

theorem GrowthAtMost.classes (h : GrowthAtMost F n m) {P : List X} (few : P.length ≤ n) (ground : ∀ x ∈ P, F.ground x) :
    Classes F.member (fun A B => ∀ x ∈ P, (A x ↔ B x)) m := Classical.byContradiction fun none => by
  have more k (le : k ≤ m + 1) : ∃ ts : List (List Bool), ts.length = k ∧ ts.Nodup ∧ ∀ t ∈ ts, IsTrace F P t := by
    induction k with
    | zero => exact ⟨[], rfl, List.nodup_nil, nofun⟩
    | succ k ih =>
      obtain ⟨ts, rfl, nodup, traces⟩ := ih (by omega)
      by_cases new : ∃ A, F.member A ∧ trace A P ∉ ts
      · have ⟨A, member, new⟩ := new
        exact ⟨_ :: ts, rfl, List.nodup_cons.2 ⟨new, nodup⟩, List.forall_mem_cons.2 ⟨⟨A, member, rfl⟩, traces⟩⟩
      have lt A member := List.idxOf_lt_length_of_mem (Classical.not_not.1 fun h => new ⟨A, member, h⟩)
      refine (none ⟨fun A => ts.idxOf (trace A P), fun A member => Nat.lt_of_lt_of_le (lt A member) (by omega),
        fun A B hA hB e => trace_eq_trace.1 ?_⟩).elim
      rw [← List.getElem_idxOf (lt A hA), ← List.getElem_idxOf (lt B hB)]
      exact getElem_congr_idx e
  exact h ⟨P, few, ground, more _ (Nat.le_refl _)⟩

theorem growthAtMost_of_classes {set : α → X → Prop} (named : ∀ A, F.member A → ∃ a, M a ∧ set a = A)
    (h : ∀ P : List X, P.length ≤ n → (∀ x ∈ P, F.ground x) → Classes M (fun a b => ∀ x ∈ P, (set a x ↔ set b x)) m) :
    GrowthAtMost F n m := fun ⟨P, few, ground, ts, length, nodup, traces⟩ => by
  have ⟨c, lt, agree⟩ := h P few ground
  have ⟨a, spec⟩ := Classical.axiomOfChoice fun t : {t // t ∈ ts} => show ∃ a, M a ∧ trace (set a) P = t from
    have ⟨A, member, e⟩ := traces t t.2
    have ⟨a, ha, name⟩ := named A member
    ⟨a, ha, name ▸ e⟩
  have := length_le_of_nodup_of_subset (l := ts.pmap (fun t mem => c (a ⟨t, mem⟩)) fun _ => id) (l' := List.range m)
    (nodup.pmap _ fun s hs t ht ne e => ne <| (spec ⟨s, hs⟩).2.symm.trans <|
      (trace_eq_trace.2 (agree _ _ (spec _).1 (spec _).1 e)).trans (spec ⟨t, ht⟩).2)
    fun _ mem => have ⟨_, _, e⟩ := List.mem_pmap.1 mem; List.mem_range.2 (e ▸ lt _ (spec _).1)
  rw [List.length_pmap, List.length_range] at this
  omega

end Classes

/-- Branch `k`, or one without members. -/
def View.branch (V : View) (k : Nat) : Branch := V.branches.getD k ⟨.bot, .bot⟩

/-- Another family, with a bound on its growth, a map into it, and a counterpart in it for each member. -/
structure Counterparts where
  target : View
  bound : Nat
  /-- The points that are mapped. -/
  mapped : Condition
  image : List Term
  /-- For each branch: a branch of the target, and its parameters. -/
  members : List (Nat × List Term)

/-- Some branches, and the families that determine their members. -/
structure Subfamily where
  branches : List Nat
  others : List Counterparts

/-- A list of polynomials in the variables `row`, as a sequence. -/
def termsAt (ts : List Term) (row : Nat → Term) (i : Nat) : Term := (ts.getD i (.num 0)).subst row

namespace Counterparts

/-- The branch of the counterparts of branch `k`. -/
def branch (C : Counterparts) (k : Nat) : Branch := C.target.branch (C.members.getD k (0, [])).1

/-- Their parameters. -/
def parameters (C : Counterparts) (k : Nat) : List Term := (C.members.getD k (0, [])).2

/-- The counterpart of member `j`, which is of branch `k`, holds the image of point 0. -/
def holdsAt (C : Counterparts) (k j : Nat) : Condition := (C.branch k).member.subst
  (join C.target.dimension (termsAt C.image (unknownPoint 0)) (termsAt (C.parameters k) (unknownMember j)))

end Counterparts

/-- An image is not in the domain; a counterpart is not allowed; or two members differ where their counterparts agree. -/
def Subfamily.failure (S : Subfamily) (V : View) : Condition :=
  .or (.any (S.others.map fun C => .and (.and (V.containsAt 0) (C.mapped.subst (unknownPoint 0)))
      (.not (C.target.domain.subst (join C.target.dimension (termsAt C.image (unknownPoint 0)) fun _ => .num 0)))))
    (.any (S.branches.map fun k => .and (V.allowsAt (V.branch k) 0) (.or
      (.any (S.others.map fun C => .not ((C.branch k).allowed.subst
        (join C.target.dimension (fun _ => .num 0) (termsAt (C.parameters k) (unknownMember 0))))))
      (.any (S.branches.map fun l => .and
        (.and (.and (V.allowsAt (V.branch l) 1) (V.containsAt 0))
          (.all (S.others.map fun C => .imp (C.mapped.subst (unknownPoint 0)) (.iff (C.holdsAt k 0) (C.holdsAt l 1)))))
        (.and (V.holdsAt (V.branch k).member 0 0) (.not (V.holdsAt (V.branch l).member 1 0))))))))

/-- The product of the bounds. -/
def Subfamily.bound (S : Subfamily) : Nat := (S.others.map (·.bound)).foldr (· * ·) 1

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] {V : View} {n m : Nat}

theorem View.member_of_allows {k : Nat} {t : Nat → K} (h : V.Allows (V.branch k) t) :
    (V.family K).member (V.Holds (V.branch k) t) := by
  refine ⟨_, ?_, t, h, fun _ => Iff.rfl⟩
  rw [branch, List.getD_eq_getElem?_getD] at h ⊢
  cases e : V.branches[k]? with
  | none => rw [e] at h; exact h.elim
  | some b => exact List.mem_of_getElem? e

theorem Subfamily.classes {S : Subfamily} (h : (S.failure V).Impossible K)
    (bounds : ∀ C ∈ S.others, GrowthAtMost (C.target.family K) n C.bound) {P : List (Nat → K)} (few : P.length ≤ n)
    (ground : ∀ x ∈ P, V.Contains x) :
    Classes (fun a : Nat × (Nat → K) => a.1 ∈ S.branches ∧ V.Allows (V.branch a.1) a.2)
      (fun a b => ∀ x ∈ P, (V.Holds (V.branch a.1) a.2 x ↔ V.Holds (V.branch b.1) b.2 x)) S.bound := by
  classical
  let values (ts : List Term) (p : Nat → K) (i : Nat) := (ts.getD i (.num 0)).eval p
  let other (C : Counterparts) (a : Nat × (Nat → K)) := C.target.Holds (C.branch a.1) (values (C.parameters a.1) a.2)
  have one {k l s t x} (hk : k ∈ S.branches) (hl : l ∈ S.branches) (hs : V.Allows (V.branch k) s)
      (ht : V.Allows (V.branch l) t) (hx : V.Contains x)
      (agree : ∀ C ∈ S.others, C.mapped.Holds x → (other C (k, s) (values C.image x) ↔ other C (l, t) (values C.image x)))
      (held : V.Holds (V.branch k) s x) : V.Holds (V.branch l) t x := Classical.not_not.1 fun no =>
    h.right.of_mem hk (trial (fun _ => x) fun | 0 => s | _ => t) ⟨V.holds_allowsAt.2 hs, .inr <| Formula.eval_any.2
      ⟨_, List.mem_map_of_mem hl, ⟨⟨V.holds_allowsAt.2 ht, V.holds_containsAt.2 hx⟩, by
        simp only [Formula.eval_all, List.forall_mem_map, Formula.eval_imp, Formula.eval_iff, Counterparts.holdsAt,
          holds_subst_join, termsAt, eval_subst_unknownPoint, eval_subst_unknownMember]
        simp only [Formula.holds_subst, eval_unknownPoint]
        exact agree⟩, V.holds_holdsAt.2 held, mt V.holds_holdsAt.1 no⟩⟩
  refine (Classes.product (M := fun a : Nat × (Nat → K) => a.1 ∈ S.branches ∧ V.Allows (V.branch a.1) a.2)
    (same := fun C a b => ∀ x ∈ P, C.mapped.Holds x → (other C a (values C.image x) ↔ other C b (values C.image x)))
    fun C mem => ?_).comap id (fun _ => id) fun a b ha hb agree x hx =>
      ⟨one ha.1 hb.1 ha.2 hb.2 (ground x hx) fun C mem => agree C mem x hx,
        one hb.1 ha.1 hb.2 ha.2 (ground x hx) fun C mem mapped => (agree C mem x hx mapped).symm⟩
  refine ((bounds C mem).classes (P := (P.filter (C.mapped.Holds ·)).map (values C.image))
    (by rw [List.length_map]; exact Nat.le_trans (List.length_filter_le _ _) few) ?_).comap (other C)
    (fun a ha => View.member_of_allows ?_)
    fun a b _ _ agree x hx mapped => agree _ (List.mem_map_of_mem (List.mem_filter.2 ⟨hx, decide_eq_true mapped⟩))
  · simp only [List.forall_mem_map, List.mem_filter, decide_eq_true_eq]
    intro x ⟨hx, mapped⟩
    have := Classical.not_not.1 fun no => h.left.of_mem mem (trial (fun _ => x) fun _ => x)
      ⟨⟨V.holds_containsAt.2 (ground x hx), by simpa only [Formula.holds_subst, eval_unknownPoint]⟩, no⟩
    simp only [holds_subst_join, termsAt, eval_subst_unknownPoint] at this
    exact this
  · have := Classical.not_not.1 fun no => h.right.of_mem ha.1 (trial (fun _ => a.2) fun _ => a.2)
      ⟨V.holds_allowsAt.2 ha.2, .inl (Formula.eval_any.2 ⟨_, List.mem_map_of_mem mem, no⟩)⟩
    simp only [holds_subst_join, termsAt, eval_subst_unknownMember] at this
    exact this

/-- Traces multiply over the families that determine a subfamily, and add over subfamilies. -/
theorem View.growthAtMost_of_determined (subfamilies : List Subfamily)
    (h : ∀ S ∈ subfamilies, (S.failure V).Impossible K ∧ ∀ C ∈ S.others, GrowthAtMost (C.target.family K) n C.bound)
    (sizes : (∀ k < V.branches.length, ∃ S ∈ subfamilies, k ∈ S.branches) ∧ (subfamilies.map (·.bound)).sum ≤ m) :
    GrowthAtMost (V.family K) n m := by
  refine (growthAtMost_of_classes ?_ fun P few ground =>
    Classes.sum fun S mem => S.classes (h S mem).1 (h S mem).2 few ground).mono (Nat.le_refl _) sizes.2
  intro A ⟨b, hb, t, allowed, same⟩
  have ⟨k, hk, e⟩ := List.getElem_of_mem hb
  obtain rfl : V.branch k = b := (List.getElem_eq_getD _).symm.trans e
  exact ⟨(k, t), (sizes.1 k hk).imp fun _ h => ⟨h.1, h.2, allowed⟩, funext fun p => propext (same p).symm⟩

end Shatterproof
