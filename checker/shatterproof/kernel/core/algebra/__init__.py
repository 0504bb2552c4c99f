"""Exact numbers, polynomials, real functions and intervals."""
