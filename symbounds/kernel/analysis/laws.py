"""All the laws of analysis."""

from symbounds.kernel.analysis import (
    derivatives,
    integrals,
    limits,
    means,
    quadrature,
    rays,
    series,
    totals,
)
from symbounds.kernel.analysis.registry import LAWS, by_analysis, instance_of

__all__ = [
    "LAWS", "by_analysis", "derivatives", "instance_of", "integrals", "limits", "means",
    "quadrature", "rays", "series", "totals",
]  # fmt: skip
