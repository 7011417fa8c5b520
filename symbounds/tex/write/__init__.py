"""Write formulas, chains and results as LaTeX."""

from collections.abc import Mapping

from symbounds.terms.tree import Term
from symbounds.tex.write.names import Notation
from symbounds.tex.write.printer import Printer


def formula(term: Term, macros: Mapping[str, str] | None = None) -> str:
    """The term on one line, for math mode."""
    return Printer(Notation([term], macros)).box(term).tex
