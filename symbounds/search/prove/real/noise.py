"""Fixed random numbers. They count as no work, so a worker keeps them from one task to the next."""

from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from symbounds.search.floats import Array


@lru_cache(maxsize=512)
def noise(column: int, count: int) -> tuple[Array, Array]:
    """Positive numbers of all sizes, and coin tosses."""
    random = np.random.default_rng(column)
    scales = random.choice([0.3, 1, 3, 7], count, p=[0.25, 0.4, 0.25, 0.1])
    return 10 ** (scales * random.uniform(-1, 1, count)), random.random(count) < 0.5


@lru_cache(maxsize=512)
def picks(name: str, options: int, count: int) -> NDArray[np.int64]:
    return np.random.default_rng(crc32(name.encode())).integers(options, size=count)
