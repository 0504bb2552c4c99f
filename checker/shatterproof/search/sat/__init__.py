"""Clauses to a model or an LRAT proof, in this process, on several, or on a cluster."""
