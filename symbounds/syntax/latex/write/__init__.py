"""Write formulas as LaTeX."""

from collections.abc import Mapping

from symbounds.kernel.terms import Term
from symbounds.syntax.latex.write.names import Notation
from symbounds.syntax.latex.write.printer import Printer


def formula(term: Term, macros: Mapping[str, str] | None = None) -> str:
    """The term on one line, for math mode."""
    return Printer(Notation([term], macros)).box(term).tex
