"""Read formulas from LaTeX. The text is only read: TeX is never run."""
