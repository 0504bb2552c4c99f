import Presentation

/-!
# Views of new families from old

Complements, unions and the like have a view as soon as their parts have, and the branches are seen to correspond.
-/

namespace Shatterproof.Presents

variable {K : Type} [Lean.Grind.Field K] [LE K] [LT K] {F G : Family (List K)} {U V W : View}

/-- The member of `U` is `op` of the member of `V`. -/
def Image (K : Type) [Lean.Grind.Field K] [LE K] [LT K] (op : Prop → Prop) (V : View) (b : Branch) (s : Nat → K)
    (U : View) (e : Branch) (u : Nat → K) : Prop :=
  ∀ p, U.Contains p → (U.Holds e u p ↔ op (V.Contains p ∧ V.Holds b s p))

private theorem restrict (h : Presents F V) {l : List K} (length : l.length = V.dimension) {held A : Prop}
    (same : F.ground l → (held ↔ A)) : V.Contains (coord l) ∧ held ↔ F.ground l ∧ A := by
  have := h.ground l
  grind

private theorem ground_or (hF : Presents F V) (hG : Presents G W) (dV : V.dimension = U.dimension)
    (dW : W.dimension = U.dimension) (ground : ∀ p : Nat → K, U.Contains p ↔ V.Contains p ∨ W.Contains p) (l : List K) :
    F.ground l ∨ G.ground l ↔ l.length = U.dimension ∧ U.Contains (coord l) := by
  rw [hF.ground, hG.ground, ground, dV, dW, and_or_left]

theorem complements (h : Presents F V) (dV : V.dimension = U.dimension)
    (ground : ∀ p : Nat → K, U.Contains p ↔ V.Contains p)
    (sound : ∀ b ∈ V.branches, ∀ s, V.Allows b s → ∃ e ∈ U.branches, U.Allows e s ∧ Image K Not V b s U e s)
    (complete : ∀ e ∈ U.branches, ∀ s, U.Allows e s → ∃ b ∈ V.branches, V.Allows b s ∧ Image K Not V b s U e s) :
    Presents (Shatterproof.complements F) U where
  ground l := (h.ground l).trans (by rw [ground, dV])
  sound := fun A ⟨B, member, hA⟩ => by
    have ⟨b, hb, s, allowed, same⟩ := h.sound B member
    have ⟨e, he, allowed, image⟩ := sound b hb s allowed
    refine ⟨e, he, s, allowed, fun l hl => ?_⟩
    have inside := ((h.ground l).1 hl).2
    rw [image _ ((ground _).2 inside), hA l hl, same l hl, and_iff_right inside]
  complete e he s allowed := by
    have ⟨b, hb, allowed, image⟩ := complete e he s allowed
    refine ⟨_, h.complete b hb s allowed, fun l hl => ?_⟩
    have inside := ((h.ground l).1 hl).2
    exact (image _ ((ground _).2 inside)).trans (by rw [and_iff_right inside])

