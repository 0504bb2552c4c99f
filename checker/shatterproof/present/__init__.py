"""Verified certificates, for people. Nothing here gives a verdict or starts a search.

The modules at this level are what the commands print or write. They draw on three packages, each of which uses only
those before it: `evidence` finds what decides a claim, `prose` puts that and the steps into words, and `figures` into
pictures.
"""
