import Defs

/-!
# The vocabulary of families

Ranges, sums and the like, in which families are written; and new families from old.
-/

namespace Shatterproof

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K]

/-- `a..b`: the whole numbers from `a` to `b`. -/
def interval (a b : Nat) : List Nat := List.range' a (b + 1 - a)

/-- The point `[x 1, ..., x d]`. -/
def coordinates {α : Type} (d : Nat) (x : Nat → α) : List α := (interval 1 d).map x

/-- Item `i` of a list, counted from 1. -/
def item (l : List K) (i : Nat) : K := l.getD (i - 1) 0

/-- The sum of `f i`, for `i` in a list. -/
def sumOver (l : List Nat) (f : Nat → K) : K := (l.map f).foldr (· + ·) 0

/-- The product of `f i`, for `i` in a list. -/
def productOver (l : List Nat) (f : Nat → K) : K := (l.map f).foldr (· * ·) 1

/-- The larger of two numbers. -/
noncomputable def maximum (a b : K) : K := open Classical in if a ≤ b then b else a

/-- The smaller of two numbers. -/
noncomputable def minimum (a b : K) : K := open Classical in if a ≤ b then a else b

/-- The absolute value. -/
noncomputable def abs (a : K) : K := open Classical in if 0 ≤ a then a else -a

/-- The complement of each member. -/
def complements {X : Type} (F : Family X) : Family X where
  ground := F.ground
  member A := ∃ B, F.member B ∧ ∀ x, F.ground x → (A x ↔ ¬ B x)

/-- The members of `F` and those of `G`. -/
def either {X : Type} (F G : Family X) : Family X where
  ground x := F.ground x ∨ G.ground x
  member A := ∃ H, (H = F ∨ H = G) ∧ ∃ B, H.member B ∧ ∀ x, F.ground x ∨ G.ground x → (A x ↔ H.ground x ∧ B x)

/-- A member of `F` and a member of `G`, combined point by point. -/
def combined {X : Type} (op : Prop → Prop → Prop) (F G : Family X) : Family X where
  ground x := F.ground x ∨ G.ground x
  member A := ∃ B C, F.member B ∧ G.member C ∧
    ∀ x, F.ground x ∨ G.ground x → (A x ↔ op (F.ground x ∧ B x) (G.ground x ∧ C x))

/-- The unions of a member of each. -/
def unions {X : Type} (F G : Family X) : Family X := combined Or F G

/-- The intersections of a member of each. -/
def intersections {X : Type} (F G : Family X) : Family X := combined And F G

/-- The symmetric differences of a member of each. -/
def symdiffs {X : Type} (F G : Family X) : Family X := combined (fun a b => ¬ (a ↔ b)) F G

/-- `k ≥ 1` members of `F`, combined by `op`. They need not be different. -/
def kFold {X : Type} (op : Family X → Family X → Family X) (F : Family X) : (k : Nat) → Family X
  | 0 | 1 => F
  | k + 2 => op (kFold op F (k + 1)) F

/-- `breakpoint(F) ≥ k`: for each `n < k`, some `n` points are shattered. -/
def BreakpointAtLeast {X : Type} (F : Family X) (k : Nat) : Prop := ∀ n < k, VcAtLeast F n

/-- `breakpoint(F) ≤ k`: no `k` points are shattered. -/
def BreakpointAtMost {X : Type} (F : Family X) (k : Nat) : Prop := ¬ VcAtLeast F k

/-- `breakpoint(F) = k`. -/
def HasBreakpoint {X : Type} (F : Family X) (k : Nat) : Prop := BreakpointAtLeast F k ∧ BreakpointAtMost F k

end Shatterproof
