"""Findings, definitions and steps in words, and those words as plain text or LaTeX."""
