"""Statements and extrema over ranges of integers and reals.

Each module imports only from its own line and those above it:

    landmarks, survey       numbers worth trying; one evaluation, on a piece or at a point
    subdivision, doubts     the tree of pieces; the same, in search of a point without a value
    deciding, optimum       one statement; an extremum, as a series of these
    tasks
"""
