"""Lower bounds for a family: points with many traces, found in floats and rounded, and members given as terms.

`bounds` chooses among `formulas`, `orders`, `interpolation`, `alternation` and `witnesses`. A small witness is first
sought on the `lattice`. Otherwise `configurations` optimises members and points on the `float_model`, and
`grid_rounding` makes them exact. That takes turns with `annealing`, which counts traces by `chirotopes` where a
member is made of `hyperplanes`.
"""
