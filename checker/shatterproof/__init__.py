"""Certified verdicts on claims about VC dimension."""
