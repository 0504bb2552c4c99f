"""Realizability: which labellings of given points some member of a family cuts out.

`tasks` starts an `enumeration` of the traces, or asks the `oracle` about one labelling. On the family's
`lifting`, LPs in floats guess members, `case_splitting` decides exactly, and `patterns` writes the refutations.
"""
