"""Where a slider stops: at the round numbers that a paper would name."""

import math
from decimal import Decimal

_MOST = 100  # about two pixels each
_DECADES = (  # the stops within a power of ten, from fine to coarse
    "1 1.1 1.2 1.3 1.4 1.5 1.6 1.8 2 2.2 2.5 2.8 3 3.5 4 4.5 5 5.5 6 6.5 7 7.5 8 9",
    "1 1.5 2 2.5 3 4 5 6 7 8 9",
    "1 2 3 5",
    "1 2 5",
    "1",
)


def round_values(low: float, high: float, whole: bool) -> list[float]:
    """The two ends and round numbers between them, on a logarithmic scale if the range is wide."""
    is_wide = low > 0 and high >= 20 * low
    values = {low, high, *(_by_ratio(low, high) if is_wide else _by_difference(low, high))}
    return sorted(v for v in values if low <= v <= high and (not whole or v == int(v)))


def _by_ratio(low: float, high: float) -> list[float]:
    span = math.log10(high) - math.log10(low)
    leading = next((d for d in map(str.split, _DECADES) if span * len(d) <= _MOST), ["1"])
    stride = next(k for k in (1, 2, 5, 10) if span / k <= _MOST)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [float(f"{digits}e{k}") for k in powers if k % stride == 0 for digits in leading]


def _by_difference(low: float, high: float) -> list[float]:
    start, end = Decimal(repr(low)), Decimal(repr(high))
    least = (end - start) / _MOST
    step = next(s for k in (1, 5, 10) if (s := Decimal(k).scaleb(least.adjusted())) >= least)
    return [float(k * step) for k in range(math.ceil(start / step), math.floor(end / step) + 1)]
