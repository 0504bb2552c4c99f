"""Statements and extrema over ranges of integers and reals."""
