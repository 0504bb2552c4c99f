import FamilyDefs

/-!
# Configurations and convex hulls

The definitions in which claims about points are stated.
-/

namespace Shatterproof

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [Lean.Grind.OrderedRing K]

/-- `P in configs(n, d)`: a list of `n` distinct points, each with `d` coordinates. -/
def IsConfig (n d : Nat) (P : List (List K)) : Prop := P.length = n ∧ P.Nodup ∧ ∀ p ∈ P, p.length = d

/-- Point `i` of a list, counted from 1. -/
def pointAt (P : List (List K)) (i : Nat) : List K := P.getD (i - 1) []

/-- The point with the coordinates `x j` is in the convex hull of `A`: it is the mean of its points, with some weights. -/
def InHull (A : List (List K)) (x : Nat → K) : Prop :=
  ∃ W : List (K × List K), W.map (·.2) = A ∧ (∀ a ∈ W, 0 ≤ a.1) ∧ (W.map (·.1)).sum = 1 ∧
    ∀ j, (W.map fun (weight, p) => weight * p.getD j 0).sum = x j

/-- `hulls_meet(A, B)`: the convex hulls share a point. -/
def HullsMeet (A B : List (List K)) : Prop := ∃ x, InHull A x ∧ InHull B x

/-- All the ways to split a list into two parts. -/
def splits {X : Type} : List X → List (List X × List X)
  | [] => [([], [])]
  | x :: rest => (splits rest).flatMap fun (A, B) => [(x :: A, B), (A, x :: B)]

/-- `radon(P)`: the points split into two parts whose convex hulls meet. -/
def HasRadonPartition (P : List (List K)) : Prop := ∃ parts ∈ splits P, HullsMeet parts.1 parts.2

/-- The determinant of `n` rows, by expansion along the first column. -/
def determinant : (n : Nat) → (rows : Nat → Nat → K) → K
  | 0, _ => 1
  | n + 1, rows => ((List.range (n + 1)).map fun r =>
      (-1) ^ r * rows r 0 * determinant n fun i j => rows (if i < r then i else i + 1) (j + 1)).sum

/-- All the ways to choose `k` items of a list. -/
def choices {X : Type} : (k : Nat) → List X → List (List X)
  | 0, _ => [[]]
  | _ + 1, [] => []
  | k + 1, x :: rest => (choices k rest).map (x :: ·) ++ choices (k + 1) rest

/-- `general(P)`, for more than `d` points of `d`-space: no `d + 1` of them lie in a hyperplane. -/
def InGeneralPosition (d : Nat) (P : List (List K)) : Prop :=
  ∀ Q ∈ choices (d + 1) P, determinant (d + 1) (fun i j => (1 :: Q.getD i []).getD j 0) ≠ 0

end Shatterproof
