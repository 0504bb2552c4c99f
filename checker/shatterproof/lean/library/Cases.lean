import Basic
import FamilyDefs

/-!
# Claims, case by case

Quantifiers over short lists, and comparisons of quantities whose values are known.
-/

namespace Shatterproof

variable {α X : Type} {p : α → Prop} {l : List α} {F : Family X} {n m k : Nat}

/-- The conjunction of `p a`, for `a` in a list. It is proved as `⟨first, second, ..., trivial⟩`. -/
def Every (p : α → Prop) : List α → Prop
  | [] => True
  | a :: l => p a ∧ Every p l

theorem forall_mem_of_every (h : Every p l) : ∀ a ∈ l, p a := by
  induction l with
  | nil => nofun
  | cons a l ih => exact List.forall_mem_cons.2 ⟨h.1, ih h.2⟩

theorem forall_mem_of_eq (items : List α) (listed : l = items) (h : Every p items) : ∀ a ∈ l, p a :=
  listed ▸ forall_mem_of_every h

theorem not_exists_mem_of_eq (items : List α) (listed : l = items) (h : Every (¬ p ·) items) : ¬ ∃ a ∈ l, p a :=
  fun ⟨a, mem, holds⟩ => forall_mem_of_eq items listed h a mem holds

theorem not_forall_mem (a : α) (mem : a ∈ l) (h : ¬ p a) : ¬ ∀ a ∈ l, p a := fun all => h (all a mem)

theorem imp_of_not {a b : Prop} (ha : ¬ a) : a → b := (absurd · ha)

theorem not_iff_of_true_of_false {a b : Prop} (ha : a) (hb : ¬ b) : ¬ (a ↔ b) := fun h => hb (h.1 ha)

theorem not_iff_of_false_of_true {a b : Prop} (ha : ¬ a) (hb : b) : ¬ (a ↔ b) := fun h => ha (h.2 hb)

theorem breakpointAtLeast_succ : BreakpointAtLeast F (n + 1) ↔ VcAtLeast F n :=
  ⟨fun h => h n (Nat.lt_succ_self n), fun h _ lt => h.mono (Nat.le_of_lt_succ lt)⟩

theorem HasVc.unique (h : HasVc F n) (h' : HasVc F m) : n = m :=
  Nat.le_antisymm (Nat.le_of_not_lt fun lt => h'.2 (h.1.mono lt)) (Nat.le_of_not_lt fun lt => h.2 (h'.1.mono lt))

theorem HasGrowth.unique (h : HasGrowth F k n) (h' : HasGrowth F k m) : n = m :=
  Nat.le_antisymm (Nat.le_of_not_lt fun lt => h'.2 (h.1.mono (Nat.le_refl k) lt))
    (Nat.le_of_not_lt fun lt => h.2 (h'.1.mono (Nat.le_refl k) lt))

theorem HasVc.not_exists {p : Nat → Prop} (h : HasVc F n) (fails : ¬ p n) : ¬ ∃ v, HasVc F v ∧ p v :=
  fun ⟨_, value, holds⟩ => fails (value.unique h ▸ holds)

theorem HasGrowth.not_exists {p : Nat → Prop} (h : HasGrowth F k n) (fails : ¬ p n) : ¬ ∃ v, HasGrowth F k v ∧ p v :=
  fun ⟨_, value, holds⟩ => fails (value.unique h ▸ holds)

/-- One more point at most doubles the number of traces. -/
theorem GrowthAtMost.succ (h : GrowthAtMost F n m) : GrowthAtMost F (n + 1) (2 * m) := by
  rintro ⟨P, few, ground, ts, length, nodup, traces⟩
  cases P with
  | nil => exact h (GrowthAtLeast.mono ⟨[], Nat.zero_le n, ground, ts, length, nodup, traces⟩ (Nat.le_refl n) (by omega))
  | cons x P =>
    have half (bit : Bool) : (ts.filter (·.head? == some bit)).length ≤ m := Nat.le_of_not_lt fun many => by
      refine h (GrowthAtLeast.mono ⟨P, Nat.le_of_succ_le_succ few, fun y hy => ground y (.tail _ hy),
        (ts.filter fun t : List Bool => t.head? == some bit).map List.tail, List.length_map _, ?_, ?_⟩ (Nat.le_refl n) many)
      · refine List.pairwise_map.2 ((nodup.filter _).imp_of_mem fun {a b} ha hb ne e => ne ?_)
        have := (List.mem_filter.1 ha).2
        have := (List.mem_filter.1 hb).2
        cases a <;> cases b <;> simp_all
      · exact List.forall_mem_map.2 fun t ht => (traces t (List.mem_filter.1 ht).1).imp fun _ hA =>
          ⟨hA.1, by rw [← hA.2]; rfl⟩
    have := length_le_of_nodup_of_subset nodup
      (l' := ts.filter (·.head? == some true) ++ ts.filter (·.head? == some false)) fun t ht => by
        obtain ⟨A, _, rfl⟩ := traces t ht
        by_cases held : A x <;> simpa [trace, held] using ht
    have := half true
    have := half false
    rw [List.length_append] at *
    omega

theorem GrowthAtMost.add (h : GrowthAtMost F n m) : ∀ k, GrowthAtMost F (n + k) (2 ^ k * m)
  | 0 => h.mono (Nat.le_refl n) (by omega)
  | k + 1 => (h.add k).succ.mono (Nat.le_refl _) (by rw [Nat.pow_succ', Nat.mul_assoc]; exact Nat.le_refl _)

/-- On shattered points every labelling is realized. -/
theorem Shatters.realizes {P I O : List X} (h : Shatters F P) (sub : ∀ x ∈ I ++ O, x ∈ P) (apart : ∀ x ∈ O, x ∉ I) :
    Realizes F I O :=
  have ⟨A, member, same⟩ := h.2.2 (· ∈ I)
  ⟨fun x hx => h.2.1 x (sub x hx), A, member, fun x hx => (same x (sub x (List.mem_append_left _ hx))).2 hx,
    fun x hx => mt (same x (sub x (List.mem_append_right _ hx))).1 (apart x hx)⟩

theorem Shatters.realizes_map {f : α → X} (h : Shatters F (l.map f)) (I O : List α) (sub : ∀ a ∈ I ++ O, a ∈ l)
    (apart : ∀ a ∈ O, a ∉ I) : Realizes F (I.map f) (O.map f) := by
  have distinct := List.pairwise_map.1 h.1
  have inj := List.Pairwise.forall_of_forall_of_flip (R := fun a b => f a = f b → a = b) (fun _ _ _ => rfl)
    (distinct.imp fun ne e => absurd e ne) (distinct.imp fun ne e => absurd e.symm ne)
  refine h.realizes (List.map_append ▸ List.forall_mem_map.2 fun a ha => List.mem_map_of_mem (sub a ha))
    (List.forall_mem_map.2 fun a ha mem => ?_)
  have ⟨b, hb, e⟩ := List.mem_map.1 mem
  exact apart a ha (inj (sub b (List.mem_append_left _ hb)) (sub a (List.mem_append_right _ ha)) e ▸ hb)

theorem Realizes.subset {I O I' O' : List X} (h : Realizes F I O) (inside : ∀ x ∈ I', x ∈ I) (outside : ∀ x ∈ O', x ∈ O) :
    Realizes F I' O' :=
  have ⟨ground, A, member, holds, misses⟩ := h
  ⟨fun x hx => ground x (List.mem_append.2 ((List.mem_append.1 hx).imp (inside x) (outside x))), A, member,
    fun x hx => holds x (inside x hx), fun x hx => misses x (outside x hx)⟩

end Shatterproof
