"""Chains, and results that are proved by chains and by other results."""
