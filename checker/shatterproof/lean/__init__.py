"""Exports proofs to Lean 4. Nothing here is trusted: Lean checks what it writes."""
