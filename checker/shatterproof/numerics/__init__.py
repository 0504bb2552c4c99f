"""Floating-point code that the search and the figures share. No verdict rests on it."""
