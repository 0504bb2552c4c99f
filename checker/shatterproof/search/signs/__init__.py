"""Finds the lemmas with which a SAT solver refutes a statement about real numbers."""
