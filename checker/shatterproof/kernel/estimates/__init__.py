"""The sign of a real term, as far as exact bounds and calculus show it."""
