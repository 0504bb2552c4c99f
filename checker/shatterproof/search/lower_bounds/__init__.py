"""Lower bounds for a family: points with many traces, found in floats and rounded, and members given as terms.

`bounds` chooses among `witnesses`, `interpolation` and `alternation`, which each add one kind of step. For a witness,
`configurations` optimises members and points on the `float_model`, and `grid_rounding` makes them exact.
"""
