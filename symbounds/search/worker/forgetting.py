"""Give each task the same start, whatever its worker did before.

A remembered answer saves work, so a warm cache would let a search get further on the same budget.
Whatever a search keeps beyond one call belongs in a ``functools`` cache at the top of its module,
where it is found and emptied.
"""

import gc
import sys
from functools import _lru_cache_wrapper, lru_cache

_PARTS = tuple(
    f"symbounds.{part}."
    for part in ("kernel", "syntax", "search", "chain", "numerics", "derive", "drafts")
)
# These count no work. Sorts are compared by identity, and the store knows only of the code itself.
_LASTING = (
    "symbounds.kernel.sorts",
    "symbounds.search.store.",
    "symbounds.search.prove.real.noise",
    __name__,
)


def forget() -> None:
    for cache in _caches(len(sys.modules)):
        cache.cache_clear()
    if "sympy" in sys.modules:
        import sympy.core.cache
        import sympy.core.random

        sympy.core.cache.clear_cache()
        sympy.core.random.seed(0)  # it tries its rules for assumptions in a random order
    # Collecting would take a tenth of the time. The few cycles that are left go with the worker,
    # which is replaced once it has half its memory in use.
    gc.freeze()


@lru_cache(maxsize=1)
def _caches(modules: int) -> "set[_lru_cache_wrapper[object]]":
    """Looked for again whenever the number of modules has changed."""
    return {
        value
        for name, module in list(sys.modules.items())
        if name.startswith(_PARTS)
        for value in vars(module).values()
        if isinstance(value, _lru_cache_wrapper) and not value.__module__.startswith(_LASTING)
    }
