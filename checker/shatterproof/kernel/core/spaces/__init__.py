"""Finite set systems, families, and the other things that a variable can range over."""
