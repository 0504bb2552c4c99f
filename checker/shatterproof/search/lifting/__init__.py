"""A family on given points as linear inequalities in lifted parameters, for `realizability` and `lower_bounds`.

`linearisation` writes the inequalities over the `point_features`. `float_lp` guesses solutions by `max_margin`, and
`parameter_recovery` turns them into parameters.
"""
