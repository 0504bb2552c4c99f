"""Members and traces on given points.

`tasks` starts a `walk` over the points, or asks the `fitter` about one labelling. The family is made linear in `rows`.
Then `margins` guesses in floats, `cells` decides exactly, and `patterns` writes the refutations.
"""
