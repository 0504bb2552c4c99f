"""Statements and extrema over ranges of integers and reals, by interval branch and bound."""
