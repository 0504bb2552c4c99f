import ConvexDefs
import Witness

/-!
# Configurations of rational points
-/

namespace Shatterproof

open Lean.Grind Field.NormNum

variable {K : Type} [Field K] [LE K] [LT K] [Std.IsLinearOrder K] [Std.LawfulOrderLT K] [OrderedRing K]

theorem isConfig_of_rational {n d : Nat} {P : List (List K)} (points : List (List Rat))
    (listed : points.map (List.map ofRat) = P) (h : points.length = n ∧ points.Nodup ∧ ∀ p ∈ points, p.length = d) :
    IsConfig n d P :=
  listed ▸ ⟨(List.length_map _).trans h.1,
    List.pairwise_map.2 (h.2.1.imp fun ne e => ne ((List.map_inj_right fun _ _ => ofRat_inj.1).1 e)),
    List.forall_mem_map.2 fun p hp => (List.length_map _).trans (h.2.2 p hp)⟩

end Shatterproof
