"""The sign of a real term: decided where that is known, and otherwise a formula over atoms."""
