"""A fast path for long loops over closed finite terms. It gives the evaluator's value, or else no value at all.

`translate` makes a typed term, `emit` makes Python of that, and `loops` runs it. `entry` decides when to do so.
"""