theorem either (hF : Presents F V) (hG : Presents G W) (dV : V.dimension = U.dimension)
    (dW : W.dimension = U.dimension) (ground : ∀ p : Nat → K, U.Contains p ↔ V.Contains p ∨ W.Contains p)
    (sound : ∀ Z ∈ [V, W], ∀ b ∈ Z.branches, ∀ s, Z.Allows b s → ∃ e ∈ U.branches, U.Allows e s ∧ Image K id Z b s U e s)
    (complete : ∀ e ∈ U.branches, ∀ s, U.Allows e s →
      ∃ Z ∈ [V, W], ∃ b ∈ Z.branches, Z.Allows b s ∧ Image K id Z b s U e s) :
    Presents (Shatterproof.either F G) U where
  ground := ground_or hF hG dV dW ground
  sound := fun A ⟨H, which, B, member, hA⟩ => by
    have ⟨Z, hZ, h, dZ⟩ : ∃ Z ∈ [V, W], Presents H Z ∧ Z.dimension = U.dimension :=
      which.elim (· ▸ ⟨V, by simp, hF, dV⟩) (· ▸ ⟨W, by simp, hG, dW⟩)
    have ⟨b, hb, s, allowed, same⟩ := h.sound B member
    have ⟨e, he, allowed, image⟩ := sound Z hZ b hb s allowed
    refine ⟨e, he, s, allowed, fun l hl => ?_⟩
    have ⟨length, inside⟩ := (ground_or hF hG dV dW ground l).1 hl
    rw [image _ inside, hA l hl, restrict h (dZ ▸ length) (same l), id]
  complete e he s allowed := by
    have ⟨Z, hZ, b, hb, allowed, image⟩ := complete e he s allowed
    have ⟨H, which, h, dZ⟩ : ∃ H, (H = F ∨ H = G) ∧ Presents H Z ∧ Z.dimension = U.dimension :=
      (show Z = V ∨ Z = W by simpa using hZ).elim (· ▸ ⟨F, .inl rfl, hF, dV⟩) (· ▸ ⟨G, .inr rfl, hG, dW⟩)
    refine ⟨H, which, _, h.complete b hb s allowed, fun l hl => ?_⟩
    have ⟨length, inside⟩ := (ground_or hF hG dV dW ground l).1 hl
    exact (image _ inside).trans (restrict h (dZ ▸ length) fun _ => Iff.rfl)

/-- The member of `U` is `op` of a member of `V` and a member of `W`. -/
def Image₂ (K : Type) [Lean.Grind.Field K] [LE K] [LT K] (op : Prop → Prop → Prop) (V : View) (b : Branch) (s : Nat → K)
    (W : View) (c : Branch) (t : Nat → K) (U : View) (e : Branch) (u : Nat → K) : Prop :=
  ∀ p, U.Contains p → (U.Holds e u p ↔ op (V.Contains p ∧ V.Holds b s p) (W.Contains p ∧ W.Holds c t p))

theorem combined (op : Prop → Prop → Prop) (hF : Presents F V) (hG : Presents G W) (dV : V.dimension = U.dimension)
    (dW : W.dimension = U.dimension) (ground : ∀ p : Nat → K, U.Contains p ↔ V.Contains p ∨ W.Contains p)
    (sound : ∀ b ∈ V.branches, ∀ c ∈ W.branches, ∀ s t, V.Allows b s → W.Allows c t →
      ∃ e ∈ U.branches, ∃ u, U.Allows e u ∧ Image₂ K op V b s W c t U e u)
    (complete : ∀ e ∈ U.branches, ∀ u, U.Allows e u →
      ∃ b ∈ V.branches, ∃ c ∈ W.branches, ∃ s t, V.Allows b s ∧ W.Allows c t ∧ Image₂ K op V b s W c t U e u) :
    Presents (Shatterproof.combined op F G) U where
  ground := ground_or hF hG dV dW ground
  sound := fun A ⟨B, C, hB, hC, hA⟩ => by
    have ⟨b, hb, s, hs, first⟩ := hF.sound B hB
    have ⟨c, hc, t, ht, second⟩ := hG.sound C hC
    have ⟨e, he, u, allowed, image⟩ := sound b hb c hc s t hs ht
    refine ⟨e, he, u, allowed, fun l hl => ?_⟩
    have ⟨length, inside⟩ := (ground_or hF hG dV dW ground l).1 hl
    rw [image _ inside, hA l hl, restrict hF (dV ▸ length) (first l), restrict hG (dW ▸ length) (second l)]
  complete e he u allowed := by
    have ⟨b, hb, c, hc, s, t, hs, ht, image⟩ := complete e he u allowed
    refine ⟨_, _, hF.complete b hb s hs, hG.complete c hc t ht, fun l hl => ?_⟩
    have ⟨length, inside⟩ := (ground_or hF hG dV dW ground l).1 hl
    refine (image _ inside).trans ?_
    rw [restrict hF (dV ▸ length) fun _ => Iff.rfl, restrict hG (dW ▸ length) fun _ => Iff.rfl]

end Shatterproof.Presents
