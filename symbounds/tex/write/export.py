"""``symbounds.latex``."""

from collections.abc import Mapping
from typing import Any

from symbounds.inputs import to_term
from symbounds.tex.write import formula


def latex(thing: Any, *, macros: Mapping[str, str] | None = None) -> str:
    """LaTeX for a formula."""
    return formula(to_term(thing), macros)
