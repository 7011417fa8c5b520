"""Formulas in Python's syntax."""
