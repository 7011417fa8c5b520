"""Exact and interval arithmetic, and each check on which a number is called proved or certified."""
