"""Close in on the place where a test turns from false to true."""

from collections.abc import Callable
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Place = TypeVar("Place", int, float, Fraction, "NDArray[np.float64]")


def bisection(
    holds: Callable[[Place], object],
    failing: Place,
    holding: Place,
    *,
    steps: int | None = None,
    is_narrow: Callable[[Place, Place], bool] | None = None,
) -> tuple[Place, Place]:
    """A closer pair (failing, holding). The ends may be in either order, and are not tested.

    It stops after ``steps`` halvings, once ``is_narrow(failing, holding)``, or when no int or float
    lies between the ends. Arrays are halved entry by entry, and need ``steps``.
    """
    for _ in count() if steps is None else range(steps):
        if is_narrow is not None and is_narrow(failing, holding):
            break
        middle = (failing + holding) // 2 if isinstance(failing, int) else (failing + holding) / 2
        if not isinstance(middle, int | float | Fraction):
            from numpy import asarray, where  # a search on exact numbers need not load it

            passed = asarray(holds(middle))
            failing, holding = where(passed, failing, middle), where(passed, middle, holding)
        elif not min(failing, holding) < middle < max(failing, holding):
            break
        elif holds(middle):
            holding = middle
        else:
            failing = middle
    return failing, holding
