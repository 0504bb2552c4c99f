"""The checking of SAT proofs."""
