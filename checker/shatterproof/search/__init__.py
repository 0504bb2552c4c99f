"""Finds the steps of certificates. It may be clever and wrong: the kernel checks all that it finds."""
