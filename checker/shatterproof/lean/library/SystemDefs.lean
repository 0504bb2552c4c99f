import Defs

/-!
# Finite set systems, and counting

Numbers are integers here, so that subtraction means what it says. A finite set is a list without repeats.
-/

namespace Shatterproof

/-- `a..b`: the integers from `a` to `b`. -/
def integers (a b : Int) : List Int := (List.range (b + 1 - a).toNat).map fun i : Nat => a + i

/-- `a^b`, for `b ≥ 0`. -/
def power (a b : Int) : Int := a ^ b.toNat

/-- `n (n - 1) ... (n - k + 1) / k!`. -/
def choose (n : Nat) : (k : Nat) → Nat
  | 0 => 1
  | k + 1 => choose n k * (n - k) / (k + 1)

/-- The binomial coefficient, for `n ≥ 0`. -/
def binom (n k : Int) : Int := if k < 0 then 0 else choose n.toNat k.toNat

/-- `binom n 0 + ... + binom n d`, for `n ≥ 0`. -/
def sauer (n d : Int) : Int := ((integers 0 d).map (binom n)).sum

/-- `growth(F, n)`, for `n ≥ 0`: the most traces on `n` points or fewer. -/
noncomputable def growthFunction {X : Type} (F : Family X) (n : Int) : Int :=
  (Classical.epsilon (HasGrowth F n.toNat) : Nat)

/-- The greatest of some numbers and `least`. -/
def greatest (least : Int) (numbers : List Int) : Int := numbers.foldr max least

/-- The number of items. -/
def card {α : Type} (A : List α) : Int := A.length

/-- All subsets, each with its items in the order of the whole. -/
def subsets {α : Type} : List α → List (List α)
  | [] => [[]]
  | x :: rest => subsets rest ++ (subsets rest).map (x :: ·)

/-- The items of `A` that are in `C`. -/
def meet {α : Type} [DecidableEq α] (A C : List α) : List α := A.filter (· ∈ C)

/-- The items of `A` that are not in `C`. -/
def without {α : Type} [DecidableEq α] (A C : List α) : List α := A.filter (· ∉ C)

/-- The items of either. -/
def unite {α : Type} [DecidableEq α] (A C : List α) : List α := A ++ without C A

/-- The two have the same items. -/
abbrev SameSet {α : Type} (A C : List α) : Prop := (∀ x ∈ A, x ∈ C) ∧ ∀ x ∈ C, x ∈ A

/-- Each item once. -/
def dedup {α : Type} [DecidableEq α] : List α → List α
  | [] => []
  | x :: rest => if x ∈ rest then dedup rest else x :: dedup rest

/-- A finite set system: its points, and its different sets, each with its points in the order of `ground`. -/
structure SetSystem (α : Type) where
  ground : List α
  sets : List (List α)

/-- `systems(n)`: all non-empty set systems on the points `1..n`. -/
def systems (n : Int) : List (SetSystem Int) :=
  ((subsets (subsets (integers 1 n))).filter (· ≠ [])).map fun sets => ⟨integers 1 n, sets⟩

/-- `powerset(n)`: all subsets of `1..n`. -/
def powerset (n : Int) : SetSystem Int := ⟨integers 1 n, subsets (integers 1 n)⟩

/-- The system that the sets cut out of the points. Equal sets count once. -/
def system {α : Type} [DecidableEq α] (points : List α) (sets : List (List α)) : SetSystem α :=
  ⟨dedup points, dedup (sets.map (meet (dedup points)))⟩

/-- The number of sets. -/
def SetSystem.size {α : Type} (S : SetSystem α) : Int := card S.sets

/-- `A` is one of the sets. -/
abbrev SetSystem.has {α : Type} (S : SetSystem α) (A : List α) : Prop := ∃ C ∈ S.sets, SameSet A C

/-- Every subset of `P` is cut out by one of the sets. -/
abbrev SetSystem.shatters {α : Type} [DecidableEq α] (S : SetSystem α) (P : List α) : Prop :=
  ∀ T ∈ subsets P, ∃ A ∈ S.sets, meet P A = T

/-- The most points that are shattered; `-1` if there are no sets. -/
def SetSystem.vc {α : Type} [DecidableEq α] (S : SetSystem α) : Int :=
  greatest (-1) (((subsets S.ground).filter fun P => S.shatters P).map card)

/-- `trace(S, P)`: the system that `S` cuts out of `P`. -/
def SetSystem.traceOn {α : Type} [DecidableEq α] (S : SetSystem α) (P : List α) : SetSystem α := system P S.sets

/-- The most traces on `n` points or fewer. -/
def SetSystem.growth {α : Type} [DecidableEq α] (S : SetSystem α) (n : Int) : Int :=
  greatest 0 (((subsets S.ground).filter (card · ≤ n)).map fun P => (S.traceOn P).size)

/-- The sets are the points, and each old point gives the set of the sets that hold it. -/
def SetSystem.dual {α : Type} [DecidableEq α] (S : SetSystem α) : SetSystem (List α) :=
  system S.sets (S.ground.map fun x => S.sets.filter (x ∈ ·))

/-- `complements(S)`: the complement of each set. -/
def SetSystem.complemented {α : Type} [DecidableEq α] (S : SetSystem α) : SetSystem α :=
  system S.ground (S.sets.map (without S.ground))

/-- The sets `A` without `x` for which `S` has both `A` and `A` with `x`, on the points other than `x`. -/
def SetSystem.twins {α : Type} [DecidableEq α] (S : SetSystem α) (x : α) : SetSystem α :=
  system (without S.ground [x]) (S.sets.filter fun A => x ∉ A ∧ S.has (x :: A))

/-- `B(n, k)`: the most sets on `n` points that shatter no `k` points. -/
def B (n k : Int) : Int := greatest 0 (((systems n).filter (·.vc < k)).map (·.size))

end Shatterproof
