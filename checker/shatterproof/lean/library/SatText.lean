import Sat

/-!
# Certificates from text

A large certificate is quicker to read from a string than from a term. Nothing is proved about these functions, since
the checker takes no certificate on trust. Only compiled code runs them.
-/

namespace Shatterproof.Sat

/-- The numbers of a text, in hexadecimal, each followed by a space or a line break. -/
def readNumbers (text : String) : Array Nat :=
  (text.foldl (init := (#[], 0)) fun (done, n) c =>
    if c.isWhitespace then (done.push n, 0) else (done, 16 * n + c.toNat - if c.isDigit then 48 else 87)).1

/-- The table of the `2 ^ depth` values of `f` from `start` on. -/
def tableOf {α : Type} (f : Nat → α) (start : Nat) : Nat → Lean.RArray α
  | 0 => .leaf (f start)
  | depth + 1 => .branch (start + 2 ^ depth) (tableOf f start depth) (tableOf f (start + 2 ^ depth) depth)

/-- The refutation whose lemmas are the pairs of numbers in a text. -/
def readRefutation (base first : Nat) (text : String) : Refutation :=
  let numbers := readNumbers text
  let lemma i := Lemma.mk numbers[2 * (i - first)]?.get! numbers[2 * (i - first) + 1]?.get!
  let count := numbers.size / 2
  ⟨base, first, first + count - 1, tableOf (fun i => if i < first + count then lemma i else ⟨0, 0⟩) first (count.log2 + 1)⟩

end Shatterproof.Sat
