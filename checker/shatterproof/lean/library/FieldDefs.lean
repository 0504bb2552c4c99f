/-!
# Ordered fields

The numbers over which geometric claims are stated.
-/

namespace Shatterproof

/-- An ordered field, such as the rational or the real numbers. The parts are from Lean's own library. -/
class OrderedField (K : Type) extends Lean.Grind.Field K, LE K, LT K,
  Std.IsLinearOrder K, Std.LawfulOrderLT K, Lean.Grind.OrderedRing K

end Shatterproof
