"""Verified certificates, for people: terminal output, proof logs, figures and the report."""
