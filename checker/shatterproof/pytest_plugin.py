"""Collects `.claims` files as tests."""
