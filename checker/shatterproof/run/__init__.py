"""Runs claims: finds them, reads their data, searches, verifies and records."""
