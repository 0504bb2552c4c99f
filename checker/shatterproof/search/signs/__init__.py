"""Lazy SMT for real arithmetic: finds the lemmas about signs with which a SAT solver refutes a statement.

`lazy_smt` is the loop for any statement, over `real_arithmetic`, `skolemisation` and `instantiation`. `upper_bounds` is
the loop for growth, over the theories `separable` and `order_types`. Both collect lemmas in a `lemma_solver`.
"""
