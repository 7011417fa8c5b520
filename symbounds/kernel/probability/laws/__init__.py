"""The primitive laws of sums, suprema, expectation and independence.

A law takes terms and gives premises and a conclusion: if the premises hold almost surely, so does
the conclusion. It refuses terms of the wrong shape.
"""

from symbounds.kernel.linear import curvature, spectral
from symbounds.kernel.probability.laws import dependence, distributions, means, processes, sums
from symbounds.kernel.probability.laws.registry import LAWS, by_law, instance_of

__all__ = [
    "LAWS",
    "by_law",
    "curvature",
    "dependence",
    "distributions",
    "instance_of",
    "means",
    "processes",
    "spectral",
    "sums",
]
