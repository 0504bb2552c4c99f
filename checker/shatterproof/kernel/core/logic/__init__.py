"""Formulas whose truth is open, and their clauses."""
