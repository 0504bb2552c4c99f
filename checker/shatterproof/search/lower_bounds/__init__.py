"""Lower bounds for a family: points with many traces, found in floats and rounded, and members given as terms.

Each module imports only from its own line and those above it:

    floats, landscape                       a family's formulas on arrays of floats
    ensemble, drift                         improving the members; moving the points
    rational_points, rounding, polishing    from floats to short rationals
    layouts, sampling, configurations       the search for points
    given_points                            members for points that are fixed
    witnesses, interpolation, flips         the three kinds of step
    bounds                                  which of these to try
"""
