"""One table of all that the kernel knows about arithmetic and the functions of real numbers.

To add a function, ``register`` an ``Operator`` in one of the files here.
"""

from symbounds.kernel.operators import (  # noqa: F401
    arithmetic,
    binomial_law,
    divergence,
    exponential,
    gamma,
    piecewise,
    special,
    trigonometric,
)
from symbounds.kernel.operators.entry import LETTERS, OPERATORS, Growth, Operator, domain, register

__all__ = ["LETTERS", "OPERATORS", "Growth", "Operator", "domain", "register"]
