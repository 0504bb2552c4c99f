"""Lower bounds for a family: points with many traces, found in floats and rounded, and members given as terms."""
