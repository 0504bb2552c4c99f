"""The rules that apply to any statement: a witness, an enumeration, and a SAT refutation with lemmas."""
