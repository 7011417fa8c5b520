"""Formulas as text, LaTeX and sympy objects, in and out."""
