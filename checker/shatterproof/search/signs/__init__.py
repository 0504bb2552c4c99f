"""Finds the lemmas with which a SAT solver refutes a statement about real numbers.

Each module imports only from its own line and those above it:

    literals, monomials, arguments, draft   lemmas, and the solver that holds them
    algebra, forms                          lemmas from linear programs; how a family's polynomials split
    dependences, plane, conditions          identities among points and the members that hold them
    relations, instances, projection        for a statement that a model affirms, or denies
    refuter                                 the loop for any statement
    labellings, elimination, orientation    theories that tell which labelling of some points is impossible
    ceilings                                the loop for upper bounds on growth
"""
