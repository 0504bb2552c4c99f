"""Building on earlier claims and on the lemmas that ship with the package, by quantifier instantiation."""
