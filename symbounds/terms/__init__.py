"""Formulas as written: the tree, the text reader and writer, and the bridge to sympy."""
